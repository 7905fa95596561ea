// The translation of PTX, for the experiments.

#ifndef WARPTIDY_EMULATOR_RETARGET_PTXTEXT_H
#define WARPTIDY_EMULATOR_RETARGET_PTXTEXT_H

#include "llvm/IR/Function.h"

namespace warptidy::emulator {

/// Undoes the escapes of LLVM's inline assembly.
std::string plainPtx(llvm::StringRef Text);
/// Gives a body to a function whose result is $0 of \p Ptx.
void defineAsPtx(llvm::Function &Declared, llvm::StringRef Ptx);

} // namespace warptidy::emulator

#endif
