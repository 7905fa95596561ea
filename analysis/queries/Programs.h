// What each thread waits for and signals in one run, with numbers for symbols.

#ifndef WARPTIDY_ANALYSIS_QUERIES_PROGRAMS_H
#define WARPTIDY_ANALYSIS_QUERIES_PROGRAMS_H

#include "analysis/execution/Trace.h"
#include "analysis/values/Valuation.h"

namespace warptidy {

/// The steps of those lanes of one warp that have the same ones.
struct Program {
  struct Step {
    enum KindTy : uint8_t {
      /// The trace does not tell what happens here.
      Unknown,
      /// Of the lanes that have this very step.
      MeetWarp,
      /// Of the threads that have this very step.
      MeetBlock,
      /// It pairs with the barrier of each thread that has as many before it.
      BlockBarrier,
      Protocol,
    };
    KindTy Kind;
    unsigned Position;
    const ProtocolStep *Source = nullptr;
    int64_t Object = 0;
    std::optional<int64_t> Count = {}, Bytes = {};

    bool is(ProtocolStep::KindTy Wanted) const {
      return Kind == Protocol && Source->Kind == Wanted;
    }
  };

  ThreadSet Threads;
  std::vector<Step> Steps = {};
  /// The indices of its block barriers.
  std::vector<size_t> Barriers = {};

  /// The index of the first step from \p Position on.
  size_t indexAt(unsigned Position) const {
    return std::ranges::lower_bound(Steps, Position, {}, &Step::Position) -
           Steps.begin();
  }
};

/// Each thread is in one.
std::vector<Program> programsOf(const KernelTrace &Trace, Valuation &Run);

} // namespace warptidy

#endif
