// Registering kernels, asking about them, and launching them.

#include "emulator/api/Arrays.h"
#include "emulator/api/LaunchLimits.h"
#include "emulator/api/Streams.h"
#include <algorithm>
#include <cstring>

namespace warptidy::emulator {
namespace {

struct Kernel {
  const KernelRecord *Record;
  /// By device, where the program has raised it.
  std::map<int, size_t> DynamicSharedLimits;
  unsigned ClusterLimit = PortableClusterBlocks;

  int64_t dynamicSharedLimit() const {
    const auto Raised = DynamicSharedLimits.find(CurrentDevice);
    return Raised != DynamicSharedLimits.end()
               ? Raised->second
               : profile().Block.SharedBytes - Record->SharedBytes;
  }
  int threadLimit() const {
    const int Device = profile().Block.Threads;
    return Record->MaxThreads ? std::min<int>(Record->MaxThreads, Device)
                              : Device;
  }
};

/// By the address of the host's stub.
std::map<const void *, Kernel> &kernels() {
  static auto &All = *new std::map<const void *, Kernel>;
  return All;
}

template <class F> cudaError_t withKernel(const void *Stub, F Body) {
  return call([&]() -> cudaError_t {
    const auto Found = kernels().find(Stub);
    return Found == kernels().end() ? cudaErrorInvalidDeviceFunction
                                    : Body(Found->second);
  });
}

struct Configuration {
  dim3 Grid, Block;
  size_t Shared;
  cudaStream_t Stream;
  CallStack Where = CallStack::here();
};

/// A stack, since the arguments of a launch may launch too.
thread_local std::vector<Configuration> *Configurations;

/// Of the <<<...>>> whose stub is running. Its own lines are the kernel's.
thread_local std::optional<CallStack> Chevrons;

/// The values of a launch's arguments, which a graph outlives.
class ArgumentValues {
public:
  ArgumentValues(const KernelRecord &Code, void **Given) {
    for (size_t I = 0; I < Code.ParameterCount; ++I) {
      const size_t Size = Code.ParameterSizes[I];
      Addresses.push_back(std::memcpy(
          Values.emplace_back(Size / sizeof(Slot) + 1).data(), Given[I], Size));
    }
  }
  void **addresses() { return Addresses.data(); }

private:
  struct alignas(128) Slot {};
  std::vector<std::vector<Slot>> Values;
  std::vector<void *> Addresses;
};

cudaError_t prepare(Operation &Work, const cudaKernelNodeParams &Call,
                    LaunchAttributes How) {
  return withKernel(Call.func, [&](const Kernel &Code) {
    const KernelRecord &Record = *Code.Record;
    if (!How.Cluster)
      How.Cluster = requiredCluster(Record);
    if (const cudaError_t Status = checkLimits(
            Record,
            {Code.threadLimit(), Code.dynamicSharedLimit(), Code.ClusterLimit},
            Call, How, Work.Where))
      return Status;
    if (Record.ParameterCount && !Call.kernelParams)
      return cudaErrorInvalidValue;
    const auto Values =
        std::make_shared<ArgumentValues>(Record, Call.kernelParams);
    Work.Type = cudaGraphNodeTypeKernel;
    // A library's template arguments can fill a screen.
    const std::string_view Name = Record.Name;
    Work.What = text("kernel '", Name.substr(0, Name.find('<')), "'");
    Work.Kernel = Call;
    Work.Kernel.kernelParams = Values->addresses();
    Work.Run = [=, &Record, Where = Work.Where](Footprint &Touched) {
      flushDeviceOutput();
      loadTextureReferences();
      Launch Grid({Record, Values->addresses(), shapeOf(Call.gridDim),
                   shapeOf(Call.blockDim), Call.sharedMemBytes, How.Cooperative,
                   CurrentDevice, device().Limits, device().Peers, Where,
                   program().WatchesHost ? &Touched : nullptr, How.Cluster});
      device().Sticky = AroundLaunch ? AroundLaunch(Grid) : Grid.run();
    };
    return cudaSuccess;
  });
}

cudaError_t launch(const void *Stub, const Configuration &Config,
                   void **Arguments, const LaunchAttributes &How,
                   bool ReturnsStatus = true) {
  return enqueue(Config.Stream, [&] {
    CUstream_st &Queue = streamOf(Config.Stream);
    if (Queue.Order.Device != CurrentDevice)
      return cudaErrorInvalidResourceHandle;
    const cudaKernelNodeParams Call{
        const_cast<void *>(Stub),
        Config.Grid,
        Config.Block,
        unsigned(std::min<size_t>(Config.Shared, UINT_MAX)),
        Arguments,
        nullptr};
    Operation Work{.Where = Config.Where};
    const cudaError_t Status = prepare(Work, Call, How);
    if (Status == cudaSuccess)
      return submit(Config.Stream, Work);
    if (ReturnsStatus)
      noteErrorRead();
    refuseIfCaptured(Queue.Captured, Status);
    return Status;
  });
}

} // namespace

cudaError_t prepareLaunch(Operation &Work, const cudaKernelNodeParams &Call) {
  const cudaError_t Status = prepare(Work, Call, {});
  if (Status != cudaSuccess)
    noteErrorRead();
  return Status;
}

const ModuleRecord &moduleOf(void **Handle) {
  return *reinterpret_cast<ModuleRecord *>(Handle);
}

extern "C" {

void **__cudaRegisterFatBinary(void *Binary) {
  struct Wrapper {
    int Magic, Version;
    const char *Id;
  };
  for (ModuleRecord *Module : program().Modules)
    if (std::strcmp(Module->Id, static_cast<Wrapper *>(Binary)->Id) == 0)
      return reinterpret_cast<void **>(Module);
  stop("an object of this program was built by nvcc, not by warptidy-nvcc");
}
void __cudaRegisterFatBinaryEnd(void **) {}
void __cudaUnregisterFatBinary(void **) {}

int __cudaRegisterFunction(void **Handle, const char *Stub, char *,
                           const char *Symbol, int, void *, void *, void *,
                           void *, int *) {
  const ModuleRecord &Module = moduleOf(Handle);
  for (const KernelRecord &Each : std::span(Module.Kernels, Module.KernelCount))
    if (std::strcmp(Each.Symbol, Symbol) == 0)
      kernels()[Stub] = {&Each, {}};
  return 0;
}

unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block, size_t Shared,
                                     void *Stream) {
  if (!Configurations)
    Configurations = new std::vector<Configuration>;
  Configurations->push_back(
      {Grid, Block, Shared, static_cast<cudaStream_t>(Stream)});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block, size_t *Shared,
                                       cudaStream_t *Stream) {
  if (!Configurations || Configurations->empty())
    stop("a kernel was called without <<<...>>>");
  const Configuration &Top = Configurations->back();
  std::tie(*Grid, *Block, *Shared, *Stream) =
      std::tie(Top.Grid, Top.Block, Top.Shared, Top.Stream);
  Chevrons = Top.Where;
  Configurations->pop_back();
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *Stub, dim3 Grid, dim3 Block,
                             void **Arguments, size_t Shared,
                             cudaStream_t Stream) {
  if (const std::optional<CallStack> Where = std::exchange(Chevrons, {}))
    return launch(Stub, {Grid, Block, Shared, Stream, *Where}, Arguments, {},
                  /*ReturnsStatus=*/false);
  return launch(Stub, {Grid, Block, Shared, Stream}, Arguments, {});
}
cudaError_t cudaLaunchCooperativeKernel(const void *Stub, dim3 Grid, dim3 Block,
                                        void **Arguments, size_t Shared,
                                        cudaStream_t Stream) {
  return launch(Stub, {Grid, Block, Shared, Stream}, Arguments,
                {.Cooperative = true});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *Config,
                                const void *Stub, void **Arguments) {
  LaunchAttributes How;
  for (const cudaLaunchAttribute &Each :
       std::span(Config->attrs, Config->numAttrs)) {
    if (Each.id == cudaLaunchAttributeClusterDimension)
      How.Cluster = {Each.val.clusterDim.x, Each.val.clusterDim.y,
                     Each.val.clusterDim.z};
    if (Each.id == cudaLaunchAttributeCooperative)
      How.Cooperative = Each.val.cooperative;
  }
  return launch(Stub,
                {Config->gridDim, Config->blockDim, Config->dynamicSmemBytes,
                 Config->stream},
                Arguments, How);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Out, const void *Stub) {
  return withKernel(Stub, [&](const Kernel &Code) {
    cudaFuncAttributes Has = {};
    Has.sharedSizeBytes = Code.Record->SharedBytes;
    Has.localSizeBytes = Code.Record->LocalBytes;
    Has.maxThreadsPerBlock = Code.threadLimit();
    // No registers are allocated; this many never limit a launch.
    Has.numRegs =
        profile().Multiprocessor.Registers / profile().Multiprocessor.Threads;
    Has.ptxVersion = Has.binaryVersion = profile().CudaArch / 10;
    Has.maxDynamicSharedSizeBytes = Code.dynamicSharedLimit();
    Has.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    const auto [Width, Height, Depth] = Code.Record->ClusterShape;
    Has.clusterDimMustBeSet = Width != 0;
    Has.requiredClusterWidth = Width;
    Has.requiredClusterHeight = Height;
    Has.requiredClusterDepth = Depth;
    Has.nonPortableClusterSizeAllowed =
        Code.ClusterLimit > PortableClusterBlocks;
    return give(Out, Has);
  });
}

cudaError_t cudaFuncSetAttribute(const void *Stub, cudaFuncAttribute Which,
                                 int Value) {
  return withKernel(Stub, [&](Kernel &Code) {
    if (Which == cudaFuncAttributeNonPortableClusterSizeAllowed)
      Code.ClusterLimit = Value ? MostClusterBlocks : PortableClusterBlocks;
    if (Which != cudaFuncAttributeMaxDynamicSharedMemorySize)
      return cudaSuccess;
    if (Value < 0 || Value + Code.Record->SharedBytes >
                         uint64_t(profile().Block.SharedBytesOptIn))
      return cudaErrorInvalidValue;
    return give(&Code.DynamicSharedLimits[CurrentDevice], Value);
  });
}

// Caches and banks change only a kernel's speed.
cudaError_t cudaFuncSetCacheConfig(const void *Stub, cudaFuncCache) {
  return withKernel(Stub, [](const Kernel &) { return cudaSuccess; });
}
cudaError_t cudaFuncSetSharedMemConfig(const void *Stub, cudaSharedMemConfig) {
  return cudaFuncSetCacheConfig(Stub, cudaFuncCachePreferNone);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                          const void *Stub,
                                                          int Threads,
                                                          size_t Shared) {
  return withKernel(Stub, [&](const Kernel &Code) {
    if (Threads <= 0)
      return cudaErrorInvalidValue;
    if (Threads > Code.threadLimit() || Code.dynamicSharedLimit() < 0 ||
        Shared > size_t(Code.dynamicSharedLimit()))
      return give(Blocks, 0);
    return give(Blocks, profile().residentBlocks(
                            Threads, Code.Record->SharedBytes + Shared));
  });
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *Blocks, const void *Stub, int Threads, size_t Shared, unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(Blocks, Stub, Threads,
                                                       Shared);
}

} // extern "C"

} // namespace warptidy::emulator
