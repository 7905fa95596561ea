// PTX's read-only registers, such as `%tid.x` and `%laneid`.

#ifndef WARPTIDY_CUDA_SPECIALREGISTERS_H
#define WARPTIDY_CUDA_SPECIALREGISTERS_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace warptidy {

enum class Register : uint8_t {
  ThreadIndex,
  BlockIndex,
  BlockExtent,
  GridExtent,
  Lane,
  Warp,
  WarpWidth,
  LanesBelow,
  LanesUpTo,
  LanesAbove,
  LanesFrom,
  OwnLane,
  Multiprocessor,
  Multiprocessors,
  Clock,
  Nanoseconds,
  DynamicSharedBytes,
  /// Where cooperative groups keep their scratch space.
  ReservedShared,
  /// The halves of the address at which a cooperative grid meets.
  WorkspaceHigh,
  WorkspaceLow,
  /// A cluster's place in the grid, and a block's in its cluster.
  ClusterIndex,
  ClustersInGrid,
  BlockInCluster,
  ClusterExtent,
  BlockRank,
  BlocksInCluster,
  HasClusters,
};

struct SpecialRegister {
  Register Which;
  /// 0 for x, and for a register that has no axes.
  unsigned Axis;
};

/// \p Name may have any number of `%` before it. Its parts may be joined by `.`
/// or `_`, as PTX, NVVM and Clang's builtins each have it.
std::optional<SpecialRegister> findRegister(llvm::StringRef Name);

} // namespace warptidy

#endif
