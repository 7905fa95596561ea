#include "analysis/queries/AcrossBlocks.h"

using namespace llvm;

namespace warptidy {

/// The addresses at which one block makes the access that \p Like is one
/// execution of. Only conditions on sizes keep a thread away: data can be
/// anything.
static std::vector<int64_t> footprint(const Trace &Log, const Access &Like,
                                      Model &Block) {
  constexpr Origins Sizes =
      origin::Parameter | origin::BlockIndex | origin::GridSize;
  std::vector<int64_t> Addresses;
  for (const Access &Each : Log.Accesses) {
    if (Each.At.Where != Like.At.Where || Each.Object != Like.Object ||
        Each.Does != Like.Does || (Each.Address->From & origin::Untracked))
      continue;
    const SmallVector<const Path *> Steps = Each.When->steps();
    for (const unsigned Thread : Each.When->Threads)
      if (all_of(Steps, [&](const Path *Step) {
            return (Step->Condition->From & ~Sizes) ||
                   Block.evaluate(Step->Condition, Thread);
          }))
        Addresses.push_back(Block.evaluate(Each.Address, Thread));
  }
  sort(Addresses);
  return Addresses;
}

static bool meet(const Trace &Log, const Access &A, Model &BlockOfA,
                 const Access &B, Model &BlockOfB) {
  const std::vector<int64_t> OfB = footprint(Log, B, BlockOfB);
  return any_of(footprint(Log, A, BlockOfA), [&](int64_t Address) {
    const auto Next = upper_bound(OfB, wrappingSub(Address, B.Size));
    return Next != OfB.end() && wrappingSub(*Next, Address) < int64_t(A.Size);
  });
}

bool spansBlocks(const Trace &Log, const Race &Fault) {
  if (Fault.Later->Object->Where != Space::Global)
    return false;
  const Model::Defaults Numbers = Model::Defaults::generic(0);
  Model First(Log.threads(), Numbers);
  const auto MeetsFirst = [&](Model &Second) {
    return meet(Log, *Fault.Earlier, First, *Fault.Later, Second) ||
           meet(Log, *Fault.Earlier, Second, *Fault.Later, First);
  };
  bool NumbersBlocks = false;
  for (const Value Symbol : make_first_range(Log.Names)) {
    if (Symbol->From != origin::BlockIndex)
      continue;
    NumbersBlocks = true;
    Model Second(Log.threads(), Numbers);
    Second.assign(Symbol, 0, 1);
    if (MeetsFirst(Second))
      return true;
  }
  return !NumbersBlocks &&
         any_of(Log.Start.Grid, [](auto Extent) { return Extent > 1; });
}

} // namespace warptidy
