// One launch that really happens: what the host computes from the largest input
// that its own tests let through.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_EXAMPLES_H
#define WARPTIDY_ANALYSIS_LAUNCHES_EXAMPLES_H

#include "analysis/launches/HostFacts.h"

namespace warptidy {

/// Sets HasManyBlocks of \p Start, and the Example of each of its arguments.
void addExamples(const HostValues &Host, const HostValues::Assumptions &Known,
                 llvm::ArrayRef<HostGuard> Guards, const clang::Expr *Grid,
                 llvm::ArrayRef<const clang::Expr *> Arguments, Launch &Start);

} // namespace warptidy

#endif
