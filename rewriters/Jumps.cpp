#include "rewriters/Jumps.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace warptidy {

SmallVector<const Stmt *> substatementsOf(const Stmt &Body) {
  if (const auto *Block = dyn_cast<CompoundStmt>(&Body))
    return SmallVector<const Stmt *>(Block->body());
  return {&Body};
}

bool isLoop(const Stmt &S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

bool hasPlainCondition(const Stmt &S) {
  return llvm::TypeSwitch<const Stmt *, bool>(&S)
      .Case([](const IfStmt *If) {
        return !If->getInit() && !If->getConditionVariable() &&
               If->getStatementKind() == IfStatementKind::Ordinary;
      })
      .Case<ForStmt, WhileStmt>(
          [](const auto *Loop) { return !Loop->getConditionVariable(); })
      .Default(isa<DoStmt>(S));
}

static bool jumpsOut(const Stmt *S, bool InLoop, bool InSwitch) {
  if (!S || isa<LambdaExpr>(S))
    return false;
  if (isa<ReturnStmt, GotoStmt, LabelStmt>(S) ||
      (!InLoop && isa<ContinueStmt>(S)) ||
      (!InLoop && !InSwitch && isa<BreakStmt>(S)) ||
      (!InSwitch && isa<SwitchCase>(S)))
    return true;
  return any_of(S->children(), [&](const Stmt *Child) {
    return jumpsOut(Child, InLoop || isLoop(*S),
                    InSwitch || isa<SwitchStmt>(S));
  });
}

bool jumpsOut(const Stmt *S) { return jumpsOut(S, false, false); }

std::optional<EarlyExit> earlyExitOf(const Stmt &S) {
  const auto *If = dyn_cast<IfStmt>(&S);
  if (!If || jumpsOut(If->getThen()) == jumpsOut(If->getElse()))
    return std::nullopt;
  const bool IsFirst = jumpsOut(If->getThen());
  SmallVector<const Stmt *> Arm =
      substatementsOf(IsFirst ? *If->getThen() : *If->getElse());
  const Stmt *Last = Arm.pop_back_val();
  if (!isa<ReturnStmt, BreakStmt, ContinueStmt>(Last) ||
      any_of(Arm, [](const Stmt *Each) { return jumpsOut(Each); }))
    return std::nullopt;
  return EarlyExit{If, IsFirst, Last};
}

} // namespace warptidy
