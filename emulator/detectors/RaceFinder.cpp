#include "emulator/detectors/RaceFinder.h"
#include <algorithm>
#include <cassert>
#include <cstring>

namespace warptidy::emulator {

void RaceFinder::start(GridOrder &Whole, uint64_t BlockIndex,
                       std::span<const Site *const> AllSites,
                       const Region &Shared) {
  Order.start(Whole, BlockIndex);
  Sites = AllSites;
  SharedBegin = Shared.Begin;
  SharedCells = cellsOf(Shared.History.Words.Plain, wordsIn(Shared.Size));
}

AccessTraits RaceFinder::traitsOf(const Site &At) const {
  const auto Has = [&](uint32_t Flag) { return (At.Flags & Flag) != 0; };
  return {.Writes = Has(Site::Writes),
          .Atomic = Has(Site::Atomic),
          .Volatile = Has(Site::Volatile),
          .Polls = Has(Site::Atomic) && Has(Site::Polls | Site::Decides),
          .Decides = Has(Site::Decides),
          .Optimistic = Has(Site::Optimistic) && !Order.grid().IsStrict,
          .BlockScoped = Has(Site::BlockScoped)};
}

bool RaceFinder::isAfterWarp(const Record &Old, ThreadScope Scope,
                             unsigned Thread) const {
  const unsigned WarpSize = Order.grid().WarpSize;
  bool IsAfter = Scope == ThreadScope::Warp;
  for (unsigned Lane = 0; !IsAfter && Lane < WarpSize; ++Lane)
    IsAfter =
        Order.hasObserved({Old.Block, Old.Time, Old.Thread ^ Lane}, Thread);
  return IsAfter;
}

void RaceFinder::compare(const Visit &Next, const Record &Old,
                         const Cell *Atomic) {
  const Record &This = Next.This;
  const Site &Other = *Sites[Old.SiteId];
  const uint32_t Both = Next.At.Flags & Other.Flags;
  const uint32_t Either = Next.At.Flags | Other.Flags;
  const ThreadScope Scope = Old.Block != This.Block ? ThreadScope::Grid
                            : (Old.Thread ^ This.Thread) < Order.grid().WarpSize
                                ? ThreadScope::Warp
                                : ThreadScope::Block;
  const bool SameValue =
      Both & Site::Writes &&
      (Both & Site::Async || !(Either & (Site::Reads | Site::Copies))) &&
      This.ValueHash == Old.ValueHash;
  if (Both & Site::Library || benignRace(traitsOf(Next.At), traitsOf(Other),
                                         SameValue, Scope) != BenignRace::None)
    return;

  if (Other.Flags & Site::WarpWide && isAfterWarp(Old, Scope, This.Thread))
    return;

  const bool IsObserved = Order.hasObserved(Old.epoch(), This.Thread);
  if (IsObserved && (Next.At.Flags & (Site::Writes | Site::Strong) ||
                     Order.hasAcquired(Old.epoch(), This.Thread)))
    return;
  // Coherence needs no fence: a strong write precedes what follows a read that
  // saw it. This is how the last block may reset its counter.
  const auto Saw = [&](const Record &Reader) {
    return Reader.Observes &&
           Reader.Block - Order.grid().FirstSerial < Order.grid().Blocks &&
           (!Next.IsShared || Reader.Block == This.Block) &&
           isPast(Next, Reader);
  };
  if (Old.IsObserved && Other.Flags & Site::Strong &&
      !(Scope == ThreadScope::Grid && Either & Site::BlockScoped) && Atomic &&
      (std::ranges::any_of(Atomic->Writes, Saw) ||
       std::ranges::any_of(Atomic->Reads, Saw)))
    return;

  const Rival Found{&Other, Old.Block - Order.grid().FirstSerial, Old.Thread,
                    Scope, IsObserved};
  // A long copy meets the same rivals in word after word.
  constexpr size_t Plenty = 16;
  if (Rivals.size() < Plenty && !std::ranges::count(Rivals, Found))
    Rivals.push_back(Found);
}

inline void RaceFinder::examineCell(const Visit &Next, Shadow::Cells &Store,
                                    size_t Count, Cell &Plain, size_t Index) {
  const bool Writes = Next.At.Flags & Site::Writes;
  Cell *Atomic = Next.IsAtomic || Plain.Writes[0].HasAtomics
                     ? &cellsOf(Store.Atomic, Count)[Index]
                     : nullptr;
  const auto CompareAll = [&](const Slots &Kept) {
    for (const Record &Old : Kept)
      if (!Order.isPlainlyPast(Old.epoch(), Next.This.Thread, Next.IsShared))
        compare(Next, Old, Atomic);
  };
  const auto Check = [&](Cell &History) {
    CompareAll(History.Writes);
    if (Writes)
      CompareAll(History.Reads);
    if (Next.This.Observes)
      History.Writes[0].IsObserved = History.Writes[1].IsObserved = 1;
  };
  Check(Plain);
  if (Atomic)
    Check(*Atomic);
  Cell &Own = Next.IsAtomic ? *Atomic : Plain;
  remember(Next, Writes ? Own.Writes : Own.Reads);
  if (Atomic)
    Plain.Writes[0].HasAtomics = 1;
}

std::span<const RaceFinder::Rival> RaceFinder::examine(const Region &Within,
                                                       const Access &Next) {
  const uint32_t Flags = Next.At.Flags;
  const size_t Offset = Next.Address - Within.Begin;
  assert(Offset <= Within.Size && Next.Size <= Within.Size - Offset);
  Rivals.clear();
  const bool IsStrong = Flags & Site::Strong;
  if (IsStrong && (!Within.IsShared || Order.grid().ClusterSize > 1))
    Order.beginAccess(Next.Address);
  if (IsStrong && Flags & (Site::ResultUsed | Site::Acquires))
    Order.observe(Next.Thread, Next.Address, Flags);

  const bool ReadsFlag = Flags & Site::Decides && !Within.IsShared;
  Visit This{Next.At, recordOf(Next.At, Next.Thread), Within.IsShared,
             ReadsFlag || Flags & (Site::Atomic | Site::Optimistic)};
  This.This.Observes =
      ReadsFlag || (Flags & Site::Atomic && Flags & Site::ResultUsed);
  This.This.ValueHash = hashOf(Next.Value, Flags & Site::Writes);

  Shadow &History = Within.History;
  const size_t WordCount = wordsIn(Within.Size), ByteCount = 4 * WordCount;
  Cell *Words = cellsOf(History.Words.Plain, WordCount);
  for (size_t At = Offset, End = Offset + Next.Size; At < End;) {
    Cell &Word = Words[At / 4];
    const size_t First = At / 4 * 4, Stop = std::min(End, First + 4);
    std::unique_lock Guard(Word, std::defer_lock);
    if (!Within.IsShared)
      Guard.lock();
    if (Stop - At == 4 && !Word.Writes[0].IsSplit) {
      examineCell(This, History.Words, WordCount, Word, At / 4);
      At = Stop;
      continue;
    }
    Cell *Bytes = cellsOf(History.Bytes.Plain, ByteCount);
    if (!Word.Writes[0].IsSplit) {
      std::fill_n(&Bytes[First], 4, Word);
      if (Word.Writes[0].HasAtomics)
        std::fill_n(&cellsOf(History.Bytes.Atomic, ByteCount)[First], 4,
                    cellsOf(History.Words.Atomic, WordCount)[At / 4]);
      Word.Writes[0].IsSplit = 1;
    }
    for (; At < Stop; ++At)
      examineCell(This, History.Bytes, ByteCount, Bytes[At], At);
  }

  // A compare-and-swap that fails releases nothing.
  if (IsStrong && Flags & Site::Writes &&
      !(Flags & Site::Compares &&
        std::memcmp(Next.Address, &Next.Value, Next.Size) != 0))
    Order.publish(Next.Thread, Next.Address, Flags);
  return Rivals;
}

} // namespace warptidy::emulator
