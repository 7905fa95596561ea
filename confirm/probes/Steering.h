// What all probes use: the plan, and waits that are bounded.

#ifndef WARPTIDY_CONFIRM_PROBES_STEERING_H
#define WARPTIDY_CONFIRM_PROBES_STEERING_H

#include "confirm/job/Plan.h"

namespace warptidy::device {

// Declared by name, so that this is plain C++ for the linters.
namespace gpu {
Word threadX() asm("llvm.nvvm.read.ptx.sreg.tid.x");
Word threadY() asm("llvm.nvvm.read.ptx.sreg.tid.y");
Word threadZ() asm("llvm.nvvm.read.ptx.sreg.tid.z");
Word width() asm("llvm.nvvm.read.ptx.sreg.ntid.x");
Word height() asm("llvm.nvvm.read.ptx.sreg.ntid.y");
void fence() asm("llvm.nvvm.membar.cta");
void barrier(Word Id) asm("llvm.nvvm.barrier.cta.sync.all");
void syncWarp(Word Mask) asm("llvm.nvvm.bar.warp.sync");
[[noreturn]] void exit() asm("llvm.nvvm.exit");
/// Lets the other threads run, those of the same warp included.
void pause() asm("__warptidy_pause");
} // namespace gpu

extern PlanAndLog Shared asm("warptidyPlan");

/// A tick is 256 rounds of a loop.
constexpr Word MostWaits = 1024, MostTicks = 256;

inline volatile Plan &plan() { return Shared.Steering; }

inline Word thread() {
  return (gpu::threadZ() * gpu::height() + gpu::threadY()) * gpu::width() +
         gpu::threadX();
}

inline volatile ThreadRecord &me() { return plan().Each[thread()]; }

inline Word add(volatile Word &Counter, Word Amount) {
  return __atomic_add_fetch(&Counter, Amount, __ATOMIC_RELAXED);
}

/// Gives what was there.
inline Word setIfZero(volatile Word &Place, Word Value) {
  Word Old = 0;
  __atomic_compare_exchange_n(&Place, &Old, Value, false, __ATOMIC_RELAXED,
                              __ATOMIC_RELAXED);
  return Old;
}

inline void leaveIfStopped() {
  if (plan().Stopped != Stop::None)
    gpu::exit();
}

[[noreturn]] inline void stop(Stop Why, Word Partner = Nobody) {
  if (!setIfZero(reinterpret_cast<volatile Word &>(plan().Stopped),
                 static_cast<Word>(Why))) {
    plan().Culprit = thread();
    plan().Partner = Partner;
  }
  gpu::exit();
}

/// While a thread is held, only that thread loses patience.
template <typename Test> bool await(Test IsOver, bool IsHeld = false) {
  for (Word Tries = 0, Seen = 0; !IsOver(); ++Tries) {
    leaveIfStopped();
    const Word Now = plan().Progress;
    if (Now != Seen || (!IsHeld && plan().Holding))
      Tries = 0;
    if (Tries >= plan().Patience)
      return false;
    Seen = Now;
    gpu::pause();
  }
  gpu::fence();
  return true;
}

inline void beginWait(Word Site) {
  leaveIfStopped();
  me().Where = Site;
  if (isTarget(Site))
    me().Reached = 1;
  me().Waits = me().Waits + 1;
  if (me().Waits > MostWaits)
    stop(Stop::TooLong);
  add(plan().Progress, 1);
}

enum class Part { None, First, Second };

/// Logs the thread's next visit. Gives the turn of the plan that it is, if any.
Part visit(Word Site, Wide Address, Wide Base, Word Size,
           CopyKind Copy = CopyKind::None);
void finishFirst();
/// Waits until the plan's first turn is done, or gives up.
void hold();
/// Makes the copy that the probes have taken over, unless another thread does.
void land();

} // namespace warptidy::device

#endif
