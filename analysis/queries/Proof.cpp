#include "analysis/queries/Proof.h"

using namespace llvm;

namespace warptidy {

static bool isReachedByAll(const KernelTrace &Trace, const Sync &Barrier) {
  return Barrier.NeedsAll &&
         Barrier.Path->Threads == Trace.Values.allThreads() &&
         isAllOrNothing(*Barrier.Path);
}

/// Each caller names just the lanes that call with the same mask, and reads
/// from one of them.
static bool hasRightMask(const KernelTrace &Trace, const WarpCall &Call) {
  if (!Call.Mask || !Call.Mask->isConcrete() || !isAllOrNothing(*Call.Path) ||
      (Call.Kind == WarpCall::Shuffle && !Call.Source))
    return false;
  const ThreadSet &Present = Call.Path->Threads;
  for (const unsigned Caller : Present) {
    const unsigned Warp = warpOf(Caller);
    const uint32_t Named =
        Call.Mask->at(Caller) & Trace.Values.allThreads().lanes(Warp);
    if (!(Named >> laneOf(Caller) & 1) || (Named & ~Present.lanes(Warp)) ||
        (Call.Source && !(Named >> laneOf(Call.Source->at(Caller)) & 1)))
      return false;
    for (uint32_t Rest = Call.Mask->Uniform ? 0 : Named; Rest; Rest &= Rest - 1)
      if (Call.Mask->at(Warp * WarpSize + countr_zero(Rest)) !=
          Call.Mask->at(Caller))
        return false;
  }
  return true;
}

/// The trace holds only shifts whose count's bounds do not settle it.
static bool isInRange(const Shift &Shifting) {
  if (!Shifting.Count->isConcrete())
    return false;
  for (const unsigned Thread : Shifting.Path->Threads)
    if (!Interval{0, Shifting.Type.Bits - 1}.contains(
            Shifting.Count->at(Thread)))
      return false;
  return true;
}

Doubts tryToProve(const KernelTrace &Trace) {
  Doubts Open = Trace.Open;
  if (Trace.Start.Assumed || Trace.Start.HasOthers)
    Open.insert(Undecided::Launch);
  for (const Sync &Each : Trace.Syncs)
    if (!Each.Mask && !Each.Assumed && !isReachedByAll(Trace, Each))
      Open.insert(Undecided::Barrier);
  DenseSet<std::tuple<const PathCondition *, Value, Value, unsigned>> Seen;
  for (const WarpCall &Call : Trace.WarpCalls)
    if (Seen.insert({Call.Path, Call.Mask, Call.Source, Call.Kind}).second &&
        !hasRightMask(Trace, Call)) {
      Open.insert(Undecided::Mask);
      break;
    }
  if (!all_of(Trace.Shifts, isInRange))
    Open.insert(Undecided::Shift);
  if (any_of(Trace.Accesses, std::mem_fn(&MemoryAccess::isAsync)))
    Open.insert(Undecided::Race);
  else if (const std::optional<Undecided> Why = proveRaceFree(Trace))
    Open.insert(*Why);
  return Open;
}

} // namespace warptidy
