// How old code declares texture references and binds them.

#ifndef WARPTIDY_REWRITERS_TEXTURESYNTAX_H
#define WARPTIDY_REWRITERS_TEXTURESYNTAX_H

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"

namespace warptidy {

bool isTexture(clang::QualType Type);
/// Those of `texture<Texel, Shape, ReadMode>`.
const clang::TemplateArgumentList &textureArgumentsOf(clang::QualType Texture);
bool readsFloats(clang::QualType Texture);
/// `texture<...>` in the declaration of \p Variable; null if a typedef hides
/// it.
clang::TemplateSpecializationTypeLoc
writtenTypeOf(const clang::VarDecl *Variable);

/// The method of a binding that stands for the function \p Name; or empty.
llvm::StringRef methodFor(llvm::StringRef Name);
/// Which of that function's arguments is the reference.
unsigned placeOfReference(llvm::StringRef Method);
const clang::Expr *withoutAddress(const clang::Expr *E);

} // namespace warptidy

#endif
