// A mask is right when each caller is in its own mask, and every lane that it
// names arrives or exits.

#include "analysis/queries/Sizes.h"
#include "analysis/queries/WitnessSearch.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr unsigned MaxMaskAttempts = 24;

class MaskFinder {
public:
  explicit MaskFinder(const KernelTrace &Trace) : Trace(Trace) {}

  std::vector<BadMask> run() {
    DenseSet<std::tuple<const clang::Stmt *, const PathCondition *, Value>>
        Seen;
    for (const WarpCall &Call : Trace.WarpCalls) {
      if (!isOpen(Call) ||
          !Seen.insert({Call.At.Where, Call.Path, Call.Mask}).second)
        continue;
      if (!Call.Mask->isConcrete())
        checkComputedMask(Call);
      else if (!checkCallers(Call))
        checkNamedLanes(Call);
    }
    return std::move(Found);
  }

private:
  bool isOpen(const WarpCall &Call) {
    return Attempts.lookup(Call.At.Where) < MaxMaskAttempts &&
           canJudgeMask(Call);
  }

  bool report(BadMask::KindTy Kind, const WarpCall &Call, WitnessSearch &Search,
              function_ref<const Event *(Valuation &)> FindRelated = nullptr) {
    ++Attempts[Call.At.Where];
    std::optional<Valuation> Run = Search.solve();
    const Event *Related = Run && FindRelated ? FindRelated(*Run) : nullptr;
    if (!Run || (FindRelated && !Related))
      return false;
    Found.push_back({Kind, &Call, Search.describe(*Run), Related});
    Attempts[Call.At.Where] = MaxMaskAttempts;
    return true;
  }

  WitnessSearch arriving(const WarpCall &Call, unsigned Caller,
                         unsigned Other) {
    WitnessSearch Search(Trace, Caller, Other);
    Search.reach(*Call.Path, Caller);
    return Search;
  }

  void checkComputedMask(const WarpCall &Call) {
    const Value Mask = Call.Mask;
    const unsigned Caller = Call.Path->Threads.front();
    const unsigned Next = Call.Path->Threads.next(Caller + 1);
    if (warpOf(Next) != warpOf(Caller))
      return;
    WitnessSearch Search = arriving(Call, Caller, Next);
    if (Trace.ActiveMasks.contains(Mask)) {
      if (Call.Source && Call.Source->at(Caller) != Caller &&
          splitsWarp(*Call.Path))
        report(BadMask::TrustsActiveMask, Call, Search);
      return;
    }
    if ((Mask->From & origin::Vote) || !(Mask->VariesBy & origin::Input) ||
        !all_of(termsOf(Mask),
                [](const Term &Each) { return Each.Part->Kind != Op::Shl; }))
      return;
    Valuation Any(Trace.threads(), Valuation::Defaults::generic(0));
    if (Mask->isBoolean() ||
        Any.evaluate(Mask, Caller) != Any.evaluate(Mask, Next))
      report(BadMask::IsData, Call, Search);
  }

  /// Whether some run lets the first two lanes part on the way to \p Place.
  bool splitsWarp(const PathCondition &Place) {
    return any_of(Place.steps(), [&](const PathCondition *Step) {
      if (Step->Condition->isConcrete() || !mayDiffer(Step->Condition))
        return false;
      WitnessSearch Search(Trace, 0, 1);
      Search.reach(*Step, 0);
      Search.avoid(*Step, 1);
      return Search.solve().has_value();
    });
  }

  bool checkCallers(const WarpCall &Call) {
    if (dependsOnSize(*Call.Path))
      return false;
    for (const unsigned Caller : Call.Path->Threads)
      if (!namesLane(Call.Mask, Caller, Caller)) {
        WitnessSearch Search = arriving(Call, Caller, Caller);
        return report(BadMask::OmitsCaller, Call, Search);
      }
    return false;
  }

  void checkNamedLanes(const WarpCall &Call) {
    const ThreadSet &Present = Call.Path->Threads;
    const PathCondition *Unsure = nullptr;
    for (const PathCondition *Step : Call.Path->steps())
      if (!Step->Condition->isConcrete() && mayDiffer(Step->Condition))
        Unsure = Step;
    for (const unsigned Caller : Present) {
      const unsigned Warp = warpOf(Caller);
      const uint32_t Named = Call.Mask->at(Caller) &
                             Trace.Values.allThreads().lanes(Warp) &
                             ~(1U << laneOf(Caller));
      const uint32_t Missing = Named & ~Present.lanes(Warp);
      if (!Missing && !(Unsure && Named))
        continue;
      // Lanes at opposite ends part under more conditions than neighbours do.
      const uint32_t Suspects = Missing ? Missing : Named;
      const unsigned First = Warp * WarpSize,
                     Lowest = First + countr_zero(Suspects),
                     Highest = First + Log2_32(Suspects),
                     LastCaller = First + Log2_32(Present.lanes(Warp));
      const SmallSetVector<std::pair<unsigned, unsigned>, 3> Pairs(
          from_range,
          std::array{std::pair(Caller, Lowest), std::pair(Caller, Highest),
                     std::pair(LastCaller, Lowest)});
      for (const auto &[Waiting, Absent] : Pairs)
        if (Waiting != Absent && namesLane(Call.Mask, Waiting, Absent) &&
            checkAbsentLane(Call, Waiting, Absent, Missing ? nullptr : Unsure))
          break;
      return;
    }
  }

  /// \p Parting is where \p Absent is to turn away; null if it always does.
  bool checkAbsentLane(const WarpCall &Call, unsigned Caller, unsigned Absent,
                       const PathCondition *Parting) {
    WitnessSearch Search = arriving(Call, Caller, Absent);
    if (Parting) {
      Search.reach(*Parting->Parent, Absent);
      Search.require(Goal::holds(Parting->Condition, Absent, false));
    }
    WitnessSearch Again = Search;
    return report(BadMask::NamesAbsent, Call, Search,
                  [&](Valuation &Run) {
                    return waitsElsewhere(Run, Call, Caller, Absent);
                  }) ||
           ((!dependsOnSize(*Call.Path) ||
             hasOnlySizes(*Call.Path, testedSizes(Trace))) &&
            !Trace.Start.Assumed &&
            report(BadMask::NamesPasser, Call, Again, [&](Valuation &Run) {
              return carriesOn(Run, Call, Caller, Absent);
            }));
  }

  /// Whether the mask of \p Other is known not to be that of \p Call.
  static bool hasOtherMask(const WarpCall &Other, unsigned Lane,
                           const WarpCall &Call, unsigned Caller) {
    if (!Other.Mask)
      return false;
    return Other.Mask->isConcrete()
               ? Other.Mask->at(Lane) != Call.Mask->at(Caller)
               : (Other.Mask->From & origin::Vote) != 0;
  }

  /// Calls of one kind and mask meet in their order, wherever they stand. So
  /// between two barriers, the absent lane must make as many as the caller.
  bool meetsElsewhere(Valuation &Run, const WarpCall &Call, unsigned Caller,
                      unsigned Absent) const {
    unsigned From = 0, To = UINT_MAX;
    for (const Sync &Each : Trace.Syncs)
      if (Each.NeedsAll && reaches(Run, *Each.Path, Absent) &&
          reaches(Run, *Each.Path, Caller)) {
        if (Each.Position > Call.Position) {
          To = Each.Position;
          break;
        }
        From = Each.Position;
      }
    int Surplus = 0;
    for (const WarpCall &Other : between(Trace.WarpCalls, From, To))
      if (Other.Kind == Call.Kind) {
        const auto Makes = [&](unsigned Lane) {
          return !hasOtherMask(Other, Lane, Call, Caller) &&
                 reaches(Run, *Other.Path, Lane);
        };
        Surplus += int(Makes(Absent)) - int(Makes(Caller));
      }
    return Surplus >= 0;
  }

  /// The next access that both lanes make. CUDA excuses only lanes that have
  /// exited.
  const Event *carriesOn(Valuation &Run, const WarpCall &Call, unsigned Caller,
                         unsigned Absent) const {
    if (meetsElsewhere(Run, Call, Caller, Absent))
      return nullptr;
    for (const MemoryAccess &Access : Trace.Accesses)
      if (Access.Position > Call.Position &&
          reaches(Run, *Access.Path, Absent) &&
          reaches(Run, *Access.Path, Caller))
        return &Access;
    return nullptr;
  }

  /// A lane that exits releases those that wait for it. One that waits does
  /// not.
  const Event *waitsElsewhere(Valuation &Run, const WarpCall &Call,
                              unsigned Caller, unsigned Absent) const {
    if (meetsElsewhere(Run, Call, Caller, Absent))
      return nullptr;
    for (const Sync &Other : Trace.Syncs)
      if (Other.Position > Call.Position && Other.NeedsAll &&
          reaches(Run, *Other.Path, Absent))
        return &Other;
    return nullptr;
  }

  const KernelTrace &Trace;
  DenseMap<const clang::Stmt *, unsigned> Attempts;
  std::vector<BadMask> Found;
};

} // namespace

std::vector<BadMask> findBadMasks(const KernelTrace &Trace) {
  std::vector<BadMask> Found = MaskFinder(Trace).run();
  addAbsentSources(Trace, Found);
  return Found;
}

} // namespace warptidy
