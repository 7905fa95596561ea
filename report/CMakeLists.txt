warptidy_library(warptidyReport LINKS warptidyCheckers ${WARPTIDY_YAML})
warptidy_data(${CMAKE_CURRENT_SOURCE_DIR}/page page)
