// Finds, by its tokens, host code in a CUDA file whose speed depends on the
// host compiler's optimisation.

#ifndef WARPTIDY_PROJECT_BUILD_HOSTLOOPS_H
#define WARPTIDY_PROJECT_BUILD_HOSTLOOPS_H

#include "llvm/ADT/StringRef.h"

namespace warptidy {

/// The line of the first loop in a host function that computes and does not
/// drive the GPU, or of the first call of a standard algorithm; or 0. \p Text
/// ends in a null byte.
unsigned firstHostLoop(llvm::StringRef Text);

} // namespace warptidy

#endif
