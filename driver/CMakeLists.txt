add_subdirectory(options)
add_subdirectory(editor)
warptidy_library(warptidyDriver OBJECT SOURCES cli/*.cpp tools/*.cpp LINKS warptidyOptions warptidyConfirm)
set_property(SOURCE cli/Options.cpp PROPERTY COMPILE_DEFINITIONS WARPTIDY_VERSION="${PROJECT_VERSION}")

add_executable(warptidy)
# The files of lld, not its targets: those would bring a second, static copy of LLVM.
target_link_libraries(warptidy PRIVATE
  warptidyDriver warptidyEditor warptidyChecks warptidyConfirm warptidyEmulator warptidyPipeline warptidyReport
  warptidyCheckers ${LLVM_LIBRARY_DIR}/liblldELF.a ${LLVM_LIBRARY_DIR}/liblldCommon.a warptidyLlvm)
add_dependencies(warptidy warptidyRuntime warptidyCarriedRuntime warptidyIntercept
  warptidyProbes warptidyRunner warptidyEmulatedRunner warptidyRecorder)

# The language server and the emulator's compiler are the same program under other names.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(name warptidy-clangd warptidy-nvcc)
  file(CREATE_LINK warptidy ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} SYMBOLIC)
  add_custom_target(${name} DEPENDS warptidy)
endforeach()
# So are the tools that the emulator runs.
file(MAKE_DIRECTORY ${WARPTIDY_DATA_DIR}/llvm/bin)
foreach(tool clang clang++ ld.lld llvm-symbolizer)
  file(CREATE_LINK ../../../../bin/warptidy ${WARPTIDY_DATA_DIR}/llvm/bin/${tool} SYMBOLIC)
endforeach()

# The plugin takes Clang's symbols from the clang-tidy that loads it.
add_library(warptidyPlugin MODULE)
target_link_libraries(warptidyPlugin PRIVATE warptidyChecks)
set_target_properties(warptidyPlugin PROPERTIES OUTPUT_NAME warptidy)
