// Wraps a shift in a function that gives the GPU's result on the host too, and
// for any count.

#ifndef WARPTIDY_REWRITERS_SHIFTREPAIR_H
#define WARPTIDY_REWRITERS_SHIFTREPAIR_H

#include "rewriters/Repair.h"
#include "clang/AST/Expr.h"

namespace warptidy {

/// The functions are written near the top of the file; or, if
/// \p Header is not empty, that header is included for them.
Repair repairShift(const clang::BinaryOperator &Operator,
                   const clang::FunctionDecl &Function, llvm::StringRef Header);

} // namespace warptidy

#endif
