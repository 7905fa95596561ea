#include "analysis/queries/Copies.h"
#include "analysis/queries/Ordering.h"

using namespace llvm;

namespace warptidy {

bool GroupCounter::pass(const ProtocolStep &Step, int64_t Pending) {
  if (Step.Kind == ProtocolStep::UnseenWait)
    return Groups != Completion::Barrier;
  if (Step.Groups != Groups)
    return false;
  Commits += Step.Kind == ProtocolStep::Commit;
  return Step.Kind == ProtocolStep::WaitGroups && Commits > Pending;
}

/// Whether the run passes \p Place. It may add to \p Chosen to settle that.
static bool passes(const KernelTrace &Trace, const PathCondition &Place,
                   const MemoryAccess &Copy, const MemoryAccess &Later,
                   IfOptional Choice, SmallVectorImpl<Value> &Chosen) {
  SmallVector<Value> Open;
  for (const PathCondition *Step = &Place; !Step->Exact; Step = Step->Parent) {
    const Value Test = Step->Condition;
    if (isImplied(*Step, Copy, Later) || is_contained(Chosen, Test))
      continue;
    const Value Opposite = Trace.Values.negate(Test);
    if (Choice == IfOptional::Ignore || is_contained(Chosen, Opposite) ||
        Copy.Path->includes(Opposite) ||
        (Test->Uniform && Later.Path->includes(Opposite)))
      return false;
    // No witness could say how to avoid it.
    if (!(Test->From & origin::Untracked))
      Open.push_back(Test);
  }
  if (Choice == IfOptional::Avoid && !Open.empty()) {
    Chosen.push_back(Trace.Values.negate(Open.back()));
    return false;
  }
  append_range(Chosen, Open);
  return true;
}

CopyEnd endOfCopy(const KernelTrace &Trace, const MemoryAccess &Copy,
                  const ThreadSet &Threads, const MemoryAccess &Later,
                  unsigned Until, IfOptional Choice) {
  CopyEnd End;
  GroupCounter Counter(Copy);
  for (const ProtocolStep &Step :
       between(Trace.Protocol, Copy.Position, Until)) {
    if (Step.isOnBarrier() || !(Threads - Step.Path->Threads).empty() ||
        !passes(Trace, *Step.Path, Copy, Later, Choice, End.Conditions))
      continue;
    if (Counter.pass(Step, Step.Count
                               ? Step.Count->constantIn(Threads).value_or(0)
                               : 0)) {
      End.Wait = &Step;
      break;
    }
  }
  return End;
}

} // namespace warptidy
