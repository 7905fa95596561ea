// What is known about one way in which a kernel is started.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_LAUNCH_H
#define WARPTIDY_ANALYSIS_LAUNCHES_LAUNCH_H

#include "cuda/Dim3.h"
#include "clang/Basic/SourceLocation.h"
#include <array>
#include <optional>
#include <vector>

namespace warptidy {

struct Argument {
  std::optional<int64_t> Constant;
  /// The host passes the block's extent on this axis, whatever that is.
  std::optional<unsigned> BlockAxis;
  bool operator==(const Argument &) const = default;
};

struct Launch {
  Dim3 Block;
  /// No launch or option gave the whole block shape. Until a shape is chosen,
  /// the extents that are not known are 0.
  bool Assumed = false;
  std::array<std::optional<int64_t>, 3> Grid;
  /// May be shorter than the list of parameters.
  std::vector<Argument> Arguments;
  clang::SourceLocation Loc;
};

} // namespace warptidy

#endif
