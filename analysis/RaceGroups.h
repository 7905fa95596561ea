// Sorts races by cause, so that one cause makes one finding.

#ifndef WARPTIDY_ANALYSIS_RACEGROUPS_H
#define WARPTIDY_ANALYSIS_RACEGROUPS_H

#include "analysis/KernelRun.h"

namespace warptidy {

struct RaceGroup {
  const KernelRun *Run;
  /// The first stands for the group.
  llvm::SmallVector<const Race *> Races;
};

/// Whether one barrier can lie between the accesses of both.
bool cures(const Race &Cause, const Race &Other);

/// Races of one kind that one barrier or wait would order.
std::vector<RaceGroup> groupByBarrier(llvm::ArrayRef<KernelRun> Runs,
                                      Race::KindTy Kind = Race::AcrossWarps);

/// Races inside a warp, a group for each function, less those that a barrier
/// which is missing anyway would order.
std::vector<RaceGroup> groupLockstep(llvm::ArrayRef<KernelRun> Runs);

/// The order in which races get their waits; of two that end together, the
/// shorter comes first.
bool endsSooner(const Race &A, const Race &B);

} // namespace warptidy

#endif
