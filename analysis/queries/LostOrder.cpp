#include "analysis/queries/LostOrder.h"
#include "analysis/queries/Overlap.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Pairs of accesses whose threads are compared.
constexpr unsigned MaxComparisons = 2000;

class Lifting {
public:
  Lifting(const Trace &Log, const Sync &Barrier)
      : Log(Log), Barrier(Barrier), Places(Log) {
    for (const Path *Step : Barrier.When->steps())
      if (!Step->Condition->Uniform)
        Guards.push_back(Step->Condition);
    findOtherArms();
    findPhases();
  }

  LostOrder judge() {
    SmallVector<const Access *> Later;
    DenseSet<std::tuple<const clang::Stmt *, Value, const Path *, unsigned>>
        Seen;
    for (const Access &Each : Log.Accesses)
      if (Each.Position > Barrier.Position && !isInOtherArm(Each) &&
          Seen.insert({Each.At.Where, Each.Address, Each.When,
                       Each.Does == Access::Read})
              .second)
        Later.push_back(&Each);
    LostOrder Worst = LostOrder::None;
    for (const Access *Moved : Later) {
      if (Moved->Position > LastPaired || isGuarded(*Moved->When))
        continue;
      // Behind a barrier for all, the source itself asks for the new order.
      const LostOrder Cap =
          Moved->Position > FirstForAll ? LostOrder::Possible : LostOrder::Seen;
      for (const Access *Behind : Later)
        if (isGuarded(*Behind->When) ||
            std::max(Moved->Position, Behind->Position) < FirstPaired)
          Worst = std::max(Worst, std::min(Cap, compare(*Moved, *Behind)));
    }
    return Worst;
  }

private:
  /// Whether only threads that reach the barrier can be at \p Place.
  bool isGuarded(const Path &Place) const {
    return all_of(Guards, [&](Value Guard) {
      return Place.includes(Guard) ||
             (Guard->isConcrete() && Guard->constantIn(Place.Threads) == 1);
    });
  }

  bool mayBeAbsent(unsigned Thread) const {
    return any_of(Guards, [&](Value Guard) {
      return !Guard->isConcrete() || !Guard->at(Thread);
    });
  }

  void findOtherArms() {
    SmallPtrSet<const clang::Stmt *, 4> Awaited;
    unsigned Until = 0;
    for (const Statement &Each : Log.Statements) {
      const auto *If = dyn_cast<clang::IfStmt>(Each.At.Where);
      if (If && Each.Position < Barrier.Position &&
          Barrier.Position < Each.End) {
        Awaited.insert(If->getElse());
        Until = std::max(Until, Each.End);
      } else if (Barrier.Position < Each.Position && Each.Position < Until &&
                 Awaited.erase(Each.At.Where)) {
        OtherArms.push_back({Each.Position, Each.End});
      }
    }
  }

  bool isInOtherArm(const Event &Made) const {
    return any_of(OtherArms,
                  [&](Interval Arm) { return Arm.contains(Made.Position); });
  }

  /// Each barrier that the absent threads skip is paired with one that they
  /// reach later.
  void findPhases() {
    SmallVector<unsigned> Reached;
    int Skipped = 1;
    for (const Sync &Each : Log.Syncs) {
      if (Each.Mask || Each.Position <= Barrier.Position || isInOtherArm(Each))
        continue;
      if (isGuarded(*Each.When))
        ++Skipped;
      else if (!Each.Supposed)
        Reached.push_back(Each.Position);
      if (Each.NeedsAll && all_of(Each.When->steps(), [](const Path *Step) {
            return Step->Condition->Uniform;
          }))
        FirstForAll = std::min(FirstForAll, Each.Position);
    }
    if (!Reached.empty())
      FirstPaired = Reached.front();
    if (std::ssize(Reached) >= Skipped)
      LastPaired = Reached[Skipped - 1];
  }

  /// Each thread has a cell of its own, whatever the symbols are.
  static bool isOwnCell(const Access &A, const Access &B) {
    return A.Address == B.Address && A.Size == B.Size && A.Address->PerThread &&
           A.Address->PerThread->Distinct &&
           all_of(A.Address->Terms,
                  [](const Term &Each) { return Each.Part->Uniform; });
  }

  LostOrder compare(const Access &Moved, const Access &Behind) {
    if (Moved.Object != Behind.Object || isOwnCell(Moved, Behind) ||
        (Moved.Does == Behind.Does &&
         (Moved.Does != Access::Write || &Moved == &Behind)))
      return LostOrder::None;
    if (++Comparisons > MaxComparisons)
      return LostOrder::Possible;
    const auto Crosses = [&](ThreadPair Pair) {
      return mayBeAbsent(Pair.Thread) &&
             Barrier.When->Threads.contains(Pair.Other);
    };
    const auto Shows = [&](const Overlaps &Found) {
      return any_of(Found.AcrossWarps, Crosses) ||
             any_of(Found.WithinWarp, Crosses);
    };
    // An index from data may lead to any cell of shared memory.
    const bool IsShared = Moved.Object->Where == Space::Shared;
    return Shows(Places.candidates(Moved, Behind)) ||
                   (IsShared &&
                    (Moved.Address->VariesBy || Behind.Address->VariesBy ||
                     Shows(Places.plausibly(Moved, Behind))))
               ? LostOrder::Seen
               : LostOrder::Possible;
  }

  const Trace &Log;
  const Sync &Barrier;
  OverlapFinder Places;
  SmallVector<Value> Guards;
  SmallVector<Interval> OtherArms;
  /// The positions of the barriers that pair with this one, and with the last
  /// that the absent threads skip.
  unsigned FirstPaired = UINT_MAX, LastPaired = UINT_MAX;
  unsigned FirstForAll = UINT_MAX, Comparisons = 0;
};

} // namespace

LostOrder orderLostByLifting(const Trace &Log, const Sync &Barrier) {
  return Lifting(Log, Barrier).judge();
}

} // namespace warptidy
