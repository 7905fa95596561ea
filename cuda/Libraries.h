// CUDA's host libraries, and the types in which they return a status.

#ifndef WARPTIDY_CUDA_LIBRARIES_H
#define WARPTIDY_CUDA_LIBRARIES_H

#include "llvm/ADT/StringRef.h"

namespace warptidy {

/// "cudaMalloc", "cuInit" and "cublasStatus_t", but not "cube".
bool isCudaName(llvm::StringRef Name);
/// The name of the enumeration, or of its alias.
bool namesStatusType(llvm::StringRef Name);
/// The name that the user writes for a function of the runtime, which the
/// headers may have renamed to its twin for per-thread default streams.
llvm::StringRef withoutPerThreadSuffix(llvm::StringRef Name);

} // namespace warptidy

#endif
