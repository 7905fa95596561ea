#include "rewriters/Lifetimes.h"
#include "analysis/Syntax.h"
#include "analysis/convergence/SourceWords.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

bool mayChange(const Stmt *S, const VarDecl &Variable) {
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(S);
  if (!S || (Cast && Cast->getCastKind() == CK_LValueToRValue &&
             variableOf(Cast) == &Variable))
    return false;
  return (isa<DeclRefExpr>(S) && variableOf(S) == &Variable) ||
         any_of(S->children(),
                [&](const Stmt *Child) { return mayChange(Child, Variable); });
}

/// Only a variable, or an alias of a type, brings in just the one name.
static std::optional<StringRef> soleNameOf(const Decl &Declared) {
  const auto *Named = dyn_cast<NamedDecl>(&Declared);
  return isa<VarDecl, TypedefNameDecl>(Declared) && Named->getIdentifier()
             ? std::optional(Named->getName())
             : std::nullopt;
}

/// The tree has the names that macros bring in, and the text those within
/// types.
static bool mentions(const Stmt &S, StringRef Name, const ASTContext &AST) {
  return usesName(&S, Name) ||
         llvm::is_contained(
             llvm::map_range(tokensOf(S.getSourceRange(), AST), wordOf), Name);
}

bool isNamedOutside(const Decl &Declared, const Stmt &Scope,
                    const FunctionDecl &Function) {
  const std::optional<StringRef> Name = soleNameOf(Declared);
  if (!Name)
    return true;
  const ASTContext &AST = Function.getASTContext();
  const auto IsOutside = [&](SourceLocation Loc) {
    return !liesIn(Loc, Scope.getSourceRange(), AST.getSourceManager());
  };
  const std::vector<Token> Tokens = tokensOf(Function.getSourceRange(), AST);
  for (const auto &[Previous, Each] :
       llvm::zip(Tokens, llvm::drop_begin(Tokens)))
    if (wordOf(Each) == *Name && !Previous.isOneOf(tok::period, tok::arrow) &&
        IsOutside(Each.getLocation()))
      return true;
  return anyPart(Function.getBody(), [&](const Stmt &Part) {
    return Part.getBeginLoc().isMacroID() && IsOutside(Part.getBeginLoc()) &&
           usesName(&Part, *Name);
  });
}

bool usesDeclarationOf(const Stmt *S, const Stmt &Block) {
  return any_of(Block.children(), [&](const Stmt *Each) {
    const auto *Declaration = dyn_cast_or_null<DeclStmt>(Each);
    return Declaration &&
           any_of(Declaration->decls(), [&](const Decl *Declared) {
             const std::optional<StringRef> Name = soleNameOf(*Declared);
             return !Name || mentions(*S, *Name, Declared->getASTContext());
           });
  });
}

/// Whether \p S is \p Variable itself, or an element or a member of it.
static bool isPartOf(const Stmt *S, const Decl *Variable) {
  if (const auto *Cast = dyn_cast_or_null<CastExpr>(S))
    return Cast->getCastKind() != CK_LValueToRValue &&
           isPartOf(Cast->getSubExpr(), Variable);
  if (isa_and_present<ParenExpr, MemberExpr, ArraySubscriptExpr>(S))
    return isPartOf(*S->child_begin(), Variable);
  return variableOf(S) == Variable;
}

/// Whether \p S makes a pointer or a reference to \p Variable that may be kept.
static bool takesAddress(const Stmt *S, const Decl *Variable) {
  if (!S)
    return false;
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
    return takesAddress(Element->getBase()->IgnoreParenImpCasts(), Variable) ||
           takesAddress(Element->getIdx(), Variable);
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Cast = dyn_cast<CastExpr>(S);
  const bool Points = (Unary && Unary->getOpcode() == UO_AddrOf) ||
                      (Cast && Cast->getCastKind() == CK_ArrayToPointerDecay);
  const bool Binds = isa<CallExpr, CXXConstructExpr>(S);
  return any_of(S->children(), [&](const Stmt *Child) {
    return ((Points || Binds) && isPartOf(Child, Variable)) ||
           takesAddress(Child, Variable);
  });
}

static bool canHoldAddress(QualType Type) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition())
    return !Type->getBaseElementTypeUnsafe()->isArithmeticType() &&
           !Type->isVoidType();
  return Record->getNumBases() ||
         any_of(Record->fields(), [](const FieldDecl *Field) {
           return canHoldAddress(Field->getType());
         });
}

/// Whether \p Operand lets an assignment or a callee write an address.
static bool isRoomForAddress(const Expr *Operand) {
  const QualType Type = Operand->isGLValue()
                            ? Operand->getType()
                            : Operand->getType()->getPointeeType();
  return !Type.isNull() && !Type.isConstQualified() && canHoldAddress(Type);
}

static bool mayKeepAddress(const Stmt &S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return Binary->getOpcode() == BO_Assign &&
           isRoomForAddress(Binary->getLHS());
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
    return any_of(Construction->arguments(), isRoomForAddress);
  const auto *Call = dyn_cast<CallExpr>(&S);
  const auto *Method = dyn_cast<CXXMemberCallExpr>(&S);
  return (Call && any_of(Call->arguments(), isRoomForAddress)) ||
         (Method && isRoomForAddress(Method->getImplicitObjectArgument()));
}

bool outlives(const Decl &Declared, ArrayRef<const Stmt *> Piece,
              ArrayRef<const Stmt *> Rest) {
  const std::optional<StringRef> Name = soleNameOf(Declared);
  if (any_of(Rest, [&](const Stmt *Each) {
        return !Name || mentions(*Each, *Name, Declared.getASTContext());
      }))
    return true;
  const auto *Variable = dyn_cast<VarDecl>(&Declared);
  return !Rest.empty() && Variable && Variable->hasLocalStorage() &&
         (Variable->getType().isDestructedType() ||
          (any_of(Piece,
                  [&](const Stmt *Each) {
                    return takesAddress(Each, Variable);
                  }) &&
           any_of(Piece, [](const Stmt *Each) {
             return anyPart(Each, mayKeepAddress);
           })));
}

} // namespace warptidy
