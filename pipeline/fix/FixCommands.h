// The command of `fix` that a report offers for each repair.

#ifndef WARPTIDY_PIPELINE_FIX_FIXCOMMANDS_H
#define WARPTIDY_PIPELINE_FIX_FIXCOMMANDS_H

#include "pipeline/check/Run.h"

namespace warptidy {

/// \p Whole repeats the run. Each repair gets it with only the files that its
/// finding depends on, if those would be read as the run has read them.
void addFixCommands(const Run &Current, const BuildSources &Build,
                    const FixCommand &Whole, Report &Outcome);

} // namespace warptidy

#endif
