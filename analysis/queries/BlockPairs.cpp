#include "analysis/queries/BlockPairs.h"

using namespace llvm;

namespace warptidy {

static constexpr uint64_t SizeChoices = 3;

std::vector<BlockPair> BlockPair::all(const KernelTrace &Trace, bool ByLaunch) {
  const auto Origin = std::make_shared<Block>();
  for (uint64_t Seed = 0; Seed < SizeChoices; ++Seed) {
    std::optional<Scenario> Made = Scenario::generic(Trace, Seed);
    if (!Made)
      return {};
    Made->repeatLoops();
    Origin->Choices.push_back(std::move(*Made));
  }
  std::vector<BlockPair> Pairs;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const std::optional<int64_t> Extent = Trace.Start.Grid[Axis];
    if ((Extent ? *Extent == 1 : !Trace.BlockIndex[Axis]) ||
        !Trace.Start.HasManyBlocks[Axis].value_or(!ByLaunch))
      continue;
    for (const int64_t Index : std::set<int64_t>{1, Extent.value_or(2) - 1}) {
      BlockNumber Number = {};
      Number[Axis] = Index;
      const auto Other = std::make_shared<Block>();
      for (const Scenario &Each : Origin->Choices)
        if (std::optional<Scenario> Made = Each.inBlock(Number))
          Other->Choices.push_back(std::move(*Made));
      if (Other->Choices.size() == SizeChoices)
        append_values(Pairs, BlockPair(Trace, Origin, Other),
                      BlockPair(Trace, Other, Origin));
    }
  }
  return Pairs;
}

bool BlockPair::hidesBlock(Value Subject) {
  bool Hides = false;
  if (Subject->ByBlock)
    forEachNode(Subject, [&](Value Part) {
      Hides |= Part->Kind == Op::Symbol && Part->ByBlock &&
               (!Part->Inputs.empty() || ((Part->From & origin::BlockIndex) &&
                                          Part->From != origin::BlockIndex));
    });
  return Hides;
}

bool BlockPair::canPlace(const MemoryAccess &Access) {
  constexpr Origins Placed = origin::Address | origin::Parameter |
                             origin::BlockIndex | origin::GridSize |
                             origin::Input;
  return Access.Object->Where == Space::Global &&
         !(Access.Address->From & ~Placed) &&
         !(Access.Address->VariesBy & origin::Input) &&
         !hidesBlock(Access.Address);
}

const BlockPair::Footprint &
BlockPair::Block::footprint(const MemoryAccess &Access, Certainty How) {
  const auto [Entry, IsNew] = Known.try_emplace({&Access, How});
  Footprint &Own = Entry->second;
  if (!IsNew)
    return Own;
  ThreadSet Threads = Access.Path->Threads;
  for (Scenario &Each : Choices)
    if (!Threads.empty())
      Threads = Threads & (How == Surely ? Each.surely(*Access.Path)
                                         : Each.perhaps(*Access.Path));
  if (Threads.empty())
    return Own;
  Own.Addresses = Choices.front().numbers(Access.Address);
  for (const unsigned Thread : Threads)
    Own.Threads.push_back(Thread);
  std::ranges::sort(Own.Threads, {}, [&](unsigned Thread) {
    return std::pair(Own.Addresses[Thread], Thread);
  });
  return Own;
}

SmallVector<ThreadPair, 0>
BlockPair::meet(const MemoryAccess &A, const MemoryAccess &B, Certainty How) {
  const Footprint &OfA = First->footprint(A, How),
                  &OfB = Second->footprint(B, How);
  if (OfA.Threads.empty() || OfB.Threads.empty())
    return {};
  const ArrayRef<int64_t> AtA = OfA.Addresses, AtB = OfB.Addresses;
  const Interval Touching{1 - int64_t(B.Size), int64_t(A.Size) - 1};
  if (AtB[OfB.Threads.front()] - AtA[OfA.Threads.back()] > Touching.High ||
      AtB[OfB.Threads.back()] - AtA[OfA.Threads.front()] < Touching.Low)
    return {};
  SmallVector<ThreadPair, 0> Pairs;
  auto Next = OfB.Threads.begin();
  for (const unsigned Thread : OfA.Threads) {
    while (Next != OfB.Threads.end() && AtB[*Next] - AtA[Thread] < Touching.Low)
      ++Next;
    if (Next != OfB.Threads.end() &&
        Touching.contains(AtB[*Next] - AtA[Thread]))
      Pairs.push_back({Thread, *Next});
  }
  for (uint64_t Choice = 1; Choice < SizeChoices && !Pairs.empty(); ++Choice) {
    const auto Ours = First->Choices[Choice].numbers(A.Address),
               Theirs = Second->Choices[Choice].numbers(B.Address);
    erase_if(Pairs, [&](ThreadPair Each) {
      return !Touching.contains(Theirs[Each.Other] - Ours[Each.Thread]);
    });
  }
  std::ranges::sort(Pairs, {}, &ThreadPair::Thread);
  return Pairs;
}

bool BlockPair::areEqual(Value A, Value B, ThreadPair Pair) {
  return all_of(zip(First->Choices, Second->Choices), [&](auto Both) {
    auto &[Ours, Theirs] = Both;
    return Ours.numbers(A)[Pair.Thread] == Theirs.numbers(B)[Pair.Other];
  });
}

GridRace BlockPair::describe(GridRace::KindTy Kind, const MemoryAccess &A,
                             const MemoryAccess &B, ThreadPair Pair) {
  Scenario &Ours = First->Choices.front(), &Theirs = Second->Choices.front();
  const Value Offset = offsetOf(*Trace, B);
  const int64_t Byte = Theirs.numbers(Offset)[Pair.Other];
  // One that follows from a size would be the made-up size's.
  const bool IsFixed = Second->Choices[1].numbers(Offset)[Pair.Other] == Byte;
  Witness By = Ours.witness(Pair.Thread, Pair.Other);
  By.Inputs.clear();
  return {Kind,
          &A,
          &B,
          std::move(By),
          Ours.Block,
          Theirs.Block,
          IsFixed ? Byte : UnknownOffset};
}

bool meetsOtherBlocks(const KernelTrace &Trace, unsigned From, unsigned To) {
  return any_of(between(Trace.Fences, From, To),
                [](const Fence &Each) {
                  return Each.Kind == Fence::GridBarrier;
                }) ||
         any_of(between(Trace.Syncs, From, To),
                std::mem_fn(&Sync::SpansCluster));
}

} // namespace warptidy
