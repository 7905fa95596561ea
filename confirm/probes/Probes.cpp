// What an instrumented kernel calls, on a GPU and in the emulator alike.
//
// No wait here is unbounded, and no thread enters a barrier or a warp operation
// of the hardware before all its partners are known to follow. When they will
// not, every thread exits. docs/confirming.md names the waits that have no
// probe.

#include "confirm/probes/Steering.h"
#include "cuda/Shuffle.h"

namespace warptidy::device {

PlanAndLog Shared;

namespace {

/// The last thread to arrive or exit judges the round, and opens the next.
void countArrival() {
  gpu::fence();
  if (add(plan().Pending, -1) != 0)
    return;
  gpu::fence();
  if (plan().AtTarget && (plan().Mixed || plan().AtTarget < plan().Threads))
    stop(Stop::Diverged);
  plan().WasMixed = plan().Mixed;
  plan().FirstSite = 0;
  plan().Mixed = 0;
  plan().AtTarget = 0;
  plan().Pending = plan().Live;
  gpu::fence();
  add(plan().Round, 1);
}

/// Whether all threads that are left waited at this same site.
bool gather(Word Site) {
  beginWait(Site);
  const Word Round = plan().Round;
  if (const Word Earlier = setIfZero(plan().FirstSite, Site);
      Earlier && Earlier != Site)
    plan().Mixed = 1;
  if (isTarget(Site))
    add(plan().AtTarget, 1);
  countArrival();
  if (!await([&] { return plan().Round != Round; }))
    stop(Stop::Stuck);
  me().Where = Running;
  return !plan().WasMixed;
}

void record(volatile Visit &To, const Visit &From) {
  To.Address = From.Address;
  To.Offset = From.Offset;
  To.Size = From.Size;
  To.Site = From.Site;
  To.Round = From.Round;
  To.Waits = From.Waits;
  To.Copy = From.Copy;
  To.Group = From.Group;
  To.EndRound = From.EndRound;
  To.EndVisits = From.EndVisits;
}

[[noreturn]] void stopBefore(Word Site, Wide Offset, Word Extent) {
  if (!setIfZero(reinterpret_cast<volatile Word &>(plan().Stopped),
                 static_cast<Word>(Stop::BadAccess))) {
    plan().Culprit = thread();
    plan().Forced[0].Site = Site;
    plan().Forced[0].Offset = Offset;
    plan().Extent = Extent;
  }
  gpu::exit();
}

volatile WarpRecord &myWarp() { return plan().Warps[thread() / Lanes]; }

/// The last lane to arrive or exit takes its warp to the barrier with a count.
void countInWarp() {
  volatile WarpRecord &Warp = myWarp();
  gpu::fence();
  if (add(Warp.Pending, -1) != 0)
    return;
  gpu::fence();
  if (!Warp.Live)
    return;
  volatile Word &State = plan().Named[Warp.Id];
  Word Old = State;
  while (!__atomic_compare_exchange_n(
      &State, &Old, (Old & 255) + 1 < Warp.Warps ? Old + 1 : (Old | 255) + 1,
      false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    ;
  Warp.Phase = Old >> 8;
  Warp.Pending = Warp.Live;
  gpu::fence();
  add(Warp.Round, 1);
}

} // namespace

Part visit(Word Site, Wide Address, Wide Base, Word Size, CopyKind Copy) {
  // The lane takes no part in this access.
  if (!Size)
    return Part::None;
  const Word Thread = thread(), Number = me().Visits;
  const Word Group = Copy <= CopyKind::Bulk ? me().Commits[Word(Copy)] : 0;
  const Visit Now{Address,      static_cast<int>(Address - Base),
                  Size,         Site,
                  plan().Round, me().Waits,
                  Copy,         Group,
                  Nobody,       Nobody};
  me().Reached = 1;
  me().Visits = Number + 1;
  if (plan().First.Thread == Nobody && Number < MostVisits)
    record(Shared.Log[Thread][Number], Now);
  if (plan().First.Thread == Thread && plan().First.Number == Number) {
    record(plan().Forced[0], Now);
    return Part::First;
  }
  if (plan().Second.Thread != Thread || plan().Second.Number != Number)
    return Part::None;
  record(plan().Forced[1], Now);
  return Part::Second;
}

void finishFirst() {
  gpu::fence();
  plan().FirstDone = 1;
  gpu::fence();
  if (plan().Taken.IsDeferred)
    land();
}

void hold() {
  // It stays set if the kernel is stopped during the wait.
  plan().GaveUp = 1;
  plan().Holding = 1;
  plan().GaveUp = !await([] { return plan().FirstDone != 0; }, /*IsHeld=*/true);
  plan().Holding = 0;
  if (plan().EndsAtHold)
    stop(Stop::TooLong);
}

extern "C" {

Word warptidyBlockIndex(Word Axis) { return Shared.Steering.BlockIndex[Axis]; }
Word warptidyGridSize(Word Axis) { return Shared.Steering.GridSize[Axis]; }

void warptidyTick() {
  leaveIfStopped();
  me().Ticks = me().Ticks + 1;
  if (me().Ticks > MostTicks)
    stop(Stop::TooLong);
  add(plan().Progress, 1);
}

void warptidyExit() {
  leaveIfStopped();
  me().Where = Exited;
  add(plan().Live, -1);
  add(myWarp().Live, -1);
  add(plan().Progress, 1);
  countInWarp();
  countArrival();
}

/// Stands for a barrier of the whole block.
void warptidyBarrier(Word Site) {
  if (gather(Site))
    gpu::barrier(0);
}

/// Stands for a barrier with a count.
void warptidyCountedBarrier(Word Site, Word Id, Word Threads, Word Waits) {
  volatile WarpRecord &Warp = myWarp();
  beginWait(Site);
  plan().HasPhases = 1;
  const Word Round = Warp.Round;
  Id %= NamedBarriers;
  Warp.Id = Id;
  Warp.Warps = (Threads + Lanes - 1) / Lanes;
  countInWarp();
  if (!await([&] { return Warp.Round != Round; }) ||
      !await([&] { return !Waits || plan().Named[Id] >> 8 != Warp.Phase; }))
    stop(Stop::Stuck);
  me().Where = Running;
}

/// Precedes an instruction that the whole warp must run as one. A lane that
/// exits releases the others, and they follow it.
void warptidyConverge() {
  gpu::syncWarp(~0U);
  leaveIfStopped();
  gpu::syncWarp(~0U);
}

/// Precedes a barrier that also counts votes.
void warptidyVotingBarrier(Word Site) {
  if (!gather(Site))
    stop(Stop::Stuck);
}

/// Precedes a shuffle, a vote or a `__syncwarp`.
void warptidyMeet(Word Site, Word Mask, Word Mode, Word Operand, Word Bounds) {
  const Word Lane = thread() % Lanes, Base = thread() - Lane;
  const Word Left = plan().Threads - Base;
  const Word Existing = Left < Lanes ? (1U << Left) - 1 : ~0U;
  me().Mask = Mask;
  beginWait(Site);
  if (!(Mask >> Lane & 1))
    stop(Stop::BadMask);
  gpu::fence();
  for (Word Rest = Mask & Existing; Rest; Rest &= Rest - 1) {
    volatile Word &Count = me().Met[__builtin_ctz(Rest)];
    Count = Count + 1;
  }
  Word Present = 0;
  for (Word Rest = Mask & Existing; Rest; Rest &= Rest - 1) {
    const Word Other = __builtin_ctz(Rest), Wanted = me().Met[Other];
    volatile ThreadRecord &They = plan().Each[Base + Other];
    if (!await(
            [&] { return They.Met[Lane] >= Wanted || They.Where == Exited; }))
      stop(Stop::Stuck);
    if (They.Met[Lane] < Wanted)
      continue;
    if ((They.Mask ^ Mask) & Existing)
      stop(Stop::BadMask, Base + Other);
    Present |= 1U << Other;
  }
  if (Mode != NoShuffle && isTarget(Site))
    if (const int Source = warptidy::shuffleSource(
            static_cast<warptidy::ShuffleMode>(Mode), Lane, Operand, Bounds);
        Source >= 0 && !(Present >> Source & 1))
      me().AbsentSource = Source + 1;
  me().Where = Running;
}

void warptidyBefore(Word Site, Wide Address, Wide Base, Word Size) {
  if (visit(Site, Address, Base, Size) == Part::Second)
    hold();
}

/// An operation of the warp is watched as if its lanes all wrote one byte.
void warptidyBeforeWarpCall(Word Site) {
  warptidyBefore(Site, thread() / Lanes, 0, 1);
}

void warptidyAfter() {
  if (plan().First.Thread != thread() || me().Visits <= plan().First.Number)
    return;
  finishFirst();
}

void warptidyBounds(Word Site, Wide Offset, Word Size, Wide Extent) {
  me().Reached = 1;
  if (Extent == DynamicExtent)
    Extent = plan().SharedBytes;
  if (Size && (Offset > Extent || Size > Extent - Offset))
    stopBefore(Site, Offset, Extent);
}

/// \p Offset is from the watched array, in which the access need not lie.
void warptidyWritten(Wide Offset, Word Size) {
  volatile unsigned char *Written = Shared.Written;
  for (Wide Byte = Offset; Byte < Offset + Size && Byte < MostSharedBytes;
       ++Byte)
    Written[Byte] = 1;
}

void warptidyRead(Word Site, Wide Offset) {
  me().Reached = 1;
  const volatile unsigned char *Written = Shared.Written;
  if (Offset < MostSharedBytes && !Written[Offset])
    stopBefore(Site, Offset, 0);
}

void warptidyShift(Word Site, Word Bits, Wide Operand, Wide Count,
                   Wide Result) {
  me().Reached = 1;
  // Of a thread's shifts, one of zero shows the least.
  if (Count < Bits || (me().BadShift && me().Operand))
    return;
  me().BadShift = Site;
  me().Count = Count;
  me().Operand = Operand;
  me().Result = Result;
}

} // extern "C"

} // namespace warptidy::device
