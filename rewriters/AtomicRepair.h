// Turns a colliding update of a counter into an atomic.

#ifndef WARPTIDY_REWRITERS_ATOMICREPAIR_H
#define WARPTIDY_REWRITERS_ATOMICREPAIR_H

#include "analysis/UnitAnalysis.h"
#include "rewriters/Repair.h"

namespace warptidy {

/// Never safe: the counter ends up with another value than it did.
Repair repairCollision(const UnitAnalysis &Unit, const Race &Fault);

} // namespace warptidy

#endif
