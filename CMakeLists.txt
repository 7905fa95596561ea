cmake_minimum_required(VERSION 3.22)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

# LLVM's package files need the C language.
project(warptidy VERSION 0.1.0 LANGUAGES C CXX)

option(WARPTIDY_WERROR "Treat compiler warnings as errors" ON)
option(WARPTIDY_UNITY "Compile the files of a folder together" ON)
option(WARPTIDY_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Programs find their data at ../share/warptidy, in the build tree as when installed.
set(WARPTIDY_DATA_DIR ${PROJECT_BINARY_DIR}/share/warptidy)

# Clang's package rejects a version request, so it is found beside LLVM's.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG PATHS ${LLVM_LIBRARY_DIR}/cmake/clang NO_DEFAULT_PATH)
find_library(WARPTIDY_YAML yaml-cpp REQUIRED)

add_compile_options(-Wall -Wextra $<$<BOOL:${WARPTIDY_WERROR}>:-Werror>)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
include(cmake/Libraries.cmake)

# What programs link of LLVM and Clang.
add_library(warptidyLlvm INTERFACE)
if(WARPTIDY_SYSROOT)
  include(cmake/SelfContained.cmake)
else()
  target_link_libraries(warptidyLlvm INTERFACE clang-cpp LLVM z zstd)
  file(MAKE_DIRECTORY ${WARPTIDY_DATA_DIR}/llvm)
  file(CREATE_LINK ${LLVM_LIBRARY_DIR} ${WARPTIDY_DATA_DIR}/llvm/lib SYMBOLIC)
endif()

# Each folder may link only those before it: see docs/architecture.md.
foreach(folder support cuda analysis project frontend rewriters checkers report pipeline emulator confirm driver)
  add_subdirectory(${folder})
endforeach()
include(cmake/Install.cmake)
if(WARPTIDY_TESTS)
  enable_testing()
  add_subdirectory(scripts/lint-plugin)
  add_subdirectory(test)
endif()
