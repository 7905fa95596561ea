#include "rewriters/AtomicRepair.h"
#include "analysis/Syntax.h"
#include "analysis/models/Intrinsics.h"
#include "rewriters/Draft.h"
#include "rewriters/Wait.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace clang::ast_matchers;
using llvm::formatv;

namespace warptidy {

/// Without its qualifiers, and right in every instantiation and build.
static std::string typeOf(const Expr &Place, const SourceEditor &Editor) {
  const QualType Type = Place.getType().getUnqualifiedType();
  return isa<BuiltinType>(Place.getType().getTypePtr())
             ? Type.getAsString()
             : "decltype(+" + Editor.textOf(Place).str() + ")";
}

/// The address of \p Place as `atomicAdd` takes it; empty if it does not.
static std::string addressOf(const Expr &Place, const SourceEditor &Editor,
                             const ASTContext &AST) {
  const QualType Type = Place.getType().getCanonicalType().getUnqualifiedType();
  if (!llvm::is_contained<QualType>({AST.IntTy, AST.UnsignedIntTy, AST.FloatTy,
                                     AST.DoubleTy, AST.UnsignedLongLongTy},
                                    Type) ||
      Place.refersToBitField() || Editor.rangeOf(Place).isInvalid())
    return "";
  const auto *Pointed = dyn_cast<UnaryOperator>(&Place);
  const std::string Address =
      Pointed && Pointed->getOpcode() == UO_Deref &&
              Editor.rangeOf(*Pointed->getSubExpr()).isValid()
          ? Editor.textOf(*Pointed->getSubExpr()).str()
          : "&" + Editor.textOf(Place).str();
  return Place.getType().isVolatileQualified()
             ? "const_cast<" + typeOf(Place, Editor) + " *>(" + Address + ")"
             : Address;
}

/// `do { c = h[i] & MASK; c = tag | (c + 1); h[i] = c; } while (h[i] != c);`
static bool replaceTagLoop(const DoStmt &Loop, SourceEditor &Editor,
                           ASTContext &AST) {
  const auto Count =
      ignoringParenImpCasts(declRefExpr(to(equalsBoundNode("count"))));
  const auto Assigns = [](const auto &Left, const auto &Right) {
    return binaryOperator(hasOperatorName("="), hasLHS(Left), hasRHS(Right));
  };
  const auto *Body = dyn_cast<CompoundStmt>(Loop.getBody());
  const auto Fetch =
      Assigns(declRefExpr(to(varDecl().bind("count"))),
              ignoringParenImpCasts(binaryOperator(
                  hasOperatorName("&"),
                  hasLHS(ignoringParenImpCasts(expr().bind("cell"))))));
  const auto Tag = Assigns(
      Count,
      ignoringParenImpCasts(binaryOperator(
          hasOperatorName("|"),
          hasEitherOperand(ignoringParenImpCasts(binaryOperator(
              hasOperatorName("+"), hasLHS(Count),
              hasRHS(ignoringParenImpCasts(integerLiteral(equals(1))))))))));
  const auto Found = match(
      doStmt(hasBody(compoundStmt(statementCountIs(3), has(Fetch.bind("fetch")),
                                  has(Tag.bind("tag")),
                                  has(Assigns(expr().bind("stored"), Count)))),
             hasCondition(binaryOperator(hasOperatorName("!="),
                                         hasEitherOperand(Count)))),
      Loop, AST);
  if (Found.empty())
    return false;
  const auto Node = [&](StringRef Name) {
    return Found[0].getNodeAs<Expr>(Name);
  };
  const std::string Address = addressOf(*Node("cell"), Editor, AST);
  if (Address.empty() || Node("fetch") != Body->body_front() ||
      Editor.textOf(*Node("cell")) != Editor.textOf(*Node("stored")) ||
      Editor.endOf(Loop).isInvalid() || Loop.getBeginLoc().isMacroID())
    return false;
  const auto [Before, After] =
      Editor.textOf(*Node("fetch")).split(Editor.textOf(*Node("cell")));
  Editor.replace(
      CharSourceRange::getCharRange(Loop.getBeginLoc(), Editor.endOf(Loop)),
      formatv("{0}atomicAdd({1}, 1){2};\n{3}{4};", Before, Address, After,
              Editor.indentationAt(Loop.getBeginLoc()),
              Editor.textOf(*Node("tag"))));
  return true;
}

/// `place OP= amount`, however it is spelled.
struct Update {
  /// `<` and `>` stand for `min` and `max`.
  BinaryOperatorKind Kind;
  /// Null for `++` and `--`.
  const Expr *Amount = nullptr;
};

static bool isSame(const Expr &A, const Expr &B, const ASTContext &AST) {
  llvm::FoldingSetNodeID OfA, OfB;
  A.IgnoreParenImpCasts()->Profile(OfA, AST, true);
  B.IgnoreParenImpCasts()->Profile(OfB, AST, true);
  return OfA == OfB;
}

static std::optional<Update> updateOf(const Stmt &S, const Expr &Place,
                                      const ASTContext &AST) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(&S);
      Unary && Unary->isIncrementDecrementOp())
    return Update{Unary->isIncrementOp() ? BO_Add : BO_Sub};
  const auto *Assignment = dyn_cast<BinaryOperator>(&S);
  if (!Assignment || !Assignment->isAssignmentOp())
    return std::nullopt;
  if (Assignment->isCompoundAssignmentOp())
    return Update{
        BinaryOperator::getOpForCompoundAssignment(Assignment->getOpcode()),
        Assignment->getRHS()};
  const auto *Call =
      dyn_cast<CallExpr>(Assignment->getRHS()->IgnoreParenImpCasts());
  if (const Intrinsic *Row = Call ? findIntrinsic(calleeOf(*Call)) : nullptr;
      Row && Row->Kind == Intrinsic::Arithmetic &&
      Row->Detail != uint8_t(Op::Mul) && Call->getNumArgs() == 2 &&
      Place.getType()->isIntegerType() &&
      AST.hasSameUnqualifiedType(Call->getType(), Place.getType()) &&
      !Place.HasSideEffects(AST, false))
    for (const unsigned Own : {0, 1})
      if (isSame(Place, *Call->getArg(Own), AST))
        return Update{Row->Detail == uint8_t(Op::Min) ? BO_LT : BO_GT,
                      Call->getArg(1 - Own)};
  const auto *Right =
      dyn_cast<BinaryOperator>(Assignment->getRHS()->IgnoreParenImpCasts());
  if (!Right || Right->isComparisonOp() || Place.HasSideEffects(AST, false))
    return std::nullopt;
  if (isSame(Place, *Right->getLHS(), AST))
    return Update{Right->getOpcode(), Right->getRHS()};
  if (Right->getOpcode() != BO_Sub && isSame(Place, *Right->getRHS(), AST))
    return Update{Right->getOpcode(), Right->getLHS()};
  return std::nullopt;
}

/// The name of the atomic that \p S has become; empty if there is none.
static StringRef replaceUpdate(const Stmt &S, const Expr &Place,
                               SourceEditor &Editor, const ASTContext &AST) {
  const std::string Address = addressOf(Place, Editor, AST);
  const std::optional<Update> Updating = updateOf(S, Place, AST);
  if (Address.empty() || !Updating || Editor.rangeOf(S).isInvalid())
    return "";
  const QualType Type = Place.getType();
  if (const Expr *Amount = Updating->Amount)
    if (Editor.rangeOf(*Amount).isInvalid() ||
        (Amount->getType()->isFloatingType() && !Type->isFloatingType()) ||
        anyPart(Amount, [&](const Stmt &Part) {
          return isa<Expr>(Part) && isSame(cast<Expr>(Part), Place, AST);
        }))
      return "";
  std::string Amount =
      Updating->Amount ? Editor.textOf(*Updating->Amount).str() : "1";
  // `atomicSub` takes only 32-bit integers.
  const bool Negates = Updating->Kind == BO_Sub &&
                       (Type->isFloatingType() || AST.getTypeSize(Type) > 32);
  if (Negates)
    Amount = formatv("-static_cast<{0}>({1})", typeOf(Place, Editor), Amount);
  const StringRef Name = Updating->Kind == BO_Add || Negates ? "atomicAdd"
                         : Updating->Kind == BO_Sub          ? "atomicSub"
                         : Updating->Kind == BO_LT           ? "atomicMin"
                         : Updating->Kind == BO_GT           ? "atomicMax"
                         : Updating->Kind == BO_And          ? "atomicAnd"
                         : Updating->Kind == BO_Or           ? "atomicOr"
                         : Updating->Kind == BO_Xor          ? "atomicXor"
                                                             : "";
  if (!Name.empty())
    Editor.replace(Editor.rangeOf(S),
                   formatv("{0}({1}, {2})", Name, Address, Amount));
  return Name;
}

/// The trace has no accesses to a thread's own memory, where atomics trap.
static bool mayBeLocal(const UnitAnalysis &Unit, Spot Place) {
  const SourceManager &Sources =
      Place.Function->getASTContext().getSourceManager();
  for (const Retraced &Run : Unit.retrace(*Place.Function))
    for (const Statement &Each : Run.Trace->Statements)
      if (isa<Expr>(Each.At.Where) &&
          writtenAt(*Each.At.Stack->Callee) == writtenAt(*Place.Function) &&
          liesIn(Place.Where->getBeginLoc(), Each.At.Where->getSourceRange(),
                 Sources) &&
          llvm::none_of(accessesIn(*Run.Trace, Each),
                        [&](const MemoryAccess &Access) {
                          return spotOf(Access).key() == Place.key();
                        }))
        return true;
  return false;
}

Repair repairCollision(const UnitAnalysis &Unit, const Race &Fault) {
  if (!Fault.Updates)
    return Repair::none(
        "which thread's value should remain is the program's choice");
  const FunctionDecl &Function = *Fault.Later->At.Stack->Callee;
  ASTContext &AST = Function.getASTContext();
  SourceEditor Editor(Unit.convergence().Index);
  const auto *Place = dyn_cast<Expr>(Fault.Later->At.Where);
  const Stmt *Update = Place ? Editor.parentOf(*Place, Function) : nullptr;
  const Stmt *Block = Update ? Editor.parentOf(*Update, Function) : nullptr;
  const auto *Loop =
      Block ? dyn_cast_or_null<DoStmt>(Editor.parentOf(*Block, Function))
            : nullptr;
  const auto *Postfix = dyn_cast_or_null<UnaryOperator>(Update);
  // An atomic returns the old value, as only `x++` and `x--` do.
  const bool Fits = Update && (Editor.canSurround(*Update, Function) ||
                               (Postfix && Postfix->isPostfix()));
  if (isAlsoHostCode(Function))
    return Repair::none(quoted(Function) +
                        " is host code too, which has no atomics");
  if (mayBeLocal(Unit, spotOf(*Fault.Later)))
    return Repair::none(
        "it also updates a thread's local memory, which has no atomics");
  StringRef Name;
  if (Loop && Editor.canSurround(*Loop, Function) &&
      isa<CompoundStmt>(Editor.parentOf(*Loop, Function)) &&
      replaceTagLoop(*Loop, Editor, AST))
    Name = "atomicAdd";
  else if (Fits)
    Name = replaceUpdate(*Update, *Place, Editor, AST);
  if (Name.empty())
    return Repair::none("the update is not one that an atomic does");
  Repair Result{Editor.edits(), {}, "use " + Name.str() + "()"};
  Result.assume("every thread's update is meant to count");
  if (!Function.hasAttr<CUDAGlobalAttr>() &&
      Unit.convergence().Calls.callersOf(Function) != Callers::Seen)
    Result.assume("no other caller passes local memory");
  if (!isa<BuiltinType>(Place->getType().getTypePtr()))
    Result.assume("its type has that atomic in every instantiation and build");
  return Result;
}

} // namespace warptidy
