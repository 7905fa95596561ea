#include "analysis/queries/AcrossBlocks.h"

using namespace llvm;

namespace warptidy {

/// The addresses at which one block makes the access that \p Like is one
/// execution of. Only conditions on sizes keep a thread away: data can be
/// anything.
static std::vector<int64_t> footprint(const KernelTrace &Trace,
                                      const MemoryAccess &Like,
                                      Valuation &Block) {
  std::vector<int64_t> Addresses;
  for (const MemoryAccess &Each : Trace.Accesses) {
    if (Each.At.Where != Like.At.Where || Each.Object != Like.Object ||
        Each.Kind != Like.Kind || (Each.Address->From & origin::Untracked))
      continue;
    const SmallVector<const PathCondition *> Steps = Each.Path->steps();
    for (const unsigned Thread : Each.Path->Threads)
      if (all_of(Steps, [&](const PathCondition *Step) {
            return (Step->Condition->From & ~origin::Sizes) ||
                   Block.evaluate(Step->Condition, Thread);
          }))
        Addresses.push_back(Block.evaluate(Each.Address, Thread));
  }
  sort(Addresses);
  return Addresses;
}

static bool meet(const KernelTrace &Trace, const MemoryAccess &A,
                 Valuation &BlockOfA, const MemoryAccess &B,
                 Valuation &BlockOfB) {
  const std::vector<int64_t> OfB = footprint(Trace, B, BlockOfB);
  return any_of(footprint(Trace, A, BlockOfA), [&](int64_t Address) {
    const auto Next = upper_bound(OfB, wrappingSub(Address, B.Size));
    return Next != OfB.end() && wrappingSub(*Next, Address) < int64_t(A.Size);
  });
}

bool spansBlocks(const KernelTrace &Trace, const Race &Fault) {
  if (Fault.Later->Object->Where != Space::Global)
    return false;
  const Valuation::Defaults Numbers = Valuation::Defaults::generic(0);
  Valuation First(Trace.threads(), Numbers);
  const auto MeetsFirst = [&](Valuation &Second) {
    return meet(Trace, *Fault.Earlier, First, *Fault.Later, Second) ||
           meet(Trace, *Fault.Earlier, Second, *Fault.Later, First);
  };
  bool NumbersBlocks = false;
  for (const Value Symbol : make_first_range(Trace.Names)) {
    if (Symbol->From != origin::BlockIndex)
      continue;
    NumbersBlocks = true;
    Valuation Second(Trace.threads(), Numbers);
    Second.assign(Symbol, 0, 1);
    if (MeetsFirst(Second))
      return true;
  }
  return !NumbersBlocks &&
         any_of(Trace.Start.Grid, [](auto Extent) { return Extent > 1; });
}

} // namespace warptidy
