// Collects what a witness must satisfy, and finds one.

#ifndef WARPTIDY_ANALYSIS_QUERIES_WITNESSSEARCH_H
#define WARPTIDY_ANALYSIS_QUERIES_WITNESSSEARCH_H

#include "analysis/queries/Faults.h"
#include "analysis/values/Solver.h"

namespace warptidy {

class WitnessSearch {
public:
  WitnessSearch(const KernelTrace &Trace, unsigned Thread, unsigned Other)
      : Trace(Trace), Thread(Thread), Other(Other) {
    assert(Thread < Trace.threads());
  }

  void require(const Goal &Wanted) { Goals.push_back(Wanted); }
  void reach(const PathCondition &Place, unsigned Who);
  void avoid(const PathCondition &Place, unsigned Who);
  /// Names the inputs of \p Subject in the witness.
  void mention(Value Subject) { Mentioned.push_back(Subject); }

  /// No assertion fails in the valuation.
  std::optional<Valuation> solve(Interval Data = {1, 16});
  Witness describe(Valuation &Found) const;

private:
  const KernelTrace &Trace;
  unsigned Thread, Other;
  llvm::SmallVector<Goal> Goals;
  llvm::SmallVector<Value> Mentioned;
};

bool reaches(Valuation &Run, const PathCondition &Place, unsigned Thread);
/// What makes the conditions of \p Place differ between threads, besides their
/// indices.
Origins variesBy(const PathCondition &Place);
/// Whether a witness may let threads differ on \p Condition: it does so by
/// their indices, or by data that the host supplies.
bool mayDiffer(Value Condition);
/// Whether the user gave \p Call its mask, and a witness can tell who makes it.
bool canJudgeMask(const WarpCall &Call);

} // namespace warptidy

#endif
