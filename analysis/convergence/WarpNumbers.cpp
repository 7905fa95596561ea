// Expressions of `threadIdx.x` that are the same in all lanes of a warp. That
// needs a block of one row: in any other, a warp can span two.

#include "analysis/Syntax.h"
#include "analysis/convergence/Uniformity.h"
#include "analysis/launches/Chevrons.h"
#include "cuda/Dim3.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

/// A number that no build can change, so not a macro's.
static std::optional<uint64_t> fixedNumber(const Expr &E) {
  if (const auto *Literal = dyn_cast<IntegerLiteral>(E.IgnoreParenImpCasts()))
    return Literal->getLocation().isFileID()
               ? Literal->getValue().tryZExtValue()
               : std::nullopt;
  const VarDecl *Variable = variableOf(&E);
  if (Variable && isBuiltinVariable(*Variable, "warpSize"))
    return WarpSize;
  return std::nullopt;
}

bool Uniformity::isThreadX(const Expr &E, const FunctionDecl &Function) {
  const Expr *Plain = E.IgnoreParenImpCasts();
  if (!E.getType()->isIntegerType() ||
      Function.getASTContext().getIntWidth(E.getType()) < 16 ||
      E.getBeginLoc().isMacroID())
    return false;
  if (const DeclRefExpr *Builtin = builtinVariableOf(*Plain))
    return isBuiltinVariable(*Builtin->getDecl(), "threadIdx") &&
           cast<MSPropertyRefExpr>(
               cast<PseudoObjectExpr>(Plain)->getSyntacticForm())
                   ->getPropertyDecl()
                   ->getName() == "x";
  const VarDecl *Copy = variableOf(Plain);
  if (!Copy || !isNeverChanged(*Copy, Function))
    return false;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Copy);
  if (!Parameter)
    return Copy->getInit() && variableOf(Copy->getInit()) != Copy &&
           isThreadX(*Copy->getInit(), Function);
  const unsigned Index = Parameter->getFunctionScopeIndex();
  return holdsAtCalls(Function, [&](const CallExpr &Call, Spot At) {
    return Index < Call.getNumArgs() && factsOf(*At.Function).IsComplete &&
           isThreadX(*Call.getArg(Index), *At.Function);
  });
}

bool Uniformity::hasOneRow(const Expr &Block, const FunctionDecl &Host) {
  const Expr *Plain = Block.IgnoreUnlessSpelledInSource();
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Plain))
    return hasOneRow(*Cast->getSubExpr(), Host);
  if (Plain->getType()->isIntegerType())
    return !Macros.mayChangeMeaning(Plain->getExprLoc());
  if (const VarDecl *Shape = variableOf(Plain))
    return !isa<ParmVarDecl>(Shape) && Shape->getInit() &&
           variableOf(Shape->getInit()->IgnoreUnlessSpelledInSource()) !=
               Shape &&
           isNeverChanged(*Shape, Host) && hasOneRow(*Shape->getInit(), Host);
  const auto *Construction = dyn_cast<CXXConstructExpr>(Plain);
  return Construction && Construction->getNumArgs() == 3 &&
         all_of(llvm::drop_begin(Construction->arguments()),
                [](const Expr *Extent) {
                  return isa<CXXDefaultArgExpr>(Extent) ||
                         fixedNumber(*Extent) == 1;
                });
}

bool Uniformity::runsInOneRow(const FunctionDecl &Function) {
  return holdsAtCalls(Function, [&](const CallExpr &Call, Spot At) {
    const auto *Start = dyn_cast<CUDAKernelCallExpr>(&Call);
    return Start ? !chevronsOf(*Start).empty() &&
                       hasOneRow(*chevronsOf(*Start)[1], *At.Function)
                 : runsInOneRow(*At.Function);
  });
}

bool Uniformity::numbersWarps(const BinaryOperator &E,
                              const FunctionDecl &Function) {
  const std::optional<uint64_t> Number = fixedNumber(*E.getRHS());
  const bool ByWarps =
      Number &&
      (E.getOpcode() == BO_Shr
           ? *Number >= llvm::Log2_32(WarpSize)
           : llvm::is_contained({BO_LT, BO_GE, BO_Div}, E.getOpcode()) &&
                 *Number % WarpSize == 0);
  return ByWarps && isThreadX(*E.getLHS(), Function) && runsInOneRow(Function);
}

} // namespace warptidy
