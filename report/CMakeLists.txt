warptidy_library(warptidyReport LINKS warptidyCheckers yaml-cpp)
warptidy_data(${CMAKE_CURRENT_SOURCE_DIR}/page page)
