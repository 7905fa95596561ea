#include "analysis/CallerMap.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/Functions.h"
#include "analysis/host/HostFunction.h"
#include "support/FileKind.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

bool isInSharedFile(SourceLocation Loc, const SourceManager &Sources) {
  const OptionalFileEntryRef File =
      Sources.getFileEntryRefForID(Sources.getFileID(Sources.getFileLoc(Loc)));
  return !File ||
         *File != Sources.getFileEntryRefForID(Sources.getMainFileID()) ||
         !isSourceFile(File->getName());
}

bool isDefinedElsewhere(const FunctionDecl &Function) {
  return !Function.isDefined() && !Function.isImplicit() &&
         !Function.getBuiltinID() &&
         llvm::none_of(Function.redecls(), [](const FunctionDecl *Each) {
           return isInSystemHeader(*Each);
         });
}

static bool registersExitHandler(const CallExpr &Call) {
  return llvm::is_contained(
      {"atexit", "at_quick_exit", "on_exit", "__cxa_atexit"}, calleeName(Call));
}

CallerMap::CallerMap(ASTContext &AST) {
  llvm::DenseMap<const Stmt *, const Expr *> CallOf;
  forEachUserStatement(AST, [&](const Stmt &Next, const FunctionDecl *In) {
    DefinesMain |= In && In->isMain();
    if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Next))
      CallOf[&Next] = Construction;
    if (const auto *Call = dyn_cast<CallExpr>(&Next)) {
      CallOf[Call->getCallee()->IgnoreParenImpCasts()] = Call;
      if (registersExitHandler(*Call))
        for (const Stmt *Part : statementsOf(Call))
          for (const FunctionDecl *Handler : namedFunctions(Part))
            ExitHandlers.insert(writtenAt(*Handler));
    }
    for (const FunctionDecl *Named : namedFunctions(&Next)) {
      Uses[writtenAt(*Named)].push_back({In, CallOf.lookup(&Next)});
      CallsOtherFiles |= isDefinedElsewhere(*Named);
    }
  });
}

ArrayRef<FunctionUse> CallerMap::usesOf(const FunctionDecl &Function) const {
  const auto Found = Uses.find(writtenAt(Function));
  return Found == Uses.end() ? ArrayRef<FunctionUse>() : Found->second;
}

bool CallerMap::anyCaller(
    const FunctionDecl &Function,
    llvm::function_ref<bool(const FunctionDecl &)> Test) const {
  llvm::SmallSetVector<const FunctionDecl *, 8> Reached;
  Reached.insert(&Function);
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    if (Test(*Reached[Index]))
      return true;
    for (const FunctionUse &Use : usesOf(*Reached[Index]))
      if (Use.In)
        Reached.insert(Use.In);
  }
  return false;
}

bool CallerMap::isCalledIndirectly(const FunctionDecl &Function) const {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return (Method && (Method->isVirtual() || isa<CXXDestructorDecl>(Method))) ||
         Function.isOverloadedOperator() ||
         llvm::any_of(usesOf(Function),
                      [](const FunctionUse &Use) { return !Use.Call; });
}

bool CallerMap::mayBeCalledFromOtherFiles(const FunctionDecl &Function) const {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  if (llvm::any_of(Function.redecls(), [&](const FunctionDecl *Each) {
        return isInSharedFile(Each->getLocation(), Sources);
      }))
    return true;
  const bool IsWholeProgram = DefinesMain && !CallsOtherFiles;
  return !IsWholeProgram && Function.isExternallyVisible() &&
         !Function.isInlined() && !Function.isMain() &&
         Function.getTemplateSpecializationKind() != TSK_ImplicitInstantiation;
}

bool CallerMap::isFinalizer(const FunctionDecl &Function) const {
  return isa<CXXDestructorDecl>(Function) ||
         Function.hasAttr<DestructorAttr>() ||
         ExitHandlers.contains(writtenAt(Function));
}

} // namespace warptidy
