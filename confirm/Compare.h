// The command `compare`: a program's launches are recorded in the emulator and
// replayed on a GPU, to find the first whose results differ.

#ifndef WARPTIDY_CONFIRM_COMPARE_H
#define WARPTIDY_CONFIRM_COMPARE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace warptidy {

/// Takes the words after the command's name, and gives the exit status.
llvm::Expected<int> runCompare(llvm::ArrayRef<std::string> Words);

} // namespace warptidy

#endif
