#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/TypeSwitch.h"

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

const FunctionDecl *patternOf(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern ? Pattern : &Function;
}

SourceLocation writtenAt(const FunctionDecl &Function) {
  const FunctionDecl *Written = patternOf(Function);
  const FunctionDecl *Definition = Written->getDefinition();
  return (Definition ? Definition : Written)->getLocation();
}

bool isDeviceCode(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() ||
         hasWritten<CUDADeviceAttr>(Function);
}

bool runsOnDevice(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() ||
         Function.hasAttr<CUDADeviceAttr>();
}

bool liesIn(SourceLocation Loc, SourceRange Range,
            const SourceManager &Sources) {
  const CharSourceRange Extent = Sources.getExpansionRange(Range);
  return Loc.isValid() && Extent.isValid() &&
         Sources.isPointWithin(Sources.getExpansionLoc(Loc), Extent.getBegin(),
                               Extent.getEnd());
}

static bool anyDeclaration(const Stmt &S,
                           llvm::function_ref<bool(const NamedDecl &)> Test) {
  const auto *Declarations = dyn_cast<DeclStmt>(&S);
  return Declarations && any_of(Declarations->decls(), [&](const Decl *Each) {
           return isa<NamedDecl>(Each) && Test(*cast<NamedDecl>(Each));
         });
}

bool usesName(const Stmt *S, StringRef Name) {
  const auto HasName = [&](const NamedDecl &Named) {
    return Named.getIdentifier() && Named.getName() == Name;
  };
  return anyPart(S, [&](const Stmt &Part) {
    const auto *Reference = dyn_cast<DeclRefExpr>(&Part);
    const auto *Member = dyn_cast<MemberExpr>(&Part);
    return (Reference && HasName(*Reference->getDecl())) ||
           (Member && Member->isImplicitAccess() &&
            HasName(*Member->getMemberDecl())) ||
           anyDeclaration(Part, HasName);
  });
}

bool declaresNamesake(const Stmt *S, const NamedDecl &Declared) {
  return anyPart(S, [&](const Stmt &Part) {
    return anyDeclaration(Part, [&](const NamedDecl &Other) {
      return &Other != &Declared &&
             Other.getDeclName() == Declared.getDeclName();
    });
  });
}

bool isComma(const Expr &E) {
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  return Binary && Binary->isCommaOp();
}

const FunctionDecl *calleeOf(const Stmt &S) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
    return Construction->getConstructor();
  const auto *Call = dyn_cast<CallExpr>(&S);
  return Call ? Call->getDirectCallee() : nullptr;
}

bool passesObject(const CallExpr &Call, const FunctionDecl *Callee) {
  return isa<CXXOperatorCallExpr>(Call) &&
         isa_and_nonnull<CXXMethodDecl>(Callee);
}

const Expr *conditionOfLoop(const Stmt &S) {
  return llvm::TypeSwitch<const Stmt *, const Expr *>(&S)
      .Case<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(
          [](const auto *Loop) { return Loop->getCond(); })
      .Default(nullptr);
}

const Stmt *bodyOfLoop(const Stmt &Loop) {
  return llvm::TypeSwitch<const Stmt *, const Stmt *>(&Loop)
      .Case<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(
          [](const auto *Each) { return Each->getBody(); });
}

const DeclRefExpr *builtinVariableOf(const Stmt &S) {
  const auto *Whole = dyn_cast<PseudoObjectExpr>(&S);
  const auto *Property =
      Whole ? dyn_cast<MSPropertyRefExpr>(Whole->getSyntacticForm()) : nullptr;
  const auto *Base =
      Property ? dyn_cast<OpaqueValueExpr>(Property->getBaseExpr()) : nullptr;
  return Base && Base->getSourceExpr()
             ? dyn_cast<DeclRefExpr>(Base->getSourceExpr()->IgnoreParens())
             : nullptr;
}

bool isBuiltinVariable(const ValueDecl &Variable, StringRef Name) {
  return Variable.getIdentifier() && Variable.getName() == Name &&
         isInSystemHeader(Variable);
}

} // namespace warptidy
