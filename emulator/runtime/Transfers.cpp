#include "emulator/runtime/Access.h"
#include "emulator/runtime/Cluster.h"
#include "emulator/runtime/Output.h"

namespace warptidy::emulator {

static constexpr unsigned BulkUnit = 16;

void CopyGroups::landBefore(uint32_t Limit) {
  const auto End =
      std::ranges::lower_bound(Pending, Limit, {}, &Transfer::Number);
  std::for_each(Pending.begin(), End, std::mem_fn(&Transfer::land));
  Pending.erase(Pending.begin(), End);
}

void MBarrier::endPhaseIfComplete() {
  if (Pending || PendingBytes)
    return;
  ++Phase;
  Pending = Expected;
  Order.open();
  std::ranges::move(Current, std::back_inserter(Due));
  Current.clear();
}

std::string MBarrier::describeLack() const {
  if (!IsInitialised)
    return "nothing has initialised it";
  if (Pending > 0)
    return text("it has ", Expected - Pending, " of its ", Expected,
                Expected == 1 ? " arrival" : " arrivals");
  if (Pending < 0)
    return text("it has more arrivals than its count of ", Expected);
  return text("its copies bring ", std::abs(PendingBytes), " bytes ",
              PendingBytes > 0 ? "fewer" : "more", " than it expects");
}

static MBarrier &mbarrierAt(Lane &Me, const Site &At, const char *Address,
                            uint64_t Value = 0) {
  requireAlignment(Me, At, Address, sizeof(uint64_t));
  announceAccess(Me, At, Address, sizeof(uint64_t), Value);
  Block *Holder = Me.Owner->Peers->holderOf(Address);
  if (!Holder)
    Me.Owner->fault(cudaErrorIllegalAddress);
  return Holder->MBarriers[Address];
}

/// Waits until it is initialised.
static MBarrier &reachMBarrier(Lane &Me, const Site &At, const char *Address) {
  MBarrier &Barrier = mbarrierAt(Me, At, Address);
  Me.Awaited = Address;
  while (!Barrier.IsInitialised)
    Me.Owner->spin(Me, At);
  return Barrier;
}

/// A test may wait for a time, and here waits until the rest of the block does.
static bool test(Lane &Me, const Site &At, MBarrier &Barrier, uint32_t Parity,
                 uint32_t Ordering) {
  if (const uint32_t Before = Barrier.Phase; (Before ^ Parity) % 2 == 0) {
    // Until a wait has seen it, a phase with copies need not have ended.
    if (!Barrier.Due.empty() && !Barrier.isPartlyComplete())
      return true;
    Me.Owner->spin(Me, At);
    if (Barrier.Phase == Before)
      return false;
  }
  for (const std::function<void()> &Land : std::exchange(Barrier.Due, {}))
    Land();
  notify(Me, GatePassage{Me, Barrier.Order, Ordering});
  return true;
}

static CopyGroups &groupsOf(const Lane &Me, CopyQueue Queue) {
  Me.Owner->Copies.resize(Me.Owner->Lanes.size());
  return Me.Owner->Copies[Me.Index][size_t(Queue)];
}

/// \p Signal is the mbarrier's, for a copy that is in no group.
static void start(Lane &Me, const Site &Write, const Site &Read, Transfer &Copy,
                  CopyQueue Queue, Gate *Signal = nullptr) {
  const unsigned Unit = Queue == CopyQueue::Bulk ? BulkUnit : Copy.Size;
  if (Unit != 4 && Unit != 8 && Unit != 16)
    stop(text("cp.async copies 4, 8 or 16 bytes, not ", Unit), &Write);
  requireAlignment(Me, Write, Copy.To, Unit);
  if (Copy.Used)
    requireAlignment(Me, Write, Copy.From, Unit);
  if (Copy.Size % Unit || Copy.Used > Copy.Size) {
    notify(Me, BadCopySize{Me, Write, Copy});
    Me.Owner->fault(cudaErrorIllegalInstruction);
  }
  // Two copies of the same bytes to the same place do each other no harm.
  const uint64_t Digest = Copy.Used
                              ? uintptr_t(Copy.From) - uintptr_t(Copy.To) +
                                    (uint64_t(Copy.Size - Copy.Used) << 56)
                              : 0;
  announceAccess(Me, Read, Copy.From, Copy.Used);
  announceAccess(Me, Write, Copy.To, Copy.Size, Digest);
  Copy.Number = Me.Owner->Peers->NextCopy++;
  notify(Me, CopyStart{Me, Read, Write, Copy, Digest, Queue, Signal});
}

extern "C" {

/// For a hook that needs a second site.
const Site *__warptidy_site(const Site *At) { return At; }

void __warptidy_copy(const Site *At, const Site *Read, char *To,
                     const char *From, uint32_t Size, uint32_t Used,
                     CopyQueue Queue) {
  Lane &Me = *currentLane();
  Me.Owner->step(Me, *At);
  Transfer Copy{To, From, Size, Used};
  start(Me, *At, *Read, Copy, Queue);
  groupsOf(Me, Queue).Pending.push_back(Copy);
}

/// With \p Multicasts, it goes to the same place in each block of \p Ranks.
void __warptidy_counted_copy(const Site *At, const Site *Read,
                             const Site *Signal, char *To, const char *From,
                             uint32_t Size, char *Address, uint32_t Multicasts,
                             uint32_t Ranks) {
  Lane &Me = *currentLane();
  Me.Owner->step(Me, *At);
  const auto Send = [&](Transfer Copy, const char *Counter) {
    MBarrier &Barrier = reachMBarrier(Me, *Signal, Counter);
    start(Me, *At, *Read, Copy, CopyQueue::Bulk, &Barrier.Order);
    Barrier.Current.emplace_back([Copy] { Copy.land(); });
    Barrier.PendingBytes -= Size;
    Barrier.endPhaseIfComplete();
  };
  Me.Owner->Progressed = true;
  if (!Multicasts)
    return Send({To, From, Size, Size}, Address);
  const Cluster &Peers = *Me.Owner->Peers;
  forEachLane(Ranks, [&](unsigned Rank) {
    Send({Peers.map(To, Rank), From, Size, Size}, Peers.map(Address, Rank));
  });
}

void __warptidy_commit_copies(const Site *, CopyQueue Queue) {
  const Lane &Me = *currentLane();
  groupsOf(Me, Queue).Ends.push_back(Me.Owner->Peers->NextCopy);
}

void __warptidy_await_copies(const Site *At, CopyQueue Queue, uint32_t Spared,
                             uint32_t SourcesOnly) {
  Lane &Me = *currentLane();
  Me.Owner->step(Me, *At);
  CopyGroups &Groups = groupsOf(Me, Queue);
  if (Groups.Ends.size() <= Spared)
    return;
  const auto Rest = Groups.Ends.end() - Spared;
  Groups.landBefore(Rest[-1]);
  notify(Me, CopyWait{Me, *At, Queue, Rest[-1], SourcesOnly != 0});
  // Its writes may yet be waited for.
  Groups.Ends.erase(Groups.Ends.begin(), SourcesOnly ? Rest - 1 : Rest);
}

/// \p Ordering has Site::Acquires or Site::Releases, unless it is relaxed.
uint64_t __warptidy_mbarrier(const Site *At, MBarrierStep Step, char *Address,
                             uint32_t Value, uint32_t Ordering) {
  Lane &Me = *currentLane();
  Me.Owner->step(Me, *At);
  MBarrier &Barrier = Step == MBarrierStep::Init
                          ? mbarrierAt(Me, *At, Address, Value)
                          : reachMBarrier(Me, *At, Address);
  const uint64_t Token = uint64_t(Barrier.Phase % 2) << TokenParityShift |
                         uint32_t(Barrier.Pending);
  switch (Step) {
  case MBarrierStep::Test:
    return test(Me, *At, Barrier, Value, Ordering);
  case MBarrierStep::Invalidate:
    return 0;
  case MBarrierStep::Init:
    Barrier = {true, int32_t(Value), int32_t(Value)};
    break;
  case MBarrierStep::ArriveAndDrop:
    Barrier.Expected -= Value;
    [[fallthrough]];
  case MBarrierStep::Arrive:
    Barrier.Pending -= Value;
    notify(Me, GateArrival{Me, Barrier.Order, Ordering});
    break;
  case MBarrierStep::ExpectBytes:
    Barrier.PendingBytes += Value;
    break;
  case MBarrierStep::CompleteBytes:
    Barrier.PendingBytes -= Value;
    notify(Me, GateArrival{Me, Barrier.Order, Ordering});
    break;
  case MBarrierStep::TrackCopies:
    Barrier.Pending -= Value;
    Barrier.Current.emplace_back([&Me, Limit = Me.Owner->Peers->NextCopy] {
      groupsOf(Me, CopyQueue::Plain).landBefore(Limit);
    });
    notify(Me, CopyTracking{Me, Barrier.Order, Me.Owner->Peers->NextCopy});
    break;
  }
  Barrier.endPhaseIfComplete();
  Me.Owner->Progressed = true;
  return Token;
}

} // extern "C"

} // namespace warptidy::emulator
