#include "emulator/runtime/Cluster.h"
#include "emulator/runtime/Access.h"
#include "emulator/runtime/Guards.h"
#include "emulator/runtime/Output.h"

namespace warptidy::emulator {

Cluster::Cluster() = default;
Cluster::~Cluster() = default;

void Cluster::start(Launch &Whole, uint64_t ClusterIndex,
                    FootprintRecorder *Recorder) {
  Size = volumeOf(Whole.ClusterShape);
  WindowBytes =
      (program().SharedInUse.size() + 2 * SharedPadding + PageBytes - 1) /
      PageBytes * PageBytes;
  if (SharedMemory.size() < (Size + 1) * WindowBytes)
    SharedMemory = Pages::reserve((Size + 1) * WindowBytes);
  LiveThreads = Size * volumeOf(Whole.BlockShape);
  Arrived = Phase = NextCopy = 0;
  Order = {};
  if (Copies)
    Copies->clear();
  else if (program().Detects)
    Copies = std::make_unique<CopyFinder>();
  while (Members.size() < Size)
    Members.push_back(std::make_unique<Block>());
  for (size_t Rank = 0; Rank < Size; ++Rank) {
    Block &Each = *Members[Rank];
    Each.Peers = this;
    Each.Recorder = Recorder;
    Each.start(Whole, ClusterIndex * Size + Rank,
               {SharedMemory.data() + Rank * WindowBytes, WindowBytes});
  }
}

Block::Outcome Cluster::run() {
  Launch &Work = *Members[0]->Work;
  const size_t First = Size > 1 && program().Order == Schedule::Random
                           ? Work.Random() % Size
                           : 0;
  Progressed = Restless = false;
  Block::Outcome Result = Block::Outcome::Ended;
  for (size_t Turn = 0; Turn < Size && Work.Fault == cudaSuccess; ++Turn) {
    Block &Each = *Members[(First + Turn) % Size];
    if (Each.hasEnded())
      continue;
    Result = std::max(Result, Each.run());
    Progressed |= Each.Progressed;
    Restless |= Each.Restless;
  }
  return Result;
}

char *Cluster::map(const char *Address, unsigned Rank) const {
  return SharedMemory.data() + std::min<size_t>(Rank, Size) * WindowBytes +
         (uintptr_t(Address) - uintptr_t(SharedMemory.data())) % WindowBytes;
}

void Cluster::endPhaseIfComplete() {
  if (Arrived < LiveThreads)
    return;
  Arrived = 0;
  ++Phase;
  Order.open();
}

void Cluster::arrive(Lane &Me, uint32_t Ordering) {
  Arrived += std::exchange(Me.ClusterArrivals, Phase + 1) <= Phase;
  notify(Me, GateArrival{Me, Order, Ordering});
  Me.Owner->Progressed = true;
  endPhaseIfComplete();
}

void Cluster::wait(Lane &Me, const Site &At) {
  Me.Awaited = nullptr;
  while (Phase <= Me.ClusterWaits)
    Me.Owner->spin(Me, At);
  ++Me.ClusterWaits;
  notify(Me, GatePassage{Me, Order, Site::Acquires});
}

std::string Cluster::describeLack() const {
  return text("it has ", Arrived, " of its ", LiveThreads, " threads");
}

extern "C" {

void __warptidy_cluster_arrive(const Site *At, uint32_t Ordering) {
  Lane &Me = *currentLane();
  Me.Owner->step(Me, *At);
  Me.Owner->Peers->arrive(Me, Ordering);
}

void __warptidy_cluster_wait(const Site *At) {
  Lane &Me = *currentLane();
  Me.Owner->step(Me, *At);
  Me.Owner->Peers->wait(Me, *At);
}

char *__warptidy_map_shared(const char *Address, uint32_t Rank) {
  return currentLane()->Owner->Peers->map(Address, Rank);
}

uint32_t __warptidy_shared_rank(const char *Address) {
  const Cluster &Peers = *currentLane()->Owner->Peers;
  const Block *Holder = Peers.holderOf(Address);
  return Holder ? Holder->Index % Peers.blocks().size() : 0;
}

} // extern "C"

} // namespace warptidy::emulator
