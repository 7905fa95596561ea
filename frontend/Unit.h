// What goes into one parse of one translation unit.

#ifndef WARPTIDY_FRONTEND_UNIT_H
#define WARPTIDY_FRONTEND_UNIT_H

#include "analysis/UnitFacts.h"
#include "project/build/BuildCommand.h"

namespace warptidy {

struct Unit {
  BuildCommand Command;
  /// The second parse of a CUDA file whose code tests `__CUDA_ARCH__`.
  bool IsHostPass = false;
  LaunchShapes LaunchesElsewhere = {};

  bool isDeviceSide() const { return Command.IsCuda && !IsHostPass; }
};

} // namespace warptidy

#endif
