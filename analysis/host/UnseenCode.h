// Checks that the author wrote but the AST lacks: those in another build's
// macros and helper functions, and those in statements that Clang rejected.

#ifndef WARPTIDY_ANALYSIS_HOST_UNSEENCODE_H
#define WARPTIDY_ANALYSIS_HOST_UNSEENCODE_H

#include "analysis/UnitFacts.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/Preprocessor.h"

namespace warptidy {

/// A macro or a function that does not check as it is defined here.
struct DormantCheck {
  std::string Name;
  /// The second is invalid for a function that checks in no build.
  clang::SourceLocation Definition, CheckingDefinition, Use;
  bool IsFunction = false;

  /// The definition; or the use, if the user cannot change the definition.
  clang::SourceLocation place(const clang::SourceManager &Sources) const {
    return Sources.isInSystemHeader(Definition) ? Use : Definition;
  }
};

class UnseenCode {
public:
  /// Without \p Facts errors have no place, and any function may hold one.
  UnseenCode(clang::Preprocessor &PP, const UnitFacts *Facts);

  /// The dormant macro to which \p Call is an argument.
  std::optional<DormantCheck> macroAround(const clang::CallExpr &Call);
  /// A dormant macro after \p Start that would read the last error.
  std::optional<DormantCheck>
  launchCheckAfter(const clang::Stmt &Start,
                   const clang::FunctionDecl &Function);
  /// A function that would read the last error in another build, or the macro
  /// in it that would: \p Helper, or one that it calls.
  std::optional<DormantCheck> launchCheckIn(const clang::FunctionDecl &Helper,
                                            unsigned Depth = 0);
  /// The function to blame if none of \p Receivers reads the status that it is
  /// given. None if the read may be in a statement that Clang rejected.
  std::optional<DormantCheck>
  culpritAmong(llvm::ArrayRef<const clang::ParmVarDecl *> Receivers) const;

  /// Whether Clang rejected a line after \p Start that has a word for which
  /// \p Matters holds.
  bool rejectedAfter(const clang::Stmt &Start,
                     const clang::FunctionDecl &Function,
                     llvm::function_ref<bool(llvm::StringRef)> Matters);

private:
  using Word = std::pair<llvm::StringRef, clang::SourceLocation>;
  /// Judges a macro by the tokens that follow its name in a definition.
  using MacroTest = llvm::function_ref<bool(llvm::ArrayRef<clang::Token>)>;

  /// What the text of a function holds in one file.
  struct FunctionText {
    /// The uses of macros that would read the last error, in order.
    std::optional<std::vector<DormantCheck>> LaunchChecks;
    /// The last place of each word on a line that Clang rejected.
    std::optional<llvm::StringMap<clang::SourceLocation>> Rejected;
  };

  DormantCheck blameOn(const clang::FunctionDecl &Function,
                       clang::SourceLocation Check) const;
  bool hasErrorsIn(const clang::FunctionDecl &Function) const;
  std::vector<clang::Token> definitionAt(clang::SourceLocation Name) const;
  /// The other definitions of \p Name in the file that has \p Macro.
  llvm::ArrayRef<clang::SourceLocation>
  alternativesTo(const clang::MacroInfo &Macro, llvm::StringRef Name);
  std::vector<DormantCheck> launchChecksAmong(llvm::ArrayRef<Word> Words);
  /// Those of the body in \p File; none unless the body ends there.
  std::vector<Word> wordsOf(const clang::FunctionDecl &Function,
                            clang::FileID File) const;
  llvm::StringMap<clang::SourceLocation>
  rejectedAmong(llvm::ArrayRef<Word> Words) const;
  /// Where the last call of each opaque name ends.
  const llvm::StringMap<clang::SourceLocation> &
  opaqueCallsIn(const clang::FunctionDecl &Function);
  std::optional<DormantCheck> dormant(const Word &Use, MacroTest Checks);

  clang::Preprocessor &PP;
  const clang::SourceManager &Sources;
  const UnitFacts *Facts;
  std::map<std::pair<const clang::FunctionDecl *, clang::FileID>, FunctionText>
      Texts;
  std::map<const clang::FunctionDecl *, llvm::StringMap<clang::SourceLocation>>
      OpaqueCalls;
  std::map<const clang::MacroInfo *, std::vector<clang::SourceLocation>>
      Alternatives;
};

} // namespace warptidy

#endif
