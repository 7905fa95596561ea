#include "analysis/queries/Overlap.h"
#include "cuda/SharedMemory.h"

using namespace llvm;

namespace warptidy {

static constexpr unsigned GenericValuations = 16;
static constexpr size_t MaxPairs = 2048;

OverlapFinder::OverlapFinder(const KernelTrace &Trace) : Trace(Trace) {
  const int64_t Block = Trace.threads();
  for (unsigned Seed = 0; Seed < GenericValuations; ++Seed) {
    Valuation::Defaults Choice = Valuation::Defaults::generic(Seed);
    // Large sizes alone would make every `i / n` zero.
    if (Seed % 4 == 1)
      Choice.Sizes = {2, 8};
    else if (Seed % 4 == 2)
      Choice.Sizes = Choice.Data = {2, 2 * Block};
    // The top bits of a hash or a reversed index differ too.
    else if (Seed % 4 == 3)
      Choice.Data = {0, int64_t(1) << (Seed % 8 == 3 ? 32 : 62)};
    Generic.emplace_back(Block, Choice);
  }
  int64_t Data = 0;
  for (const int64_t Size : {int64_t(6), Block / 4, Block / 2, Block, 2 * Block,
                             4 * Block, 16 * Block}) {
    Probes.push_back(
        {Size, Data,
         Valuation(Block, {0, Interval::of(Size), Interval::of(Data)})});
    Data = (Data + 1) % 4;
  }
}

template <typename Footprint>
static Overlaps intersect(const MemoryAccess &One, const Footprint &A,
                          const MemoryAccess &Other, const Footprint &B) {
  const unsigned SizeOfA = One.Size, SizeOfB = Other.Size;
  const bool WantsOwn = One.isAsync() || One.Remote != Other.Remote;
  Overlaps Found;
  if (A.empty() || B.empty() || A.back().first + SizeOfA <= B.front().first ||
      B.back().first + SizeOfB <= A.front().first)
    return Found;
  auto First = B.begin(), Last = B.begin();
  for (const auto &[Address, Thread] : A) {
    while (First != B.end() && First->first + SizeOfB <= Address)
      ++First;
    while (Last != B.end() && Last->first < Address + SizeOfA)
      ++Last;
    const auto Consider = [&](auto Entry) {
      if (Entry < First || Entry >= Last ||
          (Entry->second == Thread && !WantsOwn))
        return;
      auto &Pairs = Entry->second == Thread ? Found.Own
                    : warpOf(Entry->second) == warpOf(Thread)
                        ? Found.WithinWarp
                        : Found.AcrossWarps;
      if (Pairs.size() < MaxPairs)
        Pairs.push_back({Thread, Entry->second});
    };
    if (Last - First <= 4) {
      for (auto Entry = First; Entry < Last; ++Entry)
        Consider(Entry);
      continue;
    }
    // Of many at one address: the ends, and this thread's neighbour.
    const auto Near =
        std::upper_bound(First, Last, std::pair(First->first, Thread));
    for (const auto &Entry : {First, First + 1, Near, Last - 1})
      Consider(Entry);
  }
  return Found;
}

const OverlapFinder::Footprint &
OverlapFinder::footprint(const MemoryAccess &Access) {
  const auto [Known, IsNew] = Footprints.try_emplace(&Access);
  Footprint &Touched = Known->second;
  if (!IsNew)
    return Touched;
  const auto Addresses = Generic.front().evaluateAll(Access.Address);
  for (const unsigned Thread : Access.Path->Threads)
    // Clear of overflow, whatever the symbols made of it.
    Touched.emplace_back(Addresses[Thread] & (Interval::Most >> 1), Thread);
  if (!is_sorted(Touched))
    sort(Touched);
  return Touched;
}

Overlaps OverlapFinder::candidates(const MemoryAccess &A,
                                   const MemoryAccess &B) {
  return intersect(A, footprint(A), B, footprint(B));
}

SmallVector<Value> ringIndices(const KernelTrace &Trace, const MemoryAccess &A,
                               const MemoryAccess &B) {
  SmallVector<Value> Indices;
  for (const Term &Each :
       termsOf(Trace.Values.subtract(A.Address, B.Address))) {
    const Value Index = Each.Part;
    const bool Wraps = (Index->Kind == Op::Rem || Index->Kind == Op::And) &&
                       any_of(Index->Operands, std::mem_fn(&Node::isConstant));
    if (!Index->Uniform || !(Wraps || Index->Kind == Op::Select))
      return {};
    Indices.push_back(Index);
  }
  return Indices;
}

Overlaps overlapsAtStage(Valuation &Run, ArrayRef<Value> Indices,
                         const MemoryAccess &A, const MemoryAccess &B) {
  const auto FootprintOf = [&](const MemoryAccess &Access) {
    const auto Addresses = Run.evaluateAll(Access.Address);
    std::vector<std::pair<int64_t, unsigned>> Touched;
    for (const unsigned Thread : Access.Path->Threads)
      Touched.emplace_back(Addresses[Thread] & (Interval::Most >> 1), Thread);
    sort(Touched);
    return Touched;
  };
  Overlaps Found = intersect(A, FootprintOf(A), B, FootprintOf(B));
  for (const Value Index : Indices)
    Found.Stages.emplace_back(Index, Run.evaluate(Index, 0));
  return Found;
}

bool overlapIn(Valuation &Run, const MemoryAccess &A, const MemoryAccess &B,
               ThreadPair Pair) {
  const int64_t Gap = wrappingSub(Run.evaluate(B.Address, Pair.Other),
                                  Run.evaluate(A.Address, Pair.Thread));
  return Interval{1 - int64_t(B.Size), int64_t(A.Size) - 1}.contains(Gap);
}

int64_t offsetIn(Valuation &Run, const MemoryAccess &Access, unsigned Thread) {
  int64_t Offset = Run.evaluate(Access.Address, Thread);
  for (const Term &Summand : termsOf(Access.Address))
    if (Summand.Part->Pointee)
      Offset = wrappingSub(Offset, Run.evaluate(Summand.Part, Thread));
  return Offset;
}

bool OverlapFinder::always(const MemoryAccess &A, const MemoryAccess &B,
                           ThreadPair Pair) {
  return all_of(Generic,
                [&](Valuation &Run) { return overlapIn(Run, A, B, Pair); });
}

bool OverlapFinder::alwaysEqual(Value A, Value B, ThreadPair Pair) {
  return all_of(Generic, [&](Valuation &Run) {
    return Run.evaluate(A, Pair.Thread) == Run.evaluate(B, Pair.Other);
  });
}

/// Offsets, not addresses. Only conditions on sizes can keep a thread out.
OverlapFinder::Footprint
OverlapFinder::footprintIn(Probe &Case, const MemoryAccess &Access) {
  ThreadSet Present = Access.Path->Threads;
  for (const PathCondition *Step : Access.Path->steps()) {
    if (Step->Condition->isConcrete() ||
        (Step->Condition->From & ~origin::Sizes))
      continue;
    ThreadSet Passing;
    for (const auto [Thread, Holds] :
         enumerate(Case.Run.evaluateAll(Step->Condition)))
      if (Holds)
        Passing.insert(Thread);
    Present = Present & Passing;
  }
  const auto Addresses = Case.Run.evaluateAll(Access.Address);
  const int64_t Base = Case.Run.evaluate(Access.Object->Base, 0);
  Footprint Touched;
  for (const unsigned Thread : Present)
    Touched.emplace_back(
        std::clamp<int64_t>(wrappingSub(Addresses[Thread], Base), INT_MIN,
                            INT_MAX),
        Thread);
  sort(Touched);
  return Touched;
}

/// A correct run stays in bounds, and reads only what is written.
bool OverlapFinder::isPlausible(Probe &Case, const MemoryAccess &Access,
                                const Footprint &Touched) {
  const int64_t Size = Access.Object->Size.value_or(MaxSharedBytes);
  if (Touched.empty() || Touched.front().first < 0 ||
      Touched.back().first + Access.Size > Size)
    return false;
  if (Access.Kind != MemoryAccess::Read || Access.Object->PartlyTraced)
    return true;
  const auto [Known, IsNew] = Case.Written.try_emplace(Access.Object, Size);
  BitVector &Written = Known->second;
  if (IsNew)
    for (const MemoryAccess &Write : Trace.Accesses)
      if (Write.Object == Access.Object && Write.Kind != MemoryAccess::Read)
        for (const auto &[Offset, Thread] : footprintIn(Case, Write))
          if (Offset >= 0 && Offset + Write.Size <= Size)
            Written.set(Offset, Offset + Write.Size);
  return all_of(Touched, [&](const auto &Each) { return Written[Each.first]; });
}

Overlaps OverlapFinder::plausibly(const MemoryAccess &A,
                                  const MemoryAccess &B) {
  if ((A.Address->VariesBy && B.Address->VariesBy) ||
      ((A.Address->From | B.Address->From) & origin::Opaque) ||
      ((A.Address->VariesBy | B.Address->VariesBy) &
       (origin::Opaque | origin::Vote)))
    return {};
  // The probes give all sizes one number, which is no guess if there is one.
  SmallPtrSet<Value, 4> Sizes;
  bool HasData = false;
  for (SmallVector<Value> Pending{A.Address, B.Address}; !Pending.empty();) {
    const Value Part = Pending.pop_back_val();
    if (Part->Kind != Op::Symbol) {
      append_range(Pending, Part->Operands);
      for (const Term &Summand : Part->Terms)
        Pending.push_back(Summand.Part);
    } else if (!Part->Uniform) {
      HasData = true;
      if (!(Part->From & (origin::Input | origin::Exchanged | origin::Atomic)))
        return {};
    } else if (!Part->Pointee) {
      Sizes.insert(Part);
    }
    if (Sizes.size() > 1 || Part->Depth > 12)
      return {};
  }
  if (Sizes.empty() && !HasData)
    return {};

  Overlaps Found;
  unsigned Plausible = 0;
  for (Probe &Case : Probes) {
    const Footprint OfA = footprintIn(Case, A), OfB = footprintIn(Case, B);
    if (!isPlausible(Case, A, OfA) || !isPlausible(Case, B, OfB))
      continue;
    Overlaps Here = intersect(A, OfA, B, OfB);
    if (Here.empty())
      return {};
    ++Plausible;
    if (Found.AcrossWarps.empty()) {
      Found = std::move(Here);
      Found.Data = Case.Data;
      Found.Size = Case.Size;
    }
  }
  return Plausible >= 2 ? Found : Overlaps();
}

Overlaps OverlapFinder::onEqualData(const MemoryAccess &Access) {
  Probe &Case = Probes[Probes.size() - 2];
  const Footprint Touched = footprintIn(Case, Access);
  Overlaps Found = intersect(Access, Touched, Access, Touched);
  Found.Data = Case.Data;
  return Found;
}

} // namespace warptidy
