// The directives and tokens of the user's files before any preprocessing. A
// repair must hold in every build, and so in the branches that were skipped.

#ifndef WARPTIDY_REWRITERS_FILEOUTLINE_H
#define WARPTIDY_REWRITERS_FILEOUTLINE_H

#include "clang/AST/ASTContext.h"
#include <map>

namespace warptidy {

/// Tokens are slices of their file's text, which gives their places too.
using Words = llvm::ArrayRef<llvm::StringRef>;

bool isIdentifier(llvm::StringRef Word);
/// The index of the bracket that closes the one at \p Open, or the size.
size_t closingBracket(Words Text, size_t Open);
/// Splits \p Text at the commas outside parentheses, as a macro's use does.
llvm::SmallVector<Words> splitArguments(Words Text);

struct Directive {
  /// Such as "define" or "ifdef".
  llvm::StringRef Name;
  std::vector<llvm::StringRef> Operands;
  /// The offsets of the `#`, and of the next line.
  unsigned Begin = 0, End = 0;

  bool defines(llvm::StringRef Macro) const {
    return Name == "define" && !Operands.empty() && Operands[0] == Macro;
  }
  /// What an `#include` has between its quotes or brackets; otherwise empty.
  llvm::StringRef includedName() const;
  /// These three are for a `#define`.
  bool isFunctionLike() const;
  llvm::SmallVector<llvm::StringRef> parameters() const;
  Words body() const;
};

class FileOutline {
public:
  /// \p Text ends in a null byte, and outlives this.
  explicit FileOutline(llvm::StringRef Text);
  FileOutline(llvm::StringRef Text, const clang::LangOptions &Language);
  FileOutline(const FileOutline &) = delete;
  FileOutline &operator=(const FileOutline &) = delete;

  llvm::ArrayRef<Directive> directives() const { return Directives; }
  /// The tokens outside directives.
  Words code() const { return Code; }
  bool hasInCode(llvm::StringRef Word) const;
  Words codeBetween(unsigned Begin, unsigned End) const;
  unsigned offsetOf(llvm::StringRef Word) const {
    return Word.data() - Text.data();
  }
  const Directive *directiveAt(unsigned Offset) const;
  /// The `#if`, `#elif` or `#else` of each branch around \p Offset, outermost
  /// first. The include guard is not one of them.
  llvm::SmallVector<const Directive *> conditionsAt(unsigned Offset) const;
  /// Past the opening comments, `#pragma once` and the include guard.
  unsigned top() const;

private:
  const Directive *findGuard() const;

  llvm::StringRef Text;
  std::vector<Directive> Directives;
  std::vector<llvm::StringRef> Code;
  mutable llvm::DenseSet<llvm::StringRef> Vocabulary;
  const Directive *Guard = nullptr;
};

/// The outlines of one unit's files, each made once.
class Outlines {
public:
  explicit Outlines(const clang::ASTContext &AST);

  const FileOutline &of(clang::FileID File);
  /// These take locations in files.
  const FileOutline &around(clang::SourceLocation Loc);
  const Directive *directiveAt(clang::SourceLocation Loc);
  llvm::SmallVector<const Directive *> conditionsAt(clang::SourceLocation Loc);

  llvm::ArrayRef<clang::FileID> userFiles() const { return UserFiles; }
  /// In all branches of the user's files, and of those outlined so far.
  llvm::ArrayRef<const Directive *> definitionsOf(llvm::StringRef Macro);
  /// Whether \p Test holds for a token that is \p Name, or a macro which
  /// expands to it. It is given the token's place.
  bool anyMention(llvm::StringRef Name,
                  llvm::function_ref<bool(clang::SourceLocation)> Test);

private:
  const clang::ASTContext &AST;
  std::vector<clang::FileID> UserFiles;
  std::map<const char *, FileOutline> ByText;
  llvm::StringMap<std::vector<const Directive *>> Definitions;
};

} // namespace warptidy

#endif
