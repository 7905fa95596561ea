#include "analysis/KernelRun.h"
#include "analysis/Debugging.h"
#include "analysis/SharedFaults.h"
#include "analysis/execution/Execute.h"
#include "analysis/launches/ShapeGuess.h"
#include "analysis/queries/Proof.h"

using namespace clang;

namespace warptidy {

/// Steps after which no further shape is tried.
static constexpr unsigned MaxGuessSteps = 700'000;
/// Steps beyond which a kernel is not executed again for a proof.
static constexpr unsigned MaxProofSteps = 20'000;

static KernelRun query(std::unique_ptr<KernelTrace> Trace) {
  KernelRun Run;
  RaceSearch Search;
  Run.Races = findRaces(*Trace, &Search);
  Run.RanOut = Search.RanOut;
  Run.Divergences = findDivergences(*Trace);
  Run.Deadlocks = findDeadlocks(*Trace);
  Run.Shifts = findBadShifts(*Trace);
  Run.Masks = findBadMasks(*Trace);
  Run.Cost = Trace->Steps;
  Run.Trace = std::move(Trace);
  return Run;
}

/// An array with a cell for each thread, half of which nobody writes.
static bool underfillsArray(const KernelTrace &Trace) {
  std::map<const MemoryObject *, int64_t> Highest;
  std::set<const MemoryObject *> PerThread;
  for (const MemoryAccess &Access : Trace.Accesses) {
    if (Access.Kind == MemoryAccess::Read ||
        Access.Object->Where != Space::Shared || !Access.Object->Size)
      continue;
    const Value Offset = offsetOf(Trace, Access);
    int64_t &End = Highest[Access.Object];
    End = std::max(End,
                   Offset->isConcrete() ? Offset->Bounds.High : Interval::Most);
    if (Offset->PerThread && Offset->PerThread->Distinct)
      PerThread.insert(Access.Object);
  }
  return !PerThread.empty() &&
         llvm::all_of(PerThread, [&](const MemoryObject *Array) {
           return Highest[Array] < *Array->Size / 2;
         });
}

/// Barriers, warp numbers and launch bounds say that a kernel is meant for
/// several warps.
static unsigned unlikeliness(const KernelTrace &Trace,
                             const KernelTrace &Sample) {
  const bool ForWarps =
      Sample.NumbersWarps || launchBound(Sample.Root) > WarpSize ||
      llvm::any_of(Sample.Syncs,
                   [](const Sync &Each) { return Each.NeedsAll; });
  const bool Cooperates =
      !Sample.Syncs.empty() || !Sample.WarpCalls.empty() ||
      llvm::any_of(Sample.Objects, [](const MemoryObject &Each) {
        return Each.Where == Space::Shared;
      });
  if (Cooperates && Trace.threads() < WarpSize)
    return 2;
  // Roles that meet at named barriers or mbarriers are laid out for one shape.
  const unsigned Bound = launchBound(Sample.Root);
  if (Bound && Trace.threads() != Bound &&
      llvm::any_of(Sample.Protocol, std::mem_fn(&ProtocolStep::isOnBarrier)))
    return 1;
  return underfillsArray(Trace) || (ForWarps && Trace.threads() <= WarpSize);
}

static std::unique_ptr<KernelTrace> sampleOf(const FunctionDecl &Kernel,
                                             Launch Start,
                                             ArrayRef<ParseError> Errors) {
  Start.Block = {2 * WarpSize, 1, 1};
  return execute(Kernel, Start, Errors);
}

std::vector<std::unique_ptr<KernelTrace>>
tracesThatSuit(const KernelTrace &Chosen, const Launch &Start,
               ArrayRef<ParseError> Errors) {
  const auto Sample = sampleOf(Chosen.Root, Start, Errors);
  const auto ScoreOf = [&](const KernelTrace &Trace) {
    return shapePenalty(Trace) + unlikeliness(Trace, *Sample);
  };
  const unsigned Best = ScoreOf(Chosen);
  std::vector<std::unique_ptr<KernelTrace>> Traces;
  Launch Trial = Start;
  for (const Dim3 &Shape : candidateShapes(*Sample, Start.Block)) {
    Trial.Block = Shape;
    if (Shape == Chosen.Start.Block)
      continue;
    if (auto Trace = execute(Chosen.Root, Trial, Errors);
        ScoreOf(*Trace) <= Best)
      Traces.push_back(std::move(Trace));
  }
  return Traces;
}

static KernelRun runWithBestShape(const FunctionDecl &Kernel,
                                  const Launch &Start,
                                  ArrayRef<ParseError> Errors) {
  Launch Trial = Start;
  const std::unique_ptr<KernelTrace> Sample = sampleOf(Kernel, Start, Errors);
  unsigned Cost = Sample->Steps, Best = UINT_MAX;
  KernelRun Chosen;
  for (const Dim3 &Shape : candidateShapes(*Sample, Start.Block)) {
    if (Chosen.Trace &&
        (Cost > MaxGuessSteps || (Best == 0 && !Chosen.hasFaults())))
      break;
    Trial.Block = Shape;
    std::unique_ptr<KernelTrace> Trace = execute(Kernel, Trial, Errors);
    Cost += Trace->Steps;
    const unsigned Score = shapePenalty(*Trace) + unlikeliness(*Trace, *Sample);
    if (Score < Best)
      Chosen = query(std::move(Trace));
    else if (Score == Best && Chosen.hasFaults())
      keepShared(Chosen, query(std::move(Trace)));
    Best = std::min(Best, Score);
  }
  // Generic code reads threadIdx.y even where blocks have one row.
  const auto Collides = [](const Race &Each) {
    return Each.Kind == Race::Collision;
  };
  Trial.Block = {Chosen.Trace->Start.Block.X, 1, 1};
  if (!Start.Block.Y && Chosen.Trace->threads() > Trial.Block.X &&
      llvm::any_of(Chosen.Races, Collides) &&
      llvm::none_of(query(execute(Kernel, Trial, Errors)).Races, Collides))
    llvm::erase_if(Chosen.Races, Collides);
  Chosen.Cost = Cost;
  return Chosen;
}

/// A few rounds of a tree whose size is a parameter miss its last steps. So try
/// whole trees, and keep the races that all sizes which suit the kernel have.
static KernelRun runWholeTrees(const KernelTrace &Open,
                               ArrayRef<ParseError> Errors) {
  const unsigned Index = Open.TreeSizes.front(), Block = Open.threads();
  Launch Trial = Open.Start;
  Trial.Arguments.resize(std::max<size_t>(Trial.Arguments.size(), Index + 1));
  KernelRun Chosen;
  unsigned Suiting = 0;
  for (const unsigned Size : {2 * Block, Block, 4 * Block, 8U}) {
    Trial.Arguments[Index] = {Size, std::nullopt};
    std::unique_ptr<KernelTrace> Trace = execute(Open.Root, Trial, Errors);
    if (shapePenalty(*Trace))
      continue;
    KernelRun Sized;
    Sized.Races = findRaces(*Trace);
    Sized.Trace = std::move(Trace);
    for (Race &Each : Sized.Races)
      Each.By.Inputs.emplace_back(Open.Root.getParamDecl(Index)->getName(),
                                  Size);
    if (Suiting++)
      keepShared(Chosen, Sized);
    else
      Chosen = std::move(Sized);
    if (Chosen.Races.empty())
      break;
  }
  return Suiting > 1 ? std::move(Chosen) : KernelRun();
}

static Doubts prove(const KernelTrace &Trace, ArrayRef<ParseError> Errors) {
  Doubts Open = tryToProve(Trace);
  Doubts Others = Open;
  Others.erase(Undecided::Launch);
  if (Others != Doubts{Undecided::Loop} || Trace.Steps > MaxProofSteps)
    return Open;
  Launch General = Trace.Start;
  General.ForProof = true;
  return tryToProve(*execute(Trace.Root, General, Errors));
}

KernelRun runKernel(const FunctionDecl &Kernel, const Launch &Start,
                    ArrayRef<ParseError> Errors) {
  KernelRun Run = Start.Assumed ? runWithBestShape(Kernel, Start, Errors)
                                : query(execute(Kernel, Start, Errors));
  debugIfAsked(*Run.Trace);
  Run.Open =
      Run.hasFaults() ? Doubts{Undecided::Finding} : prove(*Run.Trace, Errors);
  if (Run.hasFaults() || Run.Trace->TreeSizes.size() != 1 ||
      Run.Cost > MaxGuessSteps / 8)
    return Run;
  KernelRun Sized = runWholeTrees(*Run.Trace, Errors);
  Sized.Cost = Run.Cost;
  Sized.Open = {Undecided::Finding};
  return Sized.hasFaults() ? std::move(Sized) : std::move(Run);
}

KernelRun runFunction(const FunctionDecl &Function,
                      ArrayRef<ParseError> Errors) {
  Launch Start;
  Start.Block = {WarpSize, 1, 1};
  KernelRun Run;
  Run.Trace = execute(Function, Start, Errors);
  Run.Shifts = findBadShifts(*Run.Trace);
  Run.Races = findRaces(*Run.Trace);
  const auto IsByOwnIndex = [&](const MemoryAccess *Access) {
    const Value Offset = offsetOf(*Run.Trace, *Access);
    return Access->Path->Exact && Offset->isConcrete() &&
           (Access->Object->Where == Space::Shared ||
            (Offset->PerThread && Offset->PerThread->Distinct));
  };
  llvm::erase_if(Run.Races, [&](const Race &Each) {
    return Each.Kind != Race::WithinWarp || !IsByOwnIndex(Each.Earlier) ||
           !IsByOwnIndex(Each.Later) || Run.Trace->ReadsThreadIndex[1] ||
           Run.Trace->ReadsThreadIndex[2];
  });
  return Run;
}

} // namespace warptidy
