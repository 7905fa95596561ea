// The functions that retargeted code calls to access memory and to meet other
// threads. Each runs on the fiber of the calling lane.

#include "emulator/runtime/Access.h"
#include "emulator/runtime/Cluster.h"
#include "emulator/runtime/Output.h"
#include <chrono>
#include <cstdio>
#include <cstring>

namespace warptidy::emulator {

static Lane &me() { return *currentLane(); }

template <class Event> static void notify(const Event &Happened) {
  notify(me(), Happened);
}

[[gnu::always_inline]] static inline AccessKind
kindOf(const AccessEvent &Access) {
  const uint32_t Flags = Access.Flags;
  if (Flags & Site::Strong)
    return Flags & Site::Writes ? AccessKind::StrongWrite
                                : AccessKind::StrongRead;
  if (!(Flags & Site::Writes))
    return AccessKind::Read;
  if (Flags & Site::Copies || Access.Size > sizeof Access.Value)
    return AccessKind::Write;
  const uint64_t Value = Access.Value;
  return std::memcmp(Access.Address, &Value, Access.Size) == 0
             ? AccessKind::Rewrite
             : AccessKind::Write;
}

[[gnu::noinline]] static void foreign(const AccessEvent &Access) {
  notify(ForeignAccess{Access});
  Access.By.Owner->fault(cudaErrorIllegalAddress);
}

[[gnu::noinline]] static Taint observeNeighbour(AccessEvent Access) {
  Access.IsShared = true;
  return Access.By.Owner->Observers->access(Access);
}

[[gnu::always_inline]] static inline bool isForeign(const AccessEvent &Access) {
  const Launch &Work = *Access.By.Owner->Work;
  return Access.Within ? !Access.Within->isReachable(Work.Device, Work.Peers)
                       : !Access.IsMisled && isHostAddress(Access.Address);
}

[[gnu::always_inline]] static inline Taint observeUnshared(AccessEvent Access) {
  Block &Owner = *Access.By.Owner;
  if (Owner.isPrivate(Access.Address))
    return 0;
  Access.Neighbour = Owner.Peers->holderOf(Access.Address);
  if (Access.Neighbour) [[unlikely]]
    return observeNeighbour(Access.copy());
  Access.Within = Owner.allocationAt(Access.At, Access.Address);
  if (isForeign(Access)) [[unlikely]]
    foreign(Access.copy());
  // A kernel's own heap may be gone when the launch ends.
  if (Owner.Recorder && Access.Within &&
      Access.Within->Kind != MemoryKind::Heap) {
    Owner.Recorder->open(*Access.Within, Access.Address, Access.Size);
    Owner.Recorder->add(Access.At, *Access.Within, Access.Address, Access.Size,
                        kindOf(Access));
  }
  const Taint Loaded = Owner.Observers->access(Access);
  if (!Access.Within)
    Owner.fault(cudaErrorIllegalAddress);
  return Loaded;
}

[[gnu::noinline]] static void misaligned(Lane &Me, const Site &At,
                                         unsigned Bytes) {
  notify(Misalignment{Me, At, Bytes});
  Me.Owner->fault(cudaErrorMisalignedAddress);
}

void requireAlignment(Lane &By, const Site &At, const void *Address,
                      unsigned Bytes) {
  if (uintptr_t(Address) % Bytes)
    misaligned(By, At, Bytes);
}

[[gnu::always_inline]] static inline Taint observe(AccessEvent Access) {
  Block &Owner = *Access.By.Owner;
  if (!Owner.SharedMemory.contains(Access.Address))
    return observeUnshared(Access);
  Access.IsShared = true;
  return Owner.Observers->access(Access);
}

[[gnu::noinline]] static Taint observeAny(const AccessEvent &Access) {
  return observe(Access);
}

/// The same code for most accesses, with what they have in common as constants.
template <Site::Flag Kind>
[[gnu::noinline, gnu::flatten]] static Taint
observeWord(const Site &At, const char *Address, const Lane &By,
            uint64_t Value) {
  return observe({.By = By,
                  .At = At,
                  .Address = std::assume_aligned<4>(Address),
                  .Size = 4,
                  .Value = Value,
                  .IsShared = false,
                  .Flags = Kind});
}

void announceAccess(Lane &By, const Site &At, const char *Address,
                    uint64_t Size, uint64_t Value) {
  if (!By.Owner->Observers || !Size)
    return;
  observeAny({By, At, Address, Size, Value, false});
  notify(By, AccessEnd{});
}

[[gnu::noinline]] static Taint accessAny(const Site &At, const char *Address,
                                         uint64_t Size, uint64_t Value,
                                         Taint Stored) {
  Lane &Me = me();
  if (At.Flags & Site::Polls)
    Me.Owner->poll(Me, At, Address, Size);
  else
    Me.Owner->step(Me, At);
  if (!Me.Owner->Observers || !Size)
    return 0;
  if (uintptr_t(Address) & (At.Alignment - 1)) [[unlikely]]
    misaligned(Me, At, At.Alignment);
  return observeAny({Me, At, Address, Size, Value, false, nullptr, Stored,
                     std::exchange(Me.IsMisled, false)});
}

static uint64_t nanoseconds() {
  return std::chrono::nanoseconds(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

extern "C" {

void __warptidy_step(const Site *At) { me().Owner->step(me(), *At); }

void __warptidy_pause_lane(const Site *At) { me().Owner->pause(me(), *At); }

/// Returns the taint of what is read.
Taint __warptidy_access(const Site *At, char *Address, uint64_t Size,
                        uint64_t Value, Taint Stored) {
  constexpr uint32_t Irrelevant = Site::Steps | Site::Library | Site::Assigns;
  const uint32_t Kind = At->Flags & ~Irrelevant;
  Lane &Me = me();
  if ((Kind != Site::Reads && Kind != Site::Writes) || Size != 4 ||
      uintptr_t(Address) % 4 || Stored || Me.IsMisled || !Me.Reads)
    return accessAny(*At, Address, Size, Value, Stored);
  Me.Owner->step(Me, *At);
  return Kind == Site::Reads
             ? observeWord<Site::Reads>(*At, Address, Me, Value)
             : observeWord<Site::Writes>(*At, Address, Me, Value);
}

void __warptidy_end_access() { notify(AccessEnd{}); }

void __warptidy_use(const Site *At, Taint Value, uint32_t IsAddress) {
  me().IsMisled = IsAddress;
  notify(TaintedUse{me(), *At, Value, IsAddress != 0});
}

Taint __warptidy_shuffled_taint() { return me().Shuffled; }

void __warptidy_pass(const Site *At) { notify(Passage{me(), *At}); }

void __warptidy_fence(const Site *At) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  notify(Fence{me(), *At});
  if (FootprintRecorder *Recorder = me().Owner->Recorder)
    Recorder->HasFenced |= !(At->Flags & Site::BlockScoped);
}

void __warptidy_shift(const Site *At, int32_t Count, uint32_t Width) {
  notify(WideShift{me(), *At, Count, Width});
}

void __warptidy_call(const Site *At, const void *Target) {
  if (program().Functions.contains(Target))
    return;
  notify(ForeignCall{me(), *At, Target});
  me().Owner->fault(cudaErrorIllegalAddress);
}

void __warptidy_enter(const Site *At) {
  Lane &Me = me();
  if (__builtin_frame_address(0) < Me.StackLimit) {
    notify(StackOverflow{Me, *At});
    Me.Owner->fault(cudaErrorIllegalAddress);
  }
  Me.Calls.push_back(At);
}

void __warptidy_leave() { me().Calls.pop_back(); }

uint32_t __warptidy_barrier(const Site *At, BarrierKind Kind, uint32_t Id,
                            uint32_t Threads, uint32_t Vote,
                            uint32_t IsAligned) {
  Lane &Me = me();
  return Me.Owner->barrier(
      Me, *At, {Kind, Id % NamedBarriers, Threads, Vote != 0, IsAligned != 0});
}

void __warptidy_tile_barrier(const Site *At, uint32_t Threads) {
  Lane &Me = me();
  // Tiles of different sizes may meet at the same time; number them as a tree.
  const unsigned Id =
      (std::bit_ceil(Me.Owner->Lanes.size()) + Me.Index) / Threads;
  Me.Owner->barrier(Me, *At, {BarrierKind::Sync, NamedBarriers + Id, Threads});
}

void __warptidy_grid_barrier(const Site *At) {
  me().Owner->gridBarrier(me(), *At);
}

uint32_t __warptidy_rejoin(const Site *At) {
  return me().Owner->rejoin(me(), *At);
}

uint64_t __warptidy_collective(const Site *At, Collective Operation,
                               uint32_t Mask, uint64_t Value, uint32_t Source,
                               uint32_t Bounds) {
  Lane &Me = me();
  Me.Call = {Operation, Mask, Value, Source, Bounds};
  return Me.Owner->collective(Me, *At);
}

uint64_t __warptidy_special(Special Which, uint32_t Axis) {
  const Lane &Me = me();
  const Launch &Work = *Me.Owner->Work;
  switch (Which) {
  case Special::Lane:
    return Me.lane();
  case Special::Warp:
    return Me.Index / program().WarpSize;
  case Special::WarpSize:
    return program().WarpSize;
  case Special::Multiprocessor:
    return Me.Owner->Index % Work.Specs.Multiprocessors;
  case Special::Multiprocessors:
    return Work.Specs.Multiprocessors;
  case Special::Clock:
    return static_cast<__uint128_t>(nanoseconds()) * Work.Specs.ClockKhz /
           1'000'000;
  case Special::Nanoseconds:
    return nanoseconds();
  case Special::DynamicShared:
    return Work.DynamicShared;
  case Special::GridWorkspace:
    return Work.GridWorkspace ? uintptr_t(Work.GridWorkspace->Begin) : 0;
  case Special::ClusterIndex:
    return Me.BlockIdx[Axis] / Work.ClusterShape[Axis];
  case Special::ClustersInGrid:
    return Work.clustersInGrid()[Axis];
  case Special::BlockInCluster:
    return Me.BlockIdx[Axis] % Work.ClusterShape[Axis];
  case Special::ClusterExtent:
    return Work.ClusterShape[Axis];
  case Special::BlockRank:
    return Me.Owner->Index % Work.Order.ClusterSize;
  case Special::BlocksInCluster:
    return Work.Order.ClusterSize;
  case Special::HasClusters:
    return Work.GivenCluster.has_value();
  }
  __builtin_unreachable();
}

Residence __warptidy_residence(const char *Address) {
  const Block &Owner = *me().Owner;
  if (Owner.SharedMemory.contains(Address))
    return Residence::Shared;
  if (Owner.Peers->holderOf(Address))
    return Residence::Neighbour;
  return Owner.isPrivate(Address) ? Residence::Local : Residence::Global;
}

uint32_t __warptidy_carry() { return me().Carry; }
void __warptidy_set_carry(uint32_t Carry) { me().Carry = Carry; }

void __warptidy_exit(const Site *) { me().Owner->exit(me()); }

void __warptidy_trap(const Site *) {
  me().Owner->fault(cudaErrorLaunchFailure);
}

void __warptidy_unsupported(const Site *At, const char *What) {
  stop(text("the emulator does not support ", What), At);
}

void __warptidy_assert(const Site *, const char *Condition, const char *File,
                       uint32_t Line, const char *Function) {
  const Lane &Me = me();
  std::fprintf(stderr,
               "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion "
               "`%s` failed.\n",
               File, Line, Function, Me.BlockIdx[0], Me.BlockIdx[1],
               Me.BlockIdx[2], Me.ThreadIdx[0], Me.ThreadIdx[1],
               Me.ThreadIdx[2], Condition);
  Me.Owner->fault(cudaErrorAssert);
}

void *__warptidy_malloc(const Site *, uint64_t Size) {
  Launch &Work = *me().Owner->Work;
  if (Size > Work.Limits.HeapBytes)
    return nullptr;
  if (Work.Limits.HeapUsed.fetch_add(Size) + Size <= Work.Limits.HeapBytes)
    if (Allocation *Region =
            memory().allocate(Size, MemoryKind::Heap, Work.Device)) {
      if (program().Detects)
        Region->Written.reset(Size, Marks::Never);
      return Region->Begin;
    }
  Work.Limits.HeapUsed -= Size;
  return nullptr;
}

void __warptidy_free(const Site *At, void *Address) {
  if (!Address)
    return;
  Launch &Work = *me().Owner->Work;
  Allocation *Gone = memory().find(Address);
  if (!Gone || Gone->Begin != Address || Gone->Kind != MemoryKind::Heap ||
      Gone->Freed.exchange(true)) {
    notify(BadFree{me(), *At});
    me().Owner->fault(cudaErrorLaunchFailure);
  }
  Work.Limits.HeapUsed -= Gone->Size;
  Work.freeAtEnd(*Gone);
}

} // extern "C"

} // namespace warptidy::emulator
