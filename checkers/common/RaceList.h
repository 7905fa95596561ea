// Lists every race that a finding stands for, in words that last while lines
// move, so that a baseline can tell the races that it accepted from new ones.

#ifndef WARPTIDY_CHECKERS_COMMON_RACELIST_H
#define WARPTIDY_CHECKERS_COMMON_RACELIST_H

#include "analysis/RaceGroups.h"
#include "checkers/common/Finding.h"

namespace warptidy {

/// Those of \p Group, and those of \p Runs that get no finding because of it.
/// \p Groups are all of its kind.
void listRaces(Finding &Found, const RaceGroup &Group,
               llvm::ArrayRef<RaceGroup> Groups,
               llvm::ArrayRef<KernelRun> Runs);

} // namespace warptidy

#endif
