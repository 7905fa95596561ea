warptidy_library(warptidyCheckers SOURCES common/*.cpp LINKS warptidyRewriters)
# Nothing refers to a check, so each program links these by name.
warptidy_library(warptidyChecks OBJECT SOURCES *.cpp LINKS warptidyCheckers)
warptidy_data(${PROJECT_SOURCE_DIR}/docs/checks checks)
