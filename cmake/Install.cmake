# The installed tree has the build tree's shape, and can be moved: programs find their data at ../share/warptidy.
install(TARGETS warptidy DESTINATION bin)
install(TARGETS warptidyPlugin DESTINATION lib)
# CMake would otherwise pad the build's search path with an empty entry, which loads libraries from the working folder.
set_target_properties(warptidy warptidyPlugin PROPERTIES BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $<$<NOT:$<BOOL:${WARPTIDY_SYSROOT}>>:${LLVM_LIBRARY_DIR}>)
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/warptidy-clangd ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/warptidy-nvcc
  DESTINATION bin)
install(DIRECTORY ${WARPTIDY_DATA_DIR} DESTINATION share USE_SOURCE_PERMISSIONS)

install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/warptidy)
install(DIRECTORY docs examples DESTINATION share/doc/warptidy PATTERN "*.1" EXCLUDE)
install(FILES docs/warptidy.1 DESTINATION share/man/man1)
install(FILES driver/cli/completion/warptidy.bash DESTINATION share/bash-completion/completions RENAME warptidy)
# Debian's zsh reads site-functions only under /usr/local.
foreach(folder site-functions vendor-completions)
  install(FILES driver/cli/completion/warptidy.zsh DESTINATION share/zsh/${folder} RENAME _warptidy)
endforeach()

if(WARPTIDY_SYSROOT)
  install(DIRECTORY ${WARPTIDY_NOTICES}/ DESTINATION share/doc/warptidy/third-party)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The warptidy maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds and repairs faults in CUDA code")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Clang-based checks for races, divergent barriers, bad warp masks and shifts,\n"
  "and unchecked errors, with repairs, a language server and a CPU emulator.\n"
  "It needs neither a GPU nor a CUDA toolkit.")
list(JOIN CPACK_DEBIAN_PACKAGE_DESCRIPTION "" CPACK_DEBIAN_PACKAGE_DESCRIPTION)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside the shared libraries: the headers that every parse reads, and what links programs for the emulator.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev, libllvm${LLVM_VERSION_MAJOR}, g++")
# Loaded only by emulated programs that call cuBLAS.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libblas3 | libblas.so.3, libomp-${LLVM_VERSION_MAJOR}-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-${LLVM_VERSION_MAJOR}, gdb, make, pre-commit")
include(CPack)
