// Applies a run's repairs in memory, keeping those after which every unit that
// reads the changed files is better in one way and worse in none.

#ifndef WARPTIDY_PIPELINE_FIX_FIXER_H
#define WARPTIDY_PIPELINE_FIX_FIXER_H

#include "pipeline/check/Run.h"

namespace warptidy {

struct Repaired {
  /// The findings that are left, each with its reason, and the new texts.
  Report Left;
  /// What the changed files held when they were analysed.
  FileTexts Originals;
};

/// Brings the texts and results of \p Current up to date. Writes nothing.
llvm::Expected<Repaired> repair(Run &Current, bool AllowUnsafe);

} // namespace warptidy

#endif
