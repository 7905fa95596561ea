// The happens-before order that the barriers of a trace give its accesses.
//
// An access happens before another thread's if a wait that joins the two
// threads lies between them in the trace. A barrier that everyone passes needs
// no look at the threads, and cuts the trace into windows. Any other wait has a
// path condition, and orders the pair in the runs where that holds. So a race
// needs a run in which it fails, and that becomes a goal of the witness search.
// The order is not closed transitively: it is enough that one of the two
// threads waits for the other. In doubt, two accesses are taken to be ordered.
// Commit groups are in Copies.h, and named barriers and mbarriers in
// Schedule.h.

#ifndef WARPTIDY_ANALYSIS_QUERIES_ORDERING_H
#define WARPTIDY_ANALYSIS_QUERIES_ORDERING_H

#include "analysis/queries/WitnessSearch.h"

namespace warptidy {

/// Whether a run that has both accesses passes \p Step, if its thread does.
bool isImplied(const PathCondition &Step, const MemoryAccess &A,
               const MemoryAccess &B);

class Ordering {
public:
  explicit Ordering(const KernelTrace &Trace);

  /// The positions between the nearest barriers that every thread which makes
  /// \p Access has passed and will pass.
  Interval window(const MemoryAccess &Access);

  /// False if the two are ordered in every run. Otherwise, adds to \p Search
  /// that the barriers between them are not met. Only those after position \p
  /// Since count.
  bool mayRace(const MemoryAccess &Earlier, unsigned Thread,
               const MemoryAccess &Later, unsigned Other, WitnessSearch &Search,
               unsigned Since = 0);

private:
  bool follows(const PathCondition &Barrier, const PathCondition &Place);
  bool meetAcrossBranches(const MemoryAccess &Earlier, unsigned Thread,
                          const MemoryAccess &Later, unsigned Other) const;

  const KernelTrace &Trace;
  std::vector<const Sync *> BlockBarriers, PartialSyncs;
  llvm::DenseMap<std::pair<const PathCondition *, const PathCondition *>, bool>
      Implied;
};

} // namespace warptidy

#endif
