#include "analysis/Syntax.h"

using namespace clang;

namespace warptidy {

bool anyPart(const Stmt *S, llvm::function_ref<bool(const Stmt &)> Test) {
  return S && (Test(*S) || any_of(S->children(), [&](const Stmt *Child) {
                 return anyPart(Child, Test);
               }));
}

const VarDecl *variableOf(const Stmt *S) {
  const auto *Value = dyn_cast_or_null<Expr>(S);
  const auto *Reference =
      Value ? dyn_cast<DeclRefExpr>(Value->IgnoreParenImpCasts()) : nullptr;
  return Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
}

SourceLocation writtenAt(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const FunctionDecl *Written = Pattern ? Pattern : &Function;
  const FunctionDecl *Definition = Written->getDefinition();
  return (Definition ? Definition : Written)->getLocation();
}

bool isDeviceCode(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() ||
         hasWritten<CUDADeviceAttr>(Function);
}

} // namespace warptidy
