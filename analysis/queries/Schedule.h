// The order that named barriers and mbarriers give, found by playing them.
//
// The trace has a producer's whole branch before its consumer's, so positions
// say nothing of their order. A run fixes each thread's steps (Programs.h).
// Two accesses are unordered if one thread can be held at each while all others
// go on as far as the barriers let them. A copy is held by never letting it
// end. A thread stops where the trace does not tell what it does, so whatever
// the play reaches, a real block can reach.

#ifndef WARPTIDY_ANALYSIS_QUERIES_SCHEDULE_H
#define WARPTIDY_ANALYSIS_QUERIES_SCHEDULE_H

#include "analysis/queries/Faults.h"
#include "analysis/queries/Overlap.h"
#include "analysis/queries/Programs.h"

namespace warptidy {

class Schedule {
public:
  Schedule(const KernelTrace &Trace, Valuation Numbers);

  Valuation &run() { return Run; }
  /// Whether the pair's threads can be at the two accesses at one time. Both
  /// make them in this run.
  bool canMeet(const MemoryAccess &A, const MemoryAccess &B, ThreadPair Pair);

  struct Outcome {
    /// No thread has stopped for want of knowledge.
    bool IsCertain;
    /// Its witness holds the thread only.
    std::optional<Deadlock> Stuck;
  };
  Outcome playOut() const;

private:
  class Play;
  /// A thread's program, its next step there, and its kind of access.
  using Place = std::tuple<size_t, size_t, Completion, bool>;

  Valuation Run;
  std::vector<Program> Programs;
  /// The lanes that use a named barrier, by its number and their warp.
  std::map<std::pair<int64_t, unsigned>, unsigned> Users;
  /// The mbarriers that get copies whose size is not known.
  std::set<int64_t> Uncounted;
  std::map<std::tuple<Place, Place, bool>, bool> Known;
};

/// Whether named barriers or mbarriers could order the pair's accesses, which
/// lie within the positions of \p Window.
bool needsSchedule(const KernelTrace &Trace, const MemoryAccess &Earlier,
                   const MemoryAccess &Later, ThreadPair Pair, Interval Window);

} // namespace warptidy

#endif
