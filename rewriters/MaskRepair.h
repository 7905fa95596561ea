// Gives a shuffle or a vote the mask of the lanes that are there.

#ifndef WARPTIDY_REWRITERS_MASKREPAIR_H
#define WARPTIDY_REWRITERS_MASKREPAIR_H

#include "analysis/UnitAnalysis.h"
#include "analysis/queries/MasklessCalls.h"
#include "rewriters/Repair.h"

namespace warptidy {

/// One repair for each of \p Calls, which lie in one function. Those that can
/// be repaired share their edits, since they share their ballots. Very many
/// calls are repaired in parts.
std::vector<Repair> repairMaskless(const UnitAnalysis &Unit,
                                   llvm::ArrayRef<MasklessCall> Calls);
Repair repairMask(const UnitAnalysis &Unit, const BadMask &Fault);

} // namespace warptidy

#endif
