// A resident block: its threads as fibers, and the order in which they run.
// One core owns it, so nothing here is locked.
//
// A lane runs until it yields at a site. Its warp then goes on with the lanes
// that are furthest behind in source order, all together as a batch. So lanes
// that split at a branch meet again where the branches do. A batch in which
// every lane spins is parked until nothing else in the block can run.

#ifndef WARPTIDY_EMULATOR_RUNTIME_BLOCK_H
#define WARPTIDY_EMULATOR_RUNTIME_BLOCK_H

#include "emulator/runtime/Launch.h"
#include "emulator/runtime/Stackless.h"
#include "emulator/runtime/Transfers.h"
#include <bit>
#include <boost/context/detail/fcontext.hpp>
#include <memory>

/// The running lane, which device code reads too; null outside a kernel.
extern "C" constinit thread_local warptidy::emulator::Registers
    *__warptidy_thread __attribute__((tls_model("initial-exec")));

namespace warptidy::emulator {

class Block;
class Cluster;
class Detectors;
struct Lane;
struct SharedRecords;

using LaneMask = uint32_t;
using Fiber = boost::context::detail::fcontext_t;

/// Calls \p Visit with the number of each lane in \p Lanes.
template <class F> void forEachLane(LaneMask Lanes, F Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(unsigned(std::countr_zero(Lanes)));
}

struct Warp {
  Lane *Lanes = nullptr;
  LaneMask Present = 0, Live = 0, Ready = 0;
  /// The batch that was picked last.
  LaneMask Active = 0;
  /// Ready lanes with a reason to let others go first.
  LaneMask Spinning = 0, Parked = 0, Rejoining = 0;
  /// Lanes that wait in a shuffle, a vote or the like.
  LaneMask Collecting = 0;
  /// Lanes that wait for the rest of the warp at a barrier with a count.
  LaneMask Gathering = 0;
};

struct BarrierCall {
  BarrierKind Kind;
  unsigned Id;
  /// 0 for the whole block.
  unsigned Threads;
  bool Vote = false;
  /// Every thread must reach this very instruction.
  bool IsAligned = false;
};

struct CollectiveCall {
  Collective Operation;
  LaneMask Mask;
  uint64_t Value;
  /// A shuffle's lane operand and its segment and clamp, as in PTX.
  uint32_t Source, Bounds;
};

struct Lane : Registers {
  // These come first, since each turn needs them.
  LaneMask Bit;
  /// Its next address comes from an unwritten value.
  bool IsMisled;
  Fiber Context;
  Block *Owner;
  Warp *Group;
  /// Where it last yielded, and the calls that lead there.
  const Site *At;
  std::vector<const Site *> Calls;

  BarrierCall Barrier;
  const char *StackLimit;
  CollectiveCall Call;
  uint64_t Result;
  /// Of the value that its last shuffle brought.
  Taint Shuffled;
  bool Carry;
  /// The mbarrier that it used last, or null after the cluster's barrier.
  const char *Awaited;
  /// The phases of the cluster's barrier that it has arrived in and waited for.
  uint32_t ClusterArrivals, ClusterWaits;

  /// What its latest polls saw.
  struct Poll {
    const Site *At;
    const void *Address;
    uint64_t Value;
    uint32_t Repeats;
  };
  std::array<Poll, 4> Polls;
  uint32_t PollCount;

  unsigned lane() const { return std::countr_zero(Bit); }
  /// The site in the kernel's own body at which \p Inner is reached.
  const Site *outermost(const Site *Inner) const {
    return Calls.empty() ? Inner : Calls[0];
  }
  bool isAt(const Lane &Other) const {
    return At == Other.At && Calls == Other.Calls;
  }
  /// Starts to wait in Call.
  void offer() {
    // The others do not wait for a lane that the mask leaves out.
    if (!(Call.Mask & Bit))
      Call.Mask = Bit;
    Group->Collecting |= Bit;
  }
  std::string describe() const;
};

inline Lane *currentLane() { return static_cast<Lane *>(__warptidy_thread); }

/// A block's shared memory, with its padding.
struct SharedWindow {
  char *Begin = nullptr;
  size_t Size = 0;

  bool contains(const char *Address) const {
    return uintptr_t(Address) - uintptr_t(Begin) < Size;
  }
  /// What offsets count from.
  char *origin() const { return Begin + SharedPadding; }
};

class Block {
public:
  enum class Outcome { Ended, Paused, Deadlocked };

  Block();
  ~Block();
  void start(Launch &Whole, uint64_t BlockIndex, SharedWindow Window);
  /// Runs lanes until none can get further, or the schedule says so.
  Outcome run();
  bool hasEnded() const { return !LiveThreads; }
  bool spinsWithoutState() const;
  /// Why the barrier with a count at which \p Waiter is does not open. Empty if
  /// it is at none.
  std::string describeLack(const Lane &Waiter) const;

  // These are called on the fiber of the lane.
  bool steps(const Site &At) const { return At.Flags & StepFlags; }
  void step(Lane &Me, const Site &At) {
    if (steps(At))
      takeStep(Me, At);
  }
  /// Steps before a read that may be waiting for another thread.
  void poll(Lane &Me, const Site &At, const void *Address, size_t Size);
  /// Lets all other lanes run, for a wait that only they can end.
  void spin(Lane &Me, const Site &At);
  /// The same for a wait that is known to end.
  void pause(Lane &Me, const Site &At);
  LaneMask rejoin(Lane &Me, const Site &At);
  uint32_t barrier(Lane &Me, const Site &At, BarrierCall Call);
  void gridBarrier(Lane &Me, const Site &At);
  /// Makes Lane::Call. The value is in the low half of the result, a predicate
  /// in the high half.
  uint64_t collective(Lane &Me, const Site &At);
  /// Makes the lanes ready whose collectives have all that they wait for.
  void completeCollectives(Warp &Group);
  [[noreturn]] void exit(Lane &Me);
  /// Ends the launch.
  [[noreturn]] void fault(cudaError_t Cause);

  bool isPrivate(const char *Address) const { return Stacks.contains(Address); }
  /// As Memory::find, but quick for the allocation that \p At met last.
  [[gnu::always_inline]] Allocation *allocationAt(const Site &At,
                                                  const char *Address) {
    Allocation *&Recent = RecentAllocations[At.Id % RecentAllocations.size()];
    if (!Recent || !Recent->holds(Address, 1))
      Recent = memory().find(Address);
    return Recent;
  }

  Launch *Work = nullptr;
  Cluster *Peers = nullptr;
  uint64_t Index = 0;
  std::vector<Lane> Lanes;
  std::vector<Warp> Warps;
  /// Null if the detectors are off.
  std::unique_ptr<Detectors> Observers;
  std::unique_ptr<SharedRecords> Records;
  /// Its core's, or null if the launch wants no footprint.
  FootprintRecorder *Recorder = nullptr;
  SharedWindow SharedMemory;
  /// Of each thread, by CopyQueue; empty until one makes a copy.
  std::vector<std::array<CopyGroups, 2>> Copies;
  std::unordered_map<const char *, MBarrier> MBarriers;
  /// In the last run: whether a thread ended or saw memory change, and whether
  /// one polled for so long that it may be waiting all the same.
  bool Progressed = false, Restless = false;

private:
  struct Barrier {
    unsigned Arrived = 0, Votes = 0;
    unsigned LastArrived = 0, LastVotes = 0;
    /// A thread has come without a count, and so waits for the whole block.
    bool IsWhole = false;
    /// The hardware counts whole warps, however few of their lanes are left.
    unsigned ArrivedWarps = 0, ExpectedWarps = 0;
    std::vector<unsigned> WaitingWarps = {};
  };

  static void runLane(boost::context::detail::transfer_t);
  void makeRoom(SharedWindow Window);
  void startLanes();
  [[noreturn]] void runStackless();
  [[noreturn]] void leave();
  void finish();
  void takeStep(Lane &Me, const Site &At);
  void yield(Lane &Me);
  Lane *nextLane();
  bool pickBatch();
  LaneMask batchOf(Warp &Group);
  void arriveIfGathered(Warp &Group);
  void releaseIfComplete(unsigned Id);
  void completeCollective(Warp &Group, const CollectiveCall &Call);

  Warp *Running = nullptr;
  /// The lanes of its batch that have not had their turn.
  LaneMask Batch = 0;
  size_t Cursor = 0;
  unsigned LiveThreads = 0;
  uint64_t GridRounds = 0;
  uint32_t StepFlags = 0;
  bool IsRandom = false, Independent = false, Started = false;
  /// Under the random schedule: picks until other blocks get a turn, and the
  /// odds against yielding at a step.
  unsigned TurnLeft = 0, Reluctance = 0;
  std::vector<Barrier> Barriers;
  Fiber Home = nullptr;
  Pages Stacks;
  /// A stackless kernel runs on the first stack, and has its locals in the
  /// rest.
  size_t StackBytes = 0;
  StacklessRunner Stackless;
  /// Tells the launch of the last block from the next one.
  uint32_t LaunchSerial = 0;
  std::array<Allocation *, 32> RecentAllocations = {};
};

/// PTX has this many; those of tiles wider than a warp are numbered after them.
constexpr unsigned NamedBarriers = 16;

} // namespace warptidy::emulator

#endif
