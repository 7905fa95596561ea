# Programs that hold their LLVM, and a data folder with all that Clang reads and links. It needs CondaToolchain.cmake.

# lld and clangd register every target. Empty functions keep out those that nothing uses, which are half of LLVM.
set(absent ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM absent X86 NVPTX)
set(functions)
foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser Disassembler)
  list(TRANSFORM absent REPLACE ".+" "void LLVMInitialize\\0${part}(void) {}\n" OUTPUT_VARIABLE lines)
  string(JOIN "" functions ${functions} ${lines})
endforeach()
file(CONFIGURE OUTPUT AbsentTargets.c CONTENT "${functions}")
add_library(warptidyAbsentTargets OBJECT ${PROJECT_BINARY_DIR}/AbsentTargets.c)

file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
list(JOIN absent "|" absent)
list(FILTER archives EXCLUDE REGEX "/lib(clang(Tidy|Daemon|Handle)|LLVM(${absent}|Exegesis|TableGen))[^/]*$")
target_link_libraries(warptidyLlvm INTERFACE $<TARGET_OBJECTS:warptidyAbsentTargets> ${archives}
  ${LLVM_LIBRARY_DIR}/libz.a ${LLVM_LIBRARY_DIR}/libzstd.a ${WARPTIDY_NEWER_STDCXX})
# At a fixed address there is nothing to relocate, which is most of the time that a start takes.
target_link_options(warptidyLlvm INTERFACE -no-pie -nostdlib++ -static-libgcc LINKER:--gc-sections)

set(resources clang/${LLVM_VERSION_MAJOR})
file(COPY ${LLVM_LIBRARY_DIR}/${resources}/include DESTINATION ${WARPTIDY_DATA_DIR}/llvm/lib/${resources}
  REGEX "/(arm|riscv|hexagon|hvx|hlsl|opencl|altivec|ppc_wrappers|sifive|andes|zos_wrappers)[^/]*$" EXCLUDE)
file(COPY ${LLVM_LIBRARY_DIR}/libomp.so DESTINATION ${WARPTIDY_DATA_DIR}/llvm/lib)

# The C and C++ libraries, for a machine that lacks them: see frontend/Toolchain.h.
set(sysroot ${WARPTIDY_DATA_DIR}/sysroot)
get_filename_component(gcc_version ${WARPTIDY_GCC} NAME)
# Apart from glibc, whose libraries Clang would otherwise prefer to those of the machine.
set(gcc ${WARPTIDY_DATA_DIR}/gcc/lib/gcc/${LLVM_HOST_TRIPLE}/${gcc_version})
file(COPY ${WARPTIDY_SYSROOT}/usr/include DESTINATION ${sysroot}/usr)
file(COPY ${WARPTIDY_GCC}/include/c++ DESTINATION ${gcc}/include)
file(COPY ${WARPTIDY_SYSROOT}/usr/lib64/libc.so ${WARPTIDY_SYSROOT}/usr/lib64/libm.so DESTINATION ${sysroot}/usr/lib64)
file(CONFIGURE OUTPUT ${gcc}/libgcc_s.so CONTENT "GROUP(-lgcc_eh -lgcc)\n")

function(warptidy_copy_stripped from to)
  file(MAKE_DIRECTORY ${to})
  foreach(name IN LISTS ARGN)
    if(${from}/${name} IS_NEWER_THAN ${to}/${name})
      execute_process(COMMAND ${CMAKE_OBJCOPY} --strip-debug ${from}/${name} ${to}/${name} COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endfunction()
warptidy_copy_stripped(${WARPTIDY_GCC} ${gcc}
  crtbegin.o crtbeginS.o crtend.o crtendS.o crtfastmath.o libgcc.a libgcc_eh.a libstdc++.a)
warptidy_copy_stripped(${WARPTIDY_SYSROOT}/lib64 ${sysroot}/lib64 ld-linux-x86-64.so.2 libc.so.6 libm.so.6 libmvec.so.1)
warptidy_copy_stripped(${WARPTIDY_SYSROOT}/usr/lib64 ${sysroot}/usr/lib64
  crt1.o Scrt1.o crti.o crtn.o libc_nonshared.a libmvec_nonshared.a libdl.so libpthread.so librt.so)

# When an older g++ links the emulator's runtime, these supply what its own libraries lack.
set(spare ${WARPTIDY_DATA_DIR}/toolkit/lib64)
file(MAKE_DIRECTORY ${spare})
file(RELATIVE_PATH target ${spare} ${gcc})
file(CREATE_LINK ${target}/libstdc++.a ${spare}/libwarptidySpareCxx.a SYMBOLIC)
file(CREATE_LINK ${target}/libgcc.a ${spare}/libwarptidySpareGcc.a SYMBOLIC)
set(WARPTIDY_SPARE_LIBRARIES "libwarptidySpareCxx.a libwarptidySpareGcc.a")
