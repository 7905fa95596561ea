// The two ends of `fix`: the repaired texts go to their files, or out as a
// patch.

#ifndef WARPTIDY_PIPELINE_FIX_OUTPUT_H
#define WARPTIDY_PIPELINE_FIX_OUTPUT_H

#include "support/Files.h"

namespace warptidy {

/// Replaces no file until all new texts are on disk, and then each in one step.
llvm::Error replaceFiles(const FileTexts &Originals, const FileTexts &Texts);

/// Prints a unified diff for `git apply` or `patch -p1` on standard output.
llvm::Error printDiff(const FileTexts &Texts);

} // namespace warptidy

#endif
