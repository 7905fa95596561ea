// Compares the buffers of one launch in two versions of a program.

#ifndef WARPTIDY_CONFIRM_TREES_DIFFERENCES_H
#define WARPTIDY_CONFIRM_TREES_DIFFERENCES_H

#include "confirm/job/Job.h"

namespace warptidy {

struct LaunchDifference {
  /// Names the first element that differs, with both values; or empty.
  std::string Evidence;
  /// The two launches were already given different values there.
  bool WasInInput = false;
  /// Why some buffer could not be compared; or empty.
  std::string Omission;
};

/// Buffers are paired by the names of their views.
LaunchDifference compareLaunches(const device::LaunchData &Old,
                                 const device::LaunchData &New,
                                 double Tolerance);

} // namespace warptidy

#endif
