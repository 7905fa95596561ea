#include "analysis/queries/Ordering.h"

using namespace llvm;

namespace warptidy {

Ordering::Ordering(const KernelTrace &Trace) : Trace(Trace) {
  for (const Sync &Each : Trace.Syncs) {
    if (!Each.Mask)
      BlockBarriers.push_back(&Each);
    if (Each.Path->Threads != Trace.Values.allThreads())
      PartialSyncs.push_back(&Each);
  }
}

/// A fault that needs a loop of barriers to run no iteration is an unlikely
/// guess.
static bool isTakenForGranted(const PathCondition &Step) {
  return Step.Condition->isConcrete() || Step.EntersLoop;
}

bool isImplied(const PathCondition &Step, const MemoryAccess &A,
               const MemoryAccess &B) {
  return isTakenForGranted(Step) || A.Path->includes(Step.Condition) ||
         B.Path->includes(Step.Condition);
}

/// Whether, symbols aside from thread indices, being at \p Place means passing
/// \p Barrier.
bool Ordering::follows(const PathCondition &Barrier,
                       const PathCondition &Place) {
  if (Barrier.Exact)
    return true;
  const auto [Known, IsNew] = Implied.try_emplace({&Barrier, &Place});
  if (IsNew)
    Known->second = all_of(Barrier.steps(), [&](const PathCondition *Step) {
      return isTakenForGranted(*Step) || Place.includes(Step->Condition);
    });
  return Known->second;
}

Interval Ordering::window(const MemoryAccess &Access) {
  const auto Stops = [&](const Sync *Barrier) {
    return (Access.Path->Threads - Barrier->Path->Threads).empty() &&
           follows(*Barrier->Path, *Access.Path);
  };
  const auto Here = partition_point(BlockBarriers, [&](const Sync *Barrier) {
    return Barrier->Position < Access.Position;
  });
  const auto Before =
      std::find_if(std::reverse_iterator(Here), BlockBarriers.rend(), Stops);
  const auto After = std::find_if(Here, BlockBarriers.end(), Stops);
  return {Before == BlockBarriers.rend() ? 0 : (*Before)->Position,
          After == BlockBarriers.end() ? Interval::Most : (*After)->Position};
}

/// Whether \p Who may wait for \p Whom at \p Place.
static bool waitsFor(const Sync &Place, unsigned Who, unsigned Whom) {
  if (!Place.Path->Threads.contains(Who))
    return false;
  return !Place.Mask ||
         (warpOf(Who) == warpOf(Whom) &&
          (!Place.Mask->isConcrete() || namesLane(Place.Mask, Who, Whom)));
}

/// The trace has one arm of a branch after the other, so a wait in the first
/// arm can pair with a later one in the second.
bool Ordering::meetAcrossBranches(const MemoryAccess &Earlier, unsigned Thread,
                                  const MemoryAccess &Later,
                                  unsigned Other) const {
  const auto WaitsAlone = [&](unsigned Who, unsigned Whom, Interval Within) {
    return any_of(PartialSyncs, [&](const Sync *Each) {
      return Within.contains(Each->Position) && waitsFor(*Each, Who, Whom) &&
             !Each->Path->Threads.contains(Whom);
    });
  };
  return WaitsAlone(Thread, Other, Interval::atMost(Earlier.Position)) &&
         WaitsAlone(Other, Thread, Interval::atLeast(Later.Position));
}

/// Asks that one of the two fails a condition of \p Place on which it may
/// differ from the other. False if there is none.
static bool letOneStayAway(const PathCondition &Place,
                           const PathCondition &OfThread, unsigned Thread,
                           const PathCondition &OfOther, unsigned Other,
                           WitnessSearch &Search) {
  for (const PathCondition *Step : Place.steps()) {
    const Value Test = Step->Condition;
    if (Test->isConcrete() ||
        !(mayDiffer(Test) ||
          (Test->VariesBy & origin::Untracked) == origin::Exchanged) ||
        (OfThread.includes(Test) && OfOther.includes(Test)))
      continue;
    Search.require(
        Goal::holds(Test, OfOther.includes(Test) ? Thread : Other, false));
    return true;
  }
  return false;
}

bool Ordering::mayRace(const MemoryAccess &Earlier, unsigned Thread,
                       const MemoryAccess &Later, unsigned Other,
                       WitnessSearch &Search, unsigned Since) {
  assert(Thread != Other && Earlier.Position <= Later.Position);
  // The lanes meet for such an access, so no lane's read is overtaken.
  if ((Earlier.ByWarp || Later.ByWarp) && Earlier.Kind == MemoryAccess::Read &&
      warpOf(Thread) == warpOf(Other))
    return false;
  SmallPtrSet<const PathCondition *, 8> Avoided;
  for (const Sync &Between :
       between(Trace.Syncs, std::max(Earlier.Position, Since),
               Later.Position + 1)) {
    if (!waitsFor(Between, Thread, Other) && !waitsFor(Between, Other, Thread))
      continue;
    const PathCondition &Place = *Between.Path;
    // A mask from a ballot names just the lanes that come.
    const bool NeedsBoth = Between.Mask && !Between.Mask->isConcrete();
    if (NeedsBoth &&
        !(Place.Threads.contains(Thread) && Place.Threads.contains(Other)))
      continue;
    if (NeedsBoth && letOneStayAway(Place, *Earlier.Path, Thread, *Later.Path,
                                    Other, Search))
      continue;
    if (!Avoided.insert(&Place).second)
      continue;
    // What it takes to reach the wait, beyond what the accesses imply.
    Value Met = Trace.Values.constant(1);
    for (const PathCondition *Step : Place.steps())
      if (!isImplied(*Step, Earlier, Later))
        Met = Trace.Values.both(Met, Step->Condition);
    // No run avoids it, or no witness could say how.
    if (Met->is(1) || (Met->From & origin::Opaque))
      return false;
    for (const unsigned Who : {Thread, Other})
      if (Place.Threads.contains(Who))
        Search.require(Goal::holds(Met, Who, false));
  }
  return !meetAcrossBranches(Earlier, Thread, Later, Other);
}

} // namespace warptidy
