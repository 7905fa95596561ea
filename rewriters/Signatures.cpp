#include "rewriters/Signatures.h"
#include "analysis/Syntax.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

/// With a new parameter, its calls could find a sibling, or a sibling's find
/// it.
static bool hasSiblings(const FunctionDecl &Written) {
  const FunctionTemplateDecl *Template = Written.getDescribedFunctionTemplate();
  const auto *Method = dyn_cast<CXXMethodDecl>(&Written);
  return !Written.getDeclContext()
              ->getRedeclContext()
              ->lookup(Written.getDeclName())
              .isSingleResult() ||
         Written.isFunctionTemplateSpecialization() ||
         // Another specialization of the class may serve the same call.
         (Method &&
          (Method->getParent()->isDependentContext() ||
           isa<ClassTemplateSpecializationDecl>(Method->getParent()))) ||
         (Template &&
          any_of(Template->specializations(), [](const FunctionDecl *Each) {
            return Each->getTemplateSpecializationKind() >
                   TSK_ImplicitInstantiation;
          }));
}

/// A dependent call may reach another function in another instantiation.
static bool isOwnCall(Spot Call, const FunctionDecl &Function) {
  const auto &Written = *cast<CallExpr>(Call.Where);
  return !isa<CXXOperatorCallExpr>(Written) &&
         Written.getRParenLoc().isFileID() &&
         Written.getCallee()->getEndLoc().isFileID() &&
         !(isa<CXXMethodDecl>(Function) &&
           Call.Function->isTemplateInstantiation());
}

bool canPrependParameter(const FunctionDecl &Function, ArrayRef<Spot> Calls) {
  const FunctionDecl &Written = *patternOf(Function);
  return Written.getIdentifier() && !Written.isVariadic() &&
         !hasSiblings(Written) &&
         all_of(Written.redecls(),
                [](const FunctionDecl *Each) {
                  const FunctionTypeLoc Type = Each->getFunctionTypeLoc();
                  return Type && Type.getLParenLoc().isFileID() &&
                         Type.getRParenLoc().isFileID();
                }) &&
         all_of(Calls, [&](Spot Call) { return isOwnCall(Call, Function); });
}

void prependParameter(const FunctionDecl &Function,
                      const std::string &Declaration, SourceEditor &Editor) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  for (const FunctionDecl *Each : patternOf(Function)->redecls()) {
    const FunctionTypeLoc Type = Each->getFunctionTypeLoc();
    if (Each->param_empty())
      Editor.replace(
          CharSourceRange::getCharRange(Type.getLParenLoc().getLocWithOffset(1),
                                        Type.getRParenLoc()),
          Declaration);
    else
      Editor.insertAt(
          Sources.getExpansionLoc(Each->getParamDecl(0)->getBeginLoc()),
          Declaration + ", ");
  }
}

void prependArgument(const CallExpr &Call, const std::string &Argument,
                     SourceEditor &Editor) {
  const SourceManager &Sources =
      Call.getDirectCallee()->getASTContext().getSourceManager();
  if (!Call.getNumArgs() || isa<CXXDefaultArgExpr>(Call.getArg(0)))
    Editor.insertAt(Call.getRParenLoc(), Argument);
  else
    Editor.insertAt(Sources.getExpansionLoc(Call.getArg(0)->getBeginLoc()),
                    Argument + ", ");
}

} // namespace warptidy
