// A named barrier or an mbarrier that can never complete.

#include "analysis/queries/Schedule.h"
#include "analysis/queries/WitnessSearch.h"

using namespace llvm;

namespace warptidy {

static constexpr unsigned MaxRuns = 3;

std::vector<Deadlock> findDeadlocks(const KernelTrace &Trace) {
  // With another shape, the counts may be right.
  if (Trace.Start.Assumed || Trace.LostControlFlow)
    return {};
  SmallPtrSet<const PathCondition *, MaxRuns> Tried;
  // A run that reaches a late wait has been round the pipeline.
  for (const ProtocolStep &Wait : reverse(Trace.Protocol)) {
    if (Wait.Kind != ProtocolStep::NamedSync &&
        Wait.Kind != ProtocolStep::WaitPhase)
      continue;
    if (Tried.size() == MaxRuns)
      break;
    if (!Tried.insert(Wait.Path).second)
      continue;
    const unsigned Thread = Wait.Path->Threads.front();
    WitnessSearch Search(Trace, Thread, Thread);
    Search.reach(*Wait.Path, Thread);
    for (const ProtocolStep &Gap : Trace.Protocol)
      if (Gap.Kind == ProtocolStep::UnseenBarrier && !Gap.Path->Exact)
        Search.avoid(*Gap.Path, Gap.Path->Threads.front());
    std::optional<Valuation> Run = Search.solve();
    if (!Run)
      continue;
    auto [IsCertain, Stuck] = Schedule(Trace, *Run).playOut();
    if (!IsCertain)
      continue;
    if (!Stuck)
      return {};
    // The host may keep a count small that the search has made large.
    Valuation Least(Trace.threads(), {0, Interval::of(1), Interval::of(1)});
    if (reaches(Least, *Stuck->Wait->Path, Stuck->By.Thread))
      if (const auto Modest = Schedule(Trace, Least).playOut();
          Modest.IsCertain && !Modest.Stuck && Stuck->MissingBytes)
        return {};
    const unsigned Waiter = Stuck->By.Thread;
    Stuck->By = Search.describe(*Run);
    Stuck->By.Thread = Stuck->By.Other = Waiter;
    return {*Stuck};
  }
  return {};
}

} // namespace warptidy
