// Expressions that a repair may evaluate again, or in other threads.

#ifndef WARPTIDY_REWRITERS_PURITY_H
#define WARPTIDY_REWRITERS_PURITY_H

#include "clang/AST/Expr.h"

namespace warptidy {

/// Whether evaluating \p S once more changes nothing and gives the same.
bool isRepeatable(const clang::Stmt *S);
/// Whether a thread that a guard used to keep away may evaluate \p S too: it is
/// repeatable, and defined for any operands but those that overflow.
bool isSpeculatable(const clang::Stmt *S);

} // namespace warptidy

#endif
