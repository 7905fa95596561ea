// Whether threads that load from one address, with no barrier between their
// loads, get one value.

#ifndef WARPTIDY_ANALYSIS_CONVERGENCE_LOADS_H
#define WARPTIDY_ANALYSIS_CONVERGENCE_LOADS_H

#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"

namespace warptidy {

/// What \p S loads, if it is a load of memory that threads share and that is
/// not declared constant; else null.
const clang::Expr *mutablePlaceLoadedBy(const clang::Stmt &S);

/// Whether \p Function, which declares the memory at \p Place, writes it only
/// on the far side of a barrier.
bool isWrittenOnlyAcrossBarriers(const clang::Expr &Place,
                                 const clang::FunctionDecl &Function,
                                 const clang::ParentMap &Parents);

} // namespace warptidy

#endif
