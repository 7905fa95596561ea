// Linked into an emulated program, it writes the program's launches as jobs,
// and makes a chosen call of the runtime fail.

#include "confirm/job/Recording.h"
#include "emulator/api/Context.h"
#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <set>

namespace warptidy::device {
namespace {

using namespace emulator;

/// Of each kernel, where only a launch is wanted and not all of them.
constexpr unsigned FirstLaunches = 3;
constexpr uint64_t MostBytesInALaunch = 256 << 20, MostBytesInAll = 2ULL << 30;
constexpr size_t MostLaunches = 1000;

/// Copies the arguments of a launch, and all memory that they lead to.
class Snapshot {
public:
  explicit Snapshot(Job &Recorded) : Recorded(Recorded) {}

  void addArgument(const void *Value, uint64_t Size) {
    Recorded.Launch.Arguments.push_back(copy(Value, Size));
  }

  void addVariable(const VariableRecord &Variable) {
    if (const Allocation *Holder = memory().find(Variable.Address))
      Symbols[indexOf(*Holder)] = Variable.Symbol;
  }

  /// The list of allocations grows while they are copied.
  std::vector<Blob> copyBuffers(size_t Most = SIZE_MAX) {
    std::vector<Blob> Buffers;
    uint64_t Total = 0;
    for (size_t I = 0; I < std::min(Reached.size(), Most); ++I) {
      Total += Reached[I]->Size;
      if (Total > MostBytesInALaunch) {
        Recorded.Obstacle = "its buffers hold more than 256 MiB";
        return {};
      }
      Buffers.push_back(copy(Reached[I]->Begin, Reached[I]->Size));
      Buffers.back().Symbol = Symbols[I];
    }
    return Buffers;
  }

  /// The buffers once more, after the launch.
  std::vector<Blob> copyOutcome() {
    const size_t Before = Recorded.Launch.Buffers.size();
    if (std::ranges::any_of(Starts, [](const auto &Each) {
          return memory().find(Each.first) == nullptr;
        })) {
      Recorded.Obstacle = "it frees memory";
      return {};
    }
    std::vector<Blob> Buffers = copyBuffers(Before);
    if (Reached.size() > Before)
      Recorded.Obstacle = "it leaves a pointer to memory that it allocated";
    return Buffers;
  }

private:
  size_t indexOf(const Allocation &Holder) {
    const auto [Entry, IsNew] =
        Starts.try_emplace(Holder.Begin, Reached.size());
    if (IsNew)
      Reached.push_back(&Holder);
    return Entry->second;
  }

  /// A word that lies within an allocation is taken for a pointer.
  Blob copy(const void *Start, uint64_t Size) {
    Blob Data{Size, std::string(static_cast<const char *>(Start), Size)};
    for (uint64_t At = 0; At + sizeof(char *) <= Size; At += sizeof(char *)) {
      const char *Target = nullptr;
      std::memcpy(static_cast<void *>(&Target), &Data.Bytes[At], sizeof Target);
      // Where Linux puts a program and its mappings.
      if (reinterpret_cast<uintptr_t>(Target) >> 46 != 1)
        continue;
      if (const Allocation *Holder = memory().find(Target))
        Data.Pointers.push_back(
            {At, indexOf(*Holder), uint64_t(Target - Holder->Begin)});
      else if (Dl_info Image; dladdr(Target, &Image))
        Recorded.Obstacle = "its input holds the address of a function";
    }
    return Data;
  }

  Job &Recorded;
  std::vector<const Allocation *> Reached;
  std::map<const char *, size_t> Starts;
  std::map<size_t, std::string> Symbols;
};

class Recorder {
public:
  explicit Recorder(std::string Folder)
      : Folder(std::move(Folder)), Wanted(readRequest(path(RequestName))),
        Counts(Wanted.Kernels.size()) {}

  cudaError_t run(Launch &Work) {
    ++Launches;
    const ModuleRecord &Module = **std::ranges::find_if(
        program().Modules, [&](const ModuleRecord *Each) {
          return size_t(&Work.Kernel - Each->Kernels) < Each->KernelCount;
        });
    const auto Kernel =
        std::ranges::find_if(Wanted.Kernels, [&](const WantedKernel &Each) {
          return Each.Symbol == Work.Kernel.Symbol &&
                 std::string_view(Module.Id).starts_with(Each.File + ":");
        });
    if (Kernel == Wanted.Kernels.end() && Wanted.ForReplay)
      writeJob(path(jobName(Written++)),
               {{Work.Kernel.Name, "", 0, Launches, ""},
                Question::Replay,
                "its source was not given"});
    if (Kernel == Wanted.Kernels.end() ||
        (!Wanted.ForReplay &&
         ++Counts[Kernel - Wanted.Kernels.begin()] > FirstLaunches))
      return Work.run();

    Job Recorded{{Kernel->Symbol, Kernel->File, 0, Launches, ""}};
    Snapshot Memory(Recorded);
    if (Written >= MostLaunches || Bytes > MostBytesInAll)
      Recorded.Obstacle = "the recording was full";
    else
      describe(Work, *Kernel, Module, Recorded, Memory);
    // It is written first, since the launch may well be the program's end.
    const std::string Path = path(jobName(Written++));
    writeJob(Path, Wanted.ForReplay && Recorded.Obstacle.empty()
                       ? Job{Recorded.About, Question::Replay,
                             "it did not end in the emulator"}
                       : Recorded);
    if (!Wanted.ForReplay && std::ranges::min(Counts) >= FirstLaunches)
      std::_Exit(0);

    const cudaError_t Status = Work.run();
    if (Wanted.ForReplay && Recorded.Obstacle.empty()) {
      if (Status != cudaSuccess)
        Recorded.Obstacle = "it failed in the emulator";
      else if (!Wanted.StaysInEmulator &&
               (hasReported(Fault::DivergentBarrier) ||
                hasReported(Fault::WarpMask)))
        Recorded.Obstacle =
            "a divergent barrier or a wrong mask could hang a GPU";
      else
        Recorded.Launch.Expected = Memory.copyOutcome();
      for (const NamedFault &Each : Faults)
        if (Each.IsDataRace && Each.Kind != Fault::WarpSynchronous &&
            hasReported(Each.Kind))
          Recorded.Launch.Race = Each.Name;
      writeJob(Path, Recorded);
    }
    return Status;
  }

  /// Whether \p Call is the one to fail.
  bool reach(int64_t Call) {
    const std::scoped_lock Guard(context().Lock);
    if (Marked.insert(Call).second)
      std::ofstream(path(ReachedPrefix + std::to_string(Call))).put('\n');
    return Call == Wanted.FailingCall;
  }

private:
  std::string path(const std::string &Name) const {
    return Folder + "/" + Name;
  }

  void describe(const Launch &Work, const WantedKernel &Kernel,
                const ModuleRecord &Module, Job &Recorded, Snapshot &Memory) {

    Recorded.Launch.Grid = Work.Grid;
    Recorded.Launch.Block = Work.BlockShape;
    Recorded.Launch.SharedBytes = Work.DynamicShared;
    for (size_t I = 0; I < Kernel.ArgumentSizes.size(); ++I)
      Memory.addArgument(Work.Arguments[I], Kernel.ArgumentSizes[I]);
    for (const VariableRecord &Each : variablesOf(Module))
      if (std::ranges::count(Kernel.Variables, Each.Symbol))
        Memory.addVariable(Each);
    Recorded.Launch.Buffers = Memory.copyBuffers();
    for (const Blob &Each : Recorded.Launch.Buffers)
      Bytes += 2 * Each.Size;
    if (Wanted.StaysInEmulator)
      return;
    // An experiment runs one block, which only a wait for the grid would stop.
    if (Work.Cooperative && Wanted.ForReplay)
      Recorded.Obstacle = "it is a cooperative launch";
    if (Work.Order.ClusterSize > 1 && Wanted.ForReplay)
      Recorded.Obstacle = "it launches clusters";
  }

  const std::string Folder;
  const Request Wanted;
  std::vector<unsigned> Counts;
  std::set<int64_t> Marked;
  uint32_t Launches = 0;
  size_t Written = 0;
  uint64_t Bytes = 0;
};

/// Never destroyed: static destructors may still launch.
Recorder &recorder() {
  static Recorder &Instance = *new Recorder(std::getenv(RecordingVariable));
  return Instance;
}

constexpr int64_t NoCall = -1;
thread_local int64_t CurrentCall = NoCall;

[[gnu::constructor(102)]] void attach() {
  program().WatchesHost = false;
  AroundLaunch = [](Launch &Work) { return recorder().run(Work); };
  InsteadOfCall = [] {
    const int64_t Call = std::exchange(CurrentCall, NoCall);
    return Call != NoCall && recorder().reach(Call) ? cudaErrorUnknown
                                                    : cudaSuccess;
  };
}

} // namespace

/// The host code calls this with a number before a marked call, and with -1
/// after it. The first call of the runtime in between is the one that can fail.
extern "C" void warptidyMarkCall(int64_t Call) { CurrentCall = Call; }

} // namespace warptidy::device
