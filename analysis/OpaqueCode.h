// Recognises what the front end has made of the names of absent libraries:
// the types, objects and functions of `warptidy/opaque.h`.

#ifndef WARPTIDY_ANALYSIS_OPAQUECODE_H
#define WARPTIDY_ANALYSIS_OPAQUECODE_H

#include "clang/AST/Expr.h"

namespace warptidy {

/// Null if the prelude has none. It is marked as referenced in a unit that
/// lacks a library.
clang::NamespaceDecl *opaqueNamespace(const clang::ASTContext &AST);
bool mayHaveOpaqueCode(const clang::ASTContext &AST);

bool isOpaque(const clang::Decl *Declared);
bool isOpaqueType(clang::QualType Type);
/// Whether \p S itself names or calls something opaque.
bool isOpaquePart(const clang::Stmt &S);

/// The part of \p E that is opaque or takes the size of an opaque type, also
/// behind constants. If there is one, a number that Clang finds is a guess.
const clang::Expr *guessIn(const clang::Expr *E);

/// As the user has written it.
std::string opaqueName(const clang::Expr &Part, const clang::ASTContext &AST);

/// Puts "unknown" for the opaque types that Clang has printed in \p Text.
std::string hideOpaqueTypes(std::string Text);

} // namespace warptidy

#endif
