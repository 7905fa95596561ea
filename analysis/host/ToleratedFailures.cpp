#include "analysis/host/ToleratedFailures.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/Fallbacks.h"
#include "analysis/host/Functions.h"
#include "analysis/host/StatusFlow.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warptidy {

using Step = HostFunction::Step;
static constexpr unsigned MaxHelperDepth = 3;

bool pollsDevice(const CallExpr &Call) {
  static const llvm::Regex Polls("^cu(da)?(Stream|Event)Query(_|$)");
  return Polls.match(calleeName(Call));
}

/// Whether \p Call counts devices for a function whose result is that count.
static bool probesDevices(const CallExpr &Call) {
  return countsDevices(Call) && anyPart(&Call, [](const Stmt &Part) {
           const VarDecl *Count = variableOf(&Part);
           const auto *Probe =
               Count && Count->hasInit()
                   ? dyn_cast<FunctionDecl>(Count->getDeclContext())
                   : nullptr;
           return Probe && !Probe->isMain() &&
                  anyPart(Probe->getBody(), [&](const Stmt &Next) {
                    return isa<ReturnStmt>(Next) &&
                           usesName(&Next, Count->getName());
                  });
         });
}

/// The answer other than success that \p Call gives in a correct program.
static StringRef harmlessAnswerOf(const CallExpr &Call, unsigned Depth = 0) {
  static const std::pair<llvm::Regex, StringRef> Answers[] = {
      {llvm::Regex("^cu.*EnablePeerAccess"), "access is already enabled"},
      {llvm::Regex("^cu.*DisablePeerAccess"), "access is not enabled"},
      {llvm::Regex("^cu(da|Mem)HostRegister"), "it is already registered"},
      {llvm::Regex("^cu(da)?PointerGetAttribute"), "CUDA does not own it"},
      {llvm::Regex("^cu(daSetDevice|DevicePrimaryCtxSet)Flags"),
       "the device is already active"},
      {llvm::Regex("^cu(da)?GraphExecUpdate"), "the graph must be rebuilt"}};
  if (pollsDevice(Call))
    return "the work is not ready";
  if (probesDevices(Call))
    return "there is no device";
  const std::string Name = calleeName(Call);
  for (const auto &[Pattern, Answer] : Answers)
    if (Pattern.match(Name))
      return Answer;
  const FunctionDecl *Wrapper = Call.getDirectCallee();
  if (Wrapper && Depth < MaxHelperDepth && !isInSystemHeader(*Wrapper))
    for (const Stmt *Part : statementsOf(Wrapper->getBody()))
      if (const auto *Inner = dyn_cast<CallExpr>(Part);
          Inner && isStatusType(Inner->getType()))
        if (const StringRef Answer = harmlessAnswerOf(*Inner, Depth + 1);
            !Answer.empty())
          return Answer;
  return "";
}

ToleratedFailures::ToleratedFailures(ASTContext &AST)
    : Callers(AST), Bodies(AST), Outputs(Callers, Bodies) {}

std::string whyTolerated(const CallExpr &Call) {
  if (const StringRef Answer = harmlessAnswerOf(Call); !Answer.empty())
    return "its status may only say that " + Answer.str() +
           ", which is no failure";
  return "";
}

bool ToleratedFailures::runsAtTeardown(const FunctionDecl &Function) const {
  return Callers.anyCaller(Function, [&](const FunctionDecl &Each) {
    return Callers.isFinalizer(Each);
  });
}

static bool onlyReleases(const HostFunction &Body) {
  bool Releases = false, Works = false;
  for (const Stmt *Next : Body.statements())
    if (const auto *Other = dyn_cast<CallExpr>(Next)) {
      const bool IsStatus = isStatusType(Other->getType());
      Releases |= IsStatus && releasesResource(*Other);
      Works |= isa<CUDAKernelCallExpr>(Other) ||
               (IsStatus && StringRef(calleeName(*Other)).contains("alloc"));
    }
  return Releases && !Works;
}

bool ToleratedFailures::mustGoOn(const CallExpr &Call,
                                 const FunctionDecl &Function) {
  static const llvm::Regex Hint(
      "^cu.*(Profiler|Prefetch|Advise|Set(Cache|SharedMem)Config)");
  if (Hint.match(calleeName(Call)) || runsAtTeardown(Function) ||
      Outputs.revealFailure(Call, Function) ||
      mayFallBack(Call, Function, Callers, Bodies) ||
      mayHaveEmptyGrid(Call, Function, Callers, Bodies))
    return true;
  HostFunction &Body = Bodies.of(Function);
  for (const Stmt *Outer = &Call; Outer; Outer = Body.parent(Outer))
    if (isa<CXXCatchStmt>(Outer))
      return true;

  // A function that only releases is what an unseen destructor would call.
  return Body.remember({"only releases"}, [&] { return onlyReleases(Body); }) &&
         failureCost(Call) != FailureCost::WrongData &&
         Callers.anyCaller(Function, [&](const FunctionDecl &Each) {
           return Callers.isCalledIndirectly(Each) ||
                  Callers.mayBeCalledFromOtherFiles(Each);
         });
}

bool ToleratedFailures::mayThrowFrom(const FunctionDecl &Function) const {
  return !Callers.anyCaller(Function, [&](const FunctionDecl &Each) {
    const auto *Type = Each.getType()->getAs<FunctionProtoType>();
    const auto *Method = dyn_cast<CXXMethodDecl>(&Each);
    return !Type || Type->hasExceptionSpec() || Callers.isFinalizer(Each) ||
           (Each.isExternC() && !Each.isMain()) ||
           (Callers.isCalledIndirectly(Each) &&
            (!Method || isLambdaCallOperator(Method)));
  });
}

/// Whether each way in which the program looks at \p Status ends it.
static bool isFatal(const Stmt &Status, HostFunction &Body) {
  const Stmt *Whole = Body.parent(outermostCarrier(&Status, Body));
  if (const IfStmt *Branch = branchOn(testOf(Status, Body), Body))
    return Branch->getElse() == nullptr &&
           givesUp(Branch->getThen(), Body.decl());
  return isa_and_nonnull<CallExpr, ReturnStmt>(Whole) &&
         givesUp(Whole, Body.decl());
}

bool ToleratedFailures::survivesFailure(const CallExpr &Call,
                                        const FunctionDecl &Function) {
  if (const FunctionDecl *Callee = Call.getDirectCallee();
      Callee && isDefinedElsewhere(*Callee) && !isDeviceCode(*Callee))
    return true;
  if (!setsLastError(Call) || calleeName(Call).ends_with("LastError"))
    return false;
  if (!harmlessAnswerOf(Call).empty())
    return true;
  HostFunction &Body = Bodies.of(Function);
  const StatusFate::KindTy Fate = fateOf(Call, Body).What;
  if (Fate == StatusFate::CastToVoid || Fate == StatusFate::Ignored)
    return true;
  if (Fate != StatusFate::Read)
    return mayReturnFailure(Call) && mustGoOn(Call, Function);

  const Stmt *Value = outermostCarrier(&Call, Body);
  const auto *Store = dyn_cast_or_null<BinaryOperator>(Body.parent(Value));
  const VarDecl *Target =
      Store && Store->isAssignmentOp() ? variableOf(Store->getLHS()) : nullptr;
  if (isFatal(Call, Body) || (Target && isFatal(*Store, Body)))
    return false;
  if (!Target && !isa_and_nonnull<DeclStmt>(Body.parent(Value)))
    return true;
  // Otherwise the first look at the variable that holds the status decides.
  bool Ends = false;
  const std::optional<bool> GoesOn =
      Body.searchAfter(&Call, [&](const Stmt *Use) {
        const VarDecl *Holder =
            isa<DeclRefExpr>(Use) ? variableOf(Use) : nullptr;
        if (!Holder || (Holder != Target && Holder->getInit() != Value) ||
            (Store && Body.parent(Use) == Store))
          return Step::Continue;
        Ends = isFatal(*Use, Body);
        return Ends ? Step::EndPath : Step::Found;
      });
  return GoesOn.value_or(true) || !Ends;
}

ToleratedFailures::Pending ToleratedFailures::findPending() {
  Pending Found;
  for (const FunctionDecl *Each : Bodies.functions()) {
    HostFunction &Body = Bodies.of(*Each);
    const auto Mark = [&](const Stmt *Next) {
      return !isa<CallExpr>(Next) || Found.InMain.insert(Next).second
                 ? Step::Continue
                 : Step::EndPath;
    };
    for (const Stmt *Next : Body.statements())
      if (const auto *Call = dyn_cast<CallExpr>(Next);
          Call && !isDeviceCode(*Each) && survivesFailure(*Call, *Each)) {
        Found.IsOutsideMain = true;
        // Any function but main() may run twice.
        Found.IsEverywhere = !Each->isMain() || !Body.searchAfter(Call, Mark);
        if (Found.IsEverywhere)
          return Found;
      }
  }
  return Found;
}

bool ToleratedFailures::mayBePendingAt(const CallExpr &Place,
                                       const FunctionDecl &Function) {
  if (!Survived)
    Survived = findPending();
  return Survived->IsEverywhere ||
         (Function.isMain() ? Survived->InMain.contains(&Place)
                            : Survived->IsOutsideMain);
}

} // namespace warptidy
