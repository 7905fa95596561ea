// Repairs paste what they need into each file, as an editor must. `fix` sees
// all files, and moves the copies into one header.

#ifndef WARPTIDY_PIPELINE_FIX_SHAREDDEFINITIONS_H
#define WARPTIDY_PIPELINE_FIX_SHAREDDEFINITIONS_H

#include "pipeline/check/Run.h"

namespace warptidy {

/// By file, the edits that include a header in place of the definitions that
/// \p Originals did not have. Their support writes the headers.
std::map<std::string, ReportedRepair>
shareDefinitions(const Run &Current, const FileTexts &Originals);

} // namespace warptidy

#endif
