// Tells whether Clang read all of a kernel. It drops a statement that it
// rejects, and does so without a word if the statement uses a declaration that
// it rejected.

#ifndef WARPTIDY_ANALYSIS_UNREADCODE_H
#define WARPTIDY_ANALYSIS_UNREADCODE_H

#include "analysis/UnitFacts.h"
#include "clang/AST/Decl.h"

namespace warptidy {

/// The first error in \p Kernel or in the user's code that it depends on, in
/// words; empty if there is none. Unlike an execution, this has no budget.
std::string findUnreadCode(const clang::FunctionDecl &Kernel,
                           llvm::ArrayRef<ParseError> Errors);

/// What a function, with the user's code that it depends on, takes from absent
/// libraries.
struct OpaqueUse {
  bool HasAny = false;
  /// A name whose number the parse has made up; empty if there is none.
  std::string Guessed;
  /// Such a number decides which code is compiled.
  bool HidesCode = false;
};

class OpaqueUses {
public:
  explicit OpaqueUses(clang::ASTContext &AST);
  OpaqueUse of(const clang::FunctionDecl &Function) const;

private:
  /// The instantiations whose arguments come from a made-up number.
  llvm::DenseMap<const clang::FunctionDecl *, std::string> Guessed;
};

} // namespace warptidy

#endif
