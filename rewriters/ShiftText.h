// Where the parts of a shift are written: in a file, in a macro's argument or
// in a macro's body, whichever holds the operator.

#ifndef WARPTIDY_REWRITERS_SHIFTTEXT_H
#define WARPTIDY_REWRITERS_SHIFTTEXT_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace warptidy {

/// The text of \p Part within that which holds the token at \p Operator.
/// Invalid if some of it lies outside, or in a system header.
clang::CharSourceRange rangeBeside(const clang::Expr &Part,
                                   clang::SourceLocation Operator,
                                   const clang::ASTContext &AST);

class ShiftText {
public:
  ShiftText(const clang::BinaryOperator &Shift, const clang::ASTContext &AST);

  /// False if macros piece the shift together. The rest needs it to be true.
  bool isWhole() const { return Left.isValid() && Count.isValid(); }
  bool hasSameOperands(const ShiftText &Other) const;

  clang::CharSourceRange leftRange() const { return Left; }
  clang::CharSourceRange countRange() const { return Count; }
  clang::CharSourceRange range() const {
    return clang::CharSourceRange::getCharRange(Left.getBegin(),
                                                Count.getEnd());
  }

  std::string left() const { return textOf(Left); }
  std::string count() const { return textOf(Count); }
  /// In parentheses, unless no operator could split them.
  std::string enclosedLeft() const { return enclose(*Shift.getLHS(), Left); }
  std::string enclosedCount() const { return enclose(*Shift.getRHS(), Count); }
  /// What lies between the operands, with \p Operator for the shift's own.
  /// Comments and line breaks stay.
  std::string gap(llvm::StringRef Operator) const;

  /// The width of the promoted left operand less \p Less, as an expression that
  /// holds for every build, instantiation and use of a macro.
  std::string width(unsigned Less = 0) const;
  /// Whether the left operand has the same type in all of those.
  bool hasFixedType() const;

private:
  std::string textOf(clang::CharSourceRange Range) const;
  std::string enclose(const clang::Expr &Part,
                      clang::CharSourceRange Range) const;

  const clang::BinaryOperator &Shift;
  const clang::ASTContext &AST;
  clang::CharSourceRange Left, Count;
};

/// The width in which \p Shift is computed.
unsigned promotedWidth(const clang::BinaryOperator &Shift,
                       const clang::ASTContext &AST);

} // namespace warptidy

#endif
