// A lock for the few instructions that a detector's shared state needs.

#ifndef WARPTIDY_EMULATOR_DETECTORS_SPINLOCK_H
#define WARPTIDY_EMULATOR_DETECTORS_SPINLOCK_H

#include <atomic>
#include <thread>

namespace warptidy::emulator {

/// Sets \p Flag from 0 to 1.
template <class T> [[gnu::always_inline]] inline void seize(T &Flag) {
  // The holder is done in less time than a system call takes, unless it has
  // lost its core.
  constexpr unsigned Patience = 1000;
  const std::atomic_ref<T> Shared(Flag);
  while (Shared.exchange(1, std::memory_order_acquire)) [[unlikely]]
    for (unsigned Tries = 0; Shared.load(std::memory_order_relaxed); ++Tries)
      if (Tries > Patience)
        std::this_thread::yield();
}

template <class T> void relinquish(T &Flag) {
  std::atomic_ref<T>(Flag).store(0, std::memory_order_release);
}

class alignas(64) SpinLock {
public:
  void lock() { seize(Held); }
  void unlock() { relinquish(Held); }

private:
  unsigned Held = 0;
};

} // namespace warptidy::emulator

#endif
