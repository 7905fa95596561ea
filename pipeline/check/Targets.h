// Further parses of a unit, for those architectures of its build that get other
// code than the newest. Unlike variants, they are all code that is built.

#ifndef WARPTIDY_PIPELINE_CHECK_TARGETS_H
#define WARPTIDY_PIPELINE_CHECK_TARGETS_H

#include "pipeline/check/Run.h"

namespace warptidy {

/// The units that the results of \p Current call for.
std::vector<Unit> otherTargetsOf(const Run &Current);

/// Adds what the parse \p Other found to \p Whole, which holds that of the
/// newer architectures. A kernel counts as it fares in the worst of them.
void foldTarget(const Unit &Other, const UnitResult &Result, UnitResult &Whole);

} // namespace warptidy

#endif
