// How long a local variable is needed, for repairs that narrow its scope.

#ifndef WARPTIDY_REWRITERS_LIFETIMES_H
#define WARPTIDY_REWRITERS_LIFETIMES_H

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

namespace warptidy {

/// Whether \p S does more with \p Variable than read it.
bool mayChange(const clang::Stmt *S, const clang::VarDecl &Variable);

/// Whether the name of \p Declared stands in \p Function outside \p Scope.
bool isNamedOutside(const clang::Decl &Declared, const clang::Stmt &Scope,
                    const clang::FunctionDecl &Function);
/// Whether a name in \p S would find a declaration of \p Block, at its end.
bool usesDeclarationOf(const clang::Stmt *S, const clang::Stmt &Block);

/// Whether what \p Piece declares must still exist while \p Rest runs: by its
/// name, through a pointer, or for its destructor.
bool outlives(const clang::Decl &Declared,
              llvm::ArrayRef<const clang::Stmt *> Piece,
              llvm::ArrayRef<const clang::Stmt *> Rest);

} // namespace warptidy

#endif
