// The findings of cuda-removed-feature on includes. They come from the text, so
// they cover every branch of an #if, and sources that have no CUDA code.

#ifndef WARPTIDY_PIPELINE_REMOVED_INCLUDES_H
#define WARPTIDY_PIPELINE_REMOVED_INCLUDES_H

#include "pipeline/check/Run.h"

namespace warptidy {

/// Notes the files that name a header which CUDA or its SDK once had.
llvm::Error addOldIncluders(Run &Current);

/// One for each of those files that cannot have such a header.
std::vector<ReportedFinding> removedIncludesIn(const Run &Current);

/// Whether the project around \p File has the SDK's library or its source, or
/// is told where the SDK is.
bool hasCutilLibrary(const Run &Current, const std::string &File);

} // namespace warptidy

#endif
