// A size that leaves only some lanes of a warp at a place may be one that the
// host never passes. What the host's own tests let through is taken for meant.

#ifndef WARPTIDY_ANALYSIS_QUERIES_SIZES_H
#define WARPTIDY_ANALYSIS_QUERIES_SIZES_H

#include "analysis/execution/Trace.h"

namespace warptidy {

/// Whether lanes part on the way to \p Place by their index and a size.
bool dependsOnSize(const PathCondition &Place);
/// The parameters that the host tests before the launch.
llvm::SmallVector<Value> testedSizes(const KernelTrace &Trace);
/// Whether no other parameter than \p Sizes parts the threads before \p Place.
bool hasOnlySizes(const PathCondition &Place, llvm::ArrayRef<Value> Sizes);

} // namespace warptidy

#endif
