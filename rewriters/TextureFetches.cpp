// What device code does with a reference: its type, and its fetches.

#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/Functions.h"
#include "analysis/removed/RemovedUses.h"
#include "rewriters/TextureConverter.h"

using namespace clang;

namespace warptidy {

std::string TextureConverter::texelOf(QualType Texture,
                                      const VarDecl *Variable) const {
  if (const TemplateSpecializationTypeLoc Written = writtenTypeOf(Variable);
      Written && (isa<ParmVarDecl>(Variable) ||
                  Written.getArgLoc(0).getLocation().isMacroID()))
    if (const StringRef Text =
            Editor.textOf(Written.getArgLoc(0).getSourceRange());
        !Text.empty())
      return Text.str();
  const auto *Sugar =
      Texture.getNonReferenceType()->getAsNonAliasTemplateSpecializationType();
  return (Sugar ? Sugar->template_arguments()[0]
                : textureArgumentsOf(Texture)[0])
      .getAsType()
      .getAsString(AST.getPrintingPolicy());
}

/// A template's fetches are converted only through its instantiations.
void TextureConverter::convertType(TypeLoc Written) {
  const RemovedFeature *Kind = Written.getType()->isDependentType()
                                   ? Instantiated.lookup(Written.getBeginLoc())
                                   : referenceKindOf(Written.getType());
  if (Kind)
    replace(Written.getSourceRange(), Kind->Successor);
  else
    refuse(Written.getBeginLoc(), "a reference's type depends on a template "
                                  "that this build does not instantiate");
}

std::string TextureConverter::resultOf(QualType Texture,
                                       const VarDecl *Variable) const {
  if (!readsFloats(Texture))
    return texelOf(Texture, Variable);
  const auto *Vector =
      textureArgumentsOf(Texture)[0].getAsType()->getAsRecordDecl();
  return "float" + (Vector ? Vector->getName().take_back() : "").str();
}

/// An object does not know the type of its texels, so each fetch must.
void TextureConverter::convertDeviceUse(const Stmt &S) {
  if (const VarDecl *Variable = variableOf(&S))
    if (const TypeLoc Written = writtenTypeOf(Variable))
      Instantiated[Written.getBeginLoc()] =
          referenceKindOf(Variable->getType());
  const auto *Call = dyn_cast<CallExpr>(&S);
  if (!Call || !Call->getNumArgs())
    return;
  const Expr &Callee = *Call->getCallee()->IgnoreParenImpCasts();
  const auto Functions = namedFunctions(&Callee);
  if (Functions.empty())
    return;
  if (!isInSystemHeader(*Functions.front()))
    return nameDeducedTexel(*Call);
  const Expr *Texture = Call->getArg(0)->IgnoreUnlessSpelledInSource();
  if (isTexture(Call->getArg(0)->getType()) &&
      calleeName(*Call).starts_with("tex"))
    replace(Callee.getSourceRange(),
            calleeName(*Call) + "<" +
                resultOf(Texture->getType(), variableOf(Texture)) + ">");
}

/// Nor can a template deduce that type from an object.
void TextureConverter::nameDeducedTexel(const CallExpr &Call) {
  const auto *Name =
      dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
  const FunctionTemplateDecl *Template =
      Name && Call.getDirectCallee()
          ? Call.getDirectCallee()->getPrimaryTemplate()
          : nullptr;
  if (!Template || Name->hasExplicitTemplateArgs())
    return;
  for (const auto [Parameter, Argument] : llvm::zip(
           Template->getTemplatedDecl()->parameters(), Call.arguments())) {
    const TemplateSpecializationTypeLoc Written = writtenTypeOf(Parameter);
    if (!Written || !isTexture(Argument->getType()))
      continue;
    const auto *Texel = Written.getArgLoc(0)
                            .getArgument()
                            .getAsType()
                            ->getAs<TemplateTypeParmType>();
    const Expr *Texture = Argument->IgnoreUnlessSpelledInSource();
    if (Texel && Texel->getIndex() == 0)
      return replace(Name->getLocation(),
                     Template->getName() + "<" +
                         texelOf(Texture->getType(), variableOf(Texture)) +
                         ">");
  }
}

} // namespace warptidy
