// Reports the architectures in build files that the target version lacks.

#ifndef WARPTIDY_PIPELINE_CHECK_ARCHITECTURES_H
#define WARPTIDY_PIPELINE_CHECK_ARCHITECTURES_H

#include "pipeline/check/Run.h"

namespace warptidy {

/// Keeps those of \p Files in which the check of architectures is on.
llvm::Error addBuildFiles(Run &Current, llvm::ArrayRef<std::string> Files);

/// In the run's build files, as the repairs so far leave them.
std::vector<ReportedFinding> oldArchitecturesIn(const Run &Current);

} // namespace warptidy

#endif
