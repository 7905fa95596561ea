warptidy_clang_library(warptidyDriver EXCLUDE editor/ headers/)
# Clang finds its own headers and the C++ library from the place of its driver, which is never run.
set_property(SOURCE parse/Invocation.cpp parse/PlainCommand.cpp PROPERTY
  COMPILE_DEFINITIONS WARPTIDY_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
set_property(SOURCE cli/Options.cpp PROPERTY COMPILE_DEFINITIONS WARPTIDY_VERSION="${PROJECT_VERSION}")

add_executable(warptidy)
# The file, not the target: that would bring a second, static copy of Clang.
target_link_libraries(warptidy PRIVATE
  warptidyDriver warptidyAnalysis warptidyRewriters warptidyCheckers $<TARGET_FILE:clangTidy> clang-cpp LLVM)

# The emulator's compiler is the same program under another name.
set_property(SOURCE emulate/ToolCommands.cpp PROPERTY COMPILE_DEFINITIONS WARPTIDY_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
target_link_libraries(warptidy PRIVATE warptidyRetarget warptidyProfile)
add_dependencies(warptidy warptidyRuntime)
add_custom_command(TARGET warptidy POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink warptidy $<TARGET_FILE_DIR:warptidy>/warptidy-nvcc)

# The plugin takes Clang's symbols from the clang-tidy that loads it.
add_library(warptidyPlugin MODULE)
target_link_libraries(warptidyPlugin PRIVATE warptidyAnalysis warptidyRewriters warptidyCheckers)
set_target_properties(warptidyPlugin PROPERTIES OUTPUT_NAME warptidy)

add_subdirectory(editor)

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
warptidy_data(${CMAKE_CURRENT_SOURCE_DIR}/headers headers)
warptidy_data(${PROJECT_SOURCE_DIR}/emulator/devices devices)
warptidy_data(${PROJECT_SOURCE_DIR}/docs/checks checks)
warptidy_data(${CMAKE_CURRENT_SOURCE_DIR}/report/page page)
