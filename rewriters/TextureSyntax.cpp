#include "rewriters/TextureSyntax.h"
#include "analysis/removed/RemovedUses.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace warptidy {

bool isTexture(QualType Type) {
  const RemovedFeature *Kind = referenceKindOf(Type);
  return Kind && Kind->Name == "texture";
}

const TemplateArgumentList &textureArgumentsOf(QualType Texture) {
  return cast<ClassTemplateSpecializationDecl>(
             Texture.getNonReferenceType()->getAsCXXRecordDecl())
      ->getTemplateArgs();
}

bool readsFloats(QualType Texture) {
  return !textureArgumentsOf(Texture)[2].getAsIntegral().isZero();
}

StringRef methodFor(StringRef Name) {
  return llvm::StringSwitch<StringRef>(Name)
      .Case("cudaBindTexture", "bind")
      .Case("cudaBindTexture2D", "bind2D")
      .Cases({"cudaBindTextureToArray", "cudaBindSurfaceToArray"},
             "bindToArray")
      .Case("cudaUnbindTexture", "unbind")
      .Default("");
}

unsigned placeOfReference(StringRef Method) {
  return Method == "bind" || Method == "bind2D";
}

const Expr *withoutAddress(const Expr *E) {
  E = E->IgnoreUnlessSpelledInSource()->IgnoreParens();
  const auto *Address = dyn_cast<UnaryOperator>(E);
  return Address && Address->getOpcode() == UO_AddrOf
             ? Address->getSubExpr()->IgnoreParens()
             : E;
}

TemplateSpecializationTypeLoc writtenTypeOf(const VarDecl *Variable) {
  if (!Variable || !Variable->getTypeSourceInfo())
    return {};
  TypeLoc Written = Variable->getTypeSourceInfo()->getTypeLoc();
  if (const auto Reference = Written.getAs<ReferenceTypeLoc>())
    Written = Reference.getPointeeLoc();
  return Written.getUnqualifiedLoc().getAs<TemplateSpecializationTypeLoc>();
}

} // namespace warptidy
