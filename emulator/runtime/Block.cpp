#include "emulator/runtime/Block.h"
#include "emulator/detectors/Detectors.h"
#include "emulator/runtime/Cluster.h"
#include "emulator/runtime/Collectives.h"
#include "emulator/runtime/Output.h"
#include <algorithm>
#include <cstring>

constinit thread_local warptidy::emulator::Registers *__warptidy_thread;

namespace warptidy::emulator {

namespace fibers = boost::context::detail;

/// Unlike jump_fcontext, this form returns with `ret`, which keeps the
/// processor's prediction of returns in step and halves the cost of a switch.
static void switchTo(Fiber Target, Fiber &Saved) {
  fibers::ontop_fcontext(Target, static_cast<void *>(&Saved),
                         [](fibers::transfer_t From) {
                           *static_cast<Fiber *>(From.data) = From.fctx;
                           return From;
                         });
}

void Block::runLane(fibers::transfer_t) {
  Lane &Me = *currentLane();
  if (Me.Owner->Work->Kernel.Stretches)
    Me.Owner->runStackless();
  Me.Owner->Work->Kernel.Entry(Me.Owner->Work->Arguments);
  Me.Owner->exit(Me);
}

void Block::runStackless() {
  if (Stackless.run(*this,
                    {Stacks.data() + StackBytes, Stacks.size() - StackBytes}))
    LiveThreads = 0;
  leave();
}

std::string Lane::describe() const {
  return Owner->Work->describe(Owner->Index, Index);
}

Block::Block() = default;
Block::~Block() = default;

static uint32_t stepFlagsOf(const Program &Whole) {
  if (Whole.Order == Schedule::Random)
    return Site::Rejoins | Site::Reads | Site::Writes;
  if (Whole.Order == Schedule::Serial || Whole.WarpSize == 1)
    return Site::Rejoins;
  return Site::Rejoins | Site::Steps;
}

/// The runtime and the C library work below a kernel's frames.
static constexpr size_t StackReserve = 64 * 1024;

void Block::makeRoom(SharedWindow Window) {
  if (std::exchange(SharedMemory, Window).Size != Window.Size &&
      program().Detects) {
    Observers = std::make_unique<Detectors>();
    Records = std::make_unique<SharedRecords>();
  }
  // A kernel's frames are larger than on a GPU. The odd size spreads the stacks
  // over the cache and the TLB.
  constexpr size_t Page = 4096, Skew = Page + 320;
  const size_t Locals = 2 * Work->Kernel.LocalBytes +
                        16 * std::max<size_t>(Work->Limits.StackBytes, Page);
  StackBytes = (StackReserve + Locals) / Page * Page + Skew;
  if (Stacks.size() < StackBytes * (LiveThreads + 2))
    Stacks = Pages::reserve(StackBytes * (LiveThreads + 2));

  Lanes.resize(LiveThreads);
}

void Block::startLanes() {
  const Program &Settings = program();
  Warps.assign((LiveThreads + Settings.WarpSize - 1) / Settings.WarpSize, {});
  Registers Next{{},
                 Work->coordinatesOfBlock(Index),
                 Work->BlockShape,
                 Work->Grid,
                 SharedMemory.origin(),
                 Observers ? Observers->readLog() : nullptr,
                 0};
  const unsigned LaneBits = std::countr_zero(Settings.WarpSize);
  for (unsigned I = 0; I < LiveThreads; ++I) {
    Lane &Each = Lanes[I];
    Warp &Group = Warps[I >> LaneBits];
    static_cast<Registers &>(Each) = Next;
    for (int Axis = 0;
         Axis < 3 && ++Next.ThreadIdx[Axis] == Next.BlockDim[Axis]; ++Axis)
      Next.ThreadIdx[Axis] = 0;
    char *Bottom = Stacks.data() + I * StackBytes;
    if (I > 0 && !Work->Kernel.Stretches)
      Each.Context =
          fibers::make_fcontext(Bottom + StackBytes, StackBytes, runLane);
    Each.StackLimit = Bottom + StackReserve / 2 + Work->Kernel.LocalBytes;
    Each.Owner = this;
    Each.Group = &Group;
    Each.At = nullptr;
    Each.Calls.clear();
    Each.Bit = 1u << (I & (Settings.WarpSize - 1));
    Each.Index = I;
    Each.IsMisled = false;
    Each.ClusterArrivals = Each.ClusterWaits = 0;
    if (std::exchange(Each.PollCount, 0))
      Each.Polls = {};
    if (!Group.Lanes)
      Group.Lanes = &Each;
    Group.Present = Group.Ready = Group.Live |= Each.Bit;
  }
}

void Block::start(Launch &Whole, uint64_t BlockIndex, SharedWindow Window) {
  const Program &Settings = program();
  Work = &Whole;
  Index = BlockIndex;
  LiveThreads = volumeOf(Whole.BlockShape);
  StepFlags = stepFlagsOf(Settings);
  IsRandom = Settings.Order == Schedule::Random;
  Independent =
      Whole.Specs.IndependentThreads || Settings.Order != Schedule::Lockstep;
  Reluctance = IsRandom ? (1 << Whole.Random() % 3 * 2) - 1 : 0;
  Batch = Cursor = GridRounds = 0;
  Started = false;
  Barriers.assign(1, {});
  Copies.clear();
  if (!MBarriers.empty())
    MBarriers.clear();

  const bool IsNewLaunch =
      std::exchange(LaunchSerial, Whole.Order.FirstSerial) !=
      Whole.Order.FirstSerial;
  if (IsNewLaunch) {
    // No allocation is released before its launch ends.
    RecentAllocations = {};
    makeRoom(Window);
  }
  // A stackless kernel leaves its lanes as they were.
  if (IsNewLaunch || !Whole.Kernel.Stretches)
    startLanes();
  Lanes[0].Context =
      fibers::make_fcontext(Stacks.data() + StackBytes, StackBytes, runLane);
  if (Observers)
    Observers->start(*this);
}

Block::Outcome Block::run() {
  Progressed = !std::exchange(Started, true);
  Restless = false;
  TurnLeft = IsRandom ? 1 + Work->Random() % (4 * Lanes.size()) : 0;
  // A parked lane gets one more try in each turn that follows a standstill.
  if (std::ranges::none_of(Warps, [](const Warp &Group) {
        return Group.Ready & ~Group.Parked;
      })) {
    // Such a turn is not cut short, so that it shows whether any got further.
    TurnLeft = 1 << 20;
    for (Warp &Group : Warps)
      Group.Parked = Group.Spinning = 0;
  }
  if (Lane *First = nextLane()) {
    __warptidy_thread = First;
    switchTo(First->Context, Home);
  }
  if (!LiveThreads || Work->Fault != cudaSuccess)
    return Outcome::Ended;
  return std::ranges::any_of(Warps, &Warp::Ready) ? Outcome::Paused
                                                  : Outcome::Deadlocked;
}

bool Block::spinsWithoutState() const {
  return std::ranges::all_of(Lanes, [](const Lane &Each) {
    return !(Each.Group->Spinning & Each.Bit) ||
           Each.At->Flags & Site::Stateless;
  });
}

/// Negative if \p A is behind \p B.
static ptrdiff_t comparePositions(const Lane &A, const Lane &B) {
  if (A.Calls.empty() && B.Calls.empty()) [[likely]]
    return intptr_t(A.At) - intptr_t(B.At);
  for (size_t Depth = 0;; ++Depth) {
    const bool Inner = Depth < A.Calls.size() && Depth < B.Calls.size();
    const Site *OfA = Depth < A.Calls.size() ? A.Calls[Depth] : A.At;
    const Site *OfB = Depth < B.Calls.size() ? B.Calls[Depth] : B.At;
    if (OfA != OfB || !Inner)
      return intptr_t(OfA) - intptr_t(OfB);
  }
}

static LaneMask furthestBehind(const Warp &Group, LaneMask Candidates) {
  const Lane *Last = &Group.Lanes[std::countr_zero(Candidates)];
  LaneMask Behind = Last->Bit;
  forEachLane(Candidates & ~Behind, [&](unsigned Number) {
    const Lane &Each = Group.Lanes[Number];
    const ptrdiff_t Order = comparePositions(Each, *Last);
    if (Order < 0) {
      Last = &Each;
      Behind = 0;
    }
    if (Order <= 0)
      Behind |= Each.Bit;
  });
  return Behind;
}

LaneMask Block::batchOf(Warp &Group) {
  while (const LaneMask Candidates = Group.Ready & ~Group.Parked) {
    LaneMask Free = Candidates & ~Group.Rejoining & ~Group.Spinning;
    if (IsRandom && Free) {
      for (unsigned Skip = Work->Random() % std::popcount(Free); Skip; --Skip)
        Free &= Free - 1;
      return Free & -Free;
    }
    const LaneMask Behind = furthestBehind(Group, Candidates);
    if (Behind & ~Group.Spinning)
      return Behind;
    Group.Parked |= Independent ? Behind : Group.Ready;
  }
  return 0;
}

bool Block::pickBatch() {
  if (IsRandom) {
    if (!TurnLeft--) {
      Progressed = true;
      return false;
    }
    Cursor = Work->Random() % Warps.size();
  }
  for (size_t Tries = Warps.size(); Tries; --Tries) {
    Running = &Warps[Cursor];
    Batch = Running->Active = batchOf(*Running);
    if (Batch) {
      Running->Spinning &= ~Batch;
      Running->Rejoining &= ~Batch;
      return true;
    }
    if (++Cursor == Warps.size())
      Cursor = 0;
  }
  return false;
}

inline Lane *Block::nextLane() {
  if (!Batch && !pickBatch())
    return nullptr;
  Lane *Next = &Running->Lanes[std::countr_zero(Batch)];
  Batch &= Batch - 1;
  return Next;
}

inline void Block::yield(Lane &Me) {
  Lane *Next = nextLane();
  if (Next == &Me)
    return;
  __warptidy_thread = Next;
  switchTo(Next ? Next->Context : Home, Me.Context);
}

void Block::takeStep(Lane &Me, const Site &At) {
  if (At.Flags & Site::Rejoins)
    Me.Group->Rejoining |= Me.Bit;
  else if (IsRandom && Work->Random() & Reluctance)
    return;
  Me.At = &At;
  yield(Me);
}

LaneMask Block::rejoin(Lane &Me, const Site &At) {
  takeStep(Me, At);
  return Me.Group->Active;
}

void Block::poll(Lane &Me, const Site &At, const void *Address, size_t Size) {
  Lane::Poll &Last = Me.Polls[At.Id % Me.Polls.size()];
  const bool IsSame = Last.At == &At && Last.Address == Address;
  const unsigned Patience = At.Flags & Site::Stateless ? 1 : 64;
  // A wait that scans several words, or changes the one it reads, never sees
  // the same twice running.
  const bool IsLong = ++Me.PollCount % (1 << 16) == 0;
  Restless |= IsLong;
  if (IsLong || (IsSame && Last.Repeats >= Patience)) {
    spin(Me, At);
  } else {
    step(Me, At);
  }
  uint64_t Value = 0;
  std::memcpy(&Value, Address, std::min(Size, sizeof Value));
  if (IsSame && Value == Last.Value) {
    ++Last.Repeats;
    return;
  }
  Last = {&At, Address, Value, 0};
  Progressed = true;
}

void Block::spin(Lane &Me, const Site &At) {
  Me.Group->Spinning |= Me.Bit;
  Me.At = &At;
  yield(Me);
}

void Block::pause(Lane &Me, const Site &At) {
  Progressed = true;
  spin(Me, At);
}

std::string Block::describeLack(const Lane &Waiter) const {
  const unsigned Number = Waiter.Group - Warps.data();
  for (const Barrier &Meeting : Barriers)
    if (std::ranges::count(Meeting.WaitingWarps, Number))
      return text("it has ", Meeting.ArrivedWarps * program().WarpSize,
                  " of its ", Meeting.ExpectedWarps * program().WarpSize,
                  " threads");
  return "";
}

void Block::releaseIfComplete(unsigned Id) {
  Barrier &Meeting = Barriers[Id];
  if (!Meeting.Arrived ||
      (Meeting.IsWhole ? Meeting.Arrived < LiveThreads
                       : Meeting.ArrivedWarps < Meeting.ExpectedWarps))
    return;
  if (Meeting.IsWhole) {
    if (Observers)
      Observers->notify(BlockMeeting{*this, LiveThreads});
    for (Warp &Group : Warps)
      Group.Ready = Group.Live;
    Cursor = 0;
  } else {
    if (Observers)
      Observers->notify(CountedMeeting{Id, Meeting.WaitingWarps});
    for (const unsigned Number : Meeting.WaitingWarps)
      Warps[Number].Ready = Warps[Number].Live;
  }
  Meeting = {0, 0, Meeting.Arrived, Meeting.Votes};
}

void Block::arriveIfGathered(Warp &Group) {
  if (!Group.Gathering || Group.Gathering != Group.Live)
    return;
  const BarrierCall &First = Group.Lanes[std::countr_zero(Group.Live)].Barrier;
  bool Agree = true, Waits = false;
  unsigned Votes = 0;
  forEachLane(Group.Live, [&](unsigned Number) {
    const BarrierCall &Each = Group.Lanes[Number].Barrier;
    Agree &= Each.Id == First.Id;
    Waits |= Each.Kind != BarrierKind::Arrive;
    Votes += Each.Vote;
  });
  if (!Agree)
    return;
  const unsigned Number = &Group - Warps.data(), WarpSize = program().WarpSize;
  Barrier &Meeting = Barriers[First.Id];
  Meeting.Arrived += std::popcount(std::exchange(Group.Gathering, 0));
  Meeting.Votes += Votes;
  ++Meeting.ArrivedWarps;
  Meeting.ExpectedWarps =
      First.Threads ? (First.Threads - 1) / WarpSize + 1 : Warps.size();
  // A tile may be wider than its block.
  if (First.Id >= NamedBarriers && Meeting.ExpectedWarps > Warps.size())
    Meeting.ExpectedWarps = Warps.size();
  if (Waits)
    Meeting.WaitingWarps.push_back(Number);
  else
    Group.Ready = Group.Live;
  if (Observers)
    Observers->notify(CountedArrival{First.Id, Number});
  releaseIfComplete(First.Id);
}

uint32_t Block::barrier(Lane &Me, const Site &At, BarrierCall Call) {
  const BarrierKind Kind = Call.Kind;
  const unsigned Id = Call.Id;
  if (Id >= Barriers.size()) [[unlikely]]
    Barriers.resize(Id + 1);
  Me.At = &At;
  Me.Group->Ready &= ~Me.Bit;
  if (Observers && !Call.Threads)
    Observers->notify(Arrival{At, Call.IsAligned});
  if (Call.Threads || Kind == BarrierKind::Arrive) {
    Me.Barrier = Call;
    Me.Group->Gathering |= Me.Bit;
    arriveIfGathered(*Me.Group);
  } else {
    Barrier &Meeting = Barriers[Id];
    Meeting.IsWhole = true;
    Meeting.Votes += Call.Vote;
    if (++Meeting.Arrived >= LiveThreads)
      releaseIfComplete(Id);
  }
  yield(Me);
  if (Kind < BarrierKind::Count)
    return 0;
  const Barrier &Met = Barriers[Id];
  if (Kind == BarrierKind::All)
    return Met.LastVotes == Met.LastArrived;
  return Kind == BarrierKind::Any ? Met.LastVotes != 0 : Met.LastVotes;
}

void Block::gridBarrier(Lane &Me, const Site &At) {
  if (!Work->Cooperative)
    fault(cudaErrorLaunchFailure);
  // The block has just met, so one thread can stand for it.
  if (&Me == &*std::ranges::find_if(Lanes, [](const Lane &Each) {
        return Each.Group->Live & Each.Bit;
      })) {
    if (Observers)
      Observers->notify(GridPassage{Me, GridRounds, false});
    const uint64_t Goal =
        (Work->GridArrivals++ / Work->Blocks + 1) * Work->Blocks;
    Progressed = true;
    while (Work->GridArrivals < Goal) {
      Me.Group->Spinning |= Me.Bit;
      Me.At = &At;
      // The other lanes must get to the barrier below, whatever the device.
      Me.Group->Parked |= Me.Bit;
      yield(Me);
    }
    if (Observers)
      Observers->notify(GridPassage{Me, GridRounds, true});
    ++GridRounds;
  }
  barrier(Me, At, {BarrierKind::Sync, 0, 0});
}

void Block::completeCollective(Warp &Group, const CollectiveCall &Call) {
  const LaneMask Members = Call.Mask & Group.Live;
  if (Members & ~Group.Collecting)
    return;
  bool Agree = true;
  forEachLane(Members, [&](unsigned Number) {
    const CollectiveCall &Other = Group.Lanes[Number].Call;
    Agree &=
        (Other.Mask & Group.Live) == Members &&
        Other.Operation == Call.Operation &&
        (Call.Operation != Collective::Matrix ||
         Group.Lanes[Number].At == Group.Lanes[std::countr_zero(Members)].At);
  });
  if (!Agree)
    return;
  computeCollective(Group, Members);
  if (Observers)
    Observers->notify(WarpMeeting{Group, Members});
  Group.Collecting &= ~Members;
  Group.Ready |= Members;
}

void Block::completeCollectives(Warp &Group) {
  forEachLane(Group.Collecting, [&](unsigned Number) {
    if (Group.Collecting >> Number & 1)
      completeCollective(Group, Group.Lanes[Number].Call);
  });
}

uint64_t Block::collective(Lane &Me, const Site &At) {
  Me.At = &At;
  if (Observers)
    Observers->notify(CollectiveEntry{Me});
  Me.offer();
  Me.Group->Ready &= ~Me.Bit;
  completeCollective(*Me.Group, Me.Call);
  yield(Me);
  return Me.Result;
}

void Block::finish() {
  for (std::array<CopyGroups, 2> &Each : Copies)
    Each[size_t(CopyQueue::Bulk)].landBefore(UINT32_MAX);
  if (Observers)
    Observers->notify(BlockEnd{*this});
}

void Block::exit(Lane &Me) {
  Warp &Group = *Me.Group;
  Group.Ready &= ~Me.Bit;
  Group.Live &= ~Me.Bit;
  --LiveThreads;
  Progressed = true;
  // The hardware no longer waits for a thread that has ended.
  completeCollectives(Group);
  arriveIfGathered(Group);
  for (unsigned Id = 0; Id < Barriers.size(); ++Id)
    releaseIfComplete(Id);
  Peers->leave(Me);
  if (!LiveThreads)
    finish();
  yield(Me);
  __builtin_unreachable();
}

void Block::fault(cudaError_t Cause) {
  if (Observers)
    Observers->notify(AccessEnd{});
  cudaError_t None = cudaSuccess;
  Work->Fault.compare_exchange_strong(None, Cause);
  leave();
}

void Block::leave() {
  Fiber Abandoned = nullptr;
  __warptidy_thread = nullptr;
  switchTo(Home, Abandoned);
  __builtin_unreachable();
}

} // namespace warptidy::emulator
