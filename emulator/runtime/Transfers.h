// Asynchronous copies, and the mbarriers on which they may complete.
//
// Counts change when a copy starts, but its bytes move only when a wait for it
// succeeds. So a program that does not wait reads stale data.

#ifndef WARPTIDY_EMULATOR_RUNTIME_TRANSFERS_H
#define WARPTIDY_EMULATOR_RUNTIME_TRANSFERS_H

#include "emulator/Abi.h"
#include "emulator/detectors/HappensBefore.h"
#include <algorithm>
#include <functional>
#include <string>

namespace warptidy::emulator {

struct Transfer {
  char *To;
  const char *From;
  /// Beyond the first Used bytes it writes zeros.
  uint32_t Size, Used;
  /// A cluster numbers its copies as they start.
  uint32_t Number = 0;

  void land() const {
    std::copy_n(From, Used, To);
    std::fill(To + Used, To + Size, 0);
  }
};

/// One thread's copies of one kind.
struct CopyGroups {
  std::vector<Transfer> Pending;
  /// For each group that was not waited for, the first number after it.
  std::vector<uint32_t> Ends;

  void landBefore(uint32_t Limit);
};

struct MBarrier {
  bool IsInitialised = false;
  int32_t Expected = 0, Pending = 0, PendingBytes = 0;
  uint32_t Phase = 0;
  Gate Order = {};
  /// Each lands some copies: those of this phase, and of those that have ended.
  std::vector<std::function<void()>> Current = {}, Due = {};

  void endPhaseIfComplete();
  bool isPartlyComplete() const { return Pending != Expected || PendingBytes; }
  /// Why its phase does not end.
  std::string describeLack() const;
};

} // namespace warptidy::emulator

#endif
