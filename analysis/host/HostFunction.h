// A function body as the host-side checks see it: its statements, their
// parents, and what can run after each of them.

#ifndef WARPTIDY_ANALYSIS_HOST_HOSTFUNCTION_H
#define WARPTIDY_ANALYSIS_HOST_HOSTFUNCTION_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"
#include "clang/Analysis/CFG.h"

namespace warptidy {

/// \p Root and all within it, in source order, less the bodies of lambdas.
std::vector<const clang::Stmt *> statementsOf(const clang::Stmt *Root);

class HostFunction {
public:
  /// \p Function has a body, which may be dependent or hold errors.
  explicit HostFunction(const clang::FunctionDecl &Function);

  const clang::FunctionDecl &decl() const { return Function; }
  /// In source order. The body of a lambda is a function of its own.
  llvm::ArrayRef<const clang::Stmt *> statements() const { return Statements; }
  const clang::Stmt *parent(const clang::Stmt *Child);

  enum class Step { Continue, EndPath, Found };
  /// Whether \p Visit finds a statement on some path that leaves \p Start.
  /// None if the control flow is not known.
  std::optional<bool>
  searchAfter(const clang::Stmt *Start,
              llvm::function_ref<Step(const clang::Stmt *)> Visit);
  /// Whether \p Start runs straight into a throw or a call such as exit().
  bool leadsToExit(const clang::Stmt *Start);

private:
  using Position = std::pair<const clang::CFGBlock *, size_t>;
  std::optional<Position> positionOf(const clang::Stmt *Statement);

  const clang::FunctionDecl &Function;
  std::vector<const clang::Stmt *> Statements;
  std::optional<clang::ParentMap> Parents;
  std::optional<std::unique_ptr<clang::CFG>> Flow;
  llvm::DenseMap<const clang::Stmt *, Position> Positions;
};

} // namespace warptidy

#endif
