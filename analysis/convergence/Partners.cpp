#include "analysis/convergence/Partners.h"
#include "analysis/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace warptidy {
namespace {

using Variables = llvm::SmallPtrSet<const VarDecl *, 8>;

/// What the caller passes for \p Variable; null if that is no parameter.
const Expr *argumentFor(const VarDecl &Variable, const CallSite &Frame) {
  const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable);
  const auto *Call = dyn_cast_or_null<CallExpr>(Frame.Call);
  return Parameter && Call && !isa<CXXOperatorCallExpr>(Call) &&
                 Parameter->getDeclContext() == Frame.Callee &&
                 Parameter->getFunctionScopeIndex() < Call->getNumArgs() &&
                 Call->getDirectCallee() &&
                 Call->getDirectCallee()->getDefinition() == Frame.Callee
             ? Call->getArg(Parameter->getFunctionScopeIndex())
             : nullptr;
}

/// The outermost variable that \p Variable is handed down from.
const VarDecl *sourceOf(const VarDecl &Variable, const CallSite &Frame) {
  const VarDecl *Passed = variableOf(argumentFor(Variable, Frame));
  return Passed ? sourceOf(*Passed, *Frame.Caller) : &Variable;
}

class DistanceWalk {
public:
  DistanceWalk(const MacroVariants &Macros, Variables Common)
      : Macros(Macros), Common(std::move(Common)) {}

  bool mayVary(const Stmt *S, const CallSite &Frame) {
    if (!S)
      return false;
    if (const DeclRefExpr *Builtin = builtinVariableOf(*S))
      return isBuiltinVariable(*Builtin->getDecl(), "blockDim");
    if (isa<DeclRefExpr>(S) && variableOf(S))
      return mayVary(*variableOf(S), Frame);
    const auto *Cast = dyn_cast<CastExpr>(S);
    const bool Loads = Cast && Cast->getCastKind() == CK_LValueToRValue &&
                       isa<ArraySubscriptExpr, UnaryOperator, MemberExpr>(
                           Cast->getSubExpr()->IgnoreParens());
    const bool IsNumber =
        isa<Expr>(S) && cast<Expr>(S)->getType()->isArithmeticType();
    return (IsNumber &&
            (Loads || (isa<CallExpr>(S) && cast<Expr>(S)->isPRValue()))) ||
           isa<SubstNonTypeTemplateParmExpr>(S) ||
           Macros.mayChangeValue(S->getBeginLoc()) ||
           any_of(S->children(),
                  [&](const Stmt *Child) { return mayVary(Child, Frame); });
  }

private:
  static bool changes(const Stmt &S, const VarDecl &Variable) {
    const auto *Unary = dyn_cast<UnaryOperator>(&S);
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    return (Unary && Unary->isIncrementDecrementOp() &&
            variableOf(Unary->getSubExpr()) == &Variable) ||
           (Binary && Binary->isAssignmentOp() &&
            variableOf(Binary->getLHS()) == &Variable);
  }

  bool mayVary(const VarDecl &Variable, const CallSite &Frame) {
    if (Common.contains(sourceOf(Variable, Frame)) ||
        !Judged.insert({&Variable, &Frame}).second ||
        isBuiltinVariable(Variable, "warpSize"))
      return false;
    const Expr *Passed = argumentFor(Variable, Frame);
    if (Passed ? mayVary(Passed, *Frame.Caller)
               : Variable.getType()->isArithmeticType() &&
                     (isa<ParmVarDecl>(Variable) ||
                      (!Variable.hasLocalStorage() &&
                       !Variable.getType().isConstQualified())))
      return true;
    const auto Changes = [&](const Stmt &Part) {
      return changes(Part, Variable);
    };
    // How far a loop takes its counter rests on the loop's condition.
    return mayVary(Variable.getInit(), Frame) ||
           anyPart(Frame.Callee->getBody(), [&](const Stmt &Part) {
             const Expr *Test = conditionOfLoop(Part);
             return Test ? anyPart(&Part, Changes) &&
                               !liesIn(Variable.getLocation(),
                                       bodyOfLoop(Part)->getSourceRange(),
                                       Variable.getASTContext()
                                           .getSourceManager()) &&
                               mayVary(Test, Frame)
                         : Changes(Part) && mayVary(&Part, Frame);
           });
  }

  const MacroVariants &Macros;
  Variables Common;
  llvm::DenseSet<std::pair<const VarDecl *, const CallSite *>> Judged;
};

Variables variablesIn(Site Access) {
  Variables All;
  anyPart(Access.Where, [&](const Stmt &Part) {
    if (const VarDecl *Variable = variableOf(&Part))
      All.insert(sourceOf(*Variable, *Access.Stack));
    return false;
  });
  return All;
}

} // namespace

bool distanceMayVary(ArrayRef<Site> Accesses, const MacroVariants &Macros) {
  Variables Common = variablesIn(Accesses.front());
  for (const Site &Each : Accesses)
    llvm::set_intersect(Common, variablesIn(Each));
  DistanceWalk Walk(Macros, Common);
  return any_of(Accesses, [&](Site Each) {
    // Of an operator on vectors, only the operands are places.
    return any_of(Each.Where->children(), [&](const Stmt *Child) {
      return Walk.mayVary(Child, *Each.Stack);
    });
  });
}

} // namespace warptidy
