// Two blocks of one grid, and where their accesses to global memory meet.

#ifndef WARPTIDY_ANALYSIS_QUERIES_BLOCKPAIRS_H
#define WARPTIDY_ANALYSIS_QUERIES_BLOCKPAIRS_H

#include "analysis/queries/Overlap.h"
#include "analysis/queries/Scenario.h"

namespace warptidy {

/// Accesses meet only if they do under each of several unrelated choices of the
/// sizes, so never by a stride or an offset that happens to be small.
class BlockPair {
public:
  /// Block 0 with its neighbour on each axis that has one, and with the last
  /// block; each in both orders. An axis has neighbours if its extent is known,
  /// or if the kernel reads its index.
  /// With \p ByLaunch, the launch must show that it has.
  static std::vector<BlockPair> all(const KernelTrace &Trace, bool ByLaunch);
  /// Whether it differs between blocks in a way that no valuation shows.
  static bool hidesBlock(Value Subject);
  /// Whether the address in two blocks can be compared.
  static bool canPlace(const MemoryAccess &Access);

  enum Certainty { Surely, Perhaps };
  /// The first block makes \p A, and the second \p B. Sorted by Thread.
  llvm::SmallVector<ThreadPair, 0> meet(const MemoryAccess &A,
                                        const MemoryAccess &B, Certainty How);
  /// Whether \p A in the one thread is \p B in the other, whatever the sizes.
  bool areEqual(Value A, Value B, ThreadPair Pair);
  GridRace describe(GridRace::KindTy Kind, const MemoryAccess &A,
                    const MemoryAccess &B, ThreadPair Pair);

private:
  struct Footprint {
    /// For each thread, under the first choice of the sizes.
    llvm::SmallVector<int64_t, 0> Addresses;
    /// The threads in the order of their first addresses.
    std::vector<unsigned> Threads;
  };
  struct Block {
    /// One for each choice.
    std::vector<Scenario> Choices;
    std::map<std::pair<const MemoryAccess *, Certainty>, Footprint> Known;

    const Footprint &footprint(const MemoryAccess &Access, Certainty How);
  };

  BlockPair(const KernelTrace &Trace, std::shared_ptr<Block> First,
            std::shared_ptr<Block> Second)
      : Trace(&Trace), First(std::move(First)), Second(std::move(Second)) {}

  const KernelTrace *Trace;
  std::shared_ptr<Block> First, Second;
};

/// Whether a barrier of the grid or of a cluster lies between the positions.
bool meetsOtherBlocks(const KernelTrace &Trace, unsigned From, unsigned To);

} // namespace warptidy

#endif
