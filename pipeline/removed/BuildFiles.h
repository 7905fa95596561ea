// The findings of cuda-removed-feature in Makefiles and CMake files.

#ifndef WARPTIDY_PIPELINE_REMOVED_BUILDFILES_H
#define WARPTIDY_PIPELINE_REMOVED_BUILDFILES_H

#include "pipeline/check/Run.h"

namespace warptidy {

/// Keeps those of \p Files that lie where the check is on.
llvm::Error addBuildFiles(Run &Current, llvm::ArrayRef<std::string> Files);

/// For the texts that they have now.
std::vector<ReportedFinding> removedFromBuildFiles(const Run &Current);

} // namespace warptidy

#endif
