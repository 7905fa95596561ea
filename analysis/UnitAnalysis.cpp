#include "analysis/UnitAnalysis.h"
#include "analysis/ConcreteRuns.h"
#include "analysis/SharedFaults.h"
#include "analysis/Syntax.h"
#include "analysis/UnreadCode.h"
#include "analysis/UserCode.h"
#include "analysis/execution/Execute.h"
#include "analysis/launches/ShapeGuess.h"
#include "support/Stopwatch.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace warptidy {

/// Steps for all instantiations and launches of one kernel together.
static constexpr unsigned MaxKernelSteps = 1'500'000;

namespace {

/// The definitions of device code, each with its instantiations.
class DeviceCodeFinder : public DynamicRecursiveASTVisitor {
public:
  struct Entry {
    FunctionDecl *Written = nullptr;
    SmallVector<const FunctionDecl *> Instances;
  };

  DeviceCodeFinder() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseStmt(Stmt *) override { return true; }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (!isDeviceCode(*Function) || !Function->isThisDeclarationADefinition())
      return true;
    Entry &Same = Found[writtenAt(*Function)];
    if (!Same.Written || !Function->isTemplateInstantiation())
      Same.Written = Function;
    if (!Function->isDependentContext() && Function->hasBody() &&
        !Function->isInvalidDecl() && !is_contained(Same.Instances, Function))
      Same.Instances.push_back(Function);
    return true;
  }

  llvm::MapVector<SourceLocation, Entry> Found;
};

} // namespace

static std::string launchKey(const FunctionDecl &Kernel) {
  std::string Key;
  llvm::raw_string_ostream Text(Key);
  Kernel.getNameForDiagnostic(Text, Kernel.getASTContext().getPrintingPolicy(),
                              true);
  Text << ' ' << Kernel.getType().getCanonicalType().getAsString();
  return Key;
}

static bool isVariableShift(const Stmt &S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return (Binary->isShiftOp() || Binary->isShiftAssignOp()) &&
           !isa<IntegerLiteral>(Binary->getRHS()->IgnoreParenImpCasts());
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&S);
  return Overloaded && Overloaded->isTypeDependent() &&
         llvm::is_contained({OO_LessLess, OO_GreaterGreater},
                            Overloaded->getOperator());
}

static bool isThreadIndex(const Stmt &S) {
  const auto *E = dyn_cast<Expr>(&S);
  const RecordDecl *Type =
      E && !E->getType().isNull() ? E->getType()->getAsRecordDecl() : nullptr;
  return Type && Type->getName() == "__cuda_builtin_threadIdx_t";
}

/// Only a template with no instantiation of its own gets one.
static std::optional<StandIn>
standInFor(FunctionDecl &Written, ArrayRef<const FunctionDecl *> Instances,
           Sema *Semantics) {
  FunctionTemplateDecl *Template = Written.getDescribedFunctionTemplate();
  if (!Instances.empty() || !Template || !Semantics)
    return std::nullopt;
  return instantiateStandIn(*Semantics, *Template);
}

UnitAnalysis::UnitAnalysis(ASTContext &AST, Sema *Semantics, UnitFacts Facts)
    : AST(AST), Semantics(Semantics), Facts(std::move(Facts)),
      Local(findLaunches(AST)) {
  for (const auto &[Kernel, Starts] : Local)
    for (const Launch &Start : Starts)
      if (!Kernel->hasBody())
        Foreign[launchKey(*Kernel)].insert(Start);

  DeviceCodeFinder Code;
  traverseUserCode(AST, Code);
  for (const auto &[Loc, Entry] : Code.Found)
    if (Entry.Written->hasAttr<CUDAGlobalAttr>())
      analyseKernel(*Entry.Written, Entry.Instances);
  for (const auto &[Loc, Entry] : Code.Found)
    if (!Entry.Written->hasAttr<CUDAGlobalAttr>() &&
        (anyPart(Entry.Written->getBody(), isVariableShift) ||
         (!Entry.Instances.empty() &&
          anyPart(Entry.Written->getBody(), isThreadIndex))) &&
        llvm::none_of(Visits, [&](const Visit &Each) {
          return Each.Entered.contains(Loc);
        }))
      analyseFunction(*Entry.Written, Entry.Instances);
}

std::vector<Launch> UnitAnalysis::launchesOf(const FunctionDecl &Kernel,
                                             KernelSummary &Summary) const {
  std::vector<Launch> Starts = Local.lookup(Kernel.getCanonicalDecl());
  if (Facts.Block) {
    Launch Merged = Starts.empty() ? Launch() : Starts.front();
    for (const Launch &Other : Starts)
      keepCommon(Merged, Other);
    Merged.Block = *Facts.Block;
    Merged.Assumed = Merged.HasOthers = false;
    // They may speak of the block that the option replaces.
    Merged.Facts.clear();
    Merged.Loc = {};
    return {Merged};
  }
  if (Kernel.isExternallyVisible()) {
    Summary.WantedLaunches.push_back(launchKey(Kernel));
    const auto Elsewhere = Facts.LaunchesElsewhere.find(launchKey(Kernel));
    if (Elsewhere != Facts.LaunchesElsewhere.end())
      for (const HostLaunch &Start : Elsewhere->second)
        addLaunch(Starts, {Start});
  }
  if (Starts.empty()) {
    Starts.emplace_back().Block = {0, 0, 0};
    Starts.back().Assumed = true;
  }
  return Starts;
}

void UnitAnalysis::keep(KernelRun Run) {
  Visit &Passing =
      Visits.emplace_back(Visit{&Run.Trace->Root, Run.Trace->Start, {}});
  llvm::SmallPtrSet<const FunctionDecl *, 16> Seen;
  for (const CallSite &Call : Run.Trace->Calls)
    if (Seen.insert(Call.Callee).second)
      Passing.Entered.insert(writtenAt(*Call.Callee));
  if (Run.hasFaults())
    Runs.push_back(std::move(Run));
}

static bool wantsConcreteRuns(const Doubts &Open) {
  return llvm::any_of(Open, [](Undecided Reason) {
    return llvm::is_contained({Undecided::Finding, Undecided::Race,
                               Undecided::Barrier, Undecided::Loop},
                              Reason);
  });
}

void UnitAnalysis::keepForAnyArguments(KernelRun &Run, FunctionDecl &Written,
                                       const StandIn &MadeUp,
                                       const Launch &Start) {
  Run.StandInArguments = MadeUp.Arguments;
  Run.Deadlocks.clear();
  if (!MadeUp.Number || !Run.hasFaults())
    return;
  // Numbers under which the kernel overruns its arrays are not its own.
  if (shapePenalty(*Run.Trace)) {
    Run = {std::move(Run.Trace)};
    return;
  }
  for (const StandIn &Other : otherStandIns(
           *Semantics, *Written.getDescribedFunctionTemplate(), MadeUp)) {
    const KernelRun Theirs = runKernel(*Other.Function, Start, Facts.Errors);
    // A block or a tile that small has too few threads to show their faults.
    if (Other.Number < WarpSize)
      keepSharedShifts(Run, Theirs);
    else if (!shapePenalty(*Theirs.Trace))
      keepShared(Run, Theirs);
  }
}

void UnitAnalysis::analyseKernel(FunctionDecl &Written,
                                 ArrayRef<const FunctionDecl *> Instances) {
  KernelSummary &Summary = Kernels.emplace_back();
  Summary.Name = Written.getNameAsString();
  Summary.Loc = writtenAt(Written);
  const Stopwatch Timed("kernel", Summary.Name);
  const auto Lower = [&](Coverage Status, const Twine &Reason) {
    Summary.Open.insert(Undecided::Unmodelled);
    if (Summary.Status < Status) {
      Summary.Status = Status;
      Summary.Reason = Reason.str();
    }
  };

  const std::optional<StandIn> MadeUp =
      standInFor(Written, Instances, Semantics);
  if (MadeUp)
    Instances = MadeUp->Function;
  for (const FunctionDecl *Kernel : Instances)
    if (const std::string Why = findUnreadCode(*Kernel, Facts.Errors);
        !Why.empty()) {
      Summary.HasUnreadCode = true;
      Lower(Coverage::Partial, Why);
      break;
    }
  if (MadeUp)
    Lower(Coverage::Partial,
          "never instantiated; analysed with " +
              (MadeUp->Arguments.empty() ? "its defaults" : MadeUp->Arguments));
  if (Instances.empty())
    return Lower(Coverage::Skipped,
                 Written.getDescribedFunctionTemplate() &&
                         !Written.isInvalidDecl()
                     ? "no instantiation of the template compiles here"
                     : "its declaration has errors");

  unsigned Cost = 0;
  for (const auto [Index, Kernel] : enumerate(Instances)) {
    if (Cost > MaxKernelSteps)
      return Lower(Coverage::Partial, "only " + Twine(Index) + " of its " +
                                          Twine(Instances.size()) +
                                          " instantiations were analysed");
    for (const Launch &Start : launchesOf(*Kernel, Summary)) {
      KernelRun Run = runKernel(*Kernel, Start, Facts.Errors);
      if (!Run.Trace->Unmodelled.empty())
        Lower(Coverage::Partial, Run.Trace->Unmodelled);
      else if (Run.RanOut)
        Lower(Coverage::Partial, "too many accesses to compare them all");
      std::optional<KernelRun> Concrete;
      if (!MadeUp && Cost < MaxKernelSteps / 8 && wantsConcreteRuns(Run.Open))
        Concrete = runConcretely(Run, Start, Facts.Errors);
      Cost += Run.Cost;
      if (MadeUp)
        keepForAnyArguments(Run, Written, *MadeUp, Start);
      if (Concrete || Run.hasFaults())
        Run.Open = {Undecided::Finding};
      Summary.Open.insert(Run.Open.begin(), Run.Open.end());
      Summary.Blocks.insert(Run.Trace->Start.Block);
      keep(std::move(Run));
      if (Concrete)
        keep(std::move(*Concrete));
    }
  }
}

void UnitAnalysis::analyseFunction(FunctionDecl &Written,
                                   ArrayRef<const FunctionDecl *> Instances) {
  const std::optional<StandIn> MadeUp =
      standInFor(Written, Instances, Semantics);
  if (MadeUp)
    Instances = MadeUp->Function;
  if (!Instances.empty())
    Kernels.push_back({.Name = Written.getNameAsString(),
                       .Loc = writtenAt(Written),
                       .Status = Coverage::Partial,
                       .Reason = "no kernel of the file calls it",
                       .WantedLaunches = {},
                       .IsFunction = true});
  for (const FunctionDecl *Function : Instances.take_front(4)) {
    KernelRun Run = runFunction(*Function, Facts.Errors);
    if (MadeUp) {
      Run.Races.clear();
      Run.StandInArguments = MadeUp->Arguments;
      // A constant count is then the made-up argument's doing.
      llvm::erase_if(Run.Shifts, [](const BadShift &Each) {
        return Each.Where->Count->isConcrete();
      });
    }
    // In `x >> (bit % 32 + k)`, the unseen callers may well keep `bit` aligned.
    llvm::erase_if(Run.Shifts, [](const BadShift &Each) {
      const Value Count = Each.Where->Count;
      return Count->Offset > 0 && !Count->Terms.empty() &&
             Count->Terms[0].Factor > 0;
    });
    if (Run.hasFaults())
      Runs.push_back(std::move(Run));
  }
}

Convergence &UnitAnalysis::convergence() const {
  return ForAllRuns ? *ForAllRuns : ForAllRuns.emplace(AST, Facts);
}

bool UnitAnalysis::hasErrorsIn(const FunctionDecl &Function) const {
  return llvm::any_of(Facts.Errors, [&](const ParseError &Error) {
    return liesIn(Error.Loc, Function.getSourceRange(), AST.getSourceManager());
  });
}

std::vector<Retraced>
UnitAnalysis::retrace(const FunctionDecl &Function) const {
  std::vector<Retraced> Traces;
  for (const Visit &Each : Visits) {
    if (!Each.Entered.contains(writtenAt(Function)))
      continue;
    const auto Add = [&](const Launch &Start, bool OtherShape) {
      Traces.push_back({execute(*Each.Root, Start, Facts.Errors), OtherShape});
    };
    Add(Each.Start, false);
    Launch Open = Each.Start;
    bool Differs = false;
    for (Argument &Passed : Open.Arguments)
      Differs |= std::exchange(Passed.Constant, std::nullopt).has_value();
    if (Differs)
      Add(Open, false);
    for (const unsigned Width : {Open.Block.X / 2, Open.Block.X * 2}) {
      Launch Other = Open;
      Other.Block.X = Width;
      if (Open.Assumed && Other.Block.volume() >= WarpSize &&
          Other.Block.volume() <= MaxBlockThreads)
        Add(Other, true);
    }
  }
  return Traces;
}

} // namespace warptidy
