#include "analysis/host/Functions.h"
#include "analysis/UserCode.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warptidy {

namespace {

struct FunctionCollector : DynamicRecursiveASTVisitor {
  FunctionCollector() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(Decl *Declaration) override {
    return !Declaration || isInSystemHeader(*Declaration) ||
           DynamicRecursiveASTVisitor::TraverseDecl(Declaration);
  }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        !Function->isDefaulted())
      Found.insert(Function);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    if (const FunctionTemplateDecl *Generic =
            Lambda->getDependentCallOperator())
      for (FunctionDecl *Instance : Generic->specializations())
        TraverseDecl(Instance);
    return VisitFunctionDecl(Lambda->getCallOperator());
  }

  llvm::SetVector<const FunctionDecl *> Found;
};

struct InitializerCollector : DynamicRecursiveASTVisitor {
  bool TraverseStmt(Stmt *) override { return true; }

  bool VisitVarDecl(VarDecl *Variable) override {
    Found.push_back(Variable->getInit());
    return true;
  }

  bool VisitFieldDecl(FieldDecl *Field) override {
    Found.push_back(Field->getInClassInitializer());
    return true;
  }

  std::vector<const Expr *> Found;
};

} // namespace

std::vector<const FunctionDecl *> userFunctions(ASTContext &AST) {
  FunctionCollector Collector;
  // decls() would load all of a precompiled header.
  for (Decl *Declaration : AST.getTranslationUnitDecl()->noload_decls())
    Collector.TraverseDecl(Declaration);

  llvm::DenseSet<SourceLocation> Instantiated;
  for (const FunctionDecl *Function : Collector.Found)
    if (!Function->isDependentContext())
      Instantiated.insert(Function->getBody()->getBeginLoc());
  std::vector<const FunctionDecl *> Functions;
  for (const FunctionDecl *Function : Collector.Found)
    if (!Function->isDependentContext() ||
        !Instantiated.contains(Function->getBody()->getBeginLoc()))
      Functions.push_back(Function);
  return Functions;
}

void forEachUserStatement(
    ASTContext &AST,
    llvm::function_ref<void(const Stmt &, const FunctionDecl *)> Visit) {
  const auto VisitAll = [&](const Stmt *Root, const FunctionDecl *In) {
    for (const Stmt *Next : statementsOf(Root))
      Visit(*Next, In);
  };
  for (const FunctionDecl *Function : userFunctions(AST)) {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        VisitAll(Member->getInit(), Function);
    VisitAll(Function->getBody(), Function);
  }
  InitializerCollector Initializers;
  traverseUserCode(AST, Initializers);
  for (const Expr *Initializer : Initializers.Found)
    VisitAll(Initializer, nullptr);
}

SmallVector<const FunctionDecl *, 1> namedFunctions(const Stmt *Name) {
  SmallVector<const FunctionDecl *, 1> Functions;
  const auto Add = [&](const NamedDecl *Named) {
    if (const FunctionDecl *Function =
            Named->getUnderlyingDecl()->getAsFunction())
      Functions.push_back(Function->getCanonicalDecl());
  };
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Name))
    Add(Reference->getDecl());
  else if (const auto *Member = dyn_cast<MemberExpr>(Name))
    Add(Member->getMemberDecl());
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(Name))
    Add(Construction->getConstructor());
  else if (const auto *Overloads = dyn_cast<OverloadExpr>(Name))
    llvm::for_each(Overloads->decls(), Add);
  else if (const auto *Lambda = dyn_cast<LambdaExpr>(Name))
    Add(Lambda->getCallOperator());
  return Functions;
}

std::string calleeName(const CallExpr &Call) {
  const Expr *Callee = Call.getCallee()->IgnoreParenImpCasts();
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Callee))
    return Overloads->getName().getAsString();
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee))
    return Member->getMember().getAsString();
  if (const auto *Scoped = dyn_cast<DependentScopeDeclRefExpr>(Callee))
    return Scoped->getDeclName().getAsString();
  const auto *Named = dyn_cast_or_null<NamedDecl>(Call.getCalleeDecl());
  return Named ? Named->getNameAsString() : "";
}

std::string functionName(const FunctionDecl &Function) {
  if (isLambdaCallOperator(&Function))
    if (const auto *Outer =
            dyn_cast<FunctionDecl>(Function.getParent()->getParent()))
      return functionName(*Outer);
  return Function.getNameAsString();
}

} // namespace warptidy
