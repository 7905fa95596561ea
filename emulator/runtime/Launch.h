// One run of a kernel over its grid. Each core takes clusters in order and
// keeps one resident, or more while the ones it has wait for others.

#ifndef WARPTIDY_EMULATOR_RUNTIME_LAUNCH_H
#define WARPTIDY_EMULATOR_RUNTIME_LAUNCH_H

#include "emulator/detectors/Footprint.h"
#include "emulator/detectors/HappensBefore.h"
#include "emulator/runtime/Memory.h"
#include "emulator/runtime/Program.h"
#include <driver_types.h>
#include <random>

namespace warptidy::emulator {

using Shape = std::array<uint32_t, 3>;

inline Shape shapeOf(dim3 Size) { return {Size.x, Size.y, Size.z}; }
inline uint64_t volumeOf(const Shape &Size) {
  return uint64_t(Size[0]) * Size[1] * Size[2];
}
inline Shape coordinatesOf(uint64_t Index, const Shape &Size) {
  return {uint32_t(Index % Size[0]), uint32_t(Index / Size[0] % Size[1]),
          uint32_t(Index / Size[0] / Size[1])};
}

/// What a device keeps between launches for its kernels.
struct DeviceLimits {
  size_t StackBytes = 1024, HeapBytes = 8 << 20;
  std::atomic<size_t> HeapUsed = 0;
};

struct LaunchRequest {
  const KernelRecord &Kernel;
  void **Arguments;
  Shape Grid, BlockShape;
  size_t DynamicShared;
  bool Cooperative;
  int Device;
  DeviceLimits &Limits;
  std::span<const int> Peers = {};
  CallStack Where = {};
  /// Gets the memory that the kernel touches, unless it is null.
  Footprint *Touched = nullptr;
  /// Of a cluster, if the kernel or the launch names one.
  std::optional<Shape> GivenCluster = {};
};

class Launch : public LaunchRequest {
public:
  explicit Launch(const LaunchRequest &Request);

  /// Returns when every block has ended, or a thread has faulted.
  cudaError_t run();

  /// Blocks are numbered cluster by cluster, and within one by their rank.
  Shape coordinatesOfBlock(uint64_t BlockIndex) const;
  Shape clustersInGrid() const;
  std::string describeBlock(uint64_t BlockIndex) const;
  /// "thread 3", with its block if there are several.
  std::string describe(uint64_t BlockIndex, unsigned Thread) const;
  void freeAtEnd(Allocation &Gone);

  const Profile &Specs;
  const Shape ClusterShape;
  const uint64_t Blocks, Clusters;
  GridOrder Order;
  std::atomic<cudaError_t> Fault = cudaSuccess;
  std::mt19937_64 Random;
  /// Threads that have reached a grid-wide barrier, over all its rounds.
  std::atomic<uint64_t> GridArrivals = 0;
  /// Where a toolkit's cooperative groups keep their grid-wide barrier.
  Allocation *GridWorkspace = nullptr;

private:
  friend class Worker;

  std::atomic<uint64_t> NextCluster = 0, Progress = 0;
  std::atomic<int64_t> FreeSlots;
  std::atomic<unsigned> BusyWorkers = 0;
  std::mutex Lock;
  std::vector<Allocation *> Garbage;
};

} // namespace warptidy::emulator

#endif
