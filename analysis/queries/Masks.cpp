// A mask is right when each caller is in its own mask, every lane that it names
// arrives or exits, and a shuffled value that is used comes from a participant.

#include "analysis/queries/WitnessSearch.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr unsigned MaxMaskAttempts = 8;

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
    for (const MemoryAccess &Access : Trace.Accesses)
      if (Access.Stored && Access.Stored->Garbage)
        checkStore(Access);
    return std::move(Found);
  }

private:
  bool isOpen(const WarpCall &Call) {
    return Call.Mask && !Call.InLibrary &&
           Attempts[Call.At.Where] < MaxMaskAttempts &&
           !(variesBy(*Call.Path) & origin::Untracked);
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

  /// A size that leaves only some lanes here may be ruled out by the caller.
  static bool dependsOnSize(const PathCondition &Place) {
    return any_of(Place.steps(), [](const PathCondition *Step) {
      const Value Test = Step->Condition;
      return !Test->isConcrete() && !Test->Uniform && !Test->VariesBy;
    });
  }

  /// Whether the host tests each parameter that \p Place depends on, so that
  /// what it lets through can be taken for meant.
  bool hostStatesSizes(const PathCondition &Place) const {
    SmallPtrSet<Value, 4> Tested;
    for (const Value Fact : Trace.Facts)
      if (Fact->From == origin::Parameter)
        forEachNode(Fact, [&](Value Part) { Tested.insert(Part); });
    bool AllTested = true;
    for (const PathCondition *Step : Place.steps())
      if (!Step->Condition->Uniform)
        forEachNode(Step->Condition, [&](Value Part) {
          AllTested &= Part->Kind != Op::Symbol ||
                       Part->From != origin::Parameter || Tested.contains(Part);
        });
    return AllTested;
  }

  /// A bound on an index into the whole grid lets some blocks pass whole.
  static bool mayExcludeLanes(const PathCondition &Place) {
    return any_of(Place.steps(), [](const PathCondition *Step) {
      const Value Test = Step->Condition;
      return !Test->isConcrete() && !Test->Uniform &&
             !(Test->From & origin::BlockIndex);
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
      const unsigned Absent =
          Warp * WarpSize + countr_zero(Missing ? Missing : Named);
      WitnessSearch Search = arriving(Call, Caller, Absent);
      if (!Missing) {
        Search.reach(*Unsure->Parent, Absent);
        Search.require(Goal::holds(Unsure->Condition, Absent, false));
      }
      WitnessSearch Again = Search;
      if (!report(BadMask::NamesAbsent, Call, Search,
                  [&](Valuation &Run) {
                    return waitsElsewhere(Run, Call, Caller, Absent);
                  }) &&
          (!dependsOnSize(*Call.Path) || hostStatesSizes(*Call.Path)) &&
          !Trace.Start.Assumed)
        report(BadMask::NamesPasser, Call, Again, [&](Valuation &Run) {
          return carriesOn(Run, Call, Caller, Absent);
        });
      return;
    }
  }

  /// Two calls of one kind meet, wherever they stand.
  bool meetsElsewhere(Valuation &Run, const WarpCall &Call, unsigned Caller,
                      unsigned Absent) const {
    return any_of(Trace.WarpCalls, [&](const WarpCall &Other) {
      return Other.Kind == Call.Kind && reaches(Run, *Other.Path, Absent) &&
             !reaches(Run, *Other.Path, Caller);
    });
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

  void checkStore(const MemoryAccess &Access) {
    const Undefined &Garbage = *Access.Stored->Garbage;
    const WarpCall &Call = Trace.WarpCalls[Garbage.Cause];
    const ThreadSet Storing = Garbage.Threads & Access.Path->Threads;
    // A cell of shared memory may be written and never read.
    if (Storing.empty() || !isOpen(Call) || !Call.Source ||
        (Access.Object->Where == Space::Shared &&
         Access.Kind != MemoryAccess::Atomic) ||
        variesBy(*Access.Path) || mayExcludeLanes(*Access.Path))
      return;
    for (const unsigned Caller : Call.Path->Threads) {
      const unsigned Source = Call.Source->at(Caller);
      if (warpOf(Caller) != warpOf(Storing.front()) ||
          (Call.Path->Threads.contains(Source) &&
           (!Call.Mask->isConcrete() || namesLane(Call.Mask, Caller, Source))))
        continue;
      WitnessSearch Search = arriving(Call, Caller, Source);
      Search.reach(*Access.Path, Storing.front());
      report(BadMask::ReadsAbsent, Call, Search,
             [&](Valuation &) { return &Access; });
      return;
    }
  }

  const KernelTrace &Trace;
  DenseMap<const clang::Stmt *, unsigned> Attempts;
  std::vector<BadMask> Found;
};

} // namespace

std::vector<BadMask> findBadMasks(const KernelTrace &Trace) {
  return MaskFinder(Trace).run();
}

} // namespace warptidy
