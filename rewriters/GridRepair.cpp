#include "rewriters/GridRepair.h"
#include "analysis/Syntax.h"
#include "rewriters/AtomicRepair.h"
#include "rewriters/Draft.h"

using namespace clang;

namespace warptidy {

static Repair widenAtomics(const UnitAnalysis &Unit, const GridRace &Fault) {
  Draft Work(Unit, *Fault.Later->At.Stack->Callee);
  llvm::SmallPtrSet<const Stmt *, 2> Done;
  for (const MemoryAccess *Each : {Fault.Earlier, Fault.Later}) {
    if (!Each->BlockScoped || !Done.insert(Each->At.Where).second)
      continue;
    const auto *Call = dyn_cast<CallExpr>(Each->At.Where);
    StringRef Name = Call && Work.Editor.rangeOf(*Call->getCallee()).isValid()
                         ? Work.Editor.textOf(*Call->getCallee())
                         : "";
    if (!Name.consume_back("_block"))
      return Repair::none("the atomic is not written out here");
    Work.relyOn(*Each->At.Stack->Callee);
    Work.Editor.replace(Work.Editor.rangeOf(*Call->getCallee()), Name.str());
  }
  return Work.finish("use the atomic of the whole device");
}

/// The innermost statement around the signal that begins after the write, and
/// that the whole block reaches if it must.
static const Statement *placeBefore(Draft &Work, const KernelTrace &Trace,
                                    const GridRace &Fault, bool ForAll) {
  for (const Statement &Each : reverse(between(
           Trace.Statements, Fault.Earlier->Position, Fault.Signal->Position)))
    if (const Spot At = spotOf(Each);
        Each.End > Fault.Signal->Position && !isa<CompoundStmt>(At.Where) &&
        Work.Editor.canSurround(*At.Where, *At.Function) &&
        !isAlsoHostCode(*At.Function) &&
        (!ForAll || (!firstSplit(Each.Path) && !Work.Runs.splitBefore(At))))
      return &Each;
  return nullptr;
}

static Repair orderSignal(const UnitAnalysis &Unit, const KernelRun &Run,
                          const GridRace &Fault) {
  const KernelTrace &Trace = *Run.Trace;
  if (Fault.Earlier->Position > Fault.Signal->Position)
    return Repair::none("the signal must move behind the write");
  Draft Work(Unit, *Fault.Signal->At.Stack->Callee);
  const bool NeedsBarrier = Fault.Kind == GridRace::EarlySignal;
  const Statement *Before = placeBefore(Work, Trace, Fault, NeedsBarrier);
  if (!Before)
    return Repair::none(NeedsBarrier
                            ? "between the write and the signal there is no "
                              "place that the whole block passes"
                            : "there is no room for a fence before the signal");
  const Spot At = spotOf(*Before);
  const bool NeedsFence = none_of(
      between(Trace.Fences, Fault.Earlier->Position, Fault.Signal->Position),
      [](const Fence &Each) { return Each.Kind == Fence::ForDevice; });
  Work.relyOn(*At.Function);
  if (NeedsFence)
    Work.Editor.insertBefore(*At.Where, *At.Function, "__threadfence();");
  if (!NeedsBarrier)
    return Work.finish("add __threadfence() before the signal");

  if (const std::optional<std::string> Why = Work.Runs.doubtAbout(*At.Function))
    return Repair::none(*Why);
  if (llvm::Error Obstacle = Work.allowWaitIn(*At.Function, Divergent::No))
    return Repair::none(toString(std::move(Obstacle)));
  Work.assumeStandInFits(Run);
  Work.requireWholeBlock(At);
  Work.Editor.insertBefore(*At.Where, *At.Function, "__syncthreads();");
  return Work.finish(
      NeedsFence ? "add __threadfence() and __syncthreads() before the signal"
                 : "add __syncthreads() before the signal");
}

Repair repairGridRace(const UnitAnalysis &Unit, const KernelRun &Run,
                      const GridRace &Fault) {
  if (Fault.Signal)
    return orderSignal(Unit, Run, Fault);
  if (Fault.Kind == GridRace::NarrowAtomic)
    return widenAtomics(Unit, Fault);
  if (Fault.Updates)
    return repairCollision(Unit, {Race::Collision, Fault.Earlier, Fault.Later,
                                  Fault.By, Fault.Offset, /*Updates=*/true});
  return Repair::none("no barrier of a block orders two blocks, so the kernel "
                      "must be split into two launches");
}

} // namespace warptidy
