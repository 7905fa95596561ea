add_subdirectory(options)
warptidy_library(warptidyDriver OBJECT SOURCES cli/*.cpp tools/*.cpp LINKS warptidyOptions warptidyConfirm)
set_property(SOURCE cli/Options.cpp PROPERTY COMPILE_DEFINITIONS WARPTIDY_VERSION="${PROJECT_VERSION}")

add_executable(warptidy)
# The files of clang-tidy and lld, not their targets: those would bring a second, static copy of Clang.
target_link_libraries(warptidy PRIVATE
  warptidyDriver warptidyChecks warptidyConfirm warptidyEmulator warptidyPipeline warptidyReport warptidyCheckers
  $<TARGET_FILE:clangTidy> ${LLVM_LIBRARY_DIR}/liblldELF.a ${LLVM_LIBRARY_DIR}/liblldCommon.a warptidyLlvm)
add_dependencies(warptidy warptidyRuntime warptidyCarriedRuntime warptidyIntercept
  warptidyProbes warptidyRunner warptidyEmulatedRunner warptidyRecorder)

# The emulator's compiler is the same program under another name.
add_custom_command(TARGET warptidy POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink warptidy $<TARGET_FILE_DIR:warptidy>/warptidy-nvcc)
# So are the tools that it runs.
file(MAKE_DIRECTORY ${WARPTIDY_DATA_DIR}/llvm/bin)
foreach(tool clang clang++ ld.lld llvm-symbolizer)
  file(CREATE_LINK ../../../../bin/warptidy ${WARPTIDY_DATA_DIR}/llvm/bin/${tool} SYMBOLIC)
endforeach()

# The plugin takes Clang's symbols from the clang-tidy that loads it.
add_library(warptidyPlugin MODULE)
target_link_libraries(warptidyPlugin PRIVATE warptidyChecks)
set_target_properties(warptidyPlugin PROPERTIES OUTPUT_NAME warptidy)

add_subdirectory(editor)
