#include "emulator/api/LaunchLimits.h"

namespace warptidy::emulator {
namespace {

struct Refusal {
  cudaError_t Status = cudaSuccess;
  std::string Reason = {};
};

struct Unread {
  std::string Message;
  std::atomic<size_t> Count = 0;
};

std::map<const Site *, Unread> &refusals() {
  static auto &All = *new std::map<const Site *, Unread>;
  return All;
}

thread_local Unread *LastRefusal = nullptr;

std::optional<std::string> misfit(const char *What, const char *Unit, dim3 Size,
                                  const std::array<int, 3> &Limit) {
  const Shape Given = {Size.x, Size.y, Size.z};
  for (size_t Axis = 0; Axis < Given.size(); ++Axis)
    if (Given[Axis] < 1 || Given[Axis] > uint32_t(Limit[Axis]))
      return text("its ", What, " has ", Given[Axis], " ", Unit, " in ",
                  std::string(1, "xyz"[Axis]), ", and the device allows 1 to ",
                  Limit[Axis]);
  return std::nullopt;
}

Refusal sharedRefusal(const KernelRecord &Kernel, const KernelLimits &Limits,
                      size_t Dynamic) {
  const uint64_t OptIn = profile().Block.SharedBytesOptIn;
  const bool CanOptIn =
      Limits.DynamicShared >= 0 && Kernel.SharedBytes + Dynamic <= OptIn;
  return {cudaErrorInvalidValue,
          text("a block needs ", Kernel.SharedBytes, " bytes of static and ",
               Dynamic, " of dynamic shared memory, and the limit is ",
               Kernel.SharedBytes + Limits.DynamicShared, " in all",
               CanOptIn ? "; cudaFuncAttributeMaxDynamicSharedMemorySize can "
                          "raise it"
                        : "")};
}

Refusal clusterRefusal(const KernelRecord &Kernel, const KernelLimits &Limits,
                       const Shape &Grid, const Shape &Cluster) {
  const auto Because = [](std::string Reason) {
    return Refusal{cudaErrorInvalidClusterSize, std::move(Reason)};
  };
  if (profile().generation() < 90 && volumeOf(Cluster) != 1)
    return Because("the device has no clusters");
  if (requiredCluster(Kernel).value_or(Cluster) != Cluster)
    return Because("its cluster is not that of its __cluster_dims__");
  for (size_t Axis = 0; Axis < Grid.size(); ++Axis)
    if (!Cluster[Axis] || Grid[Axis] % Cluster[Axis])
      return Because(text("its grid has ", Grid[Axis], " blocks in ",
                          std::string(1, "xyz"[Axis]),
                          ", which is no multiple of its cluster's ",
                          Cluster[Axis]));
  if (volumeOf(Cluster) > Limits.ClusterBlocks)
    return Because(text("its cluster has ", volumeOf(Cluster),
                        " blocks, and the limit is ", Limits.ClusterBlocks));
  return {};
}

Refusal refusalOf(const KernelRecord &Kernel, const KernelLimits &Limits,
                  const cudaKernelNodeParams &Call,
                  const LaunchAttributes &How) {
  const Profile &Specs = profile();
  // CUDA 13 answers with the other code, but runs on none of the older devices.
  const cudaError_t BadShape = Specs.CudaArch >= 750
                                   ? cudaErrorInvalidValue
                                   : cudaErrorInvalidConfiguration;
  const uint64_t Threads = volumeOf(shapeOf(Call.blockDim)),
                 Blocks = volumeOf(shapeOf(Call.gridDim));
  if (Threads > uint64_t(Specs.Block.Threads))
    return {BadShape,
            text("its block has ", Threads, " threads, and the device allows ",
                 Specs.Block.Threads)};
  for (const std::optional<std::string> &Reason :
       {misfit("block", "threads", Call.blockDim, Specs.Block.Shape),
        misfit("grid", "blocks", Call.gridDim, Specs.GridShape)})
    if (Reason)
      return {BadShape, *Reason};
  if (Threads > uint64_t(Limits.Threads))
    return {cudaErrorInvalidValue,
            text("its block has ", Threads,
                 " threads, and its __launch_bounds__ allow ", Limits.Threads)};
  if (Call.sharedMemBytes > Limits.DynamicShared)
    return sharedRefusal(Kernel, Limits, Call.sharedMemBytes);
  if (How.Cluster)
    if (Refusal Found =
            clusterRefusal(Kernel, Limits, shapeOf(Call.gridDim), *How.Cluster);
        Found.Status != cudaSuccess)
      return Found;
  if (!How.Cooperative)
    return {};
  if (Specs.Major < 6)
    return {cudaErrorNotSupported, "the device has no cooperative launches"};
  const uint64_t Resident =
      uint64_t(Specs.Multiprocessors) *
      Specs.residentBlocks(Threads, Kernel.SharedBytes + Call.sharedMemBytes);
  if (Blocks > Resident)
    return {cudaErrorCooperativeLaunchTooLarge,
            text("its cooperative grid has ", Blocks,
                 " blocks, and the device holds ", Resident, " at once")};
  return {};
}

void reportUnread() {
  for (const auto &[At, Each] : refusals())
    if (Each.Count)
      report(Fault::LaunchLimits,
             {{At, Each.Message + "; the program never reads the error"}});
  printFindings();
}

} // namespace

std::optional<Shape> requiredCluster(const KernelRecord &Kernel) {
  const auto [X, Y, Z] = Kernel.ClusterShape;
  if (!X)
    return std::nullopt;
  return Shape{uint32_t(X), uint32_t(Y), uint32_t(Z)};
}

cudaError_t checkLimits(const KernelRecord &Kernel, const KernelLimits &Limits,
                        const cudaKernelNodeParams &Call,
                        const LaunchAttributes &How, const CallStack &Where) {
  const auto [Status, Reason] = refusalOf(Kernel, Limits, Call, How);
  if (Status == cudaSuccess || !program().WatchesHost)
    return Status;
  if (refusals().empty())
    std::atexit(reportUnread);
  const std::string Message =
      text("the launch of '", Kernel.Name, "' is refused: ", Reason);
  Unread &Here = refusals()[Where.site()];
  if (Here.Message.empty())
    printNote(Fault::LaunchLimits, {Where.site(), Message});
  if (!Here.Count++)
    Here.Message = Message;
  LastRefusal = &Here;
  return Status;
}

void noteErrorRead() {
  if (Unread *Read = std::exchange(LastRefusal, nullptr))
    --Read->Count;
}

} // namespace warptidy::emulator
