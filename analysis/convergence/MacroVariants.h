// The macros of the user's files that another build may define differently.

#ifndef WARPTIDY_ANALYSIS_CONVERGENCE_MACROVARIANTS_H
#define WARPTIDY_ANALYSIS_CONVERGENCE_MACROVARIANTS_H

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Token.h"

namespace warptidy {

/// Reads every `#define`, under a false `#if` too. A default that only `-D`
/// overrides is taken to stay a constant.
class MacroVariants {
public:
  explicit MacroVariants(const clang::ASTContext &AST);

  /// Whether the token at \p Loc may have another value in another build.
  bool mayChangeValue(clang::SourceLocation Loc) const;
  /// Whether it may be more than a constant there.
  bool mayChangeMeaning(clang::SourceLocation Loc) const;
  /// The bodies of the macros with several definitions that \p Use expands,
  /// however deeply.
  std::vector<llvm::ArrayRef<clang::Token>>
  variantsIn(llvm::ArrayRef<clang::Token> Use) const;

private:
  struct Macro {
    std::vector<std::vector<clang::Token>> Bodies;
    bool IsConditional = false;
  };

  void read(llvm::ArrayRef<clang::Token> File);
  bool isConstant(llvm::ArrayRef<clang::Token> Body, unsigned Depth = 0) const;
  bool comesFrom(clang::SourceLocation Loc,
                 llvm::function_ref<bool(const Macro &)> Test) const;

  const clang::ASTContext &AST;
  llvm::StringMap<Macro> Macros;
};

} // namespace warptidy

#endif
