// Finds values outside their range: addresses outside their variable or
// allocation, and shift counts outside the width.

#ifndef WARPTIDY_EMULATOR_DETECTORS_BOUNDS_H
#define WARPTIDY_EMULATOR_DETECTORS_BOUNDS_H

#include "emulator/detectors/Events.h"

namespace warptidy::emulator {

class BoundsDetector {
public:
  void on(const BlockStart &) { SharedInUse = program().SharedInUse; }
  /// Returns whether the access is in bounds.
  [[gnu::always_inline]] bool check(const AccessEvent &Access) const {
    if (isInBounds(Access)) [[likely]]
      return true;
    if (!Access.IsMisled)
      reportAccess(Access.copy());
    return false;
  }
  static void on(const WideShift &Shift);
  static void on(const Misalignment &Fault);
  static void on(const BadCopySize &Fault);
  static void on(const StackOverflow &Fault);
  static void on(const BadFree &Fault);

private:
  [[gnu::always_inline]] bool isInBounds(const AccessEvent &Access) const {
    if (!Access.IsShared)
      return Access.Within &&
             Access.Within->holds(Access.Address, Access.Size) &&
             !Access.Within->Freed.load(std::memory_order_relaxed);
    const size_t First = Access.sharedOffset();
    return First < SharedInUse.size() &&
           Access.Size <= SharedInUse.size() - First &&
           SharedInUse[First] & SharedInUse[First + Access.Size - 1];
  }
  static void reportAccess(const AccessEvent &Access);

  std::span<const uint8_t> SharedInUse;
};

} // namespace warptidy::emulator

#endif
