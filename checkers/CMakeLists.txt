warptidy_library(warptidyCheckers SOURCES common/*.cpp LINKS warptidyRewriters)
# Nothing refers to a check or to an extension of Clang, so each program links these by name.
warptidy_library(warptidyChecks OBJECT SOURCES *.cpp dialect/*.cpp LINKS warptidyCheckers)
warptidy_data(${PROJECT_SOURCE_DIR}/docs/checks checks)
