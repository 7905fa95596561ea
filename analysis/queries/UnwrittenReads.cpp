// Finds values from shared memory that nothing wrote, and that are used.
//
// One pass over the trace keeps the state of each byte. A write that perhaps
// happens makes its bytes good. A read that surely happens marks its value if
// the bytes are not, and the mark follows the value through arithmetic,
// shuffles and shared memory until it reaches a use.

#include "analysis/queries/MarkFlow.h"
#include "cuda/SharedMemory.h"

using namespace llvm;

namespace warptidy {
namespace {

class UnwrittenFinder {
public:
  UnwrittenFinder(const KernelTrace &Trace, Scenario &Block,
                  std::vector<UnwrittenRead> &Found)
      : Trace(Trace), Block(Block), Found(Found), Flow(Trace, Block) {}

  void run() {
    for (const MemoryAccess &Access : Trace.Accesses) {
      if (Flow.isSpent())
        return;
      if (!Sources.empty())
        checkUses(Access);
      if (Access.Object->Where != Space::Shared || !isTraced(*Access.Object))
        continue;
      if (Access.Kind == MemoryAccess::Write)
        write(Access);
      else
        read(Access);
    }
  }

private:
  /// Any other mark is one more than an index into Sources.
  static constexpr Mark Good = 0, Fresh = -1;
  struct Source {
    const MemoryAccess *Read;
    unsigned Thread;
    int64_t Offset;
  };
  struct Bytes {
    std::vector<Mark> State;
    /// Some write has perhaps happened; and one to a place that is not known.
    bool IsTouched = false, IsGood = false;
  };

  Bytes &bytesOf(const MemoryObject &Object) {
    Bytes &Each = Objects[&Object];
    if (Each.State.empty())
      Each.State.assign(
          std::clamp<int64_t>(Object.Size.value_or(MaxSharedBytes), 1,
                              MaxSharedBytes),
          Fresh);
    return Each;
  }

  /// Iterations that did not run may have written it, unless all that did run
  /// only update what it holds.
  bool isTraced(const MemoryObject &Object) {
    const auto [Entry, IsNew] =
        Traced.try_emplace(&Object, !Object.PartlyTraced);
    if (IsNew && Object.PartlyTraced && !Object.IsClobbered) {
      const auto IsFirstValue = [&](const MemoryAccess &Each) {
        return Each.Object == &Object && Each.Kind == MemoryAccess::Write &&
               !Each.Increments && Each.Position < Object.SkippedAt;
      };
      Entry->second = none_of(Trace.Accesses, IsFirstValue);
    }
    return Entry->second;
  }

  static bool fits(const Bytes &Object, int64_t Offset, unsigned Size) {
    return Interval{0, int64_t(Object.State.size()) - Size}.contains(Offset);
  }

  void write(const MemoryAccess &Write) {
    Bytes &Object = bytesOf(*Write.Object);
    const ThreadSet &Threads = Block.perhaps(*Write.Path);
    const Value Offset = offsetOf(Trace, Write);
    if (Object.IsGood || Threads.empty())
      return;
    const Marks Stored = Sources.empty() ? Marks() : Flow.storedBy(Write);
    if (!Block.knows(Offset)) {
      // Counting in a bin gives it no first value.
      Object.IsGood = !Write.Increments;
      return;
    }
    Object.IsTouched = true;
    Flow.spend();
    const SmallVector<int64_t, 0> Offsets = Block.numbers(Offset);
    const ThreadSet &Certain = Block.surely(*Write.Path);
    for (const unsigned Thread : Threads)
      if (fits(Object, Offsets[Thread], Write.Size))
        std::fill_n(&Object.State[Offsets[Thread]], Write.Size,
                    Stored.empty() || !Certain.contains(Thread)
                        ? Good
                        : Stored[Thread]);
  }

  /// Whether a write that the trace has later may come first, since no barrier
  /// lies between. That would be a race, and not this fault.
  bool mayBeOvertaken(const MemoryAccess &Read, unsigned Reader,
                      std::optional<int64_t> Byte) {
    unsigned End = UINT_MAX;
    for (const Sync &Each : between(Trace.Syncs, Read.Position))
      if (Each.NeedsAll && Each.Path->Threads == Trace.Values.allThreads()) {
        End = Each.Position;
        break;
      }
    for (const MemoryAccess &Write :
         between(Trace.Accesses, Read.Position, End)) {
      // As in `s[t] += s[t + d]`, which makes no cell good that was not.
      if (Write.Object != Read.Object || Write.Kind != MemoryAccess::Write ||
          Write.Increments || isMadeFrom(Write.Stored, Read.Loaded))
        continue;
      const Value Offset = offsetOf(Trace, Write);
      if (!Byte || !Block.knows(Offset))
        return true;
      if (Write.Address == Read.Address && Offset->PerThread &&
          Offset->PerThread->Distinct)
        continue;
      Flow.spend();
      const SmallVector<int64_t, 0> Offsets = Block.numbers(Offset);
      for (const unsigned Thread : Block.perhaps(*Write.Path))
        if (Thread != Reader &&
            Interval{0, Write.Size - 1}.contains(*Byte - Offsets[Thread]))
          return true;
    }
    return false;
  }

  void read(const MemoryAccess &Read) {
    Bytes &Object = bytesOf(*Read.Object);
    const Value Offset = offsetOf(Trace, Read);
    const bool IsKnown = Block.knows(Offset);
    const bool IsAtomic = Read.Kind == MemoryAccess::Atomic;
    // An exchange or a compare-and-swap may give a place its first value.
    if (IsAtomic && Read.MayInitialise)
      Object.IsGood = true;
    if (Object.IsGood || !Read.Loaded || (!IsKnown && Object.IsTouched) ||
        (!IsAtomic && (Read.Loaded->Kind != Op::Symbol ||
                       !is_contained(Read.Loaded->Operands, Read.Address))))
      return;
    Flow.spend();
    const SmallVector<int64_t, 0> Offsets =
        IsKnown ? Block.numbers(Offset)
                : SmallVector<int64_t, 0>(Trace.threads(), 0);
    for (const unsigned Thread : Block.surely(*Read.Path)) {
      const int64_t At = Offsets[Thread];
      Mark Own = fits(Object, At, Read.Size) ? Object.State[At] : Good;
      if (Own == Fresh) {
        if (Flow.isSpent() ||
            mayBeOvertaken(Read, Thread,
                           IsKnown ? std::optional(At) : std::nullopt))
          return;
        Sources.push_back({&Read, Thread, IsKnown ? At : UnknownOffset});
        Own = Sources.size();
      }
      if (Own == Good)
        continue;
      if (IsAtomic)
        return report(UnwrittenRead::Updates, Own, Read, Thread);
      Flow.mark(Read.Loaded, Thread, Own);
    }
  }

  void checkUses(const MemoryAccess &Access) {
    const auto Check = [&](UnwrittenRead::KindTy Kind, const Marks &Used,
                           const ThreadSet &Threads) {
      for (const unsigned Thread : Used.empty() ? ThreadSet() : Threads)
        if (Used[Thread])
          return report(Kind, Used[Thread], Access, Thread);
    };
    const ThreadSet &Threads = Block.surely(*Access.Path);
    Check(UnwrittenRead::Addresses, Flow.marksOf(Access.Address), Threads);
    if (Access.Kind == MemoryAccess::Read)
      return;
    if (Access.Object->Where == Space::Global ||
        Access.Kind == MemoryAccess::Atomic)
      if (const Marks Stored = Flow.storedBy(Access); !Stored.empty())
        Check(UnwrittenRead::Stores, Stored, Flow.keptFrom(Access));
    if (Access.Object->Where == Space::Global && Access.Path->Condition)
      Check(UnwrittenRead::Decides, Flow.marksOf(Access.Path->Condition),
            Block.surely(*Access.Path->Parent));
  }

  void report(UnwrittenRead::KindTy Kind, Mark Used, const MemoryAccess &Use,
              unsigned User) {
    const Source &From = Sources[Used - 1];
    if (none_of(Found, [&](const UnwrittenRead &Each) {
          return Each.Read->Object == From.Read->Object;
        }))
      Found.push_back({Kind, From.Read, &Use, Block.witness(From.Thread, User),
                       From.Offset});
  }

  const KernelTrace &Trace;
  Scenario &Block;
  std::vector<UnwrittenRead> &Found;
  std::map<const MemoryObject *, Bytes> Objects;
  DenseMap<const MemoryObject *, bool> Traced;
  std::vector<Source> Sources;
  MarkFlow Flow;
};

} // namespace

std::vector<UnwrittenRead> findUnwrittenReads(const KernelTrace &Trace) {
  const auto IsShared = [](const MemoryAccess &Each) {
    return Each.Object->Where == Space::Shared;
  };
  // With those the order of the trace is not that of time, or writes are
  // missing from it.
  if (none_of(Trace.Accesses, IsShared) || !Trace.Unmodelled.empty() ||
      Trace.Open.contains(Undecided::UntracedAccess) ||
      any_of(Trace.Protocol, std::mem_fn(&ProtocolStep::isOnBarrier)) ||
      any_of(Trace.Accesses, std::mem_fn(&MemoryAccess::Polls)))
    return {};
  std::vector<UnwrittenRead> Found;
  for (Scenario &Block : Scenario::ofEdges(Trace))
    UnwrittenFinder(Trace, Block, Found).run();
  return Found;
}

} // namespace warptidy
