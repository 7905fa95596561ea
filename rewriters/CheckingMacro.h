// What a macro does with the status that it is given, in all builds together.

#ifndef WARPTIDY_REWRITERS_CHECKINGMACRO_H
#define WARPTIDY_REWRITERS_CHECKINGMACRO_H

#include "rewriters/FileOutline.h"
#include "llvm/ADT/StringSet.h"

namespace warptidy {

struct CheckingMacro {
  /// Reads \p Name as a check of statuses of type \p Status.
  CheckingMacro(llvm::StringRef Name, const clang::EnumDecl &Status,
                Outlines &Files);

  /// It evaluates its argument exactly once, and declares nothing outside its
  /// own block.
  bool IsSound = true;
  /// It reacts to any status but success, and on success does nothing at all.
  bool Checks = true;
  /// With a semicolon, it can be the body of an `if` that has an `else`.
  bool IsOneStatement = true;
  bool Throws = false;
  /// It has a `goto`, or a `return` of something else than these two.
  bool Jumps = false;
  bool ReturnsStatus = false, ReturnsExitCode = false;
  /// The variables that it declares, and the names that it takes from outside.
  llvm::StringSet<> Declared, Borrowed;

private:
  void readNames(Words Text);
  void readExits(Words Text);
  bool onlyChecks(Words Text) const;
  bool handsToHelper(Words Call, llvm::StringRef Value) const;

  const clang::EnumDecl &Status;
};

/// The declarations of \p Name at file scope.
clang::DeclContextLookupResult lookUpGlobal(llvm::StringRef Name,
                                            const clang::ASTContext &AST);

} // namespace warptidy

#endif
