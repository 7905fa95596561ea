set(data ${WARPTIDY_DATA_DIR}/device)
file(MAKE_DIRECTORY ${data})

add_library(warptidyStorage OBJECT job/Storage.cpp)
warptidy_export_headers(warptidyStorage)
target_link_libraries(warptidyStorage PUBLIC warptidyFacts)
warptidy_library(warptidyConfirm SOURCES *.cpp ir/*.cpp trees/*.cpp runner/Cells.cpp
  LINKS warptidyEmulator warptidyPipeline warptidyStorage)

# Left to itself, Clang takes the version of PTX from a toolkit, and with none, one too old for the GPU.
foreach(name Probes CopyProbes)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ --target=nvptx64-nvidia-cuda -march=sm_75 --cuda-feature=+ptx80
            -nogpulib -std=c++20 -O1 -Wall -Wextra $<$<BOOL:${WARPTIDY_WERROR}>:-Werror> -I${PROJECT_SOURCE_DIR}
            -c -emit-llvm ${CMAKE_CURRENT_SOURCE_DIR}/probes/${name}.cpp -o ${name}.bc
    DEPENDS probes/${name}.cpp probes/Steering.h job/Plan.h ${PROJECT_SOURCE_DIR}/cuda/Shuffle.h COMMAND_EXPAND_LISTS)
endforeach()
add_custom_command(OUTPUT ${data}/probes.bc DEPENDS Probes.bc CopyProbes.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link Probes.bc CopyProbes.bc -o ${data}/probes.bc)
add_custom_target(warptidyProbes DEPENDS ${data}/probes.bc)

add_library(warptidyRunnerCore OBJECT
  runner/Arrivals.cpp runner/BadAccesses.cpp runner/Blocks.cpp runner/Cells.cpp runner/Experiment.cpp
  runner/LoadedLaunch.cpp runner/Main.cpp runner/Orders.cpp runner/Shifts.cpp)
warptidy_export_headers(warptidyRunnerCore)
target_link_libraries(warptidyRunnerCore PUBLIC warptidyFacts)

# It travels to machines that have nothing but a C library and the GPU's driver.
add_executable(warptidyRunner runner/Gpu.cpp)
target_link_libraries(warptidyRunner PRIVATE warptidyRunnerCore warptidyStorage ${CMAKE_DL_LIBS})
target_link_options(warptidyRunner PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections -s)
set_target_properties(warptidyRunner PROPERTIES OUTPUT_NAME run RUNTIME_OUTPUT_DIRECTORY ${data})

# These two are linked with a user's code and the emulator.
add_library(warptidyEmulatedRunner STATIC runner/Emulated.cpp)
target_link_libraries(warptidyEmulatedRunner PRIVATE warptidyRunnerCore warptidyStorage)
add_library(warptidyRecorder STATIC recorder/Recorder.cpp)
target_link_libraries(warptidyRecorder PRIVATE warptidyStorage)
foreach(library warptidyEmulatedRunner warptidyRecorder)
  target_include_directories(${library} PRIVATE $<TARGET_PROPERTY:warptidyProfile,INTERFACE_INCLUDE_DIRECTORIES>)
  target_include_directories(${library} SYSTEM PRIVATE
    ${PROJECT_SOURCE_DIR}/cuda/headers/bundled ${PROJECT_SOURCE_DIR}/cuda/headers/overlay)
  set_target_properties(${library} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${data})
endforeach()
