#include "rewriters/Purity.h"
#include "analysis/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

/// Whether another thread may write it between two reads.
static bool mayBeShared(const VarDecl &Variable) {
  const QualType Type = Variable.getType();
  return Type->isReferenceType() ||
         (!Variable.hasLocalStorage() &&
          !Variable.hasAttr<CUDAConstantAttr>() &&
          (!Type.isConstQualified() || Type.isVolatileQualified()));
}

bool isRepeatable(const Stmt *S) {
  if (!S || builtinVariableOf(*S))
    return true;
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  const VarDecl *Variable = variableOf(S);
  const auto *Member = dyn_cast<MemberExpr>(S);
  return !isa<CallExpr, ArraySubscriptExpr, StmtExpr, CXXConstructExpr,
              CXXNewExpr, LambdaExpr, PseudoObjectExpr>(S) &&
         !(Unary && (Unary->isIncrementDecrementOp() ||
                     Unary->getOpcode() == UO_Deref)) &&
         !(Binary && Binary->isAssignmentOp()) &&
         !(Member && Member->isArrow()) &&
         !(Variable && mayBeShared(*Variable)) &&
         all_of(S->children(), isRepeatable);
}

bool isSpeculatable(const Stmt *S) {
  return isRepeatable(S) && !anyPart(S, [](const Stmt &Part) {
           const auto *Binary = dyn_cast<BinaryOperator>(&Part);
           return Binary &&
                  (Binary->isShiftOp() || Binary->getOpcode() == BO_Div ||
                   Binary->getOpcode() == BO_Rem) &&
                  !isa<IntegerLiteral, FloatingLiteral>(
                      Binary->getRHS()->IgnoreParenImpCasts());
         });
}

} // namespace warptidy
