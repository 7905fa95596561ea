// How long a local variable is needed, for repairs that narrow its scope.

#ifndef WARPTIDY_REWRITERS_LIFETIMES_H
#define WARPTIDY_REWRITERS_LIFETIMES_H

#include "clang/AST/Stmt.h"

namespace warptidy {

bool mentions(const clang::Stmt *S, const clang::Decl *Variable);

/// Whether what \p Piece declares must still exist while \p Rest runs: by its
/// name, through a pointer, or for its destructor.
bool outlives(const clang::Decl &Declared, llvm::ArrayRef<clang::Stmt *> Piece,
              llvm::ArrayRef<clang::Stmt *> Rest);

} // namespace warptidy

#endif
