// Makes a repair's text look like the file that it goes into.

#ifndef WARPTIDY_PIPELINE_UNIT_EDITLAYOUT_H
#define WARPTIDY_PIPELINE_UNIT_EDITLAYOUT_H

#include "report/Report.h"
#include "clang/Basic/SourceManager.h"

namespace warptidy {

/// Lays out the lines that \p Edits change by the project's .clang-format. With
/// none, or one that cannot be read, they keep the layout around them.
void applyProjectStyle(std::vector<Edit> &Edits,
                       const clang::SourceManager &SM);

} // namespace warptidy

#endif
