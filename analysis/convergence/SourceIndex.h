// What repairs look up in the whole of a function or a unit. A function may
// have thousands of repairs, so each answer is worked out once.

#ifndef WARPTIDY_ANALYSIS_CONVERGENCE_SOURCEINDEX_H
#define WARPTIDY_ANALYSIS_CONVERGENCE_SOURCEINDEX_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace warptidy {

class SourceIndex {
public:
  explicit SourceIndex(const clang::ASTContext &AST) : AST(AST) {}

  const clang::Stmt *parentOf(const clang::Stmt &S,
                              const clang::FunctionDecl &Function);
  /// Whether \p Name may mean something in \p Function, in any build.
  bool isTaken(llvm::StringRef Name, const clang::FunctionDecl &Function);
  /// Whether the body declares something else with the name of \p Variable.
  bool hasNamesake(const clang::VarDecl &Variable,
                   const clang::FunctionDecl &Function);
  bool hasGoto(const clang::FunctionDecl &Function);

  const clang::ASTContext &AST;

private:
  struct Contents {
    llvm::StringSet<> Words;
    llvm::DenseMap<clang::DeclarationName,
                   llvm::SmallVector<const clang::Decl *, 1>>
        Declarations;
    bool HasGoto = false;
  };

  const Contents &contentsOf(const clang::FunctionDecl &Function);
  const llvm::StringSet<> &wordsOfDirectives();

  std::map<const clang::FunctionDecl *, clang::ParentMap> Parents;
  std::map<const clang::FunctionDecl *, Contents> Functions;
  std::optional<llvm::StringSet<>> DirectiveWords;
};

} // namespace warptidy

#endif
