// `warptidy run` and `warptidy-nvcc`. They take nvcc's flags, so they read
// their own words; each gives its exit status.

#ifndef WARPTIDY_EMULATOR_COMPILER_EMULATE_H
#define WARPTIDY_EMULATOR_COMPILER_EMULATE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace warptidy {

llvm::Expected<int> runInEmulator(llvm::ArrayRef<std::string> Words);
llvm::Expected<int> actAsNvcc(llvm::ArrayRef<std::string> Words);

} // namespace warptidy

#endif
