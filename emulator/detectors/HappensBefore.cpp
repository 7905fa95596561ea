#include "emulator/detectors/HappensBefore.h"
#include "emulator/Abi.h"
#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

namespace warptidy::emulator {

// The keys of one block are neighbours, and so share a subtree.
static uint64_t blockKey(uint32_t Block) { return uint64_t(Block) << 18; }
static uint64_t warpKey(uint32_t Block, unsigned Warp) {
  return blockKey(Block) | 1 << 16 | Warp;
}
static uint64_t threadKey(uint32_t Block, unsigned Thread) {
  return blockKey(Block) | 2 << 16 | Thread;
}

/// A block's clock starts here, so that any entry for the block says that it
/// has started.
static constexpr uint32_t StartTime = 1;

void Gate::open() {
  Opened.join(Inherited);
  Opened.join(Arrivals);
  Arrivals = Inherited = LastInherited = {};
}

void HappensBefore::View::join(const View &Other) {
  Acquired.join(Other.Acquired);
  Near.join(Other.Near);
  Observed.join(Other.Observed);
  Released.join(Other.Released);
  ReleasedNear.join(Other.ReleasedNear);
}

void HappensBefore::View::acquire(const VectorClock &Past) {
  Acquired.join(Past);
  Near.join(Past);
  Observed.join(Past);
}

void HappensBefore::start(GridOrder &Whole, uint64_t BlockIndex) {
  assert(!Held && "the last block ended inside an access");
  assert(std::has_single_bit(Whole.WarpSize) && Whole.WarpSize <= 32);
  Grid = &Whole;
  Blocks = Whole.Blocks;
  FirstSerial = Whole.FirstSerial;
  Serial = FirstSerial + BlockIndex;
  ClusterSize = Whole.ClusterSize;
  ClusterSerial = Serial - BlockIndex % ClusterSize;
  WarpSize = Whole.WarpSize;
  LaneBits = std::countr_zero(WarpSize);
  Now = BarrierTime = StartTime;
  LatestWarpTime = FencedThreads = 0;
  WarpTimes.assign((Whole.BlockSize + WarpSize - 1) / WarpSize, 0);
  LaneTimes.clear();
  Views.clear();
  ViewsDiffer = false;
  Fenced.assign(Whole.BlockSize, false);
  Phases.clear();
  if (!ReleasedNear.empty())
    ReleasedNear = {};
}

HappensBefore::View &HappensBefore::viewOf(unsigned Thread) {
  Views.resize(Grid->BlockSize);
  ViewsDiffer = true;
  return Views[Thread];
}

unsigned HappensBefore::lanesIn(unsigned Warp) const {
  return std::min(WarpSize, Grid->BlockSize - Warp * WarpSize);
}

bool HappensBefore::covers(const VectorClock &Clock, Epoch Old) const {
  return Old.Time < Clock.at(blockKey(Old.Block)) ||
         Old.Time < Clock.at(threadKey(Old.Block, Old.Thread)) ||
         Old.Time < Clock.at(warpKey(Old.Block, Old.Thread >> LaneBits));
}

void HappensBefore::meetBlock(unsigned LiveThreads) {
  BarrierTime = ++Now;
  if (!std::exchange(ViewsDiffer, false))
    return;
  View Pooled;
  for (const View &Each : Views)
    Pooled.join(Each);
  // In NVIDIA's single-pass reduction the whole block fences before its ticket
  // is drawn, and not after. That leaves no stale line in its cache either.
  if (FencedThreads >= LiveThreads && !Grid->IsStrict)
    Pooled.Acquired = Pooled.Near = Pooled.Observed;
  std::ranges::fill(Views, Pooled);
}

void HappensBefore::meetLanes(unsigned Warp, uint32_t Lanes) {
  const unsigned First = Warp * WarpSize;
  const auto ForEachThread = [&](auto Visit) {
    for (uint32_t Left = Lanes; Left; Left &= Left - 1)
      Visit(First + std::countr_zero(Left));
  };
  LatestWarpTime = ++Now;
  if (ViewsDiffer) {
    View Pooled;
    ForEachThread([&](unsigned Thread) { Pooled.join(Views[Thread]); });
    ForEachThread([&](unsigned Thread) { Views[Thread] = Pooled; });
  }
  if (unsigned(std::popcount(Lanes)) == lanesIn(Warp)) {
    WarpTimes[Warp] = Now;
    return;
  }
  LaneTimes.resize(Grid->BlockSize);
  std::array<uint32_t, 32> Joined = {};
  ForEachThread([&](unsigned Thread) {
    std::ranges::transform(Joined, LaneTimes[Thread], Joined.begin(),
                           std::ranges::max);
    Joined[Thread - First] = Now;
  });
  ForEachThread([&](unsigned Thread) { LaneTimes[Thread] = Joined; });
}

void HappensBefore::arrive(unsigned Barrier, unsigned Warp) {
  if (Barrier >= Phases.size())
    Phases.resize(Barrier + 1);
  Phase &Current = Phases[Barrier];
  Current.Arrivals.advance(warpKey(Serial, Warp), ++Now);
  for (unsigned Lane = 0; Lane < lanesIn(Warp); ++Lane)
    Current.Pooled.join(viewOf(Warp * WarpSize + Lane));
}

void HappensBefore::open(unsigned Barrier,
                         std::span<const unsigned> WaitingWarps) {
  assert(Barrier < Phases.size() && "no warp has arrived");
  Phase Ended = std::exchange(Phases[Barrier], {});
  Ended.Pooled.acquire(Ended.Arrivals);
  for (const unsigned Warp : WaitingWarps)
    for (unsigned Lane = 0; Lane < lanesIn(Warp); ++Lane)
      viewOf(Warp * WarpSize + Lane) = Ended.Pooled;
}

void HappensBefore::addOwnPast(unsigned Thread, VectorClock &Past) {
  const unsigned Warp = Thread >> LaneBits;
  const uint32_t Met = std::max(BarrierTime, WarpTimes[Warp]);
  Past.advance(blockKey(Serial), BarrierTime);
  if (Met > BarrierTime)
    Past.advance(warpKey(Serial, Warp), Met);
  for (unsigned Lane = 0; !LaneTimes.empty() && Lane < WarpSize; ++Lane)
    if (const uint32_t Time = LaneTimes[Thread][Lane]; Time > Met)
      Past.advance(threadKey(Serial, Warp * WarpSize + Lane), Time);
  Past.advance(threadKey(Serial, Thread), ++Now);
}

void HappensBefore::arrive(Gate &At, unsigned Thread, uint32_t Flags) {
  const bool Releases = Flags & Site::Releases;
  if (Releases)
    addOwnPast(Thread, At.Arrivals);
  else
    At.Arrivals.advance(blockKey(Serial), StartTime);
  if (Views.empty())
    return;
  const VectorClock &Known =
      Releases ? Views[Thread].Observed : Views[Thread].ReleasedNear;
  if (std::exchange(At.LastInherited, Known) != Known)
    At.Inherited.join(Known);
}

void HappensBefore::pass(const Gate &At, unsigned Thread, uint32_t Flags) {
  View &Own = viewOf(Thread);
  if (!(Flags & Site::Acquires)) {
    Own.Near.join(At.Opened);
    return Own.Observed.join(At.Opened);
  }
  if (LastPassage.Past != At.Opened || LastPassage.Before != Own) {
    LastPassage = {At.Opened, Own, Own};
    LastPassage.After.acquire(At.Opened);
  }
  Own = LastPassage.After;
}

uint64_t HappensBefore::counterKey(unsigned Number) const {
  return blockKey(Serial) | 3 << 16 | uint16_t(Number);
}

bool HappensBefore::isBeforeEnd(Epoch Old) const {
  return std::ranges::any_of(
      Views, [&](const View &Each) { return covers(Each.Observed, Old); });
}

bool HappensBefore::knowsOfStart(uint64_t BlockIndex, unsigned Thread) const {
  return observedCount(blockKey(FirstSerial + BlockIndex), Thread);
}

VectorClock HappensBefore::snapshot(unsigned Thread, uint32_t Flags) {
  VectorClock Past;
  addOwnPast(Thread, Past);
  if (!Views.empty())
    Past.join(Flags & Site::BlockScoped ? Views[Thread].Near
                                        : Views[Thread].Observed);
  return Past;
}

void HappensBefore::fence(unsigned Thread, uint32_t Flags) {
  View &Own = viewOf(Thread);
  const bool IsWide = !(Flags & Site::BlockScoped);
  if (Flags & Site::Acquires) {
    if (IsWide) {
      Own.Near = Own.Observed;
      FencedThreads += !Fenced[Thread];
      Fenced[Thread] = true;
    }
    Own.Acquired = Own.Near;
  }
  if (!(Flags & Site::Releases))
    return;
  if (IsWide)
    Own.Released = Own.ReleasedNear = snapshot(Thread, Flags);
  else
    Own.ReleasedNear.join(snapshot(Thread, Flags));
}

void HappensBefore::beginAccess(const void *Address) {
  assert(!Held && "accesses do not nest");
  Held = &Grid->Shards[uintptr_t(Address) / 16 % Grid->Shards.size()];
  Held->Lock.lock();
}

void HappensBefore::endAccess() {
  if (Held)
    std::exchange(Held, nullptr)->Lock.unlock();
}

void HappensBefore::observe(unsigned Thread, const void *Address,
                            uint32_t Flags) {
  const auto Take = [&](const Releases &From, bool IsNear) {
    const auto Found = From.find(Address);
    if (Found == From.end())
      return;
    View &Own = viewOf(Thread);
    if (Flags & Site::Acquires)
      return Own.acquire(Found->second);
    Own.Observed.join(Found->second);
    if (IsNear)
      Own.Near.join(Found->second);
  };
  if (Held && !(Flags & Site::BlockScoped))
    Take(Held->Released, false);
  Take(ReleasedNear, true);
}

void HappensBefore::publish(unsigned Thread, const void *Address,
                            uint32_t Flags) {
  VectorClock Near, Wide;
  if (!Views.empty()) {
    Near = Views[Thread].ReleasedNear;
    Wide = Views[Thread].Released;
  }
  if (Flags & Site::Releases) {
    Wide = snapshot(Thread, Flags);
    Near.join(Wide);
  }
  const auto Leave = [&](Releases &At, const VectorClock &Past) {
    if (!(Flags & Site::Reads) && !At.empty())
      At.erase(Address);
    if (!Past.empty())
      At[Address].join(Past);
  };
  Leave(ReleasedNear, Near);
  if (Held)
    Leave(Held->Released, Flags & Site::BlockScoped ? VectorClock() : Wide);
}

} // namespace warptidy::emulator
