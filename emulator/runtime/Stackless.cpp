#include "emulator/runtime/Stackless.h"
#include "emulator/runtime/Block.h"
#include "emulator/runtime/Guards.h"
#include "emulator/runtime/Output.h"
#include <algorithm>

namespace warptidy::emulator {

inline void StacklessRunner::runLanes(const Warp &Group, WarpStates &Own,
                                      unsigned First, unsigned End) {
  const Launch &Work = *Owner->Work;
  const StretchFunction Code = Work.Kernel.Stretches[Own[First]].Run;
  while (First < End) {
    Lane &Leader = Group.Lanes[First];
    const unsigned Count =
        std::min(End - First, Work.BlockShape[0] - Leader.ThreadIdx[0]);
    Leader.BlockIdx = BlockIdx;
    __warptidy_thread = &Leader;
    Code(Work.Arguments, &Leader, Count, &Own[First], Slots.data(), Stride,
         Locals);
    First += Count;
  }
}

void StacklessRunner::runBatch(const Warp &Group, WarpStates &Own,
                               ThreadState Behind) {
  const unsigned Size = std::bit_width(Group.Present);
  for (unsigned First = 0, End = 0; First < Size; First = End + 1) {
    for (End = First; End < Size && Own[End] == Behind;)
      ++End;
    if (End > First)
      runLanes(Group, Own, First, End);
  }
}

LaneMask StacklessRunner::liveLanes(const WarpStates &Own) {
  LaneMask Live = 0;
  for (size_t Number = 0; Number < Own.size(); ++Number)
    Live |= LaneMask(Own[Number] != HasEnded) << Number;
  return Live;
}

void StacklessRunner::collect(Warp &Group, WarpStates &Own) {
  const LaneMask Waiting = Group.Collecting;
  Group.Live = Waiting == Group.Present ? Waiting : liveLanes(Own);
  Owner->completeCollectives(Group);
  forEachLane(Waiting & ~Group.Collecting,
              [&](unsigned Number) { Own[Number] &= StretchNumber; });
}

bool StacklessRunner::runWarp(Warp &Group, WarpStates &Own) {
  for (;;) {
    ThreadState Behind = HasEnded, Ahead = 0;
    for (const ThreadState Each : Own) {
      Behind = std::min(Behind, Each);
      Ahead = std::max(Ahead, Each);
    }
    if (Behind > StretchNumber)
      return Behind != HasEnded;
    if (Behind == Ahead)
      runLanes(Group, Own, 0, Own.size());
    else
      runBatch(Group, Own, Behind);
    if (Group.Collecting)
      collect(Group, Own);
  }
}

void StacklessRunner::start(Block &Whole, std::span<char> Room) {
  const KernelRecord &Kernel = Whole.Work->Kernel;
  const size_t Threads = Whole.Lanes.size();
  const size_t Skipped = -uintptr_t(Room.data()) % PageBytes;
  if (Skipped + Kernel.FrameBytes * Threads > Room.size())
    stop("a kernel's variables do not fit its stack");
  Owner = &Whole;
  BlockIdx = Whole.Work->coordinatesOfBlock(Whole.Index);
  Locals = Room.data() + Skipped;
  // The odd size spreads the arrays over the cache.
  constexpr size_t Skew = 16;
  Stride = Threads + Skew;
  Slots.resize(std::max(Slots.size(), Kernel.SlotBytes * Stride));
  States.resize(Whole.Warps.size());
  for (size_t Number = 0; Number < States.size(); ++Number) {
    States[Number].fill(HasEnded);
    std::fill_n(States[Number].begin(),
                std::bit_width(Whole.Warps[Number].Present), 0);
  }
}

void StacklessRunner::showDeadlock() {
  const StretchRecord *Stretches = Owner->Work->Kernel.Stretches;
  for (size_t Number = 0; Number < States.size(); ++Number) {
    Warp &Group = Owner->Warps[Number];
    const WarpStates &Own = States[Number];
    Group.Live = liveLanes(Own);
    Group.Ready = 0;
    forEachLane(Group.Live, [&](unsigned Each) {
      Group.Lanes[Each].At = Stretches[Own[Each] & StretchNumber].Pause;
    });
  }
}

bool StacklessRunner::run(Block &Whole, std::span<char> Room) {
  start(Whole, Room);
  for (bool AnyWaits = true; std::exchange(AnyWaits, false);) {
    for (size_t Number = 0; Number < States.size(); ++Number) {
      WarpStates &Own = States[Number];
      for (ThreadState &Each : Own)
        Each = Each == HasEnded ? HasEnded : Each & StretchNumber;
      AnyWaits |= runWarp(Whole.Warps[Number], Own);
    }
    // A lane that still waits for its warp never comes to the barrier.
    if (std::ranges::any_of(Whole.Warps, &Warp::Collecting)) {
      showDeadlock();
      return false;
    }
  }
  return true;
}

extern "C" {

/// A stretch that calls the runtime names each thread first.
void __warptidy_take_turn(uint64_t Thread) {
  const Lane &Last = *currentLane();
  Lane &Next = Last.Owner->Lanes[Thread];
  Next.BlockIdx = Last.BlockIdx;
  __warptidy_thread = &Next;
}

/// The two halves of a collective, with a pause between them.
void __warptidy_offer(Collective Operation, uint32_t Mask, uint64_t Value,
                      uint32_t Source, uint32_t Bounds) {
  Lane &Me = *currentLane();
  Me.Call = {Operation, Mask, Value, Source, Bounds};
  Me.offer();
}

uint64_t __warptidy_collected() { return currentLane()->Result; }

} // extern "C"

} // namespace warptidy::emulator
