// Finds stored values that a shuffle read from a lane which took no part.
//
// The execution has marked what is undefined in every run. Where a size decides
// who takes part, a witness gives the size, and the values are followed anew.

#include "analysis/queries/MarkFlow.h"
#include "analysis/queries/Sizes.h"
#include "analysis/queries/WitnessSearch.h"

using namespace llvm;

namespace warptidy {
namespace {

/// For each call, and for the sizes of a whole kernel.
constexpr unsigned MaxSourceSearches = 24;

class AbsentSourceFinder {
public:
  AbsentSourceFinder(const KernelTrace &Trace, std::vector<BadMask> &Found)
      : Trace(Trace), Found(Found), Inputs(testedSizes(Trace)) {
    // A size that the host computes may be a multiple of the warp's.
    erase_if(Inputs,
             [&](Value Size) { return exampleOf(Trace, Size) != AnySize; });
  }

  void run() {
    for (const MemoryAccess &Access : Trace.Accesses)
      if (isResult(Access) && Access.Stored->Garbage)
        checkStore(Access);
    if (Inputs.empty() || Trace.Start.Assumed)
      return;
    DenseSet<const PathCondition *> Tried;
    const size_t Before = Found.size();
    for (const WarpCall &Call : Trace.WarpCalls) {
      if (Call.Result && isOpen(Call) && dependsOnSize(*Call.Path) &&
          hasOnlySizes(*Call.Path, Inputs) && Tried.insert(Call.Path).second)
        checkSizes(Call);
      // One size spoils each step of a reduction, and one finding says so.
      if (Found.size() > Before || Tried.size() == MaxSourceSearches)
        return;
    }
  }

private:
  struct Reading {
    const WarpCall *Call;
    unsigned Caller;

    unsigned source() const { return Call->Source->at(Caller); }
  };

  /// A cell of shared memory may be written and never read.
  static bool isResult(const MemoryAccess &Access) {
    return Access.Stored && (Access.Object->Where != Space::Shared ||
                             Access.Kind == MemoryAccess::Atomic);
  }

  bool isOpen(const WarpCall &Call) const {
    return Call.Source && canJudgeMask(Call) &&
           none_of(Found, [&](const BadMask &Each) {
             return Each.Call->At.Where == Call.At.Where;
           });
  }

  /// A bound on an index into the whole grid lets some blocks pass whole.
  bool mayExcludeLanes(const PathCondition &Place) const {
    const auto IsBound = [](const PathCondition *Step) {
      const Value Test = Step->Condition;
      return !Test->isConcrete() && !Test->Uniform &&
             !(Test->From & origin::BlockIndex);
    };
    return any_of(Place.steps(), IsBound) &&
           (Trace.Start.Assumed || !hasOnlyInputs(Place));
  }

  bool hasOnlyInputs(const PathCondition &Place) const {
    return hasOnlySizes(Place, Inputs) &&
           all_of(Place.steps(), [](const PathCondition *Step) {
             return Step->Condition->Uniform ||
                    !(Step->Condition->From & ~origin::Sizes);
           });
  }

  /// Shuffles with one mask meet each other from different branches.
  bool meetsInOtherBranch(const Reading &Read, Valuation &Run) const {
    const WarpCall &Call = *Read.Call;
    return any_of(Trace.WarpCalls, [&](const WarpCall &Other) {
      return Other.Name == Call.Name && Other.Mask == Call.Mask &&
             reaches(Run, *Other.Path, Read.source()) &&
             !reaches(Run, *Other.Path, Read.Caller);
    });
  }

  void report(const Reading &Read, Witness By, const MemoryAccess &Store) {
    if (!meetsInOtherBranch(Read, *By.Run))
      Found.push_back({BadMask::ReadsAbsent, Read.Call, std::move(By), &Store});
  }

  void checkStore(const MemoryAccess &Access) {
    const Undefined &Garbage = *Access.Stored->Garbage;
    const WarpCall &Call = Trace.WarpCalls[Garbage.Cause];
    const ThreadSet Storing = Garbage.Threads & Access.Path->Threads;
    if (Storing.empty() || !isOpen(Call) || variesBy(*Access.Path) ||
        mayExcludeLanes(*Access.Path))
      return;
    for (const unsigned Caller : Call.Path->Threads) {
      const unsigned Source = Call.Source->at(Caller);
      if (warpOf(Caller) != warpOf(Storing.front()) ||
          (Call.Path->Threads.contains(Source) &&
           (!Call.Mask->isConcrete() || namesLane(Call.Mask, Caller, Source))))
        continue;
      if (++Searches[Call.At.Where] > MaxSourceSearches)
        return;
      WitnessSearch Search(Trace, Caller, Source);
      Search.reach(*Call.Path, Caller);
      Search.reach(*Access.Path, Storing.front());
      if (std::optional<Valuation> Run = Search.solve())
        report({&Call, Caller}, Search.describe(*Run), Access);
      return;
    }
  }

  /// The host's limits may let a size end only in the first warp, or the last.
  void checkSizes(const WarpCall &Call) {
    SmallVector<unsigned> Callers;
    for (const unsigned Caller : Call.Path->Threads)
      if (Call.Source->at(Caller) != Caller &&
          Call.Path->Threads.contains(Call.Source->at(Caller)))
        Callers.push_back(Caller);
    if (Callers.empty())
      return;
    for (const unsigned Caller : {Callers.front(), Callers.back()}) {
      const unsigned Source = Call.Source->at(Caller);
      WitnessSearch Search(Trace, Caller, Source);
      Search.reach(*Call.Path, Caller);
      Search.avoid(*Call.Path, Source);
      if (const std::optional<Valuation> Run = Search.solve())
        checkRun(Scenario::ofRun(Trace, *Run, Inputs));
      if (!isOpen(Call))
        return;
    }
  }

  void checkRun(Scenario Block) {
    MarkFlow Flow(Trace, Block);
    std::vector<Reading> Readings;
    for (const WarpCall &Call : Trace.WarpCalls) {
      if (!Call.Result || !isOpen(Call) || Flow.isSpent())
        continue;
      // It inherits the marks of earlier shuffles first.
      const Marks Carried = Flow.marksOf(Call.Result);
      Flow.spend();
      for (const unsigned Caller : Block.surely(*Call.Path))
        if ((Carried.empty() || !Carried[Caller]) &&
            !Block.perhaps(*Call.Path).contains(Call.Source->at(Caller))) {
          Readings.push_back({&Call, Caller});
          Flow.mark(Call.Result, Caller, Readings.size());
        }
    }
    for (const MemoryAccess &Access : Trace.Accesses) {
      if (!isResult(Access) || Flow.isSpent())
        continue;
      const Marks Stored = Flow.storedBy(Access);
      for (const unsigned Thread :
           Stored.empty() ? ThreadSet() : Flow.keptFrom(Access))
        if (Stored[Thread]) {
          const Reading &Read = Readings[Stored[Thread] - 1];
          return report(Read, Block.witness(Read.Caller, Read.source()),
                        Access);
        }
    }
  }

  const KernelTrace &Trace;
  std::vector<BadMask> &Found;
  /// The sizes that come from the program's input, and that the host tests.
  SmallVector<Value> Inputs;
  DenseMap<const clang::Stmt *, unsigned> Searches;
};

} // namespace

void addAbsentSources(const KernelTrace &Trace, std::vector<BadMask> &Found) {
  AbsentSourceFinder(Trace, Found).run();
}

} // namespace warptidy
