// The parts of LLVM that build programs for the emulator. They are warptidy
// under other names, so that an installed tree needs no program of LLVM's.

#ifndef WARPTIDY_DRIVER_TOOLS_TOOLS_H
#define WARPTIDY_DRIVER_TOOLS_TOOLS_H

#include "llvm/ADT/ArrayRef.h"

namespace warptidy {

/// Each takes a whole command line, and gives its exit status.
int clangMain(llvm::ArrayRef<const char *> Argv);
int linkerMain(llvm::ArrayRef<const char *> Argv);
/// Takes pairs of a program and a decimal address in it. Prints
/// FILE:LINE:COLUMN for each, and for the calls that it was inlined into.
int symbolizerMain(llvm::ArrayRef<const char *> Argv);

} // namespace warptidy

#endif
