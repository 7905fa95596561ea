warptidy_library(warptidyFrontend LINKS warptidyProject warptidyAnalysis)
# Clang finds its own headers and the C++ library from the place of its driver, which is never run.
set_property(SOURCE Invocation.cpp PlainCommand.cpp PROPERTY
  COMPILE_DEFINITIONS WARPTIDY_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
