// What goes into one parse of one translation unit.

#ifndef WARPTIDY_FRONTEND_UNIT_H
#define WARPTIDY_FRONTEND_UNIT_H

#include "analysis/UnitFacts.h"
#include "project/build/BuildCommand.h"

namespace warptidy {

/// Flags such as `-DWITH_DOUBLE`, which together turn on code under an `#if`.
/// The last may be one such as `-arch=sm_80`.
using Switches = std::vector<std::string>;

inline bool definesMacro(llvm::StringRef Flag) {
  return Flag.starts_with("-D");
}

struct Unit {
  BuildCommand Command;
  /// The second parse of a CUDA file whose code tests `__CUDA_ARCH__`.
  bool IsHostPass = false;
  LaunchShapes LaunchesElsewhere = {};
  /// For a further parse that only looks at kernel code which the build leaves
  /// out. The command's flags end with its macros.
  Switches Flipped = {};
  /// A further parse, for the kernel code of an older target of the build.
  bool IsOtherTarget = false;
  /// For both, the number in its run of the unit that called for the parse.
  size_t Original = 0;

  bool isVariant() const { return !Flipped.empty(); }
  bool readsHostCode() const { return !isVariant() && !IsOtherTarget; }
  bool isDeviceSide() const { return Command.IsCuda && !IsHostPass; }
};

} // namespace warptidy

#endif
