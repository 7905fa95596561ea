// What the text of a function says that its syntax tree does not: the code that
// another build, or another instantiation, would compile.

#ifndef WARPTIDY_ANALYSIS_CONVERGENCE_SOURCEWORDS_H
#define WARPTIDY_ANALYSIS_CONVERGENCE_SOURCEWORDS_H

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/StringSet.h"

namespace warptidy {

/// The tokens as written, before any preprocessing.
std::vector<clang::Token> tokensOf(clang::SourceRange Range,
                                   const clang::ASTContext &AST);
/// The tokens of each file of the user's that holds \p Text.
std::vector<std::vector<clang::Token>>
userFilesHolding(llvm::StringRef Text, const clang::ASTContext &AST);
/// The tokens of each directive in \p File, without the `#`.
std::vector<llvm::ArrayRef<clang::Token>>
directivesOf(llvm::ArrayRef<clang::Token> File);
/// Empty unless it is an identifier or a keyword.
llvm::StringRef wordOf(const clang::Token &Raw);

class MacroVariants;

/// The text under `#if` and `if constexpr` in one function, and that of its
/// macros with several definitions.
struct ConditionalText {
  ConditionalText(const clang::FunctionDecl &Function,
                  const MacroVariants &Macros);

  llvm::StringSet<> Words;
  /// It may change which threads reach the code around it.
  bool Branches = false;
};

} // namespace warptidy

#endif
