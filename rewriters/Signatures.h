// Gives a function a new first parameter. With no default, a caller that was
// missed fails to compile instead of passing something wrong.

#ifndef WARPTIDY_REWRITERS_SIGNATURES_H
#define WARPTIDY_REWRITERS_SIGNATURES_H

#include "analysis/convergence/Spot.h"
#include "rewriters/SourceEditor.h"

namespace warptidy {

bool canPrependParameter(const clang::FunctionDecl &Function,
                         llvm::ArrayRef<Spot> Calls);

/// These two need canPrependParameter().
void prependParameter(const clang::FunctionDecl &Function,
                      const std::string &Declaration, SourceEditor &Editor);
/// The parentheses of \p Call are not a macro's.
void prependArgument(const clang::CallExpr &Call, const std::string &Argument,
                     SourceEditor &Editor);

} // namespace warptidy

#endif
