#include "emulator/runtime/Launch.h"
#include "emulator/detectors/Deadlock.h"
#include "emulator/runtime/Cluster.h"
#include "emulator/runtime/Guards.h"
#include "emulator/runtime/Output.h"
#include <algorithm>
#include <chrono>
#include <csignal>
#include <sched.h>
#include <thread>

namespace warptidy::emulator {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Runs blocks on one core. It outlives a launch, to keep its stacks.
class Worker {
public:
  void run(Launch &Work);

  FootprintRecorder Recorder;

private:
  bool admit(Launch &Work);
  bool visitResidents(Launch &Work);
  void checkForDeadlock(Launch &Work);

  std::vector<std::unique_ptr<Cluster>> Resident, Spare;
  bool WantsAnother = false, IsStuck = false;
  uint64_t SeenProgress = 0;
  Clock::time_point StuckSince;
};

bool Worker::admit(Launch &Work) {
  if (Work.NextCluster >= Work.Clusters)
    return false;
  if (Work.FreeSlots-- <= 0) {
    ++Work.FreeSlots;
    return false;
  }
  const uint64_t Index = Work.NextCluster++;
  if (Index >= Work.Clusters)
    return false;
  if (Spare.empty())
    Spare.push_back(std::make_unique<Cluster>());
  Resident.push_back(std::move(Spare.back()));
  Spare.pop_back();
  Resident.back()->start(Work, Index, Work.Touched ? &Recorder : nullptr);
  return true;
}

static std::vector<const Block *>
blocksOf(std::span<const std::unique_ptr<Cluster>> Clusters) {
  std::vector<const Block *> Blocks;
  for (const std::unique_ptr<Cluster> &Each : Clusters)
    for (const std::unique_ptr<Block> &Member : Each->blocks())
      Blocks.push_back(Member.get());
  return Blocks;
}

/// Gives each block a turn; returns whether any got further.
bool Worker::visitResidents(Launch &Work) {
  bool Progressed = false;
  for (std::unique_ptr<Cluster> &Each : Resident) {
    const Block::Outcome Result = Each->run();
    if (Result == Block::Outcome::Deadlocked)
      reportDeadlock(blocksOf({&Each, 1}));
    Progressed |= Each->Progressed;
    WantsAnother |= Each->Restless;
    if (Result == Block::Outcome::Ended) {
      Spare.push_back(std::move(Each));
      ++Work.FreeSlots;
    }
  }
  std::erase(Resident, nullptr);
  return Progressed;
}

void Worker::checkForDeadlock(Launch &Work) {
  if (!std::exchange(IsStuck, true))
    --Work.BusyWorkers;
  const uint64_t Progress = Work.Progress;
  if (std::exchange(SeenProgress, Progress) != Progress || Work.BusyWorkers)
    StuckSince = Clock::now();
  // A loop that counts its tries may yet give up.
  const std::vector<const Block *> Waiting = blocksOf(Resident);
  const bool Hopeless = std::ranges::all_of(Waiting, &Block::spinsWithoutState);
  if (Clock::now() - StuckSince >= (Hopeless ? 1s : 20s))
    reportDeadlock(Waiting);
}

void Worker::run(Launch &Work) {
  // Long enough for a lock that another core holds to come free.
  constexpr unsigned Patience = 16;
  const size_t Wanted = program().Order == Schedule::Random ? 4 : 1;
  unsigned Fruitless = 0;
  IsStuck = Recorder.HasFenced = false;
  SeenProgress = UINT64_MAX;
  while (Work.Fault == cudaSuccess) {
    while ((Resident.size() < Wanted || Work.Cooperative) && admit(Work))
      ;
    if (Resident.empty())
      break;
    if (program().Order == Schedule::Random)
      std::swap(Resident[0], Resident[Work.Random() % Resident.size()]);
    WantsAnother = false;
    if (visitResidents(Work)) {
      Fruitless = 0;
      ++Work.Progress;
      Work.BusyWorkers += std::exchange(IsStuck, false);
    } else {
      WantsAnother |= ++Fruitless > Patience;
      std::this_thread::yield();
    }
    if (WantsAnother && !admit(Work) && Fruitless > Patience)
      checkForDeadlock(Work);
  }
  Work.BusyWorkers -= !IsStuck;
  Resident.clear();
  Spare.resize(std::min(Spare.size(), Wanted));
}

static struct sigaction HostHandler;

static void onSegmentationFault(int Signal, siginfo_t *Info, void *Machine) {
  if (!currentLane()) {
    if (HostHandler.sa_flags & SA_SIGINFO)
      return HostHandler.sa_sigaction(Signal, Info, Machine);
    // The access is made again, and meets the program's own handler.
    sigaction(Signal, &HostHandler, nullptr);
    return;
  }
  if (Info->si_code == SEGV_ACCERR && openAfterFault(Info->si_addr))
    return;
  Lane &Me = *currentLane();
  if (program().Detects)
    report(Fault::OutOfBounds,
           {{nullptr,
             text(Me.describe(), " of '", Me.Owner->Work->Kernel.Name,
                  "' faults at address ", hex(uintptr_t(Info->si_addr)))}});
  Me.Owner->fault(cudaErrorIllegalAddress);
}

static unsigned coreCount() {
  cpu_set_t Allowed;
  return sched_getaffinity(0, sizeof Allowed, &Allowed) ? 1
                                                        : CPU_COUNT(&Allowed);
}

static uint32_t takeSerials(uint64_t Count) {
  // Zero marks an empty record.
  static uint32_t Next = 1;
  if (Count > UINT32_MAX - Next)
    Next = 1;
  return std::exchange(Next, Next + Count);
}

Launch::Launch(const LaunchRequest &Request)
    : LaunchRequest(Request), Specs(program().Devices[Device]),
      ClusterShape(GivenCluster.value_or(Shape{1, 1, 1})),
      Blocks(volumeOf(Grid)), Clusters(Blocks / volumeOf(ClusterShape)),
      Order{takeSerials(Blocks),
            Blocks,
            unsigned(volumeOf(BlockShape)),
            program().WarpSize,
            program().IsStrict,
            unsigned(volumeOf(ClusterShape))},
      Random(program().Seed << 32 | Order.FirstSerial),
      FreeSlots((Specs.Multiprocessors *
                     Specs.residentBlocks(volumeOf(BlockShape),
                                          Kernel.SharedBytes + DynamicShared) +
                 Order.ClusterSize - 1) /
                Order.ClusterSize) {}

cudaError_t Launch::run() {
  static auto &Workers = *new std::vector<Worker>(
      program().Debugs || program().Order == Schedule::Random ? 1
                                                              : coreCount());
  struct sigaction Action = {};
  Action.sa_sigaction = onSegmentationFault;
  // The handler leaves by switching fibers, which unblocks no signal.
  Action.sa_flags = SA_SIGINFO | SA_NODEFER;
  // In two steps, since another thread may meet a guard at any time.
  sigaction(SIGSEGV, nullptr, &HostHandler);
  sigaction(SIGSEGV, &Action, nullptr);
  if (Cooperative)
    GridWorkspace = memory().allocate(64, MemoryKind::Heap, Device);
  if (GridWorkspace)
    freeAtEnd(*GridWorkspace);
  std::fill_n(program().SharedInUse.begin(), DynamicShared, 1);

  const size_t Count = std::min<uint64_t>(Workers.size(), Clusters);
  BusyWorkers = Count;
  std::vector<std::jthread> Helpers;
  for (size_t I = 1; I < Count; ++I)
    Helpers.emplace_back([this, I] { Workers[I].run(*this); });
  Workers[0].run(*this);
  Helpers.clear();
  for (size_t I = 0; Touched && I < Count; ++I)
    Workers[I].Recorder.moveInto(*Touched);

  std::fill_n(program().SharedInUse.begin(), DynamicShared, 0);
  sigaction(SIGSEGV, &HostHandler, nullptr);
  for (const Allocation *Gone : Garbage)
    memory().release(*Gone);
  printFindings();
  return Fault;
}

void Launch::freeAtEnd(Allocation &Gone) {
  const std::scoped_lock Guard(Lock);
  Garbage.push_back(&Gone);
}

Shape Launch::clustersInGrid() const {
  Shape Count;
  std::ranges::transform(Grid, ClusterShape, Count.begin(), std::divides());
  return Count;
}

Shape Launch::coordinatesOfBlock(uint64_t BlockIndex) const {
  const Shape Outer =
      coordinatesOf(BlockIndex / Order.ClusterSize, clustersInGrid());
  Shape Place = coordinatesOf(BlockIndex % Order.ClusterSize, ClusterShape);
  for (size_t Axis = 0; Axis < Place.size(); ++Axis)
    Place[Axis] += Outer[Axis] * ClusterShape[Axis];
  return Place;
}

static std::string describeIndex(const Shape &Index, const Shape &Size) {
  const auto [X, Y, Z] = Index;
  if (Size[2] > 1)
    return text("(", X, ",", Y, ",", Z, ")");
  return Size[1] > 1 ? text("(", X, ",", Y, ")") : text(X);
}

std::string Launch::describeBlock(uint64_t BlockIndex) const {
  return "block " + describeIndex(coordinatesOfBlock(BlockIndex), Grid);
}

std::string Launch::describe(uint64_t BlockIndex, unsigned Thread) const {
  return text("thread ",
              describeIndex(coordinatesOf(Thread, BlockShape), BlockShape),
              Blocks > 1 ? " of " + describeBlock(BlockIndex) : "");
}

} // namespace warptidy::emulator
