#include "analysis/MemoryFaults.h"
#include "analysis/execution/Execute.h"

using namespace clang;

namespace warptidy {

/// Keeps the faults whose statement is also at fault in \p Other.
template <typename Fault>
static void keepAlsoIn(std::vector<Fault> &Faults, const KernelTrace &Other,
                       std::vector<Fault> (*Find)(const KernelTrace &),
                       const MemoryAccess *Fault::*Access) {
  if (Faults.empty())
    return;
  const std::vector<Fault> Others = Find(Other);
  llvm::erase_if(Faults, [&](const Fault &Own) {
    return llvm::none_of(Others, [&](const Fault &Theirs) {
      return (Own.*Access)->At.Where == (Theirs.*Access)->At.Where;
    });
  });
}

/// The real block may have any shape, so a fault must show in a block of one
/// thread too, and in all that suit the kernel.
static void keepForAnyShape(KernelRun &Run, ArrayRef<ParseError> Errors) {
  if (Run.GridRaces.empty() && Run.Overruns.empty() && Run.Unwritten.empty())
    return;
  Launch Open = Run.Trace->Start;
  Open.Block = {0, 0, 0};
  std::vector<std::unique_ptr<KernelTrace>> Others =
      tracesThatSuit(*Run.Trace, Open, Errors);
  Open.Block = {1, 1, 1};
  Others.push_back(execute(Run.Trace->Root, Open, Errors));
  for (const std::unique_ptr<KernelTrace> &Other : Others) {
    keepAlsoIn(Run.GridRaces, *Other, findGridRaces, &GridRace::Later);
    keepAlsoIn(Run.Overruns, *Other, findOverruns, &Overrun::Access);
    keepAlsoIn(Run.Unwritten, *Other, findUnwrittenReads, &UnwrittenRead::Read);
  }
  // A larger block than any that was tried may fill the rest of an array.
  llvm::erase_if(Run.Unwritten, [&](const UnwrittenRead &Fault) {
    return llvm::any_of(between(Run.Trace->Accesses, 0, Fault.Read->Position),
                        [&](const MemoryAccess &Each) {
                          return Each.Object == Fault.Read->Object &&
                                 Each.Kind == MemoryAccess::Write;
                        });
  });
}

void addMemoryFaults(KernelRun &Run, const KernelRun *Concrete, bool HasGuesses,
                     ArrayRef<ParseError> Errors) {
  const KernelTrace &Trace = *Run.Trace;
  if (Trace.LostControlFlow)
    return;
  if (!HasGuesses) {
    Run.GridRaces = findGridRaces(Trace);
    Run.Overruns = findOverruns(Trace);
    if (Run.Divergences.empty())
      Run.Unwritten = findUnwrittenReads(Trace);
    if (Trace.Start.Assumed)
      keepForAnyShape(Run, Errors);
  }
  llvm::append_range(Run.GridRaces, findBadSignals(Trace));

  llvm::SmallPtrSet<const Stmt *, 8> Racing;
  llvm::SmallPtrSet<const ValueDecl *, 8> Spoilt;
  for (const KernelRun *Each : {&std::as_const(Run), Concrete})
    for (const Race &Fault : Each ? ArrayRef(Each->Races) : ArrayRef<Race>()) {
      Racing.insert_range(
          std::array{Fault.Earlier->At.Where, Fault.Later->At.Where});
      Spoilt.insert(Fault.Later->Object->Decl);
    }
  for (const Overrun &Fault : Run.Overruns)
    Spoilt.insert(Fault.Array);
  llvm::erase_if(Run.GridRaces, [&](const GridRace &Fault) {
    return Racing.contains(Fault.Earlier->At.Where) ||
           Racing.contains(Fault.Later->At.Where);
  });
  llvm::erase_if(Run.Unwritten, [&](const UnwrittenRead &Fault) {
    return Spoilt.contains(Fault.Read->Object->Decl);
  });
}

} // namespace warptidy
