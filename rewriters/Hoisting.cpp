#include "rewriters/Hoisting.h"
#include "rewriters/Purity.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {

static bool isAdjustable(const Decl *Declared) {
  const auto *Typed = dyn_cast_or_null<DeclaratorDecl>(Declared);
  if (!Typed || !Typed->getTypeSourceInfo())
    return false;
  const SourceManager &Sources = Typed->getASTContext().getSourceManager();
  if (Sources.isInSystemHeader(Typed->getLocation()))
    return false;
  TypeLoc Element = Typed->getTypeSourceInfo()->getTypeLoc();
  while (const TypeLoc Inner = Element.getNextTypeLoc())
    Element = Inner;
  if (const auto Alias = Element.getAs<TypedefTypeLoc>())
    return !Sources.isInSystemHeader(Alias.getDecl()->getLocation());
  if (const auto *Variable = dyn_cast<VarDecl>(Typed);
      Variable && Element.getAs<AutoTypeLoc>())
    return hasAdjustableType(Variable->getInit());
  return Element.getEndLoc().isMacroID();
}

bool hasAdjustableType(const Stmt *S) {
  if (const auto *Value = dyn_cast_or_null<Expr>(S))
    S = Value->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(S))
    return isAdjustable(Name->getDecl());
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(S))
    return isAdjustable(Member->getMemberDecl()) ||
           hasAdjustableType(Member->getBase());
  if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(S))
    return hasAdjustableType(Element->getBase());
  return S && any_of(S->children(), hasAdjustableType);
}

static bool isInert(const VarDecl &Variable) {
  const Expr *Init = Variable.getInit();
  const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Init);
  return !Init || !Variable.hasLocalStorage() || Variable.isConstexpr() ||
         (!Variable.getType()->isReferenceType() &&
          Init->isCXX11ConstantExpr(Variable.getASTContext())) ||
         (Construction && Construction->getConstructor()->isTrivial() &&
          !Construction->getNumArgs()) ||
         (!Variable.getType()->isReferenceType() && isSpeculatable(Init));
}

/// The type's name, if `Name()` makes a value of it at no cost.
static std::string plainTypeName(const VarDecl &Variable,
                                 const SourceEditor &Editor) {
  const ASTContext &AST = Variable.getASTContext();
  const QualType Type = Variable.getType();
  const TypeLoc Written =
      Variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  if (!Type.isTrivialType(AST) || Type->isArrayType() ||
      Type.isVolatileQualified() ||
      !(Written.getAs<TagTypeLoc>() || Written.getAs<TypedefTypeLoc>() ||
        Written.getAs<SubstTemplateTypeParmTypeLoc>()) ||
      Written.getBeginLoc() != Written.getEndLoc())
    return "";
  return Editor.textOf(Written.getSourceRange()).str();
}

/// What gives the initializer's value under \p Guard, and else a harmless one.
static std::optional<std::string> guarded(const VarDecl &Variable,
                                          const std::string &Guard,
                                          bool InTemplate,
                                          SourceEditor &Editor) {
  const Expr &Init = *Variable.getInit();
  const QualType Type = Variable.getType();
  const QualType Given = Init.IgnoreUnlessSpelledInSource()->getType();
  if (Variable.getInitStyle() != VarDecl::CInit ||
      isa<InitListExpr>(Init.IgnoreImplicit()) || Type->isReferenceType() ||
      Editor.rangeOf(Init).isInvalid())
    return std::nullopt;
  const StringRef Text = Editor.textOf(Init);
  const std::string Name = plainTypeName(Variable, Editor);
  const bool IsPlain = (Type->isArithmeticType() || Type->isPointerType()) &&
                       !Type->isEnumeralType() &&
                       (Given->isScalarType() || Given->isArrayType());
  if (!Name.empty() && (!IsPlain || InTemplate))
    return formatv("{0} ? {1}({2}) : {1}()", Guard, Name, Text);
  if (IsPlain && (isAdjustable(&Variable) || hasAdjustableType(&Init))) {
    if (Type->getContainedAutoType())
      return std::nullopt;
    if (!Type->isPointerType() || !Name.empty())
      return formatv("{0} ? decltype({1})({2}) : decltype({1})()", Guard,
                     Variable.getName(), Text);
  }
  // Beside a 0, a narrow type would be deduced as `int`.
  const ASTContext &AST = Variable.getASTContext();
  if (!IsPlain || (Type->getContainedAutoType() &&
                   (InTemplate || AST.isPromotableIntegerType(Type))))
    return std::nullopt;
  // Another instantiation may give a class, which a 0 does not convert to.
  if (InTemplate && !Type->isPointerType()) {
    if (!isa<BuiltinType>(Type.getTypePtr()))
      return std::nullopt;
    return formatv(
        "{0} ? static_cast<{1}>({2}) : 0", Guard,
        Type.getUnqualifiedType().getAsString(AST.getPrintingPolicy()), Text);
  }
  return formatv("{0} ? ({1}) : {2}", Guard, Text,
                 Type->isPointerType() ? "nullptr" : "0");
}

/// The same text must serve each instantiation.
static Expected<std::string> declareInstance(Spot At, const std::string &Guard,
                                             SourceEditor &Editor) {
  const auto &Declaration = *cast<DeclStmt>(At.Where);
  std::string Text;
  SourceLocation Done = Editor.rangeOf(Declaration).getBegin();
  for (const Decl *Each : Declaration.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Each);
    if (!Variable)
      continue;
    const auto Refuse = [&](StringRef Why) {
      return llvm::createStringError("'" + Variable->getNameAsString() + "' " +
                                     Why);
    };
    if (Variable->hasLocalStorage() && Variable->getType().isDestructedType())
      return Refuse("has a destructor, which must run after the barrier");
    if (isInert(*Variable))
      continue;
    const std::optional<std::string> Init = guarded(
        *Variable, Guard, At.Function->isTemplateInstantiation(), Editor);
    if (!Init)
      return Refuse("may be used past the barrier, and cannot be left unset");
    const CharSourceRange Range = Editor.rangeOf(*Variable->getInit());
    Text += Editor.between(Done, Range.getBegin()).str() + *Init;
    Done = Range.getEnd();
  }
  return Text + Editor.between(Done, Editor.endOf(Declaration)).str();
}

Expected<std::string> declareForAll(Spot Declaration, const std::string &Guard,
                                    Draft &Work) {
  std::set<std::string> Texts;
  for (const Spot &Instance : Work.Code.Calls.instancesOf(Declaration)) {
    Expected<std::string> Text = declareInstance(Instance, Guard, Work.Editor);
    if (!Text)
      return Text;
    Texts.insert(std::move(*Text));
  }
  if (Texts.size() > 1)
    return llvm::createStringError("a variable that is used past the barrier "
                                   "differs between instantiations");
  return *Texts.begin();
}

} // namespace warptidy
