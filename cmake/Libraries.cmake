# One precompiled header serves every target that includes Clang's headers.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(warptidyPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_precompile_headers(warptidyPrecompiled PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang/AST/AST.h>
  <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/Lex/Preprocessor.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h>)
# Without a timestamp in the header, ccache can reuse what was built on it.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_compile_options(warptidyPrecompiled PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# Makes the headers of the current folder, and no others, visible to a target and to all that link it. So a file
# that includes from a folder which its library does not link fails to compile.
function(warptidy_export_headers target)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "/.*" "" folder ${path})
  set(root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${root})
endfunction()

# For what is linked into users' programs, which may use those headers of these folders that need no LLVM.
add_library(warptidyFacts INTERFACE)
target_include_directories(warptidyFacts INTERFACE
  ${PROJECT_BINARY_DIR}/include/support ${PROJECT_BINARY_DIR}/include/cuda)

# Compiles a target's sources as a unity build, a dozen of one folder at a time. Most of a file's time goes into
# what it shares with its neighbours: headers, and the templates that they instantiate.
function(warptidy_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WARPTIDY_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} folder)
    math(EXPR count_${folder} "${count_${folder}} + 1")
    math(EXPR part "(${count_${folder}} - 1) / 12")
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder}_${part})
  endforeach()
endfunction()

# A library of the sources that match the patterns of SOURCES, by default all in and below the current folder.
# An OBJECT library is linked whole, which keeps static registrations and `main`.
function(warptidy_library name)
  cmake_parse_arguments(ARG "OBJECT" "" "SOURCES;LINKS" ${ARGN})
  if(ARG_SOURCES)
    file(GLOB sources CONFIGURE_DEPENDS ${ARG_SOURCES})
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  if(ARG_OBJECT)
    add_library(${name} OBJECT ${sources})
  else()
    add_library(${name} STATIC ${sources})
  endif()
  warptidy_export_headers(${name})
  warptidy_unity_build(${name} ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_LINKS})
  target_precompile_headers(${name} REUSE_FROM warptidyPrecompiled)
endfunction()

# Copies the files under a folder of the source tree into the data folder.
function(warptidy_data source name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${source} ${source}/*)
  file(GLOB_RECURSE stale RELATIVE ${WARPTIDY_DATA_DIR}/${name} ${WARPTIDY_DATA_DIR}/${name}/*)
  foreach(file IN LISTS files)
    configure_file(${source}/${file} ${WARPTIDY_DATA_DIR}/${name}/${file} COPYONLY)
    list(REMOVE_ITEM stale ${file})
  endforeach()
  foreach(file IN LISTS stale)
    file(REMOVE ${WARPTIDY_DATA_DIR}/${name}/${file})
  endforeach()
endfunction()
