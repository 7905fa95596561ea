// The faults in a kernel's use of memory beyond the races of a block: races
// between blocks, overruns, and reads of what nothing wrote.

#ifndef WARPTIDY_ANALYSIS_MEMORYFAULTS_H
#define WARPTIDY_ANALYSIS_MEMORYFAULTS_H

#include "analysis/KernelRun.h"

namespace warptidy {

/// Adds those that rest on no guess, and do not follow from a race in \p Run or
/// in \p Concrete, which may be null. \p HasGuesses says that types or template
/// arguments were made up.
void addMemoryFaults(KernelRun &Run, const KernelRun *Concrete, bool HasGuesses,
                     llvm::ArrayRef<ParseError> Errors);

} // namespace warptidy

#endif
