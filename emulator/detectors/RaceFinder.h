// Finds two accesses to one byte, one a write, that happens-before leaves
// unordered. It knows nothing of how threads are run or findings are worded.
//
// A word's cell remembers two writes and two reads: the latest, and of the
// earlier ones that were not in its past, the one from furthest away. Lanes,
// warps and blocks nest, so a barrier that orders both of those orders all that
// were dropped. Atomic accesses have a cell of their own, since they conflict
// with less and so cannot stand for a plain access that they follow.

#ifndef WARPTIDY_EMULATOR_DETECTORS_RACEFINDER_H
#define WARPTIDY_EMULATOR_DETECTORS_RACEFINDER_H

#include "cuda/DataRaces.h"
#include "emulator/Abi.h"
#include "emulator/detectors/HappensBefore.h"
#include "emulator/runtime/Memory.h"
#include <bit>

namespace warptidy::emulator {

class RaceFinder {
public:
  /// An allocation, or a block's shared memory.
  struct Region {
    const char *Begin;
    size_t Size;
    Shadow &History;
    bool IsShared;
  };
  struct Access {
    const Site &At;
    unsigned Thread;
    const char *Address;
    uint64_t Size;
    /// A digest of what a store writes, or what a compare-and-swap expects.
    uint64_t Value;
  };
  /// The earlier side of a race.
  struct Rival {
    const Site *At;
    uint64_t BlockIndex;
    unsigned Thread;
    ThreadScope Scope;
    /// It was released and observed; only the acquire is missing.
    bool LacksAcquire;

    bool operator==(const Rival &) const = default;
  };

  /// \p AllSites is indexed by Site::Id.
  void start(GridOrder &Whole, uint64_t BlockIndex,
             std::span<const Site *const> AllSites, const Region &Shared);

  /// Records an access that is about to happen inside \p Within. The result is
  /// valid until the next call. After a strong one, call Order.endAccess.
  std::span<const Rival> examine(const Region &Within, const Access &Next);

  /// Does the same, if it can, for the commonest access: a plain read of a word
  /// of shared memory that was written before the last barrier.
  [[gnu::always_inline]] bool
  tryRoutineSharedRead(const Site &At, unsigned Thread, const char *Address) {
    Cell &Word = SharedCells[size_t(Address - SharedBegin) / 4];
    const Record &Write = Word.Writes[0];
    if (!Order.isBeforeBarrier(Write.epoch()) || Write.IsSplit ||
        Write.HasAtomics)
      return false;
    auto &[Latest, Earlier] = Word.Reads;
    if (!Order.isPlainlyPast(Latest.epoch(), Thread, true) &&
        ((Latest.Thread ^ Thread) > (Earlier.Thread ^ Thread) ||
         Order.isPlainlyPast(Earlier.epoch(), Thread, true)))
      Earlier = Latest;
    Latest = recordOf(At, Thread);
    return true;
  }

  /// And these for the other plain accesses to one aligned word.
  [[gnu::always_inline]] bool tryRoutineShared(const Access &Next,
                                               bool Writes) {
    return tryRoutine(SharedCells[size_t(Next.Address - SharedBegin) / 4], Next,
                      /*IsShared=*/true, Writes);
  }
  [[gnu::always_inline]] bool
  tryRoutineGlobal(const Region &Within, const Access &Next, bool Writes) {
    const size_t Offset = Next.Address - Within.Begin;
    if (Offset % 4)
      return false;
    Cell &Word =
        cellsOf(Within.History.Words.Plain, wordsIn(Within.Size))[Offset / 4];
    prefetchAfter(Word, Next.At);
    Word.lock();
    const bool IsDone = tryRoutine(Word, Next, /*IsShared=*/false, Writes);
    Word.unlock();
    return IsDone;
  }

  HappensBefore Order;

private:
  struct Record {
    uint32_t Block, Time;
    uint32_t SiteId : 28;
    /// Of a plain cell, in its first record: each byte has a cell of its own,
    /// and the atomic cell has been used.
    uint32_t IsSplit : 1, HasAtomics : 1;
    /// It is a strong read whose value counts; it is a write that one has seen.
    uint32_t Observes : 1, IsObserved : 1;
    uint16_t Thread, ValueHash;

    Epoch epoch() const { return {Block, Time, Thread}; }
  };
  using Slots = std::array<Record, 2>;
  struct Cell {
    Slots Writes, Reads;

    /// A word of global memory is locked in its own cell, so that cores share
    /// no other cache line. A read needs no hash, so the earlier read's is the
    /// lock. Every read is recorded with Held there, which keeps it locked.
    static constexpr uint16_t Held = 1;
    [[gnu::always_inline]] void lock() { seize(Reads[1].ValueHash); }
    void unlock() { relinquish(Reads[1].ValueHash); }
  };
  /// What one access needs in each of its cells.
  struct Visit {
    const Site &At;
    Record This;
    bool IsShared, IsAtomic;
  };

  Record recordOf(const Site &At, unsigned Thread) const {
    const Epoch Now = Order.now(Thread);
    return {Now.Block, Now.Time, uint32_t(At.Id),  0, 0,
            0,         0,        uint16_t(Thread), 0};
  }
  static Cell *cellsOf(LazyPages &Store, size_t Count) {
    return reinterpret_cast<Cell *>(Store.get(Count * sizeof(Cell)));
  }
  static size_t wordsIn(size_t Bytes) { return Bytes / 4 + 1; }
  static uint16_t hashOf(uint64_t Value, bool Writes) {
    return Writes ? Value * 0x9e3779b97f4a7c15 >> 48 : Cell::Held;
  }

  [[gnu::always_inline]] bool arePlainlyPast(const Slots &Kept, unsigned Thread,
                                             bool IsShared) const {
    return Order.isPlainlyPast(Kept[0].epoch(), Thread, IsShared) &&
           Order.isPlainlyPast(Kept[1].epoch(), Thread, IsShared);
  }
  /// Where the word has one cell, and all that the access could conflict with
  /// is plainly past, examineCell compares nothing and does just this.
  [[gnu::always_inline]] bool tryRoutine(Cell &Word, const Access &Next,
                                         bool IsShared, bool Writes) {
    if (Word.Writes[0].IsSplit || Word.Writes[0].HasAtomics ||
        !arePlainlyPast(Word.Writes, Next.Thread, IsShared) ||
        (Writes && !arePlainlyPast(Word.Reads, Next.Thread, IsShared)))
      return false;
    Record This = recordOf(Next.At, Next.Thread);
    This.ValueHash = hashOf(Next.Value, Writes);
    if (Writes)
      Word.Writes[0] = This;
    else
      remember({Next.At, This, IsShared, false}, Word.Reads);
    return true;
  }

  /// The cells of a matrix are far larger than the caches. A site mostly takes
  /// a run of words from each row, so this fetches the same word of the next.
  [[gnu::always_inline]] void prefetchAfter(const Cell &Word, const Site &At) {
    Walk &Own = Walks[At.Id % Walks.size()];
    const auto Here = uintptr_t(&Word);
    if (Here - std::exchange(Own.Last, Here) > sizeof(Cell))
      Own.Pitch = Here - std::exchange(Own.RunStart, Here);
    __builtin_prefetch(std::bit_cast<const void *>(Here + Own.Pitch), /*rw=*/1);
  }

  void examineCell(const Visit &Next, Shadow::Cells &Store, size_t Count,
                   Cell &Plain, size_t Index);
  [[gnu::always_inline]] bool isPast(const Visit &Next,
                                     const Record &Old) const {
    return Order.isPlainlyPast(Old.epoch(), Next.This.Thread, Next.IsShared) ||
           Order.hasObserved(Old.epoch(), Next.This.Thread);
  }
  /// Whether \p Thread follows any lane of the warp that made \p Old.
  bool isAfterWarp(const Record &Old, ThreadScope Scope, unsigned Thread) const;
  void compare(const Visit &Next, const Record &Old, const Cell *Atomic);
  [[gnu::always_inline]] void remember(const Visit &Next, Slots &Kept) const {
    const auto Distance = [&](const Record &Old) {
      return Old.Block != Next.This.Block ? UINT16_MAX + 1
                                          : Old.Thread ^ Next.This.Thread;
    };
    auto &[Latest, Earlier] = Kept;
    if (!isPast(Next, Latest) &&
        (Distance(Latest) > Distance(Earlier) || isPast(Next, Earlier)))
      Earlier = Latest;
    Latest = Next.This;
  }
  AccessTraits traitsOf(const Site &At) const;

  std::span<const Site *const> Sites;
  const char *SharedBegin = nullptr;
  Cell *SharedCells = nullptr;
  std::vector<Rival> Rivals;
  struct Walk {
    uintptr_t Last, RunStart, Pitch;
  };
  std::array<Walk, 32> Walks = {};
};

} // namespace warptidy::emulator

#endif
