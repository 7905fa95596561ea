// A shift operator in the text, with all that an edit to it would change: its
// copies in instantiations and uses of a macro, and the sides that run them.

#ifndef WARPTIDY_REWRITERS_WRITTENSHIFT_H
#define WARPTIDY_REWRITERS_WRITTENSHIFT_H

#include "analysis/CallerMap.h"
#include "rewriters/FileOutline.h"

namespace warptidy {

class CallGraph;

struct ShiftCopy {
  const clang::BinaryOperator *Operator;
  /// Null outside any function.
  const clang::FunctionDecl *Function;
};

struct WrittenShift {
  const clang::ASTContext &AST;
  /// The faulty copy, and where its operator is spelled.
  const clang::BinaryOperator &Operator;
  clang::SourceLocation Loc;
  /// The definition that holds it, if one does.
  const Directive *Macro = nullptr;

  std::vector<ShiftCopy> Copies = {};
  /// Some copy calls an overloaded operator, or shifts a vector.
  bool ShiftsOtherTypes = false;
  /// Another file or build may expand the macro.
  bool HasUnseenCopies = false;
  bool RunsOnHost = false, RunsOnDevice = false;
  /// Code out of sight may run it on either side.
  bool HasUnseenCallers = false;
  /// A macro may turn its text into a string.
  bool IsQuoted = false;
};

/// The shifts of one unit.
class WrittenShifts {
public:
  WrittenShifts(clang::ASTContext &AST, Outlines &Files, CallGraph &Calls);

  WrittenShift find(const clang::BinaryOperator &Operator,
                    const clang::FunctionDecl &Function);
  const CallerMap &callers() const { return Callers; }

private:
  const char *keyOf(clang::SourceLocation Operator) const;
  /// Whether some use of \p Macro leads to none of the tokens \p Read.
  bool hasUnreadUse(const Directive &Macro,
                    llvm::ArrayRef<clang::SourceLocation> Read);
  bool mayBeQuoted(llvm::ArrayRef<clang::SourceLocation> Read);
  bool seesAllCallers(const clang::FunctionDecl &Function);
  bool isAlwaysForDevice(const clang::FunctionDecl &Function);
  void addSides(WrittenShift &Shift, const clang::FunctionDecl *Function,
                llvm::DenseSet<const clang::FunctionDecl *> &Seen);

  const clang::ASTContext &AST;
  Outlines &Files;
  CallGraph &Calls;
  CallerMap Callers;
  llvm::DenseMap<const char *, std::vector<ShiftCopy>> Copies;
  llvm::DenseSet<const char *> OfOtherTypes;
};

} // namespace warptidy

#endif
