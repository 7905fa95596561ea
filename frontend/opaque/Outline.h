// Tells from tokens alone what a brace opens, and where a declaration ends.

#ifndef WARPTIDY_FRONTEND_OPAQUE_OUTLINE_H
#define WARPTIDY_FRONTEND_OPAQUE_OUTLINE_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/SmallVector.h"

namespace warptidy {

class Outline {
public:
  /// True if \p Next ends a declaration of a namespace, or opens or closes a
  /// namespace. In doubt it is false.
  bool add(const clang::Token &Next);
  /// Whether the next token lies in a function's body or an initializer.
  bool isInCode() const { return CodeDepth || Now.HasEqual; }

private:
  /// What has been seen of the present declaration, outside all brackets.
  struct Head {
    bool IsNamespace = false, HasClassKey = false, HasEqual = false;
    bool HasParameters = false, InitializesMembers = false, HasTry = false;
    /// The last parenthesis held parameters, and not an attribute.
    bool EndsInParameters = false;
    unsigned Angles = 0;
  };

  bool openBrace();
  void addToHead(clang::tok::TokenKind Kind);

  Head Now;
  clang::tok::TokenKind Previous = clang::tok::semi;
  unsigned Classes = 0, Parentheses = 0, CodeDepth = 0;
  bool IsInBody = false;
};

} // namespace warptidy

#endif
