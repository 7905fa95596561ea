// The shapes of branches, loops and jumps that repairs can work with.

#ifndef WARPTIDY_REWRITERS_JUMPS_H
#define WARPTIDY_REWRITERS_JUMPS_H

#include "clang/AST/Expr.h"

namespace warptidy {

/// Those of a block; any other statement stands for itself.
llvm::SmallVector<const clang::Stmt *> substatementsOf(const clang::Stmt &Body);

bool isLoop(const clang::Stmt &S);
/// The condition of this `if` or loop is written out, and declares nothing.
bool hasPlainCondition(const clang::Stmt &S);

/// Whether a thread can leave \p S other than by its end.
bool jumpsOut(const clang::Stmt *S);

/// An `if` with one jump out of it, which ends one of its arms.
struct EarlyExit {
  const clang::IfStmt *If;
  bool IsInFirstArm;
  /// A `return`, `break` or `continue`.
  const clang::Stmt *Jump;
};
std::optional<EarlyExit> earlyExitOf(const clang::Stmt &S);

} // namespace warptidy

#endif
