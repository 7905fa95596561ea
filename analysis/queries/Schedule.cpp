#include "analysis/queries/Schedule.h"
#include "analysis/queries/Copies.h"
#include "analysis/queries/WitnessSearch.h"

using namespace llvm;

namespace warptidy {

using Step = Program::Step;

class Schedule::Play {
public:
  explicit Play(const Schedule &Of) : Of(Of) {
    for (const Program &Each : Of.Programs)
      Runners.push_back({&Each, Each.Threads});
  }

  /// False if the hold cannot be played.
  bool hold(const MemoryAccess &Access, unsigned Thread) {
    const size_t Own = separate(Thread);
    const size_t Index = Runners[Own].Code->indexAt(Access.Position);
    Runners[Own].Goal = std::max(Runners[Own].Goal, Index);
    if (Access.isAsync() && !Runners[Own].Copy)
      return holdCopy(Runners[Own], Access, Index);
    for (const auto [Other, Each] : enumerate(Runners))
      if (Other == Own || (Access.ByWarp && Each.Warp == warpOf(Thread)))
        Each.Limit = std::min(Each.Limit, Each.Code->indexAt(Access.Position));
    return true;
  }

  /// One signal a turn, so that no producer laps a consumer that could keep up.
  void advance() {
    for (bool Moved = true; std::exchange(Moved, false);)
      for (Runner &Each : Runners)
        for (Signalled = false; !Signalled && Each.hasNext(); ++Each.Next) {
          const bool Passed = pass(Each, Each.next());
          Moved |= Passed || Signalled;
          if (!Passed)
            break;
        }
  }

  bool reachedGoals() const {
    return all_of(Runners,
                  [](const Runner &Each) { return Each.Next >= Each.Goal; });
  }

  Outcome outcome() const {
    std::optional<Deadlock> Stuck;
    const auto IsUnderWay = [](const Deadlock &Fault) {
      return Fault.Arrived > 0;
    };
    for (const Runner &Each : Runners) {
      if (!Each.hasNext())
        continue;
      const Step &At = Each.next();
      if (At.Kind == Step::Unknown || At.is(ProtocolStep::TestPhase) ||
          (At.Source && At.Source->Kind >= ProtocolStep::Init &&
           !Phases.contains(At.Object)))
        return {false, std::nullopt};
      // A phase that has begun and cannot end is the cause of the others.
      if (const std::optional<Deadlock> Own = stuckAt(At, Each.Threads.front());
          Own && (!Stuck || (IsUnderWay(*Own) && !IsUnderWay(*Stuck))))
        Stuck = Own;
    }
    return {true, Stuck};
  }

private:
  struct Runner {
    const Program *Code;
    ThreadSet Threads;
    unsigned Warp = warpOf(Threads.front());
    size_t Next = 0;
    /// It does not take the step at Limit, and is wanted at Goal.
    size_t Limit = SIZE_MAX, Goal = 0;
    /// The round of the named barrier at which it has arrived.
    std::optional<int64_t> Round = {};
    /// The phase of its last arrival at each mbarrier.
    std::map<int64_t, int64_t> Tokens = {};
    /// Its copy that does not end: where it starts, and from which step on it
    /// keeps an mbarrier's phase from ending.
    std::optional<GroupCounter> Copy = {};
    bool CopyIsInGroup = false;
    size_t CopyStart = SIZE_MAX, Announced = SIZE_MAX;

    bool hasNext() const { return Next < std::min(Limit, Code->Steps.size()); }
    const Step &next() const { return Code->Steps[Next]; }
    bool isAt(size_t Index) const { return Next >= Index && Limit > Index; }
  };
  struct NamedBarrier {
    double Arrived = 0;
    int64_t Round = 0;
  };
  struct Phase {
    int64_t Expected, Pending;
    int64_t Bytes = 0, Number = 0;
    bool Held = false;
  };

  size_t separate(unsigned Thread) {
    const auto Own = find_if(Runners, [&](const Runner &Each) {
      return Each.Threads.contains(Thread);
    });
    if (Own->Threads.size() == 1)
      return Own - Runners.begin();
    Runner Alone = *Own;
    Alone.Threads = {};
    Alone.Threads.insert(Thread);
    Own->Threads = Own->Threads - Alone.Threads;
    Runners.push_back(std::move(Alone));
    return Runners.size() - 1;
  }

  bool holdCopy(Runner &Own, const MemoryAccess &Copy, size_t Index) const {
    const ArrayRef<Step> Steps = Own.Code->Steps;
    Own.Copy.emplace(Copy);
    Own.CopyStart = Index;
    Own.CopyIsInGroup = Copy.Completes == Completion::Group;
    if (Copy.Completes != Completion::Barrier)
      return true;
    if (Index == Steps.size() || !Steps[Index].is(ProtocolStep::Deliver))
      return false;
    Own.Announced = Index;
    const int64_t Barrier = Steps[Index].Object;
    if (!Of.Uncounted.contains(Barrier))
      return true;
    // No count of bytes holds the phase back until the copy starts.
    const auto Announces = [&](const Step &Each) {
      return Each.is(ProtocolStep::Arrive) && Each.Object == Barrier &&
             Each.Bytes;
    };
    for (size_t Before = Index; Before-- > 0;) {
      if (Announces(Steps[Before]))
        Own.Announced = Before;
      if (Own.Announced == Before || Steps[Before].is(ProtocolStep::WaitPhase))
        break;
    }
    return any_of(Steps, Announces);
  }

  bool meets(const Runner &Own, unsigned Position, bool InWarp) const {
    return all_of(Runners, [&](const Runner &Each) {
      if (InWarp && Each.Warp != Own.Warp)
        return true;
      const size_t Index = Each.Code->indexAt(Position);
      return Index == Each.Code->Steps.size() ||
             Each.Code->Steps[Index].Position != Position || Each.isAt(Index);
    });
  }

  /// A thread that has ended counts as arrived.
  bool passesBlockBarrier(const Runner &Own) const {
    const size_t Earlier =
        lower_bound(Own.Code->Barriers, Own.Next) - Own.Code->Barriers.begin();
    return all_of(Runners, [&](const Runner &Each) {
      return Each.isAt(Earlier < Each.Code->Barriers.size()
                           ? Each.Code->Barriers[Earlier]
                           : Each.Code->Steps.size());
    });
  }

  /// The hardware counts whole warps, however few of their lanes take part.
  bool passesNamed(Runner &Own, const Step &At) {
    NamedBarrier &Barrier = Named[At.Object];
    if (!Own.Round) {
      if (!meets(Own, At.Position, true))
        return false;
      Own.Round = Barrier.Round;
      Signalled = true;
      Barrier.Arrived += double(WarpSize) * Own.Threads.size() /
                         Of.Users.at({At.Object, Own.Warp});
      if (std::llround(Barrier.Arrived) >= At.Count)
        Barrier = {0, Barrier.Round + 1};
    }
    if (At.is(ProtocolStep::NamedSync) && Own.Round == Barrier.Round)
      return false;
    Own.Round.reset();
    return true;
  }

  void signal(Runner &Own, const Step &At, Phase &Barrier) {
    Signalled = true;
    Barrier.Held |= Own.Next == Own.Announced ||
                    (At.is(ProtocolStep::ArriveAfterCopies) &&
                     Own.CopyIsInGroup && Own.Next >= Own.CopyStart);
    const int64_t Bytes =
        Of.Uncounted.contains(At.Object) ? 0 : At.Bytes.value_or(0);
    if (At.is(ProtocolStep::Arrive))
      Own.Tokens[At.Object] = Barrier.Number;
    for (unsigned Left = Own.Threads.size(); Left > 0; --Left) {
      Barrier.Bytes += At.is(ProtocolStep::Deliver) ? -Bytes : Bytes;
      Barrier.Pending -= At.Count.value_or(0);
      if (Barrier.Pending > 0 || Barrier.Bytes != 0 || Barrier.Held)
        continue;
      Barrier.Pending += Barrier.Expected;
      ++Barrier.Number;
    }
  }

  bool passesProtocol(Runner &Own, const Step &At) {
    const ProtocolStep::KindTy Kind = At.Source->Kind;
    if (!At.Source->isOnBarrier())
      return !Own.Copy || Own.Next < Own.CopyStart ||
             !Own.Copy->pass(*At.Source, At.Count.value_or(0));
    if (Kind < ProtocolStep::Init)
      return passesNamed(Own, At);
    if (Kind == ProtocolStep::Init) {
      const int64_t Count = At.Count.value_or(1);
      Phases.insert_or_assign(At.Object, Phase{Count, Count});
      return true;
    }
    const auto Barrier = Phases.find(At.Object);
    if (Barrier == Phases.end())
      return false;
    if (Kind < ProtocolStep::WaitPhase) {
      signal(Own, At, Barrier->second);
      return true;
    }
    const int64_t Number = Barrier->second.Number;
    return At.Count ? ((Number ^ *At.Count) & 1) != 0
                    : Number > Own.Tokens[At.Object];
  }

  bool pass(Runner &Own, const Step &At) {
    switch (At.Kind) {
    case Step::Unknown:
      return false;
    case Step::MeetWarp:
    case Step::MeetBlock:
      return meets(Own, At.Position, At.Kind == Step::MeetWarp);
    case Step::BlockBarrier:
      return passesBlockBarrier(Own);
    case Step::Protocol:
      return passesProtocol(Own, At);
    }
    llvm_unreachable("unknown step");
  }

  std::optional<Deadlock> stuckAt(const Step &At, unsigned Thread) const {
    const Witness By{Thread, Thread, {}, nullptr};
    if (At.is(ProtocolStep::NamedSync) && Named.contains(At.Object))
      return Deadlock{At.Source, By, At.Count.value_or(0),
                      std::llround(Named.at(At.Object).Arrived), 0};
    if (!At.is(ProtocolStep::WaitPhase))
      return std::nullopt;
    const Phase &Barrier = Phases.at(At.Object);
    return Deadlock{At.Source, By, Barrier.Expected,
                    Barrier.Expected - Barrier.Pending, Barrier.Bytes};
  }

  const Schedule &Of;
  std::vector<Runner> Runners;
  std::map<int64_t, NamedBarrier> Named;
  std::map<int64_t, Phase> Phases;
  bool Signalled = false;
};

Schedule::Schedule(const KernelTrace &Trace, Valuation Numbers)
    : Run(std::move(Numbers)), Programs(programsOf(Trace, Run)) {
  for (const Program &Each : Programs) {
    std::set<int64_t> Used;
    for (const Step &At : Each.Steps)
      if (At.is(ProtocolStep::NamedArrive) || At.is(ProtocolStep::NamedSync))
        Used.insert(At.Object);
      else if (At.is(ProtocolStep::Deliver) && !At.Bytes)
        Uncounted.insert(At.Object);
    for (const int64_t Number : Used)
      Users[{Number, warpOf(Each.Threads.front())}] += Each.Threads.size();
  }
}

bool Schedule::canMeet(const MemoryAccess &A, const MemoryAccess &B,
                       ThreadPair Pair) {
  const auto PlaceOf = [&](const MemoryAccess &Access, unsigned Thread) {
    const auto Own = find_if(Programs, [&](const Program &Each) {
      return Each.Threads.contains(Thread);
    });
    return Place(Own - Programs.begin(), Own->indexAt(Access.Position),
                 Access.Completes, Access.ByWarp);
  };
  const auto [Entry, IsNew] =
      Known.try_emplace({PlaceOf(A, Pair.Thread), PlaceOf(B, Pair.Other),
                         Pair.Thread == Pair.Other});
  if (!IsNew)
    return Entry->second;
  Play Block(*this);
  if (!Block.hold(A, Pair.Thread) || !Block.hold(B, Pair.Other))
    return false;
  Block.advance();
  return Entry->second = Block.reachedGoals();
}

Schedule::Outcome Schedule::playOut() const {
  Play Block(*this);
  Block.advance();
  return Block.outcome();
}

bool needsSchedule(const KernelTrace &Trace, const MemoryAccess &Earlier,
                   const MemoryAccess &Later, ThreadPair Pair,
                   Interval Window) {
  const auto IsAlike = [&](Value Operand) {
    return !Operand ||
           (!Operand->VariesBy && Trace.Values.symbolicPart(Operand)->Uniform &&
            Operand->at(Pair.Thread) == Operand->at(Pair.Other));
  };
  return any_of(between(Trace.Protocol, Window.Low,
                        std::min<int64_t>(Window.High, UINT_MAX)),
                [&](const ProtocolStep &Each) {
                  const unsigned Present =
                      Each.Path->Threads.contains(Pair.Thread) +
                      Each.Path->Threads.contains(Pair.Other);
                  if (!Each.isOnBarrier() || Present == 0)
                    return false;
                  return Present == 1 || variesBy(*Each.Path) ||
                         !IsAlike(Each.Object) || !IsAlike(Each.Count) ||
                         Interval{Earlier.Position, Later.Position}.contains(
                             Each.Position);
                });
}

} // namespace warptidy
