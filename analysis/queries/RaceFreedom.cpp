// Proves that no two threads of a block race.
//
// An address is a number for each thread plus multiples of other values.
// Between two accesses, the terms that are the same in all threads and
// iterations cancel. The others may be anything, so the distance is known only
// modulo their common factor. If that still keeps all threads apart, the
// accesses are disjoint in every run. This settles `a[blockIdx.x * 256 +
// threadIdx.x]` and grid-stride loops, and leaves `a[y * width + x]` undecided.
// Accesses that may overlap need a barrier between them that is passed whenever
// both are made.

#include "analysis/queries/Proof.h"
#include "cuda/DataRaces.h"
#include <map>
#include <numeric>

using namespace llvm;

namespace warptidy {
namespace {

/// Threads that are looked at, over all pairs of accesses.
constexpr uint64_t MaxProofWork = 1'500'000;

int64_t commonFactor(int64_t A, int64_t B) {
  // The least number has no absolute value.
  return A == Interval::Least || B == Interval::Least ? 1 : std::gcd(A, B);
}

/// A number that divides \p Part in every thread.
int64_t divisorOf(Value Part) {
  if (Part->Kind == Op::Mul) {
    const int64_t A = divisorOf(Part->Operands[0]);
    const int64_t B = divisorOf(Part->Operands[1]);
    return std::max(A, B) < INT32_MAX ? A * B : 1;
  }
  if (Part->Kind != Op::Sum || Part->PerThread)
    return 1;
  int64_t Divisor = commonFactor(Part->Offset, 0);
  for (const Term &Summand : Part->Terms)
    Divisor = commonFactor(Divisor, Summand.Factor);
  return Divisor;
}

/// The distance of the two addresses is that of their known parts, plus some
/// multiple of this.
int64_t modulusOf(Value A, Value B) {
  SmallDenseMap<Value, int64_t> Fixed;
  int64_t Modulus = 0;
  const auto Add = [&](Value Part, int64_t Factor) {
    Modulus = commonFactor(Modulus, wrappingMul(Factor, divisorOf(Part)));
  };
  for (const auto &[Address, Sign] : {std::pair(A, 1), std::pair(B, -1)})
    for (const auto &[Part, Factor] : termsOf(Address))
      if (Part->Uniform && !(Part->From & origin::Iteration))
        Fixed[Part] += Sign * Factor;
      else
        Add(Part, Factor);
  for (const auto &[Part, Factor] : Fixed)
    Add(Part, Factor);
  return Modulus;
}

class RaceProver {
public:
  explicit RaceProver(const KernelTrace &Trace) : Trace(Trace) {}

  std::optional<Undecided> run() {
    SmallPtrSet<const MemoryObject *, 8> Written;
    for (const MemoryAccess &Access : Trace.Accesses)
      if (Access.Kind != MemoryAccess::Read)
        Written.insert(Access.Object);
    std::map<const MemoryObject *, std::vector<const MemoryAccess *>> Open;
    auto NextSync = Trace.Syncs.begin();
    for (const MemoryAccess &Later : Trace.Accesses) {
      for (;
           NextSync != Trace.Syncs.end() && NextSync->Position < Later.Position;
           ++NextSync)
        if (isForAll(*NextSync))
          for (auto &Each : make_second_range(Open))
            erase_if(Each, [&](const MemoryAccess *Earlier) {
              ++Work;
              return isImplied(*NextSync, *Earlier, *Earlier);
            });
      if (!Written.contains(Later.Object))
        continue;
      std::vector<const MemoryAccess *> &Before = Open[Later.Object];
      Before.push_back(&Later);
      for (const MemoryAccess *Earlier : Before) {
        // Comparing two paths takes the product of their depths.
        Work += 1 + (Earlier->Path->Depth * Later.Path->Depth / 16);
        if (Work > MaxProofWork)
          return Undecided::Budget;
        if (!cannotRace(*Earlier, Later))
          return Undecided::Race;
      }
    }
    return std::nullopt;
  }

private:
  bool isForAll(const Sync &Barrier) const {
    return Barrier.NeedsAll &&
           Barrier.Path->Threads == Trace.Values.allThreads();
  }

  /// Whether the threads of \p Wait pass it in every run that has both
  /// accesses.
  static bool isImplied(const Sync &Wait, const MemoryAccess &A,
                        const MemoryAccess &B) {
    for (const PathCondition *Step = Wait.Path; !Step->Exact;
         Step = Step->Parent) {
      const Value Test = Step->Condition;
      if (!Test->isConcrete() && !(Test->Uniform && (A.Path->includes(Test) ||
                                                     B.Path->includes(Test))))
        return false;
    }
    return true;
  }

  bool areExclusive(const MemoryAccess &A, const MemoryAccess &B) const {
    return any_of(A.Path->steps(), [&](const PathCondition *Step) {
      return Step->Condition->Uniform &&
             B.Path->includes(Trace.Values.negate(Step->Condition));
    });
  }

  /// The offsets in its object that the access can touch.
  Interval reachOf(const MemoryAccess &Access) const {
    const Value Offset = offsetOf(Trace, Access);
    return Offset->Bounds + Interval{0, Access.Size - 1};
  }

  bool cannotRace(const MemoryAccess &A, const MemoryAccess &B) {
    const auto TraitsOf = [](const MemoryAccess &Access) {
      return AccessTraits{Access.Kind != MemoryAccess::Read,
                          Access.Kind == MemoryAccess::Atomic};
    };
    const bool SameValue = A.Kind == MemoryAccess::Write && A.Kind == B.Kind &&
                           A.Size == B.Size && A.Stored == B.Stored &&
                           A.Stored->Uniform &&
                           !(A.Stored->From & origin::Iteration);
    if (benignRace(TraitsOf(A), TraitsOf(B), SameValue) != BenignRace::None ||
        reachOf(A).meet(reachOf(B)).empty() || areExclusive(A, B))
      return true;

    SmallVector<const Sync *> WarpBarriers;
    for (auto Each = partition_point(
             Trace.Syncs,
             [&](const Sync &Wait) { return Wait.Position < A.Position; });
         Each != Trace.Syncs.end() && Each->Position < B.Position; ++Each) {
      ++Work;
      if (Each->Assumed || !isImplied(*Each, A, B))
        continue;
      if (isForAll(*Each))
        return true;
      if (Each->Mask && Each->Mask->isConcrete())
        WarpBarriers.push_back(&*Each);
    }
    return allOverlaps(A, B, [&](unsigned One, unsigned Other) {
      return warpOf(One) == warpOf(Other) &&
             any_of(WarpBarriers, [&](const Sync *Wait) {
               return Wait->Path->Threads.contains(One) &&
                      Wait->Path->Threads.contains(Other) &&
                      namesLane(Wait->Mask, One, Other) &&
                      namesLane(Wait->Mask, Other, One);
             });
    });
  }

  /// Whether \p IsOrdered holds for all threads whose accesses may overlap.
  bool allOverlaps(const MemoryAccess &A, const MemoryAccess &B,
                   function_ref<bool(unsigned, unsigned)> IsOrdered) {
    const int64_t Modulus = modulusOf(A.Address, B.Address);
    const auto Residue = [&](const MemoryAccess &Access, unsigned Thread) {
      const int64_t Offset = Access.Address->at(Thread);
      return Modulus ? (Offset % Modulus + Modulus) % Modulus : Offset;
    };
    Work += A.Path->Threads.size() + B.Path->Threads.size();
    SmallVector<std::pair<int64_t, unsigned>, 0> OfB;
    for (const unsigned Thread : B.Path->Threads)
      OfB.emplace_back(Residue(B, Thread), Thread);
    if (!is_sorted(OfB))
      sort(OfB);
    for (const unsigned Thread : A.Path->Threads)
      // An access at the end of one period reaches into the next.
      for (const int64_t Period : {int64_t(0), -Modulus, Modulus}) {
        const int64_t Start = wrappingAdd(Residue(A, Thread), Period);
        for (const auto *Each = lower_bound(
                 OfB, std::pair(wrappingSub(Start, B.Size - 1), 0U));
             Each != OfB.end() && Each->first < wrappingAdd(Start, A.Size);
             ++Each)
          if (++Work;
              Each->second != Thread && !IsOrdered(Thread, Each->second))
            return false;
        if (!Modulus)
          break;
      }
    return true;
  }

  const KernelTrace &Trace;
  uint64_t Work = 0;
};

} // namespace

std::optional<Undecided> proveRaceFree(const KernelTrace &Trace) {
  return RaceProver(Trace).run();
}

} // namespace warptidy
