#include "frontend/opaque/Placeholders.h"
#include "analysis/host/Names.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warptidy {

static StringRef unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

static void initialize(VarDecl &Variable, Expr *Constant) {
  Variable.setInit(Constant);
  // Only then may a constant expression read it.
  SmallVector<PartialDiagnosticAt> Notes;
  Variable.checkForConstantInitialization(Notes);
}

Placeholders::Placeholders(Sema &Semantics, NamespaceDecl &Opaque,
                           Guess Numbers)
    : Semantics(Semantics), AST(Semantics.Context), Opaque(Opaque),
      Numbers(Numbers),
      Members(inPrelude("Members").find_first<CXXRecordDecl>()) {
  initialize(*inPrelude("number").find_first<VarDecl>(),
             literal(numberFor("")));
  // Argument-dependent lookup does not reach a qualified call.
  if (NamespaceDecl *Std = Semantics.getStdNamespace())
    for (const StringRef Name : {"min", "max"})
      Std->makeDeclVisibleInContext(inPrelude(Name).front());
}

DeclContext::lookup_result Placeholders::inPrelude(StringRef Name) const {
  return Opaque.lookup(&AST.Idents.get(Name));
}

Expr *Placeholders::literal(int Number) const {
  return IntegerLiteral::Create(AST, AST.MakeIntValue(Number, AST.IntTy),
                                AST.IntTy, Opaque.getLocation());
}

int Placeholders::numberFor(StringRef Name) const {
  const NameWords Words(unqualified(Name));
  const bool CountsLanes = Words.has({"warp", "wavefront"}) &&
                           Words.has({"size", "threads", "width"}) &&
                           !Words.has({"group", "tile"});
  if (CountsLanes)
    return 32;
  const bool IsSmall = Words.has({"log", "shift", "bits", "warps", "stages"});
  return (IsSmall ? std::array{8, 4, 16}
                  : std::array{64, 16, 1024})[size_t(Numbers)];
}

QualType Placeholders::typeFor(StringRef Name, NameRole As) {
  // An index is worth following, and its type's name mostly gives it away.
  static const llvm::Regex Integer(
      "^(.*_)?(u?int(eger)?(32|64)?|[iu](32|64)|index|idx|size|offset|ulong)"
      "(_?t|_?type)$|^(u?int(32|64)?|[iu](32|64)|ulong)$",
      llvm::Regex::IgnoreCase);
  Name = unqualified(Name);
  if (As == NameRole::Integer || Integer.match(Name)) {
    const bool IsLong = Name.contains("64") || Name.contains("long");
    return Name.starts_with_insensitive("u")
               ? (IsLong ? AST.UnsignedLongLongTy : AST.UnsignedIntTy)
               : (IsLong ? AST.LongLongTy : AST.IntTy);
  }
  const SourceLocation Loc = Opaque.getLocation();
  TemplateArgumentListInfo Arguments(Loc, Loc);
  const int Number =
      TypeNumbers.try_emplace(Name, TypeNumbers.size() + 1).first->second;
  for (const int Each : {Number, std::array{4, 2, 8}[size_t(Numbers)]})
    Arguments.addArgument(Semantics.getTrivialTemplateArgumentLoc(
        {AST, AST.MakeIntValue(Each, AST.IntTy), AST.IntTy}, QualType(), Loc));
  return Semantics.CheckTemplateIdType(
      ElaboratedTypeKeyword::None,
      TemplateName(inPrelude("Type").find_first<ClassTemplateDecl>()), Loc,
      Arguments, /*Scope=*/nullptr, /*ForNestedNameSpecifier=*/false);
}

NamedDecl *Placeholders::declare(IdentifierInfo &Name, NameRole As,
                                 DeclContext &Within) {
  const SourceLocation Loc = Opaque.getLocation();
  if (As == NameRole::Type || As == NameRole::Integer)
    return TypedefDecl::Create(
        AST, &Within, Loc, Loc, &Name,
        AST.getTrivialTypeSourceInfo(typeFor(Name.getName(), As), Loc));

  const QualType Type =
      (As == NameRole::Object ? QualType(AST.getCanonicalTagType(
                                    inPrelude("Opaque").find_first<TagDecl>()))
                              : QualType(AST.IntTy))
          .withConst();
  VarDecl *Variable =
      VarDecl::Create(AST, &Within, Loc, Loc, &Name, Type,
                      AST.getTrivialTypeSourceInfo(Type, Loc), SC_Static);
  Variable->addAttr(CUDADeviceAttr::CreateImplicit(AST));
  Variable->setImplicitlyInline();
  Variable->setConstexpr(As == NameRole::Object || As == NameRole::Constant);
  constexpr int FirstLabel = 100;
  initialize(*Variable,
             As == NameRole::Object  ? new (AST) ImplicitValueInitExpr(Type)
             : As == NameRole::Label ? literal(FirstLabel + Labels++)
                                     : literal(numberFor(Name.getName())));
  return Variable;
}

NamedDecl *Placeholders::find(IdentifierInfo &Name, DeclContext *Within) const {
  LookupResult Result(Semantics, &Name, SourceLocation(),
                      Sema::LookupOrdinaryName);
  Result.suppressDiagnostics();
  if (Within)
    Semantics.LookupQualifiedName(Result, Within);
  else
    Semantics.LookupName(Result, Semantics.getCurScope());
  return Result.empty() ? nullptr : (*Result.begin())->getUnderlyingDecl();
}

bool Placeholders::isAround(const DeclContext &Scope) const {
  return Scope.Encloses(Semantics.CurContext);
}

void Placeholders::addMember(IdentifierInfo &Name, NameRole As) {
  const auto [Entry, IsNew] = MemberRoles.try_emplace(&Name, As);
  if (!IsNew && std::exchange(Entry->second, As) == As)
    return;
  // A name has one meaning at a time, which is that of its latest use.
  for (NamedDecl *Old : llvm::to_vector(Members->lookup(&Name)))
    Members->removeDecl(Old);
  const auto Add = [&](NamedDecl *Member) {
    Member->setAccess(AS_public);
    Members->addDecl(Member);
  };
  if (As != NameRole::ClassTemplate && As != NameRole::FunctionTemplate)
    return Add(declare(Name, As, *Members));

  const SourceLocation Loc = Opaque.getLocation();
  UsingDecl *Using = UsingDecl::Create(AST, Members, Loc, {}, {&Name, Loc},
                                       /*HasTypenameKeyword=*/false);
  for (NamedDecl *Target :
       As == NameRole::ClassTemplate
           ? inPrelude("Template")
           : inPrelude("Methods").find_first<CXXRecordDecl>()->lookup(
                 &AST.Idents.get("method"))) {
    UsingShadowDecl *Shadow =
        UsingShadowDecl::Create(AST, Members, Loc, &Name, Using, Target);
    Using->addShadowDecl(Shadow);
    Add(Shadow);
  }
}

bool Placeholders::LookupUnqualified(LookupResult &Result, Scope *) {
  IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
  const auto Use = Expected.find(Result.getNameLoc());
  if (!Name || Name->getBuiltinID() || Use == Expected.end() ||
      Result.isForRedeclaration())
    return false;
  const NameRole As = Use->second;
  // A base class is looked up as a tag is.
  if (Result.getLookupKind() != Sema::LookupOrdinaryName &&
      (Result.getLookupKind() != Sema::LookupTagName || As != NameRole::Type))
    return false;
  NamedDecl *&Known =
      Declared[{Name, As == NameRole::Constant ? NameRole::Number : As}];
  if (!Known)
    Known = As == NameRole::Function  ? inPrelude("call").front()
            : As == NameRole::Control ? inPrelude("govern").front()
                                      : declare(*Name, As, Opaque);
  // One such use shows that the name is a constant in the others too.
  if (As == NameRole::Constant)
    cast<VarDecl>(Known)->setConstexpr(true);
  Result.addDecl(Known);
  Result.resolveKind();
  return true;
}

} // namespace warptidy
