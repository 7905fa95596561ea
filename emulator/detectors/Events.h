// The stream of events that a running block emits. The core only executes; a
// detector is a class with an `on` function for each event it cares about.

#ifndef WARPTIDY_EMULATOR_DETECTORS_EVENTS_H
#define WARPTIDY_EMULATOR_DETECTORS_EVENTS_H

#include "emulator/runtime/Block.h"

namespace warptidy::emulator {

/// What the detectors remember of a block's shared memory. Those of the whole
/// cluster use it.
struct SharedRecords {
  Shadow History;
  Marks Written;
  /// The offsets and sizes that the next block must find unwritten again.
  std::vector<std::pair<uint32_t, uint32_t>> Touched;
  /// The last access of each thread of another block, by its block and number.
  std::map<std::pair<uint64_t, unsigned>, std::pair<Epoch, const Site *>>
      Visitors;
};

struct BlockStart {
  const Block &Started;
};

struct BlockEnd {
  const Block &Ended;
};

/// Comes just before an access to memory that is not the thread's own.
struct AccessEvent {
  const Lane &By;
  const Site &At;
  const char *Address;
  uint64_t Size;
  /// What a write stores, or a digest of it, unless it copies; what a
  /// compare-and-swap expects.
  uint64_t Value;
  bool IsShared;
  /// The allocation in or beside which it lies, if it is not shared.
  Allocation *Within = nullptr;
  Taint Stored = 0;
  /// The address comes from an unwritten value, which has been reported.
  bool IsMisled = false;
  /// The other block of the cluster whose shared memory it is, if any.
  const Block *Neighbour = nullptr;
  /// Those of the site, or only Reads or Writes for a plain access. The inlined
  /// parts of the detectors use these, which may then be constants.
  uint32_t Flags = At.Flags;

  /// For a call that is not inlined, so that the original stays in registers.
  [[gnu::always_inline]] AccessEvent copy() const { return *this; }

  size_t sharedOffset() const {
    return Address - (Neighbour ? Neighbour->SharedMemory.origin() : By.Shared);
  }
  std::string describeTarget() const;
  /// The same for all bytes of a variable or an allocation.
  std::string nameTarget() const;
  const char *verb() const {
    return At.Flags & Site::Writes ? "writes" : "reads";
  }
};

/// Comes just after an atomic or volatile access, with no other thread of the
/// block between.
struct AccessEnd {};

/// A value from unwritten memory decides an address or a branch.
struct TaintedUse {
  const Lane &By;
  const Site &At;
  Taint Value;
  bool IsAddress;
};

struct Fence {
  const Lane &By;
  const Site &At;
};

/// A thread goes past a barrier, or starts a round of a loop that has one.
struct Passage {
  const Lane &By;
  const Site &At;
};

/// A thread reaches a barrier of the whole block.
struct Arrival {
  const Site &At;
  bool MustBeAligned;
};

/// Every thread that has not ended is at such a barrier.
struct BlockMeeting {
  const Block &Met;
  unsigned Threads;
};

/// A warp reaches a barrier with a count.
struct CountedArrival {
  unsigned Barrier, Warp;
};

/// The count is reached.
struct CountedMeeting {
  unsigned Barrier;
  std::span<const unsigned> WaitingWarps;
};

/// \p Ordering is of Site::Flag.
struct GateArrival {
  const Lane &By;
  Gate &At;
  uint32_t Ordering;
};

/// A wait for the gate's last phase succeeds.
struct GatePassage {
  const Lane &By;
  const Gate &At;
  uint32_t Ordering;
};

/// Comes just after the two accesses with which an asynchronous copy starts.
struct CopyStart {
  const Lane &By;
  const Site &Read, &Write;
  const Transfer &Moved;
  /// The value of its write.
  uint64_t Digest;
  CopyQueue Queue;
  /// If not null, the copy is in no group, and completes there.
  Gate *Signal;
};

/// The thread's copies with numbers below \p Limit are over.
struct CopyWait {
  const Lane &By;
  const Site &At;
  CopyQueue Queue;
  uint32_t Limit;
  bool SourcesOnly;
};

/// They will be when the gate's phase ends.
struct CopyTracking {
  const Lane &By;
  Gate &At;
  uint32_t Limit;
};

/// One thread, for its block, reaches or leaves a barrier of the whole grid.
struct GridPassage {
  const Lane &By;
  uint64_t Round;
  bool Leaves;
};

/// A lane calls a shuffle, a vote or the like; Lane::Call says how.
struct CollectiveEntry {
  const Lane &By;
};

/// Every lane that such a call waits for has made it.
struct WarpMeeting {
  const Warp &Group;
  LaneMask Members;

  const Lane &first() const { return Group.Lanes[std::countr_zero(Members)]; }
  /// A shuffle or a vote makes lanes meet, and orders no memory.
  bool ordersMemory() const {
    return first().Call.Operation == Collective::Sync;
  }
};

struct WideShift {
  const Lane &By;
  const Site &At;
  int32_t Count;
  uint32_t Width;
};

// The faults that end a launch.
struct Misalignment {
  const Lane &By;
  const Site &At;
  unsigned Bytes;
};
struct BadCopySize {
  const Lane &By;
  const Site &At;
  const Transfer &Moved;
};
struct StackOverflow {
  const Lane &By;
  const Site &At;
};
/// To the host's own memory, or to that of a device which is no peer.
struct ForeignAccess {
  const AccessEvent &Access;
};
/// Through a pointer that leads to no device function.
struct ForeignCall {
  const Lane &By;
  const Site &At;
  const void *Target;
};
struct BadFree {
  const Lane &By;
  const Site &At;
};

} // namespace warptidy::emulator

#endif
