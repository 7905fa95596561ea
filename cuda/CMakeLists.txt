warptidy_library(warptidyCuda LINKS warptidySupport)
warptidy_data(${CMAKE_CURRENT_SOURCE_DIR}/headers headers)
