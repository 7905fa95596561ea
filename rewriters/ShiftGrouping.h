// Supplies the parentheses for want of which a shift takes in more as its count
// than was meant, as in `i >> 5 + i >> 10`.

#ifndef WARPTIDY_REWRITERS_SHIFTGROUPING_H
#define WARPTIDY_REWRITERS_SHIFTGROUPING_H

#include "rewriters/FileOutline.h"
#include "rewriters/Repair.h"
#include "clang/AST/Expr.h"

namespace warptidy {

/// Nothing if \p Shift groups as it seems meant to.
std::optional<Repair> regroupShift(const clang::BinaryOperator &Shift,
                                   const clang::FunctionDecl &Function,
                                   Outlines &Files);

} // namespace warptidy

#endif
