// The libraries of asynchronous copies and split barriers, by their contracts:
// the `__pipeline_` and `__mbarrier_` primitives, `cuda::barrier`,
// `cuda::pipeline`, both `memcpy_async`, and the cluster group.

#ifndef WARPTIDY_ANALYSIS_MODELS_ASYNCLIBRARIES_H
#define WARPTIDY_ANALYSIS_MODELS_ASYNCLIBRARIES_H

#include "analysis/models/DeviceModel.h"

namespace warptidy {

/// A part that the function does not have is empty.
struct LibraryName {
  llvm::StringRef Namespace, Class, Function;
};

/// Null if the callee is none of them.
Value callAsyncLibrary(Machine &M, Memory &Mem, const CallDescription &Call,
                       const LibraryName &Name);

} // namespace warptidy

#endif
