find_path(WARPTIDY_BOOST_HEADERS boost/context/detail/fcontext.hpp REQUIRED)
find_library(WARPTIDY_STATIC_CONTEXT libboost_context.a REQUIRED)
# clang-tidy looks for it beside the files of the unity build.
configure_file(.clang-tidy .clang-tidy COPYONLY)

add_library(warptidyProfile OBJECT Profile.cpp PackedProfiles.cpp ProfileLimits.cpp)
target_link_libraries(warptidyProfile PUBLIC warptidyFacts ${WARPTIDY_YAML})
warptidy_export_headers(warptidyProfile)
warptidy_data(${CMAKE_CURRENT_SOURCE_DIR}/devices devices)

warptidy_library(warptidyEmulator SOURCES compiler/*.cpp retarget/*.cpp LINKS warptidyFrontend warptidyProfile)

# What an emulated program links. It implements the bundled headers' API.
set(headers ${PROJECT_SOURCE_DIR}/cuda/headers)
set(status_header ${headers}/bundled/warptidy/runtime_errors.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${status_header})
file(STRINGS ${status_header} statuses REGEX "^  cuda[A-Za-z]+ = [0-9]")
list(TRANSFORM statuses REPLACE "^  ([A-Za-z]+) .*" "WARPTIDY_STATUS(\\1)")
list(JOIN statuses "\n" statuses)
file(CONFIGURE OUTPUT Statuses.inc CONTENT "${statuses}\n")

add_executable(warptidyPackProfile tools/PackProfile.cpp)
target_link_libraries(warptidyPackProfile PRIVATE warptidyProfile)
set_target_properties(warptidyPackProfile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT DefaultProfile.inc DEPENDS warptidyPackProfile devices/h100.yaml
  COMMAND warptidyPackProfile ${CMAKE_CURRENT_SOURCE_DIR}/devices/h100.yaml DefaultProfile.inc)

file(GLOB runtime_sources CONFIGURE_DEPENDS api/*.cpp blas/*.cpp detectors/*.cpp runtime/*.cpp)
add_library(warptidyRuntime STATIC ${runtime_sources}
  DefaultDevice.cpp DefaultProfile.inc PackedProfiles.cpp ProfileLimits.cpp)
warptidy_export_headers(warptidyRuntime)
warptidy_unity_build(warptidyRuntime ${runtime_sources})
# Its macros would rename the functions of its neighbours.
set_property(SOURCE api/SdkFiles.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
set_property(SOURCE runtime/CallStack.cpp PROPERTY COMPILE_DEFINITIONS WARPTIDY_RUNTIME_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/")
target_include_directories(warptidyRuntime SYSTEM PRIVATE
  ${headers}/bundled ${headers}/overlay ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(warptidyRuntime SYSTEM PUBLIC ${WARPTIDY_BOOST_HEADERS})
target_link_libraries(warptidyRuntime PRIVATE warptidyFacts ${WARPTIDY_STATIC_CONTEXT})

# A folder shaped like a toolkit, for builds that look for one.
set(toolkit ${WARPTIDY_DATA_DIR}/toolkit)
set_target_properties(warptidyRuntime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${toolkit}/lib64)
file(MAKE_DIRECTORY ${toolkit}/bin)
file(CREATE_LINK ../../../../bin/warptidy ${toolkit}/bin/nvcc SYMBOLIC)
file(COPY ${headers}/overlay/ ${headers}/bundled/ DESTINATION ${toolkit}/include PATTERN omp.h EXCLUDE)
configure_file(${WARPTIDY_STATIC_CONTEXT} ${toolkit}/lib64/libwarptidyFibers.a COPYONLY)
# Linker scripts, so that -lcudart gives any linker the runtime and its needs.
foreach(name cuda cudart cudart_static cudadevrt cublas cublas_static cublasLt cublasLt_static culibos)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/lib${name}.a CONTENT
    "GROUP(libwarptidyRuntime.a libwarptidyFibers.a -lstdc++ ${WARPTIDY_SPARE_LIBRARIES} -lm -lpthread -ldl)\n")
endforeach()

# The same as one object, which the objects of `warptidy-nvcc -c` carry.
add_custom_command(OUTPUT ${toolkit}/lib64/warptidyRuntime.o DEPENDS warptidyRuntime
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/ld.lld -r --force-group-allocation --strip-debug
    -o ${toolkit}/lib64/warptidyRuntime.o --whole-archive $<TARGET_FILE:warptidyRuntime> --no-whole-archive
    ${WARPTIDY_STATIC_CONTEXT})
add_custom_target(warptidyCarriedRuntime DEPENDS ${toolkit}/lib64/warptidyRuntime.o)

# What `warptidy build` preloads. It must bring no library of its own into the build's programs.
add_library(warptidyIntercept MODULE intercept/Intercept.cpp)
warptidy_export_headers(warptidyIntercept)
set_target_properties(warptidyIntercept PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${WARPTIDY_DATA_DIR} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# With inlining, the headers of an old glibc define `stat` themselves.
target_compile_options(warptidyIntercept PRIVATE -fno-sanitize=all -fno-inline)
target_link_options(warptidyIntercept PRIVATE
  -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--gc-sections)
target_link_libraries(warptidyIntercept PRIVATE ${CMAKE_DL_LIBS})
