// Who names each function of a unit. The instantiations of a template count as
// one function, since they share their text.

#ifndef WARPTIDY_ANALYSIS_CALLERMAP_H
#define WARPTIDY_ANALYSIS_CALLERMAP_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace warptidy {

struct FunctionUse {
  /// Null in an initializer outside any function.
  const clang::FunctionDecl *In;
  /// Null where the address is taken, or a lambda is written.
  const clang::Expr *Call;
};

class CallerMap {
public:
  explicit CallerMap(clang::ASTContext &AST);

  llvm::ArrayRef<FunctionUse> usesOf(const clang::FunctionDecl &Function) const;
  /// Whether \p Test holds for \p Function or for one that leads to it.
  bool
  anyCaller(const clang::FunctionDecl &Function,
            llvm::function_ref<bool(const clang::FunctionDecl &)> Test) const;
  /// Through a pointer, a table or a library's template, which are not seen.
  bool isCalledIndirectly(const clang::FunctionDecl &Function) const;
  bool mayBeCalledFromOtherFiles(const clang::FunctionDecl &Function) const;
  /// A destructor, or a function that is registered to run at exit.
  bool isFinalizer(const clang::FunctionDecl &Function) const;

private:
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<FunctionUse, 2>> Uses;
  llvm::DenseSet<clang::SourceLocation> ExitHandlers;
  bool DefinesMain = false, CallsOtherFiles = false;
};

/// Whether another unit can read the text at \p Loc.
bool isInSharedFile(clang::SourceLocation Loc,
                    const clang::SourceManager &Sources);

/// The user's own function, whose body is not in this unit.
bool isDefinedElsewhere(const clang::FunctionDecl &Function);

} // namespace warptidy

#endif
