// Whether two threads' accesses are ordered, by all that can order them:
// barriers, the waits for copies, named barriers and mbarriers.

#ifndef WARPTIDY_ANALYSIS_QUERIES_PAIRORDER_H
#define WARPTIDY_ANALYSIS_QUERIES_PAIRORDER_H

#include "analysis/queries/Copies.h"
#include "analysis/queries/Ordering.h"
#include "analysis/queries/Schedule.h"

namespace warptidy {

class PairOrder {
public:
  explicit PairOrder(const KernelTrace &Trace)
      : Trace(Trace), Barriers(Trace) {}

  Interval window(const MemoryAccess &Access) {
    return Barriers.window(Access);
  }

  /// Whether, in every run that has \p Assumed, a wait completes \p Copy and a
  /// barrier of the block follows by the position \p Barrier.
  bool isPublished(const MemoryAccess &Copy, const MemoryAccess &Assumed,
                   unsigned Barrier) const;

  /// A race with no witness yet, whose goals are added to \p Search; nothing if
  /// the two are ordered.
  std::optional<Race> mayRace(const MemoryAccess &Earlier,
                              const MemoryAccess &Later, ThreadPair Pair,
                              IfOptional Choice, WitnessSearch &Search);

  /// Whether named barriers or mbarriers have ordered the two in a run so far.
  bool isKnownToBeScheduled(const Race &Suspect, ThreadPair Pair);
  /// Whether they order the two in \p Run.
  bool isScheduled(const Race &Suspect, ThreadPair Pair, const Valuation &Run);

private:
  bool needsSchedule(const Race &Suspect, ThreadPair Pair);

  const KernelTrace &Trace;
  Ordering Barriers;
  std::deque<Schedule> Schedules;
};

} // namespace warptidy

#endif
