#include "analysis/removed/DeviceNumber.h"
#include "analysis/Syntax.h"
#include "analysis/host/Functions.h"
#include "cuda/Libraries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace warptidy {

/// The call of a CUDA function that is given the address of \p Use; or null.
static const CallExpr *cudaCallTaking(const Stmt &Use,
                                      const ParentMap &Parents) {
  const auto *Address =
      dyn_cast_or_null<UnaryOperator>(Parents.getParentIgnoreParens(&Use));
  const auto *Call = Address && Address->getOpcode() == UO_AddrOf
                         ? dyn_cast_or_null<CallExpr>(
                               Parents.getParentIgnoreParenCasts(Address))
                         : nullptr;
  return Call && isCudaName(calleeName(*Call)) ? Call : nullptr;
}

static bool isRead(const Stmt &Use, const ParentMap &Parents) {
  const auto *Cast =
      dyn_cast_or_null<ImplicitCastExpr>(Parents.getParentIgnoreParens(&Use));
  return Cast && Cast->getCastKind() == CK_LValueToRValue;
}

static bool isAssigned(const Stmt &Use, const ParentMap &Parents) {
  const Stmt *Parent = Parents.getParentIgnoreParens(&Use);
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Parent))
    return Unary->isIncrementDecrementOp();
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Parent);
  return Binary && Binary->isAssignmentOp() &&
         Binary->getLHS()->IgnoreParens() == &Use;
}

/// Null if anything else may write to \p Structure.
static const CallExpr *soleQueryOf(const VarDecl &Structure, const Stmt &Body,
                                   const ParentMap &Parents) {
  const CallExpr *Query = nullptr;
  const bool HasOtherUse = anyPart(&Body, [&](const Stmt &Use) {
    if (!isa<DeclRefExpr>(Use) || variableOf(&Use) != &Structure ||
        isa_and_present<MemberExpr>(Parents.getParentIgnoreParens(&Use)))
      return false;
    const CallExpr *Call = cudaCallTaking(Use, Parents);
    return !Call || !calleeName(*Call).starts_with("cudaGetDeviceProperties") ||
           std::exchange(Query, Call);
  });
  return HasOtherUse ? nullptr : Query;
}

/// The block of which \p Query is a statement, or part of one that is no loop.
static const CompoundStmt *blockAround(const Stmt &Query,
                                       const ParentMap &Parents) {
  for (const Stmt *At = &Query; At; At = Parents.getParent(At)) {
    // A checking macro has braces and a `do` of its own.
    const bool IsMacro = At->getBeginLoc().isMacroID();
    if (isa<ForStmt, WhileStmt, CXXForRangeStmt>(At) ||
        (isa<DoStmt>(At) && !IsMacro))
      break;
    if (isa<CompoundStmt>(At) && !IsMacro)
      return cast<CompoundStmt>(At);
  }
  return nullptr;
}

const Expr *deviceNumberAt(const MemberExpr &Access, const FunctionDecl &In) {
  const VarDecl *Structure = variableOf(Access.getBase()->IgnoreParens());
  Stmt *Body = In.getBody();
  if (Access.isArrow() || !Body || !Structure ||
      !Structure->hasLocalStorage() || isa<ParmVarDecl>(Structure) ||
      Structure->getType()->isReferenceType())
    return nullptr;
  const ParentMap Parents(Body);
  const CallExpr *Query = soleQueryOf(*Structure, *Body, Parents);
  if (!Query || Query->getNumArgs() != 2)
    return nullptr;
  const Expr *Number = Query->getArg(1)->IgnoreParenImpCasts();
  if (isa<IntegerLiteral>(Number))
    return Number;

  const VarDecl *Variable = variableOf(Number);
  const CompoundStmt *Block = blockAround(*Query, Parents);
  if (!Variable || !Variable->hasLocalStorage() ||
      Variable->getType()->isReferenceType() || !Block)
    return nullptr;
  const SourceManager &Sources = In.getASTContext().getSourceManager();
  const SourceRange After(Sources.getExpansionLoc(Query->getBeginLoc()),
                          Block->getRBracLoc());
  const bool MayChange = anyPart(Body, [&](const Stmt &Use) {
    if (!isa<DeclRefExpr>(Use) || variableOf(&Use) != Variable ||
        isRead(Use, Parents))
      return false;
    return liesIn(Use.getBeginLoc(), After, Sources) ||
           !(isAssigned(Use, Parents) || cudaCallTaking(Use, Parents));
  });
  return !MayChange && liesIn(Access.getBeginLoc(), After, Sources) &&
                 !declaresNamesake(Block, *Variable)
             ? Number
             : nullptr;
}

bool isWritten(const MemberExpr &Access, const FunctionDecl &In) {
  const ParentMap Parents(In.getBody());
  const auto *Unary =
      dyn_cast_or_null<UnaryOperator>(Parents.getParentIgnoreParens(&Access));
  return isAssigned(Access, Parents) ||
         (Unary && Unary->getOpcode() == UO_AddrOf);
}

} // namespace warptidy
