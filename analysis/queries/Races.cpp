// Finds data races: two threads touch one byte, one of them writes, and neither
// access happens before the other.
//
// One sweep goes through the accesses in the order of the trace. For each
// object it keeps those that are still open, which means that no barrier of the
// whole block has followed them, and compares each new access with these. A
// comparison goes from cheap to dear: the benign patterns, then the pairs of
// threads whose addresses overlap (Overlap.h), then the waits between the two
// (PairOrder.h), and last the search for a witness. A pair that drops out on
// the way has a Dismissal. An asynchronous copy stays open until it has been
// waited for, and a barrier has followed.

#include "analysis/queries/BenignPatterns.h"
#include "analysis/queries/ClusterRaces.h"
#include "analysis/queries/PairOrder.h"
#include "cuda/DataRaces.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Pairs of threads that are tried for two accesses, and witnesses that are
/// sought for two places in the source.
constexpr size_t SampledPairs = 48;
constexpr unsigned SearchesPerAccess = 4, SearchesPerPlace = 16;
/// Writes to one object that a later one may be seen to repeat.
constexpr size_t RememberedWrites = 16;
/// Thread-by-thread comparisons in one trace.
constexpr uint64_t MaxWork = 60'000'000;

bool writes(const MemoryAccess &Access) {
  return Access.Kind != MemoryAccess::Read;
}

AccessTraits traitsOf(const MemoryAccess &Access) {
  return {writes(Access), Access.Kind == MemoryAccess::Atomic, Access.Volatile};
}

class RaceFinder {
public:
  RaceFinder(const KernelTrace &Trace, RaceSearch &Account)
      : Trace(Trace), Account(Account), Order(Trace), Places(Trace) {}

  std::vector<Race> run() {
    SmallPtrSet<const MemoryObject *, 8> Written, Polled;
    for (const MemoryAccess &Access : Trace.Accesses) {
      if (writes(Access))
        Written.insert(Access.Object);
      if (Access.Polls)
        Polled.insert(Access.Object);
    }
    for (const MemoryAccess &Access : Trace.Accesses)
      if (writes(Access) && !Access.Polls && Polled.contains(Access.Object))
        LastRelease = std::max(LastRelease, Access.Position);
    if (Account.IsWanted)
      narrowToWanted(Written);
    for (const MemoryAccess &Access : Trace.Accesses) {
      Account.RanOut = Work > MaxWork;
      if (Account.RanOut)
        break;
      if (!Written.contains(Access.Object) || Access.Remote)
        continue;
      if (!Access.Polls && (!isObscure(Access) || Access.Address->Uniform)) {
        visit(Access);
        continue;
      }
      dismiss(Access,
              Access.Polls ? Dismissal::CustomSync : Dismissal::ObscureThreads);
      if (writes(Access))
        Histories[Access.Object].Stored.clear();
    }
    // What races with a colliding write only follows from the collision.
    erase_if(Found, [&](const Race &Each) {
      return Each.Kind != Race::Collision &&
             (Colliding.contains(Each.Earlier->At.Where) ||
              Colliding.contains(Each.Later->At.Where));
    });
    return std::move(Found);
  }

private:
  /// An access, and the position of the barrier that closes it.
  struct Open {
    const MemoryAccess *Access;
    int64_t Until;
  };
  /// A copy, and whether it was over for the last access that asked.
  struct OpenCopy {
    const MemoryAccess *Access;
    std::pair<const PathCondition *, int64_t> Asked = {};
    bool IsOver = false;
  };
  struct History {
    std::vector<Open> Reads, Writes;
    std::vector<OpenCopy> Copies;
    /// Recent writes that nothing can have overwritten since.
    SmallVector<const MemoryAccess *> Stored;
  };
  using Calls = SmallVector<const clang::Expr *, 4>;
  struct PairOfPlaces {
    unsigned Searches = 0;
    /// Each use of a helper has a race of its own, by the later access's calls.
    std::map<Calls, size_t> Indices;
  };

  /// A collision anywhere in the trace takes away the races of its statement.
  /// So the statements that may race with a wanted access are still followed.
  void narrowToWanted(SmallPtrSetImpl<const MemoryObject *> &Objects) {
    DenseMap<const MemoryObject *, Interval> Spans;
    for (const MemoryAccess &Access : Trace.Accesses)
      if (Account.IsWanted(Access)) {
        const Interval Own{Order.window(Access).Low, Access.Position};
        Interval &All = Spans.try_emplace(Access.Object, Own).first->second;
        All = {std::min(All.Low, Own.Low), Own.High};
      }
    for (const auto &[Object, Span] : Spans)
      for (const MemoryAccess &Access :
           between(Trace.Accesses, Span.Low, Span.High + 1))
        if (Access.Object == Object)
          Involved.insert(Access.At.Where);
    SmallPtrSet<const MemoryObject *, 8> Touched;
    for (const MemoryAccess &Access : Trace.Accesses)
      if (Involved.contains(Access.At.Where))
        Touched.insert(Access.Object);
    Objects.remove_if(
        [&](const MemoryObject *Each) { return !Touched.contains(Each); });
  }

  void dismiss(const MemoryAccess &Access, Dismissal Why) {
    if (Account.KeepsReasons)
      Account.Reasons[RaceSearch::keyOf(Access)].insert(Why);
  }
  void dismiss(const MemoryAccess &Earlier, const MemoryAccess &Later,
               Dismissal Why) {
    if (Account.KeepsReasons)
      Account.Reasons[RaceSearch::keyOf(Earlier, Later)].insert(Why);
  }

  static Calls callsTo(const MemoryAccess &Access) {
    Calls Chain;
    for (const CallSite *Each = Access.At.Stack; Each; Each = Each->Caller)
      Chain.push_back(Each->Call);
    return Chain;
  }

  Race *knownRace(const PairOfPlaces &Record, const MemoryAccess &Later) {
    if (Record.Indices.empty())
      return nullptr;
    const auto Known = Record.Indices.find(callsTo(Later));
    return Known == Record.Indices.end() ? nullptr : &Found[Known->second];
  }

  /// Whether \p Old was made wherever \p New, at the same address, is.
  static bool precedesEvery(const MemoryAccess &Old, const MemoryAccess &New) {
    return (New.Address->Uniform ||
            (New.Path->Threads - Old.Path->Threads).empty()) &&
           all_of(Old.Path->steps(), [&](const PathCondition *Step) {
             return Step->Condition->isConcrete() ||
                    New.Path->includes(Step->Condition);
           });
  }

  void visit(const MemoryAccess &Access) {
    History &Past = Histories[Access.Object];
    const Interval Window = Order.window(Access);
    for (std::vector<Open> *List : {&Past.Reads, &Past.Writes}) {
      if (List == &Past.Reads && !writes(Access))
        continue;
      erase_if(*List, [&](const Open &Each) {
        if (Each.Until < Access.Position)
          Places.forget(*Each.Access);
        return Each.Until < Access.Position;
      });
    }

    const bool Rewrites = Access.Kind == MemoryAccess::Write &&
                          any_of(Past.Stored, [&](const MemoryAccess *Old) {
                            return Old->Address == Access.Address &&
                                   Old->Stored == Access.Stored &&
                                   precedesEvery(*Old, Access);
                          });
    if (Access.Kind == MemoryAccess::Write &&
        (!Account.IsWanted || Involved.contains(Access.At.Where)))
      checkCollision(Access, Past);
    if (writes(Access))
      noteWrite(Access, Past);
    for (const Open &Earlier : reverse(Past.Writes))
      if (Earlier.Access->Position > Window.Low)
        checkPair(*Earlier.Access, Access);
    if (Rewrites)
      dismiss(Access, Dismissal::Rewrite);
    else if (writes(Access))
      for (const Open &Earlier : reverse(Past.Reads))
        if (Earlier.Access->Position > Window.Low)
          checkPair(*Earlier.Access, Access);

    checkCopies(Access, Window.Low, Past.Copies);
    if (Access.isAsync()) {
      Past.Copies.push_back({&Access});
      return;
    }

    // A loop repeats an access, and the repeat stays open at least as long. So
    // it takes the earlier one's place, which keeps the lists short.
    std::vector<Open> &Own = writes(Access) ? Past.Writes : Past.Reads;
    for (Open &Recent : MutableArrayRef(Own).take_back(32))
      if (Recent.Access->Address == Access.Address &&
          Recent.Access->Path == Access.Path &&
          Recent.Access->At.Where == Access.At.Where) {
        Places.forget(*Recent.Access);
        Recent = {&Access, Window.High};
        return;
      }
    Own.push_back({&Access, Window.High});
  }

  /// \p Barrier is the position of the last one before \p Access.
  void checkCopies(const MemoryAccess &Access, int64_t Barrier,
                   std::vector<OpenCopy> &Copies) {
    const std::pair Asking(Access.Path, Barrier);
    Work += Copies.size();
    erase_if(Copies, [&](OpenCopy &Each) {
      if (std::exchange(Each.Asked, Asking) == Asking)
        return false;
      const MemoryAccess &Copy = *Each.Access;
      Work += between(Trace.Protocol, Copy.Position, Barrier).size();
      Each.IsOver = Order.isPublished(Copy, Access, Barrier);
      return Each.IsOver && Copy.Path->descendsFrom(Access.Path);
    });
    for (const OpenCopy &Each : reverse(Copies))
      // The last rounds of a pipeline copy what nobody will read.
      if (!Each.IsOver &&
          (Access.isAsync() ? writes(Access) != writes(*Each.Access)
                            : writes(Access) || writes(*Each.Access)))
        checkPair(*Each.Access, Access);
  }

  void noteWrite(const MemoryAccess &Write, History &Past) const {
    const bool IsPlain = Write.Kind == MemoryAccess::Write;
    const auto ReachOf = [&](const MemoryAccess &Access) {
      return Trace.Values.knownPart(Access.Address)->Bounds +
             Interval{0, Access.Size - 1};
    };
    erase_if(Past.Stored, [&](const MemoryAccess *Old) {
      const Value Rest = Trace.Values.symbolicPart(Old->Address);
      const bool Apart = Rest->Uniform &&
                         Rest == Trace.Values.symbolicPart(Write.Address) &&
                         ReachOf(*Old).meet(ReachOf(Write)).empty();
      return Old->Address == Write.Address ||
             !(Apart || (IsPlain && Old->Stored == Write.Stored));
    });
    if (Past.Stored.size() == RememberedWrites)
      Past.Stored.erase(Past.Stored.begin());
    if (IsPlain)
      Past.Stored.push_back(&Write);
  }

  /// Whether a lock or a flag can hand over from one access to the other.
  bool isHandedOver(const MemoryAccess &A, const MemoryAccess &B) const {
    return (B.FollowsAcquire && A.Position <= LastRelease) ||
           (A.FollowsAcquire && B.Position <= LastRelease);
  }

  /// Looks for two threads that make \p Write at one place.
  void checkCollision(const MemoryAccess &Write, const History &Past) {
    if (Colliding.contains(Write.At.Where))
      return;
    if (Write.Address->From & origin::Opaque)
      return dismiss(Write, Write, Dismissal::OverlapNotCertain);
    if (isHandedOver(Write, Write))
      return dismiss(Write, Write, Dismissal::CustomSync);
    if (singlesOutThread(*Write.Path) && !countsThreads(Write))
      return dismiss(Write, Write, Dismissal::SingledOut);
    // It stores what it has made of the place's old content, as `x[i] += v`
    // does.
    const bool Updates =
        countsThreads(Write) ||
        (!isCopy(Write) &&
         (Write.Stored->From & (origin::Input | origin::Exchanged)) &&
         any_of(ArrayRef(Past.Reads).take_back(32), [&](const Open &Read) {
           return Read.Access->Address == Write.Address;
         }));
    const Origins Guard = variesBy(*Write.Path);
    if (Updates ? Guard & origin::Untracked
                : Guard || (Write.Stored->VariesBy & origin::Untracked))
      return dismiss(Write, Write, Dismissal::ObscureThreads);
    if (!search(Write, Write, Places.candidates(Write, Write), Updates) &&
        Updates && indexesBins(Write))
      search(Write, Write, Places.onEqualData(Write), true);
  }

  /// The reasons that need no look at any thread.
  std::optional<Dismissal> screen(const MemoryAccess &Earlier,
                                  const MemoryAccess &Later) {
    if (benignRace(traitsOf(Earlier), traitsOf(Later)) != BenignRace::None)
      return Dismissal::BothAtomic;
    if (isHandedOver(Earlier, Later))
      return Dismissal::CustomSync;
    if ((Earlier.GuardsAtomic && Later.Kind == MemoryAccess::Atomic) ||
        (Later.GuardsAtomic && Earlier.Kind == MemoryAccess::Atomic))
      return Dismissal::GuardsAtomic;
    if (raisesFlag(Earlier) || raisesFlag(Later))
      return Dismissal::RaisedFlag;
    if (Colliding.contains(Earlier.At.Where) ||
        Colliding.contains(Later.At.Where))
      return Dismissal::FollowsCollision;
    if (Earlier.Address == Later.Address && Earlier.Address->PerThread &&
        !Earlier.Address->VariesBy && Earlier.Size == Later.Size &&
        !Earlier.isAsync() && isPrivate(Earlier))
      return Dismissal::Disjoint;
    return std::nullopt;
  }

  /// The reasons that lie in the path conditions.
  std::optional<Dismissal> screenPaths(const MemoryAccess &Earlier,
                                       const MemoryAccess &Later) {
    if (!canTellThreads(Earlier, Later))
      return Dismissal::ObscureThreads;
    if (areByOneFinder(Earlier, Later))
      return Dismissal::OneFinder;
    if (singlesOutThread(*Earlier.Path) && singlesOutThread(*Later.Path) &&
        !(&Earlier == &Later && countsThreads(Later)))
      return Dismissal::SingledOut;
    if (any_of(Earlier.Path->steps(), [&](const PathCondition *Step) {
          return Step->Condition->Uniform &&
                 Later.Path->includes(Trace.Values.negate(Step->Condition));
        }))
      return Dismissal::ExclusivePaths;
    return std::nullopt;
  }

  void checkPair(const MemoryAccess &Earlier, const MemoryAccess &Later) {
    assert(Earlier.Object == Later.Object &&
           Earlier.Position <= Later.Position);
    if (Account.IsWanted && !Account.IsWanted(Later))
      return;
    if (const std::optional<Dismissal> Why = screen(Earlier, Later))
      return dismiss(Earlier, Later, *Why);
    const auto Known = Pairs.find({Earlier.At.Where, Later.At.Where});
    if (Known != Pairs.end()) {
      if (Known->second.Searches >= SearchesPerPlace)
        return dismiss(Earlier, Later, Dismissal::SearchBudget);
      const Race *Same = knownRace(Known->second, Later);
      if (Same && Same->Kind != Race::WithinWarp)
        return;
    }

    Work += Trace.threads() / 8;
    if (search(Earlier, Later, Places.candidates(Earlier, Later)) ||
        Earlier.Object->Where != Space::Shared ||
        Trace.Values.symbolicPart(Earlier.Address) ==
            Trace.Values.symbolicPart(Later.Address))
      return;
    Work += Trace.threads() * 4;
    if (!Earlier.isAsync() ||
        !search(Earlier, Later, Order.overlapsAfterLoop(Earlier, Later)))
      search(Earlier, Later, Places.plausibly(Earlier, Later));
  }

  /// No two threads touch the same bytes through this address.
  bool isPrivate(const MemoryAccess &Access) {
    const Value Rest = Trace.Values.symbolicPart(Access.Address);
    return Rest->Uniform && Access.Address->PerThread->Distinct;
  }

  bool search(const MemoryAccess &Earlier, const MemoryAccess &Later,
              const Overlaps &Touching, bool Updates = false) {
    if (Touching.empty()) {
      dismiss(Earlier, Later, Dismissal::Disjoint);
      return false;
    }
    if (const std::optional<Dismissal> Why = screenPaths(Earlier, Later)) {
      dismiss(Earlier, Later, *Why);
      return false;
    }
    Work += Trace.threads();
    const SmallVector<IfOptional, 2> Choices =
        Earlier.isAsync()
            ? SmallVector<IfOptional, 2>{IfOptional::Pass, IfOptional::Avoid}
            : SmallVector<IfOptional, 2>{IfOptional::Pass};
    for (const auto *List :
         {&Touching.AcrossWarps, &Touching.WithinWarp, &Touching.Own})
      for (const IfOptional Choice : Choices) {
        if (!Touching.Stages.empty() && Choice != IfOptional::Avoid)
          continue;
        const size_t Samples = std::min(List->size(), SampledPairs);
        unsigned Searches = 0;
        for (size_t Turn = 0; Turn < Samples && Searches < SearchesPerAccess;
             ++Turn) {
          // The first pair reads best; the others are spread over the block.
          const ThreadPair Pair = (*List)[Turn * 997 % List->size()];
          WitnessSearch Search(Trace, Pair.Thread, Pair.Other);
          std::optional<Race> Suspect =
              Order.mayRace(Earlier, Later, Pair, Choice, Search);
          if (!Suspect) {
            dismiss(Earlier, Later, Dismissal::Ordered);
          } else if (Order.isKnownToBeScheduled(*Suspect, Pair)) {
            ++Searches;
            dismiss(Earlier, Later, Dismissal::Ordered);
          } else if (!Touching.Data && Touching.Stages.empty() &&
                     !Places.always(Earlier, Later, Pair)) {
            dismiss(Earlier, Later, Dismissal::OverlapNotCertain);
          } else if (!Updates && Suspect->Kind != Race::InFlight &&
                     isHarmless(Earlier, Later, Pair, Places)) {
            dismiss(Earlier, Later, Dismissal::SameOutcome);
          } else {
            ++Searches;
            Suspect->Updates = Updates;
            if (confirm(*Suspect, Pair, Touching, Search))
              return true;
          }
        }
      }
    return false;
  }

  bool confirm(Race New, ThreadPair Pair, const Overlaps &Touching,
               WitnessSearch &Search) {
    const MemoryAccess &Earlier = *New.Earlier, &Later = *New.Later;
    PairOfPlaces &Record = Pairs[{Earlier.At.Where, Later.At.Where}];
    Race *Same = knownRace(Record, Later);
    if (Same && New.Kind == Race::WithinWarp)
      return true;
    if (Record.Searches >= SearchesPerPlace) {
      dismiss(Earlier, Later, Dismissal::SearchBudget);
      return false;
    }
    Search.reach(*Earlier.Path, Pair.Thread);
    Search.reach(*Later.Path, Pair.Other);
    Search.mention(Later.Address);
    if (Touching.Data)
      pinSymbols(Earlier, Later, Pair, Touching, Search);
    for (const auto &[Index, Stage] : Touching.Stages)
      Search.require({Index, Pair.Thread, Interval::of(Stage)});
    std::optional<Valuation> Run =
        Touching.Data ? Search.solve(Interval::of(*Touching.Data))
                      : Search.solve();
    const bool HasRun = Run && overlapIn(*Run, Earlier, Later, Pair);
    if (!HasRun || Order.isScheduled(New, Pair, *Run)) {
      ++Record.Searches;
      dismiss(Earlier, Later,
              HasRun ? Dismissal::Ordered : Dismissal::NoWitness);
      return false;
    }

    New.By = Search.describe(*Run);
    New.Offset = offsetIn(*Run, Later, Pair.Other);
    if (New.Kind == Race::Collision) {
      Colliding.insert(Later.At.Where);
      dismiss(Later, Dismissal::FollowsCollision);
    }
    if (Same) {
      *Same = New;
    } else {
      Record.Indices[callsTo(Later)] = Found.size();
      Found.push_back(New);
    }
    return true;
  }

  /// The addresses overlap under the numbers of a probe, so keep them there.
  void pinSymbols(const MemoryAccess &Earlier, const MemoryAccess &Later,
                  ThreadPair Pair, const Overlaps &Touching,
                  WitnessSearch &Search) {
    const Interval Sizes =
        Interval::of(Touching.Size.value_or(4 * Trace.threads()));
    Valuation Probe(Trace.threads(), {0, Sizes, Interval::of(*Touching.Data)});
    for (const auto &[Access, Who] :
         {std::pair(&Earlier, Pair.Thread), std::pair(&Later, Pair.Other)})
      for (const Term &Summand : termsOf(Access->Address))
        if (!Summand.Part->Pointee && (Touching.Size || !Summand.Part->Uniform))
          Search.require({Summand.Part, Who,
                          Interval::of(Probe.evaluate(Summand.Part, Who))});
  }

  const KernelTrace &Trace;
  RaceSearch &Account;
  PairOrder Order;
  OverlapFinder Places;
  std::map<const MemoryObject *, History> Histories;
  DenseMap<std::pair<const clang::Stmt *, const clang::Stmt *>, PairOfPlaces>
      Pairs;
  SmallPtrSet<const clang::Stmt *, 4> Colliding;
  /// The statements that may have a part in a wanted race.
  DenseSet<const clang::Stmt *> Involved;
  std::vector<Race> Found;
  uint64_t Work = 0;
  unsigned LastRelease = Trace.LastRelease;
};

} // namespace

std::vector<Race> findRaces(const KernelTrace &Trace, RaceSearch *Search) {
  RaceSearch Unread;
  if (Trace.threads() == 1 && Trace.Protocol.empty())
    return {};
  std::vector<Race> Found = RaceFinder(Trace, Search ? *Search : Unread).run();
  append_range(Found, findClusterRaces(Trace));
  return Found;
}

} // namespace warptidy
