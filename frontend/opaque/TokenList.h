// The tokens of one declaration after macro expansion, and edits to them. The
// source is not touched, and every token keeps a place in it.

#ifndef WARPTIDY_FRONTEND_OPAQUE_TOKENLIST_H
#define WARPTIDY_FRONTEND_OPAQUE_TOKENLIST_H

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/BitVector.h"
#include <map>
#include <vector>

namespace warptidy {

/// Positions outside the list hold a semicolon.
class TokenList {
public:
  using Kind = clang::tok::TokenKind;

  TokenList(std::vector<clang::Token> Tokens, clang::IdentifierTable &Names);

  int size() const { return Tokens.size(); }
  Kind kind(int At) const;
  bool is(int At, auto... Kinds) const { return ((kind(At) == Kinds) || ...); }
  clang::SourceLocation location(int At) const;
  /// Null unless it is an identifier.
  clang::IdentifierInfo *identifier(int At) const;
  llvm::StringRef word(int At) const;
  bool isInCode(int At) const { return InCode[At]; }
  bool followsSpace(int At) const { return Tokens[At].hasLeadingSpace(); }
  bool isDropped(int At) const { return Dropped[At]; }

  /// Of a bracket, the other one; else \p At.
  int partner(int At) const;
  /// The position behind the token, or behind the bracket that it opens.
  int behind(int At) const { return std::max(At, partner(At)) + 1; }
  /// The token before, less attributes, pragmas and what is dropped.
  int previous(int At) const;
  /// The first token from \p At on that is no attribute, `const` or the like.
  int behindSpecifiers(int At) const;
  bool isSpecifier(int At) const;
  bool isBuiltinType(int At) const;

  /// A name such as `a::b<c>::d`.
  struct Chain {
    llvm::SmallVector<int, 4> Parts;
    /// The position behind it.
    int End;
    /// The signs of the `>>` at End that belong to it.
    unsigned Closers = 0;
  };
  /// \p At is an identifier.
  Chain chainAt(int At) const;
  /// Where each template argument begins, if the `<` at \p At can open a list.
  /// Its end goes to \p Into.
  std::optional<llvm::SmallVector<int>> templateArguments(int At,
                                                          Chain &Into) const;

  void drop(int Begin, int End) { Dropped.set(Begin, std::min(End, size())); }
  void insert(int Before, llvm::ArrayRef<Kind> Kinds);
  /// Before what has been inserted there.
  void insertFirst(int Before, Kind Closer);
  void insertAttribute(int Before, llvm::StringRef Name);
  void setKind(int At, Kind To);
  /// Makes the token an identifier, whatever \p Name is made of.
  void rename(int At, llvm::StringRef Name);
  /// Leaves only the first part of \p Whole, under the name of all.
  void join(const Chain &Whole);
  std::vector<clang::Token> edited() const;

private:
  clang::Token make(Kind Wanted, int Near) const;

  std::vector<clang::Token> Tokens;
  clang::IdentifierTable &Names;
  std::vector<int> Partners;
  llvm::BitVector InCode, Dropped;
  std::map<int, std::vector<clang::Token>> Inserted;
};

} // namespace warptidy

#endif
