// The happens-before relation, as one block sees it. It knows nothing of how
// threads are run.
//
// A block has one clock, which ticks whenever its threads synchronise, and an
// access is stamped with its block, thread and time. Block barriers and
// __syncwarp, which are frequent, only note the time at which they happened.
// All else goes through vector clocks, whose entries say "the accesses of this
// block, warp or thread before this time". A release fence takes a snapshot of
// the thread's past, which each later strong (atomic or volatile) write leaves
// at its address: a store in place of what was there, an atomic update on top
// of it, as in a release sequence. A strong read observes what it finds there,
// and an acquire fence acquires what has been observed. Writes and strong reads
// are ordered after what was observed, since a GPU neither speculates the one
// nor caches the other; a plain read only after what was acquired. Threads that
// meet pool all this, so one thread's fence or flag can serve the others.

#ifndef WARPTIDY_EMULATOR_DETECTORS_HAPPENSBEFORE_H
#define WARPTIDY_EMULATOR_DETECTORS_HAPPENSBEFORE_H

#include "emulator/detectors/SpinLock.h"
#include "emulator/detectors/VectorClock.h"
#include <array>
#include <span>
#include <unordered_map>
#include <vector>

namespace warptidy::emulator {

/// What has been released through each address.
using Releases = std::unordered_map<const void *, VectorClock>;

/// What the blocks of a launch share.
struct GridOrder {
  /// Blocks are numbered from 1 through all launches.
  uint32_t FirstSerial;
  uint64_t Blocks;
  unsigned BlockSize, WarpSize;
  /// Makes no allowance for idioms that are racy and work.
  bool IsStrict = false;
  /// The blocks of a cluster have consecutive numbers.
  unsigned ClusterSize = 1;

  struct Shard {
    SpinLock Lock;
    Releases Released;
  };
  std::array<Shard, 31> Shards = {};
};

struct Epoch {
  /// The block's serial number; 0 precedes everything.
  uint32_t Block, Time;
  unsigned Thread;
};

/// An mbarrier or a cluster's barrier. The arrivals of a phase are ordered
/// before what follows a wait for it, and before nothing else.
struct Gate {
  /// The arrivals' own accesses, and what they had learnt of others'. Most
  /// bring the same as the last one did, which spares a join.
  VectorClock Arrivals, Inherited, LastInherited;
  /// Of the phases that have ended.
  VectorClock Opened;

  void open();
};

/// Each \p Flags is of Site::Flag.
class HappensBefore {
public:
  void start(GridOrder &Whole, uint64_t BlockIndex);
  const GridOrder &grid() const { return *Grid; }
  Epoch now(unsigned Thread) const { return {Serial, Now, Thread}; }

  void meetBlock(unsigned LiveThreads);
  void meetLanes(unsigned Warp, uint32_t Lanes);
  /// A barrier with a count orders the warps that arrive in one phase before
  /// those of them that wait.
  void arrive(unsigned Barrier, unsigned Warp);
  void open(unsigned Barrier, std::span<const unsigned> WaitingWarps);
  void fence(unsigned Thread, uint32_t Flags);
  void arrive(Gate &At, unsigned Thread, uint32_t Flags);
  void pass(const Gate &At, unsigned Thread, uint32_t Flags);
  /// A key under which a gate can pass on a count of this block's own, such as
  /// that of a thread's finished copies.
  uint64_t counterKey(unsigned Number) const;
  uint32_t observedCount(uint64_t Key, unsigned Thread) const {
    return Views.empty() ? 0 : Views[Thread].Observed.at(Key);
  }

  /// Keeps other blocks from strong accesses to global \p Address until
  /// endAccess, so that the value and its releases change as one.
  void beginAccess(const void *Address);
  void endAccess();
  /// A strong read and a strong write. Outside beginAccess and endAccess, the
  /// address is the block's own.
  void observe(unsigned Thread, const void *Address, uint32_t Flags);
  void publish(unsigned Thread, const void *Address, uint32_t Flags);

  /// Whether a barrier of the block or the warp, or program order, puts \p Old
  /// before what \p Thread does now. All that other clusters did to shared
  /// memory is past, since it was theirs then.
  [[gnu::always_inline]] bool isPlainlyPast(Epoch Old, unsigned Thread,
                                            bool IsShared) const {
    if (Old.Block != Serial)
      return IsShared ? !isInCluster(Old) : Old.Block - FirstSerial >= Blocks;
    return Old.Time < BarrierTime || Old.Thread == Thread ||
           (Old.Time < LatestWarpTime && hasMetInWarp(Old, Thread));
  }
  bool isBeforeBarrier(Epoch Old) const {
    return Old.Block == Serial ? Old.Time < BarrierTime : !isInCluster(Old);
  }
  bool hasObserved(Epoch Old, unsigned Thread) const {
    return !Views.empty() && covers(Views[Thread].Observed, Old);
  }
  bool hasAcquired(Epoch Old, unsigned Thread) const {
    return !Views.empty() && covers(Views[Thread].Acquired, Old);
  }
  /// Whether the block cannot end before \p Old.
  bool isBeforeEnd(Epoch Old) const;
  bool knowsOfStart(uint64_t BlockIndex, unsigned Thread) const;

private:
  struct View {
    /// Each includes the one before. Near is what a fence of block scope would
    /// acquire.
    VectorClock Acquired, Near, Observed;
    /// What fences have released to the device, and to the block.
    VectorClock Released, ReleasedNear;

    void join(const View &Other);
    void acquire(const VectorClock &Past);
    bool operator==(const View &) const = default;
  };
  struct Phase {
    View Pooled;
    VectorClock Arrivals;
  };

  bool isInCluster(Epoch Old) const {
    return Old.Block - ClusterSerial < ClusterSize;
  }
  bool hasMetInWarp(Epoch Old, unsigned Thread) const {
    return (Old.Thread ^ Thread) < WarpSize &&
           (Old.Time < WarpTimes[Thread >> LaneBits] ||
            (!LaneTimes.empty() &&
             Old.Time < LaneTimes[Thread][Old.Thread & (WarpSize - 1)]));
  }
  bool covers(const VectorClock &Clock, Epoch Old) const;
  void addOwnPast(unsigned Thread, VectorClock &Past);
  VectorClock snapshot(unsigned Thread, uint32_t Flags);
  /// For a change.
  View &viewOf(unsigned Thread);
  unsigned lanesIn(unsigned Warp) const;

  GridOrder *Grid = nullptr;
  uint64_t Blocks = 0;
  uint32_t FirstSerial = 0, Serial = 0, ClusterSerial = 0, ClusterSize = 1;
  unsigned WarpSize = 0, LaneBits = 0;
  uint32_t Now = 0, BarrierTime = 0, LatestWarpTime = 0;
  /// When all the lanes of each warp last met.
  std::vector<uint32_t> WarpTimes;
  /// For each thread, the time before which each lane's accesses are in its
  /// past. Empty until only part of a warp meets.
  std::vector<std::array<uint32_t, 32>> LaneTimes;

  /// Of each thread; empty until one has any.
  std::vector<View> Views;
  bool ViewsDiffer = false;
  /// Whether each thread has run a fence of device scope.
  std::vector<bool> Fenced;
  unsigned FencedThreads = 0;
  std::vector<Phase> Phases;
  /// Threads that pass a gate one after another mostly had the same view.
  struct {
    VectorClock Past;
    View Before, After;
  } LastPassage;
  Releases ReleasedNear;
  GridOrder::Shard *Held = nullptr;
};

} // namespace warptidy::emulator

#endif
