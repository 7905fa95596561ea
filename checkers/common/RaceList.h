// Lists every race that a finding stands for, in words that last while lines
// move, so that a baseline can tell the races that it accepted from new ones.

#ifndef WARPTIDY_CHECKERS_COMMON_RACELIST_H
#define WARPTIDY_CHECKERS_COMMON_RACELIST_H

#include "analysis/RaceGroups.h"
#include "checkers/common/Finding.h"

namespace warptidy {

/// Those of \p Group, and those of \p Runs that get no finding because of it.
void listRaces(Finding &Found, const RaceGroup &Group,
               llvm::ArrayRef<KernelRun> Runs);

} // namespace warptidy

#endif
