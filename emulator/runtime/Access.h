// What the hooks for instructions that touch memory have in common.

#ifndef WARPTIDY_EMULATOR_RUNTIME_ACCESS_H
#define WARPTIDY_EMULATOR_RUNTIME_ACCESS_H

#include "emulator/detectors/Detectors.h"

namespace warptidy::emulator {

template <class Event> void notify(const Lane &By, const Event &Happened) {
  if (Detectors *Observers = By.Owner->Observers.get())
    Observers->notify(Happened);
}

/// Shows the detectors an access that the runtime makes for \p By. No other
/// lane runs meanwhile.
void announceAccess(Lane &By, const Site &At, const char *Address,
                    uint64_t Size, uint64_t Value = 0);

/// Ends the launch if \p Address is no multiple of \p Bytes.
void requireAlignment(Lane &By, const Site &At, const void *Address,
                      unsigned Bytes);

} // namespace warptidy::emulator

#endif
