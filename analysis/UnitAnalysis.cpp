#include "analysis/UnitAnalysis.h"
#include "analysis/ConcreteRuns.h"
#include "analysis/MemoryFaults.h"
#include "analysis/OpaqueCode.h"
#include "analysis/SharedFaults.h"
#include "analysis/StandIns.h"
#include "analysis/Syntax.h"
#include "analysis/UnreadCode.h"
#include "analysis/UserCode.h"
#include "analysis/execution/Execute.h"
#include "analysis/launches/ShapeGuess.h"
#include "support/Stopwatch.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"
#include <numeric>

using namespace clang;

namespace warptidy {

/// Steps for all instantiations and launches of one kernel together.
static constexpr unsigned MaxKernelSteps = 1'500'000;
/// What it counts to instantiate a kernel that the parse has put off.
static constexpr unsigned InstantiationSteps = 1'000;

/// An instantiation of a kernel that the parse has left without a body.
static bool isPutOff(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() &&
         Function.instantiationIsPending() && !Function.isDefined() &&
         Function.getTemplateSpecializationKind() ==
             TSK_ImplicitInstantiation &&
         patternOf(Function)->hasBody() &&
         !isInSystemHeader(*patternOf(Function));
}

namespace {

/// The definitions of device code, each with its instantiations.
class DeviceCodeFinder : public DynamicRecursiveASTVisitor {
public:
  struct Entry {
    FunctionDecl *Written = nullptr;
    SmallVector<const FunctionDecl *> Instances;
    llvm::SetVector<const FunctionDecl *> PutOff;
  };

  DeviceCodeFinder() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseStmt(Stmt *) override { return true; }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (isPutOff(*Function))
      Found[writtenAt(*Function)].PutOff.insert(Function);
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

/// Neighbours in a dispatch differ in one argument. In this order, the first
/// few come from all over it.
static void spread(SmallVector<const FunctionDecl *> &Instances) {
  const size_t Count = Instances.size();
  size_t Stride = Count / llvm::numbers::phi;
  while (std::gcd(Stride, Count) != 1)
    ++Stride;
  Instances = to_vector(map_range(llvm::seq(Count), [&](size_t Index) {
    return Instances[Index * Stride % Count];
  }));
}

struct UnitAnalysis::Subject {
  /// Only a template with no instantiation of its own gets stand-ins.
  Subject(const DeviceCodeFinder::Entry &Found, StandIns *Maker,
          const OpaqueUses &Opaque)
      : Written(*Found.Written), Instances(Found.Instances), Maker(Maker),
        Opaque(Opaque) {
    FunctionTemplateDecl *Template = Written.getDescribedFunctionTemplate();
    if (!Template || !Maker)
      return;
    if (Instances.empty()) {
      MadeUp = Maker->instantiate(*Template);
    } else if (!Found.PutOff.empty()) {
      llvm::append_range(Instances, Found.PutOff);
      spread(Instances);
    }
    for (const StandIn &Each : MadeUp)
      Instances.push_back(Each.Function);
  }

  /// Null unless the arguments of that instance are guessed.
  const StandIn *guessFor(size_t Index) const {
    return Index < MadeUp.size() && MadeUp[Index].IsGuess ? &MadeUp[Index]
                                                          : nullptr;
  }

  FunctionDecl &Written;
  SmallVector<const FunctionDecl *> Instances;
  std::vector<StandIn> MadeUp;
  StandIns *Maker;
  const OpaqueUses &Opaque;
};

UnitAnalysis::UnitAnalysis(ASTContext &AST, Sema *Semantics, UnitFacts Facts)
    : AST(AST), Facts(std::move(Facts)), Local(findLaunches(AST)) {
  for (const auto &[Kernel, Starts] : Local)
    for (const Launch &Start : Starts)
      if (!Kernel->hasBody() && !isPutOff(*Kernel))
        Foreign[launchKey(*Kernel)].insert(Start);

  DeviceCodeFinder Code;
  traverseUserCode(AST, Code);
  const OpaqueUses Opaque(AST);
  const auto Maker =
      Semantics ? std::make_unique<StandIns>(*Semantics) : nullptr;
  std::vector<Subject> Subjects;
  for (const auto &[Loc, Entry] : Code.Found)
    if (Entry.Written->hasAttr<CUDAGlobalAttr>())
      Subjects.emplace_back(Entry, Maker.get(), Opaque);
  // The launchers of stand-ins say nothing about the other kernels.
  std::optional<Launches> OfStandIns;
  for (const Subject &Kernel : Subjects)
    for (const StandIn &Each : Kernel.MadeUp)
      if (const FunctionDecl *Key = Each.Function->getCanonicalDecl();
          Key->isReferenced())
        Local[Key] =
            (OfStandIns ? *OfStandIns : OfStandIns.emplace(findLaunches(AST)))
                .lookup(Key);
  for (const Subject &Kernel : Subjects) {
    const size_t Earlier = Visits.size();
    analyseKernel(Kernel);
    if (llvm::all_of(Kernel.Instances, [](const FunctionDecl *Each) {
          return Each->hasBody() && !Each->isInvalidDecl();
        }))
      continue;
    PartlyInstantiated.insert(writtenAt(Kernel.Written));
    for (const Visit &Each : llvm::drop_begin(Visits, Earlier))
      PartlyInstantiated.insert_range(Each.Entered);
  }

  for (const auto &[Loc, Entry] : Code.Found)
    if (!Entry.Written->hasAttr<CUDAGlobalAttr>() &&
        (anyPart(Entry.Written->getBody(), isVariableShift) ||
         (!Entry.Instances.empty() &&
          anyPart(Entry.Written->getBody(), isThreadIndex))) &&
        llvm::none_of(Visits, [&](const Visit &Each) {
          return Each.Entered.contains(Loc);
        }))
      analyseFunction({Entry, Maker.get(), Opaque});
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
    Merged.SharedBytes.clear();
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

void UnitAnalysis::keepForAnyArguments(KernelRun &Run, StandIns &Maker,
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
  const std::vector<StandIn> Others = Maker.others(MadeUp);
  const Launches Launched =
      MadeUp.Function->isReferenced() ? findLaunches(AST) : Launches();
  bool IsSeconded = false;
  for (const StandIn &Other : Others) {
    const std::vector<Launch> Own =
        Launched.lookup(Other.Function->getCanonicalDecl());
    const KernelRun Theirs = runKernel(
        *Other.Function, Own.empty() ? Start : Own.front(), Facts.Errors);
    // A block or a tile that small has too few threads to show their faults.
    if (Other.Number < WarpSize) {
      keepSharedShifts(Run, Theirs);
    } else if (!shapePenalty(*Theirs.Trace)) {
      keepShared(Run, Theirs);
      IsSeconded = true;
    }
  }
  // Several numbers may have to fit each other in ways that nothing states.
  if (MadeUp.GuessedNumbers > 1 && !IsSeconded)
    Run = {std::move(Run.Trace)};
}

/// The width of an opaque type decides about shifts. A made-up number decides
/// who reaches a barrier and who shares a cell, whatever it is; a race between
/// two statements is left for the parses with other numbers to judge.
static void dropGuessedFaults(KernelRun &Run, const OpaqueUse &Use) {
  if (Use.HasAny)
    llvm::erase_if(Run.Shifts, [&](const BadShift &Each) {
      return !Use.Guessed.empty() ||
             anyPart(Each.Where->At.Where, [](const Stmt &Part) {
               const auto *E = dyn_cast<Expr>(&Part);
               const auto *Alias = E && !E->getType().isNull()
                                       ? E->getType()->getAs<TypedefType>()
                                       : nullptr;
               return isOpaquePart(Part) ||
                      (Alias && isOpaque(Alias->getDecl()));
             });
    });
  if (Use.Guessed.empty())
    return;
  Run.Divergences.clear();
  llvm::erase_if(Run.Masks,
                 [](const BadMask &Each) { return Each.Call->Mask; });
  llvm::erase_if(Run.Races,
                 [](const Race &Each) { return Each.Kind == Race::Collision; });
}

static bool cooperates(const KernelTrace &Trace) {
  return !Trace.Syncs.empty() || !Trace.WarpCalls.empty() ||
         llvm::any_of(Trace.Objects, [](const MemoryObject &Each) {
           return Each.Where == Space::Shared;
         });
}

/// An object whose accesses lie in its absent class.
static const ValueDecl *opaqueShared(const FunctionDecl &Kernel,
                                     const OpaqueUse &Use) {
  const VarDecl *Found = nullptr;
  if (Use.HasAny)
    anyPart(Kernel.getBody(), [&](const Stmt &Part) {
      const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Part);
      const VarDecl *Object =
          Call && llvm::is_contained({OO_Subscript, OO_Call},
                                     Call->getOperator())
              ? namedVariable(Call->getArg(0))
              : nullptr;
      if (Object && Object->hasAttr<CUDASharedAttr>() &&
          isOpaqueType(Object->getType()))
        Found = Object;
      return Found != nullptr;
    });
  return Found;
}

void UnitAnalysis::analyseKernel(const Subject &Kernel) {
  const FunctionDecl &Written = Kernel.Written;
  const ArrayRef<const FunctionDecl *> Instances = Kernel.Instances;
  KernelSummary &Summary = Kernels.emplace_back();
  Summary.Name = Written.getNameAsString();
  Summary.Loc = writtenAt(Written);
  const Stopwatch Timed("kernel", Summary.Name);
  const auto Lower = [&](Coverage Status, const Twine &Reason) {
    Summary.Open.insert(Undecided::Unmodelled);
    if (Summary.Status < Status) {
      Summary.Status = Status;
      Summary.Reason = hideOpaqueTypes(Reason.str());
    }
  };

  if (Instances.empty())
    return Lower(Coverage::Skipped,
                 Written.getDescribedFunctionTemplate() &&
                         !Written.isInvalidDecl()
                     ? "no instantiation of the template compiles here"
                     : "its declaration has errors");

  const auto Read = [&](const FunctionDecl &Instance) {
    const std::string Why =
        Summary.HasUnreadCode ? "" : findUnreadCode(Instance, Facts.Errors);
    Summary.HasUnreadCode |= !Why.empty();
    if (!Why.empty())
      Lower(Coverage::Partial, Why);
  };
  for (const FunctionDecl *Instance : Instances)
    if (Instance->hasBody())
      Read(*Instance);
  for (const StandIn &Each : Kernel.MadeUp)
    if (Each.IsGuess)
      Lower(Coverage::Partial,
            "never instantiated; analysed with " +
                (Each.Arguments.empty() ? "its defaults" : Each.Arguments));

  unsigned Cost = 0, Done = 0;
  bool Compiles = true;
  for (const auto [Index, Instance] : enumerate(Instances)) {
    if (Cost > MaxKernelSteps)
      break;
    if (!Instance->hasBody()) {
      Compiles = Compiles &&
                 Kernel.Maker->complete(const_cast<FunctionDecl &>(*Instance));
      if (!Compiles)
        continue;
      Cost += InstantiationSteps;
      Read(*Instance);
    }
    ++Done;
    const StandIn *MadeUp = Kernel.guessFor(Index);
    const OpaqueUse Opaque = Kernel.Opaque.of(*Instance);
    if (Opaque.HasAny)
      Summary.Open.insert(Undecided::Unmodelled);
    for (const Launch &Start : launchesOf(*Instance, Summary)) {
      KernelRun Run = runKernel(*Instance, Start, Facts.Errors);
      dropGuessedFaults(Run, Opaque);
      const bool RestsOnGuess =
          !Opaque.Guessed.empty() &&
          (Opaque.HidesCode || Run.hasFaults() || cooperates(*Run.Trace));
      Summary.HasUnreadCode |=
          RestsOnGuess || (Opaque.HasAny && !Run.Trace->Unmodelled.empty());
      if (RestsOnGuess)
        Lower(Coverage::Partial,
              "the value of '" + Opaque.Guessed + "' is unknown");
      else if (!Run.Trace->Unmodelled.empty())
        Lower(Coverage::Partial, Run.Trace->Unmodelled);
      else if (const ValueDecl *Unknown = opaqueShared(*Instance, Opaque))
        Lower(Coverage::Partial, "the type of shared '" +
                                     Unknown->getNameAsString() +
                                     "' is unknown");
      else if (Run.RanOut)
        Lower(Coverage::Partial, "too many accesses to compare them all");
      std::optional<KernelRun> Concrete;
      if (!MadeUp && !Opaque.HasAny && Cost < MaxKernelSteps / 8 &&
          wantsConcreteRuns(Run.Open))
        Concrete = runConcretely(Run, Start, Facts.Errors);
      Cost += Run.Cost;
      if (MadeUp)
        keepForAnyArguments(Run, *Kernel.Maker, *MadeUp, Start);
      addMemoryFaults(Run, Concrete ? &*Concrete : nullptr,
                      /*HasGuesses=*/MadeUp || Opaque.HasAny, Facts.Errors);
      if (Concrete || Run.hasFaults())
        Run.Open = {Undecided::Finding};
      Summary.Open.insert(Run.Open.begin(), Run.Open.end());
      Summary.Blocks.insert(Run.Trace->Start.Block);
      keep(std::move(Run));
      if (Concrete)
        keep(std::move(*Concrete));
    }
  }
  Summary.HasUnreadCode |= !Compiles;
  if (Done < Instances.size())
    Lower(Coverage::Partial,
          "only " + Twine(Done) + " of its " + Twine(Instances.size()) +
              " instantiations were analysed" +
              (Compiles ? "" : ", since one does not compile"));
}

void UnitAnalysis::analyseFunction(const Subject &Function) {
  if (!Function.Instances.empty())
    Kernels.push_back({.Name = Function.Written.getNameAsString(),
                       .Loc = writtenAt(Function.Written),
                       .Status = Coverage::Partial,
                       .Reason = "no kernel of the file calls it",
                       .WantedLaunches = {},
                       .IsFunction = true});
  for (const auto [Index, Instance] :
       enumerate(ArrayRef(Function.Instances).take_front(4))) {
    const OpaqueUse Opaque = Function.Opaque.of(*Instance);
    if (!Opaque.Guessed.empty())
      continue;
    KernelRun Run = runFunction(*Instance, Facts.Errors);
    dropGuessedFaults(Run, Opaque);
    if (const StandIn *MadeUp = Function.guessFor(Index)) {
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
  const auto [Known, IsNew] = HasErrors.try_emplace(&Function);
  if (IsNew)
    Known->second = anyPart(Function.getBody(), isOpaquePart) ||
                    llvm::any_of(Facts.Errors, [&](const ParseError &Error) {
                      return liesIn(Error.Loc, Function.getSourceRange(),
                                    AST.getSourceManager());
                    });
  return Known->second;
}

bool UnitAnalysis::isPartlyInstantiated(const FunctionDecl &Function) const {
  return PartlyInstantiated.contains(writtenAt(Function));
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

std::shared_ptr<FunctionTraces>
UnitAnalysis::sharedTraces(const FunctionDecl &Function) const {
  constexpr size_t MaxRecent = 3;
  const SourceLocation Written = writtenAt(Function);
  for (const std::shared_ptr<FunctionTraces> &Each : RecentTraces)
    if (Each->Written == Written)
      return Each;
  if (RecentTraces.size() == MaxRecent)
    RecentTraces.pop_front();
  FunctionTraces &New = *RecentTraces.emplace_back(
      std::make_shared<FunctionTraces>(Written, retrace(Function)));
  for (const Retraced &Run : New.Traces)
    for (const Statement &Executed : Run.Trace->Statements)
      if (const Spot At{Executed.At.Where, Executed.At.Stack->Callee};
          writtenAt(*At.Function) == Written)
        New.Statements[At.key()].push_back(&Executed);
  return RecentTraces.back();
}

} // namespace warptidy
