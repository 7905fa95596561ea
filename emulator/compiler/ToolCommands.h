// The command lines of the compilers and the linker that nvcc's options become
// in a build for the emulator.

#ifndef WARPTIDY_EMULATOR_COMPILER_TOOLCOMMANDS_H
#define WARPTIDY_EMULATOR_COMPILER_TOOLCOMMANDS_H

#include "emulator/compiler/EmulationOptions.h"
#include "frontend/CudaHeaders.h"

namespace warptidy {

enum class CudaPass { Device, Host, Preprocess };

/// With the flags that choose its C and C++ libraries.
Arguments clangProgram();
/// The one that -ccbin names, or g++, or else Clang.
Arguments hostCompiler(const EmulationOptions &Given);

/// Clang, its flags and then \p Source. The prelude is precompiled at need.
Arguments cudaCommand(const EmulationOptions &Given, const CudaHeaders &Headers,
                      llvm::StringRef Source, CudaPass Pass);
/// Like nvcc, this leaves C and C++ to the host's compiler.
Arguments hostCommand(const EmulationOptions &Given, const CudaHeaders &Headers,
                      llvm::StringRef Source);
/// What -MD and its kin add to the command that writes \p Object.
Arguments dependencyFlags(const EmulationOptions &Given,
                          llvm::StringRef Object);

Arguments linkCommand(const EmulationOptions &Given, const Arguments &Objects,
                      llvm::StringRef Program);
/// Makes one object of several.
Arguments joinCommand(const Arguments &Objects, llvm::StringRef Joined);

} // namespace warptidy

#endif
