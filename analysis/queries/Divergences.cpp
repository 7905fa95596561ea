// One thread reaches a barrier that another does not.

#include "analysis/Syntax.h"
#include "analysis/queries/WitnessSearch.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace warptidy {

/// Paths that are tried for one barrier in the source.
static constexpr unsigned MaxBarrierAttempts = 24;

/// The addresses that are read in \p Run, and that nobody writes.
static DenseSet<int64_t> unwrittenCells(const KernelTrace &Trace,
                                        Valuation &Run,
                                        const MemoryObject &Array) {
  DenseSet<int64_t> Read, Written;
  DenseSet<std::tuple<Value, const PathCondition *, unsigned>> Seen;
  for (const MemoryAccess &Access : Trace.Accesses) {
    const bool Reads = Access.Kind == MemoryAccess::Read;
    if (Access.Object != &Array ||
        !Seen.insert({Access.Address, Access.Path, Reads}).second)
      continue;
    // A write whose place is not known may be the one that fills a cell.
    if (!Reads && (Access.Address->From & origin::Opaque))
      return {};
    if (Reads && Access.Address->VariesBy)
      continue;
    const auto Addresses = Run.evaluateAll(Access.Address);
    for (const unsigned Thread : Access.Path->Threads)
      if (reaches(Run, *Access.Path, Thread))
        for (unsigned Byte = 0; Byte < (Reads ? 1 : Access.Size); ++Byte)
          (Reads ? Read : Written).insert(Addresses[Thread] + Byte);
  }
  set_subtract(Read, Written);
  return Read;
}

/// Finds a write to shared memory that an absent thread would have made, to a
/// cell that is read and that nobody else writes, and makes that thread the
/// witness's.
static void findWorkLeftUndone(const KernelTrace &Trace, Valuation &Run,
                               Divergence &Fault) {
  const PathCondition &Split = *Fault.Split;
  SmallVector<unsigned> Absent{Fault.By.Other};
  for (const unsigned Thread : Split.Parent->Threads)
    if (reaches(Run, *Split.Parent, Thread) &&
        !Run.evaluate(Split.Condition, Thread))
      Absent.push_back(Thread);
  DenseMap<const MemoryObject *, DenseSet<int64_t>> Unwritten;
  for (const MemoryAccess &Write : Trace.Accesses) {
    if (Write.Kind != MemoryAccess::Write ||
        Write.Object->Where != Space::Shared ||
        !Write.Path->descendsFrom(&Split))
      continue;
    const auto [Cells, IsNew] = Unwritten.try_emplace(Write.Object);
    if (IsNew)
      Cells->second = unwrittenCells(Trace, Run, *Write.Object);
    if (Cells->second.empty())
      continue;
    for (const unsigned Thread : Absent)
      if (Cells->second.contains(Run.evaluate(Write.Address, Thread)) &&
          all_of(Write.Path->steps(), [&](const PathCondition *Step) {
            return Step->Cause == Split.Cause ||
                   Run.evaluate(Step->Condition, Thread);
          })) {
        Fault.Undone = &Write;
        Fault.By.Other = Thread;
        return;
      }
  }
}

static void classify(const KernelTrace &Trace, Valuation &Run,
                     Divergence &Fault) {
  findWorkLeftUndone(Trace, Run, Fault);
  const unsigned Present = Fault.By.Thread, Absent = Fault.By.Other;
  const unsigned Position = Fault.Barrier->Position;
  for (const Event &Exit : Trace.Exits)
    if (Exit.Position < Position && reaches(Run, *Exit.Path, Absent)) {
      Fault.Kind = Divergence::Returned;
      Fault.Related = &Exit;
      return;
    }
  const auto Consider = [&](const Event &Other) {
    if (reaches(Run, *Other.Path, Absent) &&
        (Other.Position > Position || !reaches(Run, *Other.Path, Present)) &&
        (!Fault.Related || Other.Position < Fault.Related->Position)) {
      Fault.Kind = Divergence::WaitsElsewhere;
      Fault.Related = &Other;
      return true;
    }
    return false;
  };
  const bool SplitsWarp = Fault.Barrier->Path->Threads.lanes(warpOf(Absent));
  for (const Sync &Other : Trace.Syncs)
    if (!Other.Assumed && (!Other.Mask || SplitsWarp) && Consider(Other)) {
      Fault.WaitsAtBarrier = Other.NeedsAll;
      break;
    }
  for (const WarpCall &Other : Trace.WarpCalls)
    if (Other.Mask && SplitsWarp && Consider(Other)) {
      Fault.WaitsAtBarrier = false;
      break;
    }
}

/// Unaligned barriers pair up wherever they stand, if the two threads come to
/// equally many.
static bool meetsElsewhere(const KernelTrace &Trace, Valuation &Run,
                           const Sync &Barrier, unsigned Present,
                           unsigned Absent) {
  if (Barrier.Aligned)
    return false;
  int Surplus = 0;
  for (const Sync &Each : Trace.Syncs)
    if (Each.NeedsAll && !Each.Aligned)
      Surplus +=
          reaches(Run, *Each.Path, Present) - reaches(Run, *Each.Path, Absent);
  return Surplus == 0;
}

/// Whether the two threads hold the same symbols, so that only their indices
/// can make them differ on \p Condition.
static bool agreeOnSymbols(const KernelTrace &Trace, Value Condition,
                           unsigned Thread, unsigned Other) {
  Valuation Any(Trace.threads(), Valuation::Defaults::generic(0));
  bool Agree = !(Condition->VariesBy & origin::Opaque);
  forEachNode(Condition, [&](Value Part) {
    if (Agree && Part->Kind == Op::Symbol)
      Agree = all_of(Part->Operands, [&](Value Key) {
        return Any.evaluate(Key, Thread) == Any.evaluate(Key, Other);
      });
  });
  return Agree;
}

static std::optional<Divergence> divergeAt(const KernelTrace &Trace,
                                           const Sync &Barrier,
                                           const PathCondition &Split,
                                           bool SplitsByData) {
  const ThreadSet &Arriving = Barrier.Path->Threads;
  const ThreadSet Known = Split.Parent->Threads - Split.Threads;
  const ThreadSet Leaving =
      Known.empty() ? Split.Threads & Trace.Values.mayBe(Split.Condition, false)
                    : Known;
  if (Leaving.empty())
    return std::nullopt;
  const unsigned Middle = Leaving.next((Leaving.front() + Leaving.back()) / 2);
  const std::pair<unsigned, unsigned> Pairs[] = {
      {Arriving.front(), Known.empty() ? Leaving.back() : Leaving.front()},
      {Arriving.back(), Leaving.front()},
      {Arriving.front(), Middle},
      {Arriving.front(), Leaving.next(Arriving.front() + 1)}};
  for (const auto &[Present, Absent] : Pairs) {
    if (Present == Absent || Absent >= Trace.threads() ||
        !(SplitsByData || mayDiffer(Split.Condition) ||
          agreeOnSymbols(Trace, Split.Condition, Present, Absent)))
      continue;
    WitnessSearch Search(Trace, Present, Absent);
    Search.reach(*Barrier.Path, Present);
    Search.reach(*Split.Parent, Absent);
    Search.require(Goal::holds(Split.Condition, Absent, false));
    if (std::optional<Valuation> Run = Search.solve()) {
      Divergence Fault{Divergence::Skips, &Barrier, &Split,
                       Search.describe(*Run), nullptr};
      if (meetsElsewhere(Trace, *Run, Barrier, Present, Absent))
        return std::nullopt;
      classify(Trace, *Run, Fault);
      return Fault;
    }
  }
  return std::nullopt;
}

std::vector<Divergence>
findDivergences(const KernelTrace &Trace,
                const DenseSet<const clang::Stmt *> &DataSplits) {
  std::vector<Divergence> Found;
  DenseSet<const PathCondition *> Tried;
  DenseSet<const clang::Stmt *> Causes;
  DenseMap<const clang::Stmt *, unsigned> Attempts;
  for (const Sync &Barrier : Trace.Syncs) {
    // An unknown innermost condition may be what keeps the barrier from
    // running.
    if (!Barrier.NeedsAll ||
        (Barrier.Path->Condition && Barrier.Path->Condition->Uniform &&
         (Barrier.Path->Condition->From & origin::Opaque)))
      continue;
    for (const PathCondition *Split : Barrier.Path->steps()) {
      // One condition is one fault, however many barriers lie behind it.
      if (Causes.contains(Split->Cause))
        break;
      if (Split->Condition->Uniform || !Tried.insert(Split).second ||
          ++Attempts[Barrier.At.Where] > MaxBarrierAttempts)
        continue;
      const bool SplitsByData =
          !DataSplits.empty() && Split->Cause &&
          anyPart(Split->Cause, [&](const clang::Stmt &Part) {
            return DataSplits.contains(&Part);
          });
      if (std::optional<Divergence> Fault =
              divergeAt(Trace, Barrier, *Split, SplitsByData)) {
        Causes.insert(Split->Cause);
        Found.push_back(std::move(*Fault));
        break;
      }
    }
  }
  return Found;
}

} // namespace warptidy
