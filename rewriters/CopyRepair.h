// Adds the wait that an asynchronous copy lacks.
//
// The wait is for all of the thread's copies. That is right for any run: it
// needs no other thread, and groups that are committed later count as before.

#ifndef WARPTIDY_REWRITERS_COPYREPAIR_H
#define WARPTIDY_REWRITERS_COPYREPAIR_H

#include "analysis/RaceGroups.h"
#include "analysis/UnitAnalysis.h"
#include "rewriters/Repair.h"

namespace warptidy {

Repair repairCopy(const UnitAnalysis &Unit, const RaceGroup &Group);

} // namespace warptidy

#endif
