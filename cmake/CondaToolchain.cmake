# The toolchain that scripts/install-toolchain takes from conda-forge. What it builds needs only glibc 2.28.
get_filename_component(toolchain ${CMAKE_CURRENT_LIST_DIR}/../build/.toolchain ABSOLUTE)
set(CMAKE_PREFIX_PATH ${toolchain}/target ${toolchain}/tools ${toolchain}/tests)
set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local /)
set(LLVM_DIR ${toolchain}/tools/lib/cmake/llvm CACHE PATH "")
set(WARPTIDY_NOTICES ${toolchain}/notices)

# All code is compiled with the older C++ library of `target`, which users' programs then need. Only LLVM's libraries
# need the newer one.
set(WARPTIDY_SYSROOT ${toolchain}/target/x86_64-conda-linux-gnu/sysroot)
file(GLOB WARPTIDY_GCC ${toolchain}/target/lib/gcc/*/*)
file(GLOB WARPTIDY_NEWER_STDCXX ${toolchain}/tools/lib/gcc/*/*/libstdc++.a)

set(CMAKE_C_COMPILER ${toolchain}/tools/bin/clang)
set(CMAKE_CXX_COMPILER ${toolchain}/tools/bin/clang++)
set(CMAKE_C_FLAGS_INIT "--no-default-config \"--sysroot=${WARPTIDY_SYSROOT}\" \"--gcc-install-dir=${WARPTIDY_GCC}\"")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
# Before 2.34, glibc keeps these apart.
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-lpthread -ldl -lrt")
