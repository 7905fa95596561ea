// The probes for asynchronous copies and mbarriers.
//
// A copy may move its bytes at any time between its start and the wait for it.
// The probes take over the one copy that an experiment is about, and choose
// that time: at once if it is to come first, and else when the other access is
// done. A wait for it is held until then.

#include "confirm/probes/Steering.h"

namespace warptidy::device {
namespace {

/// A test may be a mere look, but not this often in a row.
constexpr Word MostFailures = 3;

volatile TakenCopy &taken() { return plan().Taken; }

bool hasParityEnded(Wide Barrier, Word Parity) {
  Word Ended = 0;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.b64 p, [%1], %2;"
               "selp.u32 %0, 1, 0, p; }"
               : "=r"(Ended)
               : "l"(Barrier), "r"(Parity)
               : "memory");
  return Ended;
}

bool hasEnded(Wide Barrier, Wide Token) {
  Word Ended = 0;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2;"
               "selp.u32 %0, 1, 0, p; }"
               : "=r"(Ended)
               : "l"(Barrier), "l"(Token)
               : "memory");
  return Ended;
}

void move(Wide To, Wide From, Word Size, Word Used) {
  auto *Target = __builtin_bit_cast(volatile char *, To);
  const auto *Source = __builtin_bit_cast(volatile char *, From);
  for (Word I = 0; I < Size; ++I) {
    Target[I] = I < Used ? Source[I] : 0;
    if (I % 64 == 0)
      add(plan().Progress, 1);
  }
  gpu::fence();
}

bool isMineAndPending() {
  return plan().Second.Thread == thread() && taken().IsDeferred &&
         !taken().HasLanded;
}

/// The caller may not go on before the copy has ended.
void awaitTakenCopy() {
  if (!setIfZero(taken().IsAwaited, 1))
    hold();
  else if (!await([] { return taken().IsLanding != 0; }))
    stop(Stop::Stuck);
  land();
}

void signalOn(Wide Barrier) {
  const Word Count = taken().Signals;
  if (Count == MostSignals)
    return awaitTakenCopy();
  taken().Barriers[Count] = Barrier;
  taken().Parities[Count] = hasParityEnded(Barrier, 0);
  gpu::fence();
  taken().Signals = Count + 1;
  gpu::fence();
}

} // namespace

void land() {
  if (setIfZero(taken().IsLanding, 1)) {
    if (!await([] { return taken().HasLanded != 0; }))
      stop(Stop::Stuck);
    return;
  }
  gpu::fence();
  move(taken().To, taken().From, taken().Size, taken().Used);
  taken().HasLanded = 1;
}

extern "C" {

/// The first four are as for any access, and name one side of the copy. Gives
/// whether the hardware must leave the copy to the probes.
Word warptidyCopy(Word Site, Wide Address, Wide Base, Word Bytes, Wide To,
                  Wide From, Word Size, Word Used, CopyKind Kind) {
  const Part Mine = visit(Site, Address, Base, Bytes, Kind);
  if (Mine == Part::None)
    return 0;
  if (Mine == Part::First) {
    move(To, From, Size, Used);
    finishFirst();
    return 1;
  }
  taken().To = To;
  taken().From = From;
  taken().Size = Size;
  taken().Used = Used;
  taken().Kind = Kind;
  taken().Group = plan().Forced[1].Group;
  gpu::fence();
  taken().IsDeferred = 1;
  gpu::fence();
  if (plan().FirstDone)
    land();
  return 1;
}

/// Counts the bytes of a copy that the probes have taken over.
void warptidyCountCopy(Wide Barrier, Word Size) {
  if (isMineAndPending() && !taken().Signals)
    signalOn(Barrier);
  asm volatile("mbarrier.complete_tx.relaxed.cta.b64 [%0], %1;" ::"l"(Barrier),
               "r"(Size)
               : "memory");
}

/// Precedes `cp.async.mbarrier.arrive`.
void warptidyTrackCopies(Wide Barrier) {
  if (isMineAndPending() && taken().Kind == CopyKind::Plain)
    signalOn(Barrier);
}

void warptidyCommit(CopyKind Kind) { add(me().Commits[Word(Kind)], 1); }

void warptidyAwaitGroups(CopyKind Kind, Word Spared) {
  const auto Covers = [&](Word Group) {
    return me().Commits[Word(Kind)] - Group > Spared;
  };
  if (isMineAndPending() && taken().Kind == Kind && Covers(taken().Group))
    awaitTakenCopy();
  if (plan().First.Thread != Nobody)
    return;
  Word Next = me().Settled[Word(Kind)];
  for (; Next < me().Visits && Next < MostVisits; ++Next) {
    volatile Visit &Each = Shared.Log[thread()][Next];
    if (Each.Copy != Kind)
      continue;
    if (!Covers(Each.Group))
      break;
    Each.EndRound = plan().Round;
    Each.EndVisits = me().Visits;
  }
  me().Settled[Word(Kind)] = Next;
}

/// Precedes a test of an mbarrier, or stands for a loop of them. \p Phase is a
/// parity or a token.
void warptidyAwaitPhase(Word Site, Wide Barrier, Wide Phase, Word IsParity,
                        Word IsLoop) {
  beginWait(Site);
  plan().HasPhases = 1;
  if (!await([&] {
        return IsParity ? hasParityEnded(Barrier, Phase)
                        : hasEnded(Barrier, Phase);
      })) {
    if (IsLoop || add(me().Failures, 1) == MostFailures)
      stop(Stop::Stuck);
    return;
  }
  me().Failures = 0;
  me().Where = Running;
  for (Word I = 0; I < taken().Signals && !taken().HasLanded; ++I)
    if (taken().Barriers[I] == Barrier &&
        (!IsParity || taken().Parities[I] == Phase % 2))
      awaitTakenCopy();
  gpu::fence();
}

} // extern "C"

} // namespace warptidy::device
