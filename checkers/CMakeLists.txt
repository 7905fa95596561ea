warptidy_library(warptidyCheckers SOURCES common/*.cpp LINKS warptidyRewriters)
# Nothing refers to a check or to an extension of Clang, so each program links these by name.
warptidy_library(warptidyChecks OBJECT SOURCES *.cpp dialect/*.cpp LINKS warptidyCheckers)
warptidy_data(${PROJECT_SOURCE_DIR}/docs/checks checks)

# The same extensions for the stock Clang that the emulator runs, from which they take their symbols.
add_library(warptidyDialect MODULE dialect/SharedObjects.cpp)
set_target_properties(warptidyDialect PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WARPTIDY_DATA_DIR})
