#include "analysis/OpaqueCode.h"
#include "analysis/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warptidy {

static constexpr StringRef Namespace = "__warptidy_opaque";

NamespaceDecl *opaqueNamespace(const ASTContext &AST) {
  return AST.getTranslationUnitDecl()
      ->lookup(&AST.Idents.get(Namespace))
      .find_first<NamespaceDecl>();
}

bool mayHaveOpaqueCode(const ASTContext &AST) {
  const NamespaceDecl *Opaque = opaqueNamespace(AST);
  return Opaque && Opaque->isReferenced();
}

bool isOpaque(const Decl *Declared) {
  const DeclContext *Scope = Declared ? Declared->getDeclContext() : nullptr;
  if (Scope && Scope->isRecord())
    Scope = Scope->getParent();
  const auto *Around = dyn_cast_or_null<NamespaceDecl>(Scope);
  return Around && Around->getName() == Namespace;
}

bool isOpaqueType(QualType Type) {
  return !Type.isNull() && isOpaque(Type->getAsCXXRecordDecl());
}

static const ValueDecl *namedBy(const Stmt &S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return Name->getDecl();
  const auto *Member = dyn_cast<MemberExpr>(&S);
  return Member ? Member->getMemberDecl() : nullptr;
}

bool isOpaquePart(const Stmt &S) {
  return isOpaque(namedBy(S)) || isOpaque(calleeOf(S));
}

static bool hasGuessedSize(QualType Type) {
  if (Type.isNull() || Type->isDependentType())
    return false;
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         (isOpaque(Class) ||
          llvm::any_of(Class->fields(), [](const FieldDecl *Field) {
            return hasGuessedSize(Field->getType());
          }));
}

static const Expr *guessIn(const Expr *E,
                           llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  const Expr *Found = nullptr;
  anyPart(E, [&](const Stmt &Part) {
    const ValueDecl *Named = namedBy(Part);
    const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Part);
    const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
    const auto *Enumerator = dyn_cast_or_null<EnumConstantDecl>(Named);
    const auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
    if (Size ? hasGuessedSize(Size->getTypeOfArgument())
             : isOpaquePart(Part) && !isa<CXXConstructExpr>(Part))
      Found = cast<Expr>(&Part);
    else if (!Named || !Seen.insert(Named).second)
      return false;
    else if (Variable && Variable->getType().isConstQualified())
      Found = guessIn(Variable->getAnyInitializer(), Seen);
    else if (Enumerator)
      Found = guessIn(Enumerator->getInitExpr(), Seen);
    else if (Function && Function->isConstexpr())
      anyPart(Function->getBody(), [&](const Stmt &Inner) {
        return isa<Expr>(Inner) && !isa<CastExpr, BinaryOperator>(Inner) &&
               (Found = guessIn(cast<Expr>(&Inner), Seen));
      });
    return Found != nullptr;
  });
  return Found;
}

const Expr *guessIn(const Expr *E) {
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  return guessIn(E, Seen);
}

std::string opaqueName(const Expr &Part, const ASTContext &AST) {
  const Expr *E = Part.IgnoreParenImpCasts();
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
    return "sizeof(" +
           Size->getTypeOfArgument().getAsString(AST.getPrintingPolicy()) + ")";
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E))
    return opaqueName(*Operator->getArg(0), AST);
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(E))
    return opaqueName(*Method->getImplicitObjectArgument(), AST);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return opaqueName(*Call->getCallee(), AST);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return opaqueName(*Temporary->getSubExpr(), AST);
  const ValueDecl *Named = namedBy(*E);
  if (!Named) {
    const auto *Alias = E->getType()->getAs<TypedefType>();
    return Alias ? Alias->getDecl()->getName().ltrim(':').str() : "a type";
  }
  if (!isa<FunctionDecl>(Named))
    return StringRef(Named->getNameAsString()).ltrim(':').str();
  // One function stands for all.
  const SourceManager &Sources = AST.getSourceManager();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Lexer::getSourceText(
             CharSourceRange::getTokenRange(Sources.getSpellingLoc(
                 Name ? Name->getLocation() : E->getExprLoc())),
             Sources, AST.getLangOpts())
      .str();
}

std::string hideOpaqueTypes(std::string Text) {
  static const std::string Type =
      ("(::)?" + Namespace + "::[A-Za-z]+(<[^<>]*>)?|" +
       "[[:<:]](Opaque[[:>:]]|Type<[0-9]+, [248]>)")
          .str();
  static const llvm::Regex Aside(" \\(aka '[^']*(" + Type + ")[^']*'\\)"),
      Name(Type);
  while (Aside.match(Text))
    Text = Aside.sub("", Text);
  while (Name.match(Text))
    Text = Name.sub("unknown", Text);
  return Text;
}

} // namespace warptidy
