# libFuzzer comes with Clang's runtime libraries, which a machine may lack.
find_library(fuzzer clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR} NO_CACHE NO_DEFAULT_PATH
  PATHS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/linux)

add_library(warptidyFuzzTargets OBJECT Targets.cpp)
target_link_libraries(warptidyFuzzTargets PUBLIC warptidyEmulator)
target_precompile_headers(warptidyFuzzTargets REUSE_FROM warptidyPrecompiled)
if(fuzzer AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # Only the sanitizers' build has counters in the parsers, and libFuzzer needs some to start.
  target_compile_options(warptidyFuzzTargets PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  add_executable(warptidy-fuzz)
  target_link_libraries(warptidy-fuzz PRIVATE warptidyFuzzTargets ${fuzzer} clang-cpp LLVM)
endif()
