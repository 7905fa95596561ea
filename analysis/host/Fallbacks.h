// Whether the code around a call may recover from its failure without reading
// its status: it tries again, or goes by what a later call says.

#ifndef WARPTIDY_ANALYSIS_HOST_FALLBACKS_H
#define WARPTIDY_ANALYSIS_HOST_FALLBACKS_H

#include "analysis/CallerMap.h"
#include "analysis/host/Functions.h"

namespace warptidy {

/// Whether \p Code ends the program, or hands the status on.
bool givesUp(const clang::Stmt *Code, const clang::FunctionDecl &Function,
             unsigned Depth = 0);

/// Looks at \p Function and at its callers.
bool mayFallBack(const clang::CallExpr &Call,
                 const clang::FunctionDecl &Function, const CallerMap &Callers,
                 FunctionBodies &Bodies);

/// Whether the input may leave \p Call, if it is a launch, with no blocks. Such
/// a launch fails, and rightly does nothing.
bool mayHaveEmptyGrid(const clang::CallExpr &Call,
                      const clang::FunctionDecl &Function,
                      const CallerMap &Callers, FunctionBodies &Bodies);

} // namespace warptidy

#endif
