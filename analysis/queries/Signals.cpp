// Finds tickets and flags that do not order what they publish.
//
// A signal is one thread's atomic operation or volatile write, after which
// another block reads. That block either polls the place, or reads only if its
// own ticket says that it is the last. A write that such a read meets must
// happen before the signal: it is the signalling thread's own or a barrier lies
// between, and so does a fence for the device.

#include "analysis/queries/BlockPairs.h"
#include "analysis/queries/WitnessSearch.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr size_t MaxSignals = 8, MaxPublished = 64;

bool dependsOn(const PathCondition &Place, Value Wanted) {
  return any_of(Place.steps(), [&](const PathCondition *Step) {
    return isMadeFrom(Step->Condition, Wanted);
  });
}

/// A loop that takes numbers from a counter hands out work, and waits for none.
bool isFedByQueue(const PathCondition &Place) {
  return any_of(Place.steps(), [](const PathCondition *Step) {
    return (Step->EntersLoop || Step->RepeatsLoop) &&
           (Step->Condition->From & (origin::Atomic | origin::Exchanged));
  });
}

/// Two atomics that only add to one place need no order.
bool takesResult(const MemoryAccess &Read, const MemoryAccess &Write) {
  return Read.Kind == MemoryAccess::Read || Write.Kind == MemoryAccess::Write ||
         Read.MayInitialise || Read.Stored->is(0);
}

class SignalFinder {
public:
  explicit SignalFinder(const KernelTrace &Trace) : Trace(Trace) {}

  std::vector<GridRace> run() && {
    std::vector<const MemoryAccess *> Signals;
    for (const MemoryAccess &Each : Trace.Accesses)
      if (Signals.size() < MaxSignals && !Each.Polls &&
          (Each.Kind == MemoryAccess::Atomic ||
           (Each.Kind == MemoryAccess::Write && Each.Volatile)) &&
          Each.Path->Threads.size() == 1 && BlockPair::canPlace(Each))
        Signals.push_back(&Each);
    if (Signals.empty())
      return {};
    for (BlockPair &Blocks : BlockPair::all(Trace, /*ByLaunch=*/false))
      for (const MemoryAccess *Signal : Signals)
        check(Blocks, *Signal);
    // A write needs only one signal that is in order.
    erase_if(Found, [&](const GridRace &Each) {
      return Published.contains(Each.Earlier);
    });
    // A repair for the last write serves the others.
    std::ranges::sort(Found, {}, [](const GridRace &Each) {
      return std::tuple(Each.Kind, -int64_t(Each.Earlier->Position),
                        Each.Signal->Position, Each.Block);
    });
    SmallPtrSet<const clang::Stmt *, 4> Reported;
    std::vector<GridRace> Kept;
    for (GridRace &Each : Found)
      if (Reported.insert(Each.Signal->At.Where).second)
        Kept.push_back(std::move(Each));
    return Kept;
  }

private:
  /// Whether what \p Ticket returned decides about \p Access.
  bool isGuardedBy(const MemoryAccess &Access, const MemoryAccess &Ticket) {
    if (Access.Position < Ticket.Position || isFedByQueue(*Access.Path) ||
        isFedByQueue(*Ticket.Path))
      return false;
    if (dependsOn(*Access.Path, Ticket.Loaded))
      return true;
    Origins New = 0;
    for (const PathCondition *Step : Access.Path->steps())
      if (!Ticket.Path->descendsFrom(Step))
        New |= Step->Condition->From;
    const unsigned From = Ticket.Position, To = Access.Position;
    return (New & origin::Vote) ||
           ((New & origin::Exchanged) &&
            (any_of(between(Trace.Accesses, From, To),
                    [&](const MemoryAccess &Each) {
                      return Each.Object->Where == Space::Shared &&
                             Each.Stored &&
                             (isMadeFrom(Each.Stored, Ticket.Loaded) ||
                              dependsOn(*Each.Path, Ticket.Loaded));
                    }) ||
             any_of(between(Trace.WarpCalls, From, To),
                    [&](const WarpCall &Each) {
                      return isMadeFrom(Each.Data, Ticket.Loaded);
                    })));
  }

  void check(BlockPair &Blocks, const MemoryAccess &Signal) {
    const auto Meets = [&](const MemoryAccess &Other) {
      return Other.Object == Signal.Object && BlockPair::canPlace(Other) &&
             !Blocks.meet(Signal, Other, BlockPair::Perhaps).empty();
    };
    const auto Poll = find_if(Trace.Accesses, [&](const MemoryAccess &Each) {
      return Each.Polls && Meets(Each);
    });
    const bool IsTicket = Poll == Trace.Accesses.end();
    if (IsTicket && (Signal.Kind != MemoryAccess::Atomic || !Meets(Signal)))
      return;

    std::vector<const MemoryAccess *> Reads;
    for (const MemoryAccess &Each : Trace.Accesses)
      if (Reads.size() < MaxPublished && Each.Kind != MemoryAccess::Write &&
          !Each.Polls && BlockPair::canPlace(Each) && isWritten(*Each.Object) &&
          (IsTicket ? isGuardedBy(Each, Signal)
                    : Each.Position > Poll->Position &&
                          Each.Kind == MemoryAccess::Read) &&
          !Meets(Each) && !isPolled(Each))
        Reads.push_back(&Each);
    if (Reads.empty())
      return;
    size_t Writes = 0;
    for (const MemoryAccess &Write : Trace.Accesses) {
      if (Write.Kind == MemoryAccess::Read || Write.Polls ||
          &Write == &Signal || !BlockPair::canPlace(Write) ||
          (IsTicket ? isGuardedBy(Write, Signal)
                    : Write.Position > Signal.Position))
        continue;
      if (++Writes > MaxPublished)
        break;
      for (const MemoryAccess *Read : Reads)
        if (Read->Object == Write.Object && takesResult(*Read, Write) &&
            (!IsTicket || (Write.Position < Read->Position &&
                           !pollsBetween(Write, *Read))) &&
            judge(Blocks, Write, Signal, *Read))
          break;
    }
  }

  /// Then a flag orders the two, and not the ticket.
  bool pollsBetween(const MemoryAccess &From, const MemoryAccess &To) const {
    return any_of(between(Trace.Accesses, From.Position, To.Position),
                  std::mem_fn(&MemoryAccess::Polls));
  }

  bool isPolled(const MemoryAccess &Access) const {
    return any_of(Trace.Accesses, [&](const MemoryAccess &Each) {
      return Each.Polls && Each.Address == Access.Address;
    });
  }

  bool isWritten(const MemoryObject &Object) {
    if (Written.empty())
      for (const MemoryAccess &Each : Trace.Accesses)
        if (Each.Kind != MemoryAccess::Read)
          Written.insert(Each.Object);
    return Written.contains(&Object);
  }

  bool happensBefore(const MemoryAccess &Write, unsigned Writer,
                     const MemoryAccess &Signal) const {
    const unsigned Sender = Signal.Path->Threads.front();
    const unsigned From = Write.Position, To = Signal.Position;
    return From < To &&
           (Writer == Sender || !between(Trace.Protocol, From, To).empty() ||
            any_of(
                between(Trace.Syncs, From, To),
                [&](const Sync &Each) {
                  return !Each.Mask || warpOf(Writer) == warpOf(Sender);
                }));
  }

  /// False if the two do not meet.
  bool judge(BlockPair &Blocks, const MemoryAccess &Write,
             const MemoryAccess &Signal, const MemoryAccess &Read) {
    const SmallVector<ThreadPair, 0> Pairs =
        Blocks.meet(Write, Read, BlockPair::Perhaps);
    if (Pairs.empty() || meetsOtherBlocks(Trace, Write.Position, Read.Position))
      return false;
    const auto Add = [&](GridRace::KindTy Kind, ThreadPair Threads) {
      Found.push_back(Blocks.describe(Kind, Write, Read, Threads));
      Found.back().Signal = &Signal;
      return true;
    };
    // Data may single out the writer, and that may be the sender.
    const bool KnowsWriters =
        !variesBy(*Write.Path) || Write.Address->PerThread;
    for (const ThreadPair Threads : reverse(Pairs))
      if (KnowsWriters && !happensBefore(Write, Threads.Thread, Signal))
        return Add(GridRace::EarlySignal, Threads);
    const ArrayRef<Fence> Fences =
        between(Trace.Fences, Write.Position, Signal.Position);
    if (Trace.Unmodelled.empty() && Trace.LastRelease < Write.Position &&
        Write.Position < Signal.Position &&
        all_of(
            Fences,
            [](const Fence &Each) { return Each.Kind == Fence::ForBlock; }))
      return Add(Fences.empty() ? GridRace::NoFence : GridRace::NarrowFence,
                 Pairs.front());
    Published.insert(&Write);
    return true;
  }

  const KernelTrace &Trace;
  std::vector<GridRace> Found;
  SmallPtrSet<const MemoryObject *, 8> Written;
  SmallPtrSet<const MemoryAccess *, 8> Published;
};

} // namespace

std::vector<GridRace> findBadSignals(const KernelTrace &Trace) {
  return SignalFinder(Trace).run();
}

} // namespace warptidy
