// The user's functions, and what the names in them refer to.

#ifndef WARPTIDY_ANALYSIS_HOST_FUNCTIONS_H
#define WARPTIDY_ANALYSIS_HOST_FUNCTIONS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace warptidy {

/// The functions defined outside system headers, lambdas included. A template
/// stands for itself only where the unit has no instantiation of it.
std::vector<const clang::FunctionDecl *> userFunctions(clang::ASTContext &AST);

/// What \p Name may refer to: several functions where it is still dependent.
llvm::SmallVector<const clang::FunctionDecl *, 1>
namedFunctions(const clang::Stmt *Name);

/// The name of what \p Call calls, or "".
std::string calleeName(const clang::CallExpr &Call);

/// For a lambda, the name of the function around it.
std::string functionName(const clang::FunctionDecl &Function);

} // namespace warptidy

#endif
