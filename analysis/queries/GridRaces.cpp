// Finds data races between blocks that never wait for each other. What follows
// a lock, a flag or a ticket is left to Signals.cpp.

#include "analysis/queries/BlockPairs.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr size_t MaxAccessesOfObject = 256;

/// The position from which on a block may have heard from another.
unsigned firstAcquire(const KernelTrace &Trace) {
  unsigned First = UINT_MAX;
  for (const MemoryAccess &Each : Trace.Accesses)
    if (Each.Polls || Each.FollowsAcquire) {
      First = Each.Position;
      break;
    }
  DenseSet<Value> Heard;
  for (const MemoryAccess &Each : Trace.Accesses)
    if (Each.Object->Where == Space::Global && Each.Loaded &&
        (Each.Volatile || Each.Kind == MemoryAccess::Atomic))
      Heard.insert(Each.Loaded);
  if (Heard.empty())
    return First;
  // Any loop that goes on by what it has heard may be a wait.
  for (const Statement &Each : between(Trace.Statements, 0, First))
    if (Each.Path->RepeatsLoop || Each.Path->EntersLoop ||
        isa<clang::BreakStmt>(Each.At.Where)) {
      const Value Test = Each.Path->Condition;
      const bool Waits =
          Test && (Test->From & (origin::Exchanged | origin::Vote));
      if (Waits ||
          any_of(Heard, [&](Value Loaded) { return isMadeFrom(Test, Loaded); }))
        return Each.Position;
    }
  return First;
}

class GridRaceFinder {
public:
  explicit GridRaceFinder(const KernelTrace &Trace) : Trace(Trace) {}

  std::vector<GridRace> run() && {
    MapVector<const MemoryObject *, std::vector<const MemoryAccess *>> ByObject;
    DenseSet<
        std::tuple<const clang::Stmt *, Value, const PathCondition *, unsigned>>
        Seen;
    for (const MemoryAccess &Each :
         between(Trace.Accesses, 0, firstAcquire(Trace)))
      if (BlockPair::canPlace(Each) &&
          ByObject[Each.Object].size() < MaxAccessesOfObject &&
          Seen.insert({Each.At.Where, Each.Address, Each.Path, Each.Kind})
              .second)
        ByObject[Each.Object].push_back(&Each);
    ByObject.remove_if([](const auto &Entry) {
      return all_of(Entry.second, [](const MemoryAccess *Each) {
        return Each->Kind == MemoryAccess::Read;
      });
    });
    if (ByObject.empty())
      return {};
    Pairs = BlockPair::all(Trace, /*ByLaunch=*/true);
    for (const std::vector<const MemoryAccess *> &Accesses :
         make_second_range(ByObject))
      // Buffers that take turns race in the same statements.
      if (std::optional<GridRace> Fault = firstRace(Accesses);
          Fault && none_of(Found, [&](const GridRace &Known) {
            return Known.Earlier->At.Where == Fault->Later->At.Where ||
                   Known.Later->At.Where == Fault->Later->At.Where;
          }))
        Found.push_back(std::move(*Fault));
    return std::move(Found);
  }

private:
  std::optional<GridRace> firstRace(ArrayRef<const MemoryAccess *> Accesses) {
    for (const auto [Index, Later] : enumerate(Accesses))
      for (const MemoryAccess *Earlier : Accesses.take_front(Index + 1)) {
        if (!mayConflict(*Earlier, *Later))
          continue;
        for (BlockPair &Blocks : Pairs)
          for (const ThreadPair Threads :
               Blocks.meet(*Earlier, *Later, BlockPair::Surely)) {
            if (isHarmless(Blocks, *Earlier, *Later, Threads, Accesses))
              break;
            const bool AreAtomic = Earlier->Kind == MemoryAccess::Atomic &&
                                   Later->Kind == MemoryAccess::Atomic;
            GridRace Fault = Blocks.describe(AreAtomic ? GridRace::NarrowAtomic
                                                       : GridRace::Unordered,
                                             *Earlier, *Later, Threads);
            Fault.Updates = isUpdate(*Earlier, *Later);
            return Fault;
          }
      }
    return std::nullopt;
  }

  bool mayConflict(const MemoryAccess &Earlier,
                   const MemoryAccess &Later) const {
    using enum MemoryAccess::KindTy;
    if (Earlier.Kind == Atomic && Later.Kind == Atomic)
      return Earlier.BlockScoped || Later.BlockScoped;
    // A look before an atomic only saves work, and a volatile one is meant.
    const bool IsLook = (Earlier.Kind == Read && Later.Kind == Atomic) ||
                        (Earlier.Kind == Atomic && Later.Kind == Read &&
                         (Later.Volatile || Later.GuardsAtomic));
    return (Earlier.Kind != Read || Later.Kind != Read) && !IsLook &&
           !meetsOtherBlocks(Trace, Earlier.Position, Later.Position);
  }

  static bool isUpdate(const MemoryAccess &Read, const MemoryAccess &Write) {
    return Read.Kind == MemoryAccess::Read &&
           Write.Kind == MemoryAccess::Write && Read.Address == Write.Address &&
           isMadeFrom(Write.Stored, Read.Loaded);
  }

  /// What comes out of shared memory or a shuffle is a symbol that is the same
  /// in all blocks. It differs if only a block's own data has gone in.
  bool isResultOfBlock(const MemoryAccess &Write) const {
    bool HasOwnData = false;
    const auto IsOwn = [&](Value Data) {
      HasOwnData |= Data->ByBlock;
      return !Data->From || Data->ByBlock || (Data->From & origin::Exchanged);
    };
    return (Write.Stored->From & origin::Exchanged) &&
           all_of(between(Trace.Accesses, 0, Write.Position),
                  [&](const MemoryAccess &Each) {
                    return Each.Object->Where != Space::Shared ||
                           !Each.Stored || IsOwn(Each.Stored);
                  }) &&
           all_of(between(Trace.WarpCalls, 0, Write.Position),
                  [&](const WarpCall &Each) {
                    return !Each.Data || IsOwn(Each.Data);
                  }) &&
           HasOwnData;
  }

  bool storeTheSame(BlockPair &Blocks, const MemoryAccess &A,
                    const MemoryAccess &B, ThreadPair Threads) const {
    const bool AreEqual = Blocks.areEqual(A.Stored, B.Stored, Threads);
    // Overlapping tiles compute one value in two ways.
    if (A.Address->ByBlock && B.Address->ByBlock)
      return AreEqual || (A.Stored->From & B.Stored->From &
                          (origin::Untracked | origin::Computed));
    return AreEqual && !BlockPair::hidesBlock(B.Stored) && !isResultOfBlock(B);
  }

  bool isHarmless(BlockPair &Blocks, const MemoryAccess &Earlier,
                  const MemoryAccess &Later, ThreadPair Threads,
                  ArrayRef<const MemoryAccess *> Accesses) const {
    using enum MemoryAccess::KindTy;
    if (Earlier.Kind == Write && Later.Kind == Write)
      return storeTheSame(Blocks, Earlier, Later, Threads);
    if (Earlier.Kind == Read && Later.Kind == Write)
      return Later.Stored == Earlier.Loaded ||
             any_of(Accesses, [&](const MemoryAccess *Own) {
               return Own->Kind == Write && Own->Position < Earlier.Position &&
                      Own->Stored == Later.Stored &&
                      Own->Address == Later.Address;
             });
    if (Earlier.Kind != Write || Later.Kind != Read)
      return false;
    // The reader's block has stored the same there itself.
    for (const ThreadPair Writers :
         Blocks.meet(Earlier, Earlier, BlockPair::Perhaps))
      if (Writers.Thread == Threads.Thread)
        return storeTheSame(Blocks, Earlier, Earlier, Writers);
    return false;
  }

  const KernelTrace &Trace;
  std::vector<BlockPair> Pairs;
  std::vector<GridRace> Found;
};

} // namespace

std::vector<GridRace> findGridRaces(const KernelTrace &Trace) {
  // Code that was not followed, and a library's atomics, may order blocks.
  if (!is_contained(Trace.Start.HasManyBlocks, true) ||
      !Trace.Unmodelled.empty() || Trace.LastRelease)
    return {};
  return GridRaceFinder(Trace).run();
}

} // namespace warptidy
