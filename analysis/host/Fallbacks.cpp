#include "analysis/host/Fallbacks.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/OutParameters.h"
#include "analysis/host/StatusFlow.h"
#include "analysis/launches/Chevrons.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace warptidy {

using Step = HostFunction::Step;
static constexpr unsigned MaxFallbackDepth = 3;

bool givesUp(const Stmt *Code, const FunctionDecl &Function, unsigned Depth) {
  return anyPart(Code, [&](const Stmt &Part) {
    if (isa<ReturnStmt>(Part))
      return Depth == 0 &&
             (Function.isMain() || isStatusType(Function.getReturnType()));
    const auto *Call = dyn_cast<CallExpr>(&Part);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return Callee && (Callee->isNoReturn() ||
                      (Depth < MaxFallbackDepth && !isInSystemHeader(*Callee) &&
                       givesUp(Callee->getBody(), Function, Depth + 1)));
  });
}

/// Whether \p Loop makes a number of iterations that no outcome can change. A
/// jump that a macro holds belongs to a check.
static bool isCounted(const Stmt &Loop) {
  if (const auto *Once = dyn_cast<DoStmt>(&Loop);
      Once && Loop.getBeginLoc().isMacroID())
    return isa<IntegerLiteral, CXXBoolLiteralExpr>(
        Once->getCond()->IgnoreParenImpCasts());
  if (anyPart(&Loop, [](const Stmt &Part) {
        return isa<BreakStmt, ReturnStmt, GotoStmt>(Part) &&
               Part.getBeginLoc().isFileID();
      }))
    return false;
  const auto *For = dyn_cast<ForStmt>(&Loop);
  if (!For)
    return isa<CXXForRangeStmt>(Loop);
  const auto *Test = dyn_cast_or_null<BinaryOperator>(For->getCond());
  const VarDecl *Counter =
      Test && Test->isComparisonOp()
          ? variableOf(Test->getLHS()->IgnoreParenImpCasts())
          : nullptr;
  return Counter && anyPart(For->getInc(), [&](const Stmt &Part) {
           return variableOf(&Part) == Counter;
         });
}

static bool mayBeRetried(const Stmt &Start, HostFunction &Body) {
  for (const Stmt *Outer = &Start; Outer; Outer = Body.parent(Outer))
    if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Outer) &&
        !Body.remember({"is counted", {}, Outer},
                       [&] { return isCounted(*Outer); }))
      return true;
  return false;
}

static bool onlyReports(const Stmt *Code) {
  if (isa<CompoundStmt>(Code))
    return llvm::all_of(Code->children(), onlyReports);
  const auto *Value = dyn_cast<Expr>(Code);
  const auto *Call =
      Value ? dyn_cast<CallExpr>(Value->IgnoreImplicit()) : nullptr;
  return Call && llvm::is_contained(
                     {"printf", "fprintf", "puts", "fputs", "operator<<"},
                     calleeName(*Call));
}

/// Whether \p Code is a status that picks a way on, or calls a helper with one.
static bool steersByStatus(const Stmt &Code, HostFunction &Body,
                           FunctionBodies &Bodies, unsigned Depth = 0) {
  if (const FunctionDecl *Helper = calleeOf(Code);
      Helper && Depth < MaxFallbackDepth && !isInSystemHeader(*Helper) &&
      !isDeviceCode(*Helper) && Helper->getBody(Helper)) {
    HostFunction &Inner = Bodies.of(*Helper);
    if (llvm::any_of(Inner.statements(), [&](const Stmt *Next) {
          return steersByStatus(*Next, Inner, Bodies, Depth + 1);
        }))
      return true;
  }
  const auto *Value = dyn_cast<Expr>(&Code);
  if (!Value || !(isa<CallExpr, BinaryOperator>(Value) || variableOf(Value)) ||
      !isStatusType(Value->getType()))
    return false;
  const Stmt *Test = testOf(Code, Body);
  const Stmt *Whole = Test;
  while (Whole && isa_and_nonnull<Expr>(Body.parent(Whole)))
    Whole = Body.parent(Whole);
  const IfStmt *Branch = branchOn(Test, Body);
  // A test that a macro makes is a check.
  if (!Test || (Branch ? Branch : Whole)->getBeginLoc().isMacroID())
    return false;
  // So is a helper that is handed the status, and gives no answer.
  if (isa_and_nonnull<ParmVarDecl>(variableOf(Value)) &&
      !Body.decl().getReturnType()->isBooleanType())
    return false;
  const auto *Comparison = dyn_cast<BinaryOperator>(Test);
  return !Branch || Branch->getElse() || isa<UnaryOperator>(Test) ||
         (Comparison && Comparison->getOpcode() != BO_NE) ||
         !(givesUp(Branch->getThen(), Body.decl()) ||
           onlyReports(Branch->getThen()) ||
           anyPart(Branch->getThen(), llvm::IsaPred<CXXThrowExpr>));
}

static const Stmt *branchAround(const Stmt *Inner, HostFunction &Body) {
  while (Inner && !isa<IfStmt>(Inner))
    Inner = Body.parent(Inner);
  return Inner;
}

/// Whether something after \p Start may find out that \p Call has failed, or
/// make up for it: a launch of the same kernel does, under a condition of its
/// own.
static bool isFollowedUp(const CallExpr &Call, const Stmt &Start,
                         HostFunction &Body) {
  const auto Find = [&](const HostFunction::Question &Asked, auto IsWanted) {
    return Body
        .findAfter(&Start, Asked,
                   [&](const Stmt *Next) {
                     return IsWanted(Next) ? Step::Found : Step::Continue;
                   })
        .value_or(nullptr);
  };
  const std::string Name = calleeName(Call);
  if (!isa<CUDAKernelCallExpr>(Call))
    return Name == "cudaSetDevice" &&
           Find({"is called", "cudaGetDevice"}, llvm::IsaPred<CallExpr>);
  const Stmt *Conditional =
      Find({"is called in a branch", Name},
           [&](const Stmt *Next) { return branchAround(Next, Body); });
  const auto IsInOtherBranch = [&](const Stmt *Next) {
    const Stmt *Branch = branchAround(Next, Body);
    for (const Stmt *Outer = &Call; Outer; Outer = Body.parent(Outer))
      if (Outer == Branch)
        return false;
    return Branch != nullptr;
  };
  return Conditional &&
         (IsInOtherBranch(Conditional) ||
          Find({"is called in another branch", Name, branchAround(&Call, Body)},
               IsInOtherBranch));
}

bool mayFallBack(const CallExpr &Call, const FunctionDecl &Function,
                 const CallerMap &Callers, FunctionBodies &Bodies) {
  const auto RecoversAfter = [&](const Stmt &Start, const FunctionDecl &In) {
    HostFunction &Body = Bodies.of(In);
    return mayBeRetried(Start, Body) || isFollowedUp(Call, Start, Body) ||
           Body.findAfter(&Start, {"steers by a status"},
                          [&](const Stmt *Next) {
                            return steersByStatus(*Next, Body, Bodies)
                                       ? Step::Found
                                       : Step::Continue;
                          })
               .value_or(nullptr);
  };
  return RecoversAfter(Call, Function) ||
         Callers.anyCaller(Function, [&](const FunctionDecl &Each) {
           return llvm::any_of(
               Callers.usesOf(Each), [&](const FunctionUse &Use) {
                 return Use.In && Use.Call &&
                        (Use.In == &Each || RecoversAfter(*Use.Call, *Use.In));
               });
         });
}

static bool isOnlyRead(const VarDecl &Variable, HostFunction &Body) {
  return llvm::all_of(Body.statementsAbout(&Variable), [&](const Stmt *Use) {
    if (!isa<DeclRefExpr>(Use))
      return true;
    do
      Use = Body.parent(Use);
    while (isa_and_nonnull<ParenExpr, MemberExpr>(Use));
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Use);
    return Variable.getType().isConstQualified() ||
           (Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                     Cast->getType().isConstQualified()));
  });
}

/// Whether \p Code has the same value in every run.
static bool isFixed(const Stmt &Code, const FunctionDecl &In,
                    const CallerMap &Callers, FunctionBodies &Bodies,
                    unsigned Depth) {
  const auto IsFixed = [&](const Stmt *Part, const FunctionDecl *Where,
                           unsigned Steps = 1) {
    return Part && Where &&
           isFixed(*Part, *Where, Callers, Bodies, Depth + Steps);
  };
  const auto *Value = dyn_cast<Expr>(&Code);
  if (!Value || Value->isInstantiationDependent() ||
      Depth > 2 * MaxFallbackDepth)
    return false;
  if (Value->isIntegerConstantExpr(In.getASTContext()) ||
      isa<CXXDefaultArgExpr>(Value))
    return true;
  if (const VarDecl *Variable =
          isa<DeclRefExpr>(Value) ? variableOf(Value) : nullptr) {
    if (Variable->hasLocalStorage()
            ? Variable->getDeclContext() != &In ||
                  Variable->getType()->isReferenceType() ||
                  !Bodies.of(In).remember(
                      {"is only read", Variable},
                      [&] { return isOnlyRead(*Variable, Bodies.of(In)); })
            : !Variable->getType().isConstQualified())
      return false;
    const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
    if (!Parameter)
      return IsFixed(Variable->getInit(), &In);
    return !In.isMain() && !Callers.mayBeCalledFromOtherFiles(In) &&
           !Callers.isCalledIndirectly(In) &&
           llvm::all_of(Callers.usesOf(In), [&](const FunctionUse &Use) {
             const auto *Call = dyn_cast<CallExpr>(Use.Call);
             const unsigned Position = Parameter->getFunctionScopeIndex();
             return Call && Position < Call->getNumArgs() &&
                    IsFixed(Call->getArg(Position), Use.In);
           });
  }
  return !isa<CallExpr, CXXThisExpr, ArraySubscriptExpr>(Value) &&
         !Value->getType()->isPointerType() &&
         llvm::all_of(Value->children(),
                      [&](const Stmt *Part) { return IsFixed(Part, &In, 0); });
}

bool mayHaveEmptyGrid(const CallExpr &Call, const FunctionDecl &Function,
                      const CallerMap &Callers, FunctionBodies &Bodies) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call);
  return Launch && !chevronsOf(*Launch).empty() &&
         !isFixed(*chevronsOf(*Launch)[0], Function, Callers, Bodies, 0);
}

} // namespace warptidy
