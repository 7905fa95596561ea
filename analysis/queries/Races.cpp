// Two threads touch one byte, one of them writes, and no barrier lies between.

#include "analysis/queries/BenignPatterns.h"
#include "analysis/queries/Ordering.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Pairs of threads that are tried for two accesses, and witnesses that are
/// sought for two places in the source.
constexpr size_t SampledPairs = 48;
constexpr unsigned SearchesPerAccess = 4, SearchesPerPlace = 16;
/// Thread-by-thread comparisons in one trace.
constexpr uint64_t MaxWork = 60'000'000;

bool writes(const Access &Made) { return Made.Does != Access::Read; }

class RaceFinder {
public:
  explicit RaceFinder(Trace &Log) : Log(Log), Order(Log), Places(Log) {}

  std::vector<Race> run() {
    SmallPtrSet<const MemoryObject *, 8> Written;
    for (const Access &Made : Log.Accesses)
      if (writes(Made))
        Written.insert(Made.Object);
    for (const Access &Made : Log.Accesses) {
      if (Work > MaxWork) {
        if (Log.Shortfall.empty())
          Log.Shortfall = "too many accesses to compare them all";
        break;
      }
      if (!Written.contains(Made.Object))
        continue;
      if (!Made.Negotiated && (!isObscure(Made) || Made.Address->Uniform))
        visit(Made);
      else if (writes(Made))
        Histories[Made.Object].Stored.clear();
    }
    // What races with a colliding write only follows from the collision.
    erase_if(Found, [&](const Race &Each) {
      return Each.Is != Race::Collision &&
             (Colliding.contains(Each.Earlier->At.Where) ||
              Colliding.contains(Each.Later->At.Where));
    });
    return std::move(Found);
  }

private:
  struct Open {
    const Access *Made;
    int64_t Until;
  };
  struct History {
    std::vector<Open> Reads, Writes;
    /// The last value written to each address.
    DenseMap<Value, Value> Stored;
  };
  using Calls = SmallVector<const clang::Expr *, 4>;
  struct PairOfPlaces {
    unsigned Searches = 0;
    /// Each use of a helper has a race of its own, by the later access's calls.
    std::map<Calls, size_t> Indices;
  };

  static Calls callsTo(const Access &Made) {
    Calls Chain;
    for (const CallSite *Each = Made.At.Stack; Each; Each = Each->Caller)
      Chain.push_back(Each->Call);
    return Chain;
  }

  Race *knownRace(const PairOfPlaces &Record, const Access &Later) {
    if (Record.Indices.empty())
      return nullptr;
    const auto Known = Record.Indices.find(callsTo(Later));
    return Known == Record.Indices.end() ? nullptr : &Found[Known->second];
  }

  void visit(const Access &Made) {
    History &Past = Histories[Made.Object];
    const Interval Window = Order.window(Made);
    for (std::vector<Open> *List : {&Past.Reads, &Past.Writes}) {
      if (List == &Past.Reads && !writes(Made))
        continue;
      erase_if(*List, [&](const Open &Each) {
        if (Each.Until < Made.Position)
          Places.forget(*Each.Made);
        return Each.Until < Made.Position;
      });
    }

    const bool Rewrites = Made.Does == Access::Write &&
                          Past.Stored.lookup(Made.Address) == Made.Stored;
    if (Made.Does == Access::Write) {
      checkCollision(Made, Past);
      Past.Stored[Made.Address] = Made.Stored;
    }
    for (const Open &Earlier : reverse(Past.Writes))
      if (Earlier.Made->Position > Window.Low)
        checkPair(*Earlier.Made, Made);
    if (writes(Made) && !Rewrites)
      for (const Open &Earlier : reverse(Past.Reads))
        if (Earlier.Made->Position > Window.Low)
          checkPair(*Earlier.Made, Made);

    // A repeat stands for the access that it repeats.
    std::vector<Open> &Own = writes(Made) ? Past.Writes : Past.Reads;
    for (Open &Recent : MutableArrayRef(Own).take_back(32))
      if (Recent.Made->Address == Made.Address &&
          Recent.Made->When == Made.When &&
          Recent.Made->At.Where == Made.At.Where) {
        Places.forget(*Recent.Made);
        Recent = {&Made, Window.High};
        return;
      }
    Own.push_back({&Made, Window.High});
  }

  void checkCollision(const Access &Write, const History &Past) {
    if (Colliding.contains(Write.At.Where) ||
        (Write.Address->From & origin::Opaque) || singlesOutThread(*Write.When))
      return;
    const bool Updates =
        !isCopy(Write) &&
        (Write.Stored->From & (origin::Input | origin::Exchanged)) &&
        any_of(ArrayRef(Past.Reads).take_back(32), [&](const Open &Read) {
          return Read.Made->Address == Write.Address;
        });
    const Origins Guard = variesBy(*Write.When);
    if (Updates ? Guard & origin::Untracked
                : Guard || (Write.Stored->VariesBy & origin::Untracked))
      return;
    if (!search(Write, Write, Places.candidates(Write, Write), Updates) &&
        Updates && indexesBins(Write))
      search(Write, Write, Places.onEqualData(Write), true);
  }

  void checkPair(const Access &Earlier, const Access &Later) {
    if ((Earlier.Does == Access::Atomic && Later.Does == Access::Atomic) ||
        raisesFlag(Earlier) || raisesFlag(Later) ||
        Colliding.contains(Earlier.At.Where) ||
        Colliding.contains(Later.At.Where))
      return;
    const bool SamePlace = Earlier.Address == Later.Address;
    if (SamePlace && Earlier.Address->PerThread && !Earlier.Address->VariesBy &&
        Earlier.Size == Later.Size && isPrivate(Earlier))
      return;
    const auto Known = Pairs.find({Earlier.At.Where, Later.At.Where});
    if (Known != Pairs.end()) {
      const Race *Same = knownRace(Known->second, Later);
      if (Known->second.Searches >= SearchesPerPlace ||
          (Same && Same->Is == Race::AcrossWarps))
        return;
    }

    Work += Log.threads() / 8;
    if (!search(Earlier, Later, Places.candidates(Earlier, Later)) &&
        Earlier.Object->Where == Space::Shared && !SamePlace &&
        Log.Values.symbolicPart(Earlier.Address) !=
            Log.Values.symbolicPart(Later.Address)) {
      Work += Log.threads() * 4;
      search(Earlier, Later, Places.plausibly(Earlier, Later));
    }
  }

  /// No two threads touch the same bytes through this address.
  bool isPrivate(const Access &Made) {
    const Value Rest = Log.Values.symbolicPart(Made.Address);
    return Rest->Uniform && Made.Address->PerThread->Distinct;
  }

  bool search(const Access &Earlier, const Access &Later,
              const Overlaps &Touching, bool Updates = false) {
    if (Touching.empty() || !canTellThreads(Earlier, Later) ||
        areByOneFinder(Earlier, Later) ||
        (singlesOutThread(*Earlier.When) && singlesOutThread(*Later.When)) ||
        any_of(Earlier.When->steps(), [&](const Path *Step) {
          return Step->Condition->Uniform &&
                 Later.When->includes(Log.Values.negate(Step->Condition));
        }))
      return false;
    Work += Log.threads();
    for (const auto *List : {&Touching.AcrossWarps, &Touching.WithinWarp}) {
      const size_t Samples = std::min(List->size(), SampledPairs);
      unsigned Searches = 0;
      for (size_t Turn = 0; Turn < Samples && Searches < SearchesPerAccess;
           ++Turn) {
        // The first pair reads best; the others are spread over the block.
        const ThreadPair Pair = (*List)[Turn * 997 % List->size()];
        WitnessSearch Search(Log, Pair.Thread, Pair.Other);
        if (!Order.mayRace(Earlier, Pair.Thread, Later, Pair.Other, Search) ||
            (!Touching.Data && !Places.always(Earlier, Later, Pair)) ||
            (!Updates && isHarmless(Earlier, Later, Pair, Places)))
          continue;
        ++Searches;
        if (confirm(Earlier, Later, Pair, Touching, Search, Updates))
          return true;
      }
    }
    return false;
  }

  bool confirm(const Access &Earlier, const Access &Later, ThreadPair Pair,
               const Overlaps &Touching, WitnessSearch &Search, bool Updates) {
    PairOfPlaces &Record = Pairs[{Earlier.At.Where, Later.At.Where}];
    const Race::Kind Is = &Earlier == &Later ? Race::Collision
                          : warpOf(Pair.Thread) == warpOf(Pair.Other)
                              ? Race::WithinWarp
                              : Race::AcrossWarps;
    Race *Same = knownRace(Record, Later);
    if (Same && Is == Race::WithinWarp)
      return true;
    if (Record.Searches >= SearchesPerPlace)
      return false;
    Search.reach(*Earlier.When, Pair.Thread);
    Search.reach(*Later.When, Pair.Other);
    Search.mention(Later.Address);
    if (Touching.Data)
      pinSymbols(Earlier, Later, Pair, Touching, Search);
    std::optional<Model> Run = Touching.Data
                                   ? Search.solve(Interval::of(*Touching.Data))
                                   : Search.solve();
    if (!Run || !overlapIn(*Run, Earlier, Later, Pair)) {
      ++Record.Searches;
      return false;
    }

    int64_t Offset = Run->evaluate(Later.Address, Pair.Other);
    for (const Term &Summand : termsOf(Later.Address))
      if (Summand.Part->Pointee)
        Offset = wrappingSub(Offset, Run->evaluate(Summand.Part, Pair.Other));
    const Race New{Is,     &Earlier, &Later, Search.describe(*Run),
                   Offset, Updates};
    if (Is == Race::Collision)
      Colliding.insert(Later.At.Where);
    if (Same) {
      *Same = New;
    } else {
      Record.Indices[callsTo(Later)] = Found.size();
      Found.push_back(New);
    }
    return true;
  }

  /// The addresses overlap under the numbers of a probe, so keep them there.
  void pinSymbols(const Access &Earlier, const Access &Later, ThreadPair Pair,
                  const Overlaps &Touching, WitnessSearch &Search) {
    const Interval Sizes =
        Interval::of(Touching.Size.value_or(4 * Log.threads()));
    Model Probe(Log.threads(), {0, Sizes, Interval::of(*Touching.Data)});
    for (const auto &[Made, Who] :
         {std::pair(&Earlier, Pair.Thread), std::pair(&Later, Pair.Other)})
      for (const Term &Summand : termsOf(Made->Address))
        if (!Summand.Part->Pointee && (Touching.Size || !Summand.Part->Uniform))
          Search.require({Summand.Part, Who,
                          Interval::of(Probe.evaluate(Summand.Part, Who))});
  }

  Trace &Log;
  Ordering Order;
  OverlapFinder Places;
  std::map<const MemoryObject *, History> Histories;
  DenseMap<std::pair<const clang::Stmt *, const clang::Stmt *>, PairOfPlaces>
      Pairs;
  SmallPtrSet<const clang::Stmt *, 4> Colliding;
  std::vector<Race> Found;
  uint64_t Work = 0;
};

} // namespace

std::vector<Race> findRaces(Trace &Log) {
  return Log.threads() > 1 ? RaceFinder(Log).run() : std::vector<Race>();
}

} // namespace warptidy
