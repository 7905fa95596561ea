// Two shifts that make a rotation: they move one value in opposite directions,
// their counts add up to its width, and `|`, `+` or `^` joins them.

#ifndef WARPTIDY_ANALYSIS_SHIFTS_ROTATIONS_H
#define WARPTIDY_ANALYSIS_SHIFTS_ROTATIONS_H

#include "clang/AST/Expr.h"

namespace warptidy {

inline bool shiftsLeft(const clang::BinaryOperator &Shift) {
  return Shift.getOpcode() == clang::BO_Shl ||
         Shift.getOpcode() == clang::BO_ShlAssign;
}

struct Rotation {
  /// The shift by `n`, and that by `Width - n`.
  const clang::BinaryOperator *Primary, *Complement;
  /// Less than the width of the shifts if the value was promoted.
  unsigned Width;
  /// Unlike `+` and `^`, `|` allows both halves to hold the whole value.
  bool JoinedByOr;
  /// The halves are written in different functions.
  bool SpansCalls;
  /// No half passes through a branch, or a call that is not followed exactly.
  bool IsCertain;
  /// One half is kept in a variable that is also read for something else.
  bool SharesHalf = false;
};

std::vector<Rotation> findRotations(const clang::FunctionDecl &Function);

} // namespace warptidy

#endif
