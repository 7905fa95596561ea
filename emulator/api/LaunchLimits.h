// The limits for which a device refuses a launch, and the findings for them.

#ifndef WARPTIDY_EMULATOR_API_LAUNCHLIMITS_H
#define WARPTIDY_EMULATOR_API_LAUNCHLIMITS_H

#include "emulator/api/Context.h"

namespace warptidy::emulator {

struct KernelLimits {
  int Threads;
  /// Negative if the static shared memory alone is too much.
  int64_t DynamicShared;
  unsigned ClusterBlocks;
};

/// The largest cluster that every device with clusters has, and the largest
/// that a kernel may opt into.
constexpr unsigned PortableClusterBlocks = 8, MostClusterBlocks = 16;

struct LaunchAttributes {
  bool Cooperative = false;
  std::optional<Shape> Cluster = {};
};

/// From __cluster_dims__.
std::optional<Shape> requiredCluster(const KernelRecord &Kernel);

/// If the current device refuses the launch, a note names the limit.
cudaError_t checkLimits(const KernelRecord &Kernel, const KernelLimits &Limits,
                        const cudaKernelNodeParams &Call,
                        const LaunchAttributes &How, const CallStack &Where);

/// A program that reads the error may be probing the limits on purpose. Those
/// that it never reads are findings when it ends. This says that the thread has
/// been given the error of its last refused launch.
void noteErrorRead();

} // namespace warptidy::emulator

#endif
