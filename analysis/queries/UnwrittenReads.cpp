// Finds values from shared memory that nothing wrote, and that are used.
//
// One pass over the trace keeps the state of each byte. A write that perhaps
// happens makes its bytes good. A read that surely happens marks its value if
// the bytes are not, and the mark follows the value through arithmetic,
// shuffles and shared memory until it reaches a use.

#include "analysis/queries/Scenario.h"
#include "cuda/SharedMemory.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Accesses times threads, in one block.
constexpr uint64_t MaxMarkingWork = 4'000'000;

class UnwrittenFinder {
public:
  UnwrittenFinder(const KernelTrace &Trace, Scenario &Block,
                  std::vector<UnwrittenRead> &Found)
      : Trace(Trace), Block(Block), Found(Found) {
    for (const WarpCall &Call : Trace.WarpCalls)
      if (Call.Result)
        Shuffles[Call.Result] = &Call;
  }

  void run() {
    for (const MemoryAccess &Access : Trace.Accesses) {
      if (Work > MaxMarkingWork)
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
  /// One more than an index into Sources, or one of the two below.
  using Mark = int32_t;
  static constexpr Mark Good = 0, Fresh = -1;
  /// For each thread; empty if all are Good.
  using Marks = SmallVector<Mark, 0>;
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
    const Marks Stored = storedBy(Write);
    if (!Block.knows(Offset)) {
      // Counting in a bin gives it no first value.
      Object.IsGood = !Write.Increments;
      return;
    }
    Object.IsTouched = true;
    Work += Trace.threads();
    const SmallVector<int64_t, 0> Offsets = Block.numbers(Offset);
    const ThreadSet &Certain = Block.surely(*Write.Path);
    for (const unsigned Thread : Threads)
      if (fits(Object, Offsets[Thread], Write.Size))
        std::fill_n(&Object.State[Offsets[Thread]], Write.Size,
                    Stored.empty() || !Certain.contains(Thread)
                        ? Good
                        : Stored[Thread]);
  }

  /// A structure may be copied with members that nobody reads.
  Marks storedBy(const MemoryAccess &Write) {
    return Write.Stored && Write.Size <= sizeof(double) && !Sources.empty()
               ? marksOf(Write.Stored)
               : Marks();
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
      Work += Trace.threads();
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
    Work += Trace.threads();
    const SmallVector<int64_t, 0> Offsets =
        IsKnown ? Block.numbers(Offset)
                : SmallVector<int64_t, 0>(Trace.threads(), 0);
    for (const unsigned Thread : Block.surely(*Read.Path)) {
      const int64_t At = Offsets[Thread];
      Mark Own = fits(Object, At, Read.Size) ? Object.State[At] : Good;
      if (Own == Fresh) {
        if (Work > MaxMarkingWork ||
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
      Marks &Loaded = Known[Read.Loaded];
      Loaded.resize(Trace.threads());
      Loaded[Thread] = Own;
    }
  }

  bool isOpen(Value Subject) const {
    return (Subject->From & origin::Exchanged) && !Known.contains(Subject);
  }

  /// With a stack of its own, since a chain of float operations has any length.
  Marks marksOf(Value Subject) {
    for (SmallVector<Value> Pending{Subject}; !Pending.empty();) {
      const Value Next = Pending.back();
      const size_t Before = Pending.size();
      if (isOpen(Next)) {
        Marks Own = follow(Next, Pending);
        if (Pending.size() > Before)
          continue;
        Known[Next] = std::move(Own);
      }
      Pending.pop_back();
    }
    return Known.lookup(Subject);
  }

  /// Adds to \p Missing the parts that must be followed first.
  Marks follow(Value Subject, SmallVectorImpl<Value> &Missing) {
    Marks All;
    const auto Add = [&](Value Part, function_ref<int64_t(unsigned)> From) {
      if (isOpen(Part))
        Missing.push_back(Part);
      const Marks Theirs = Known.lookup(Part);
      Work += Theirs.size();
      for (unsigned Thread = 0; Thread < Theirs.size(); ++Thread)
        if (const int64_t Other = From(Thread);
            Interval{0, Trace.threads() - 1}.contains(Other) && Theirs[Other]) {
          All.resize(Trace.threads());
          All[Thread] = All[Thread] ? All[Thread] : Theirs[Other];
        }
    };
    const auto Own = [](unsigned Thread) -> int64_t { return Thread; };
    if (const WarpCall *Shuffle = Shuffles.lookup(Subject)) {
      Add(Shuffle->Data,
          [&](unsigned Thread) { return Shuffle->Source->at(Thread); });
    } else if (Subject->Kind == Op::Select) {
      const Value Test = Subject->Operands[0];
      Add(Test, Own);
      if (!Block.knows(Test))
        return All;
      const SmallVector<int64_t, 0> Taken = Block.numbers(Test);
      for (const bool Then : {true, false})
        Add(Subject->Operands[Then ? 1 : 2], [&](unsigned Thread) -> int64_t {
          return bool(Taken[Thread]) == Then ? int64_t(Thread) : -1;
        });
    } else if (!(Subject->From & origin::Opaque) && !mayBeMasked(Subject)) {
      for (const Term &Each : Subject->Terms)
        Add(Each.Part, Own);
      for (const Value Each :
           Subject->Inputs.empty() ? Subject->Operands : Subject->Inputs)
        Add(Each, Own);
    }
    return All;
  }

  /// Code drops a value without a branch by `valid * x` or `valid && x`.
  static bool mayBeMasked(Value Operation) {
    const auto IsMask = [](Value Each) {
      const Value Number = Each->Inputs.size() == 1 ? Each->Inputs[0] : Each;
      return !Number->isConstant() && !(Number->From & origin::Exchanged) &&
             Number->isBoolean();
    };
    return any_of(Operation->Inputs, IsMask) ||
           ((Operation->Kind == Op::Mul || Operation->Kind == Op::And) &&
            any_of(Operation->Operands, IsMask));
  }

  void checkUses(const MemoryAccess &Access) {
    const auto Check = [&](UnwrittenRead::KindTy Kind, const Marks &Used,
                           const ThreadSet &Threads) {
      for (const unsigned Thread : Used.empty() ? ThreadSet() : Threads)
        if (Used[Thread])
          return report(Kind, Used[Thread], Access, Thread);
    };
    const ThreadSet &Threads = Block.surely(*Access.Path);
    Check(UnwrittenRead::Addresses, marksOf(Access.Address), Threads);
    if (Access.Kind == MemoryAccess::Read)
      return;
    if (Access.Object->Where == Space::Global ||
        Access.Kind == MemoryAccess::Atomic)
      Check(UnwrittenRead::Stores, storedBy(Access), Threads);
    if (Access.Object->Where == Space::Global && Access.Path->Condition)
      Check(UnwrittenRead::Decides, marksOf(Access.Path->Condition),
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
  DenseMap<Value, Marks> Known;
  DenseMap<Value, const WarpCall *> Shuffles;
  uint64_t Work = 0;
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
