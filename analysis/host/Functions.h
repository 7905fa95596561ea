// The user's functions, and what the names in them refer to.

#ifndef WARPTIDY_ANALYSIS_HOST_FUNCTIONS_H
#define WARPTIDY_ANALYSIS_HOST_FUNCTIONS_H

#include "analysis/host/HostFunction.h"
#include "clang/AST/Expr.h"
#include <map>

namespace warptidy {

/// The functions defined outside system headers, lambdas included. A template
/// stands for itself only where the unit has no instantiation of it.
std::vector<const clang::FunctionDecl *> userFunctions(clang::ASTContext &AST);

/// Those functions, and their bodies, each analysed once.
class FunctionBodies {
public:
  explicit FunctionBodies(clang::ASTContext &AST)
      : Functions(userFunctions(AST)) {}

  llvm::ArrayRef<const clang::FunctionDecl *> functions() const {
    return Functions;
  }
  HostFunction &of(const clang::FunctionDecl &Definition) {
    return Bodies.try_emplace(&Definition, Definition).first->second;
  }

private:
  std::vector<const clang::FunctionDecl *> Functions;
  std::map<const clang::FunctionDecl *, HostFunction> Bodies;
};

/// Visits the statements of those functions, outer ones first, and the
/// initializers that lie in no function.
void forEachUserStatement(
    clang::ASTContext &AST,
    llvm::function_ref<void(const clang::Stmt &, const clang::FunctionDecl *In)>
        Visit);

/// What \p Name may refer to: several functions where it is still dependent.
llvm::SmallVector<const clang::FunctionDecl *, 1>
namedFunctions(const clang::Stmt *Name);

/// The name of what \p Call calls, or "".
std::string calleeName(const clang::CallExpr &Call);

/// For a lambda, the name of the function around it.
std::string functionName(const clang::FunctionDecl &Function);

} // namespace warptidy

#endif
