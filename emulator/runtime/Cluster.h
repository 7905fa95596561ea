// The blocks that are resident together on one core and can reach each other's
// shared memory. In a launch without clusters, each block is one.
//
// Their shared memories lie at equal distances in one range. So an address in
// the cluster's window is, like one in the block's, an offset from the block's
// own shared memory.

#ifndef WARPTIDY_EMULATOR_RUNTIME_CLUSTER_H
#define WARPTIDY_EMULATOR_RUNTIME_CLUSTER_H

#include "emulator/runtime/Block.h"

namespace warptidy::emulator {

class CopyFinder;

class Cluster {
public:
  Cluster();
  ~Cluster();
  void start(Launch &Whole, uint64_t ClusterIndex, FootprintRecorder *Recorder);
  /// Gives each block a turn.
  Block::Outcome run();
  std::span<const std::unique_ptr<Block>> blocks() const {
    return {Members.data(), Size};
  }

  /// Null unless \p Address is in the shared memory of one of the blocks.
  Block *holderOf(const char *Address) const {
    const size_t Offset = uintptr_t(Address) - uintptr_t(SharedMemory.data());
    return Offset < Size * WindowBytes ? Members[Offset / WindowBytes].get()
                                       : nullptr;
  }
  /// The same place in another block. For a rank that the cluster lacks, it is
  /// a place that no block holds.
  char *map(const char *Address, unsigned Rank) const;

  // The cluster's barrier. These are called on the fiber of the lane.
  void arrive(Lane &Me, uint32_t Ordering);
  void wait(Lane &Me, const Site &At);
  void leave(const Lane &Me) {
    --LiveThreads;
    Arrived -= Me.ClusterArrivals > Phase;
    if (Arrived)
      endPhaseIfComplete();
  }
  /// Why the barrier's phase does not end.
  std::string describeLack() const;

  /// As in Block, for any of them.
  bool Progressed = false, Restless = false;
  uint32_t NextCopy = 0;
  /// Null if the detectors are off.
  std::unique_ptr<CopyFinder> Copies;

private:
  void endPhaseIfComplete();

  std::vector<std::unique_ptr<Block>> Members;
  size_t Size = 0, WindowBytes = 0;
  Pages SharedMemory;
  uint32_t LiveThreads = 0, Arrived = 0, Phase = 0;
  Gate Order;
};

} // namespace warptidy::emulator

#endif
