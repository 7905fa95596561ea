// Orders blocks where an atomic, a fence or a barrier before a signal does.

#ifndef WARPTIDY_REWRITERS_GRIDREPAIR_H
#define WARPTIDY_REWRITERS_GRIDREPAIR_H

#include "analysis/UnitAnalysis.h"
#include "rewriters/Repair.h"

namespace warptidy {

Repair repairGridRace(const UnitAnalysis &Unit, const KernelRun &Run,
                      const GridRace &Fault);

} // namespace warptidy

#endif
