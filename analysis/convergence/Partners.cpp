#include "analysis/convergence/Partners.h"
#include "analysis/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace warptidy {
namespace {

using Variables = llvm::SmallPtrSet<const VarDecl *, 8>;

class Origins {
public:
  Origins(const MacroVariants &Macros, Variables Common)
      : Macros(Macros), Judged(std::move(Common)) {}

  bool mayVary(const Stmt *S, const FunctionDecl &Function) {
    if (!S)
      return false;
    if (const DeclRefExpr *Builtin = builtinVariableOf(*S))
      return isBuiltinVariable(*Builtin->getDecl(), "blockDim");
    if (isa<DeclRefExpr>(S) && variableOf(S))
      return mayVary(*variableOf(S), Function);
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
                  [&](const Stmt *Child) { return mayVary(Child, Function); });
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

  bool mayVary(const VarDecl &Variable, const FunctionDecl &Function) {
    if (!Judged.insert(&Variable).second ||
        isBuiltinVariable(Variable, "warpSize"))
      return false;
    if (Variable.getType()->isArithmeticType() &&
        (isa<ParmVarDecl>(Variable) ||
         (!Variable.hasLocalStorage() &&
          !Variable.getType().isConstQualified())))
      return true;
    const auto Changes = [&](const Stmt &Part) {
      return changes(Part, Variable);
    };
    // How far a loop takes its counter rests on the loop's condition.
    return mayVary(Variable.getInit(), Function) ||
           anyPart(Function.getBody(), [&](const Stmt &Part) {
             const Expr *Test = conditionOfLoop(Part);
             return Test ? anyPart(&Part, Changes) &&
                               !liesIn(Variable.getLocation(),
                                       bodyOfLoop(Part)->getSourceRange(),
                                       Function.getASTContext()
                                           .getSourceManager()) &&
                               mayVary(Test, Function)
                         : Changes(Part) && mayVary(&Part, Function);
           });
  }

  const MacroVariants &Macros;
  Variables Judged;
};

Variables variablesIn(const Stmt *S) {
  Variables All;
  anyPart(S, [&](const Stmt &Part) {
    if (const VarDecl *Variable = variableOf(&Part))
      All.insert(Variable);
    return false;
  });
  return All;
}

} // namespace

bool distanceMayVary(ArrayRef<Spot> Accesses, const MacroVariants &Macros) {
  Variables Common = variablesIn(Accesses.front().Where);
  for (const Spot &Each : Accesses)
    llvm::set_intersect(Common, variablesIn(Each.Where));
  Origins Walk(Macros, Common);
  return any_of(Accesses, [&](Spot Each) {
    // Of an operator on vectors, only the operands are places.
    return any_of(Each.Where->children(), [&](const Stmt *Child) {
      return Walk.mayVary(Child, *Each.Function);
    });
  });
}

} // namespace warptidy
