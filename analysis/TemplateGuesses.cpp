#include "analysis/TemplateGuesses.h"
#include "analysis/OpaqueCode.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/Names.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

using Choices = SmallVector<TemplateArgument>;

/// Each try costs an instantiation.
static constexpr size_t MaxGuesses = 6;

/// A number in a kernel with a second dimension is likelier a tile's edge than
/// a block's size.
static bool usesSecondAxis(const Stmt *Body) {
  return anyPart(Body, [](const Stmt &Part) {
    const auto *Property = dyn_cast<MSPropertyRefExpr>(&Part);
    return Property && Property->getPropertyDecl()->getName() == "y";
  });
}

int64_t likelyNumber(const FunctionTemplateDecl &Template, unsigned Variant) {
  const FunctionDecl *Pattern = Template.getTemplatedDecl();
  const int64_t First = Pattern->hasAttr<CUDAGlobalAttr>()
                            ? (usesSecondAxis(Pattern->getBody()) ? 16 : 256)
                        : isDeviceCode(*Pattern) ? 8
                                                 : 128;
  return std::array<int64_t, GuessVariants>{First, 32, 4}[Variant];
}

static int64_t numberFor(StringRef Name, const FunctionTemplateDecl &Template,
                         unsigned Variant) {
  const NameWords Words(Name);
  const auto OneOf = [&](std::array<int64_t, GuessVariants> Numbers) {
    return Numbers[Variant];
  };
  if (Words.has({"warp"}) && Words.has({"size", "threads"}))
    return 32;
  if (Words.has({"head", "hidden"}) && Words.has({"dim", "size"}))
    return OneOf({128, 64, 256});
  if (Words.has({"vec", "vector", "pack", "ilp", "unroll", "items", "elts",
                 "elems", "warps", "bits", "bdy"}))
    return OneOf({4, 8, 2});
  if (Words.has({"stage", "stages", "dims", "ndim", "world", "ranks", "gpus",
                 "ngpus"}))
    return OneOf({2, 4, 3});
  if (Words.has({"pad", "padding", "cluster", "bdz"}))
    return OneOf({1, 2, 1});
  return Words.has({"bdx"}) ? OneOf({32, 16, 32})
                            : likelyNumber(Template, Variant);
}

namespace {

/// The names that a template looks up in one of its type parameters.
class MemberFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit MemberFinder(const TemplateTypeParmDecl &Parameter)
      : Parameter(Parameter) {}

  bool VisitCXXDependentScopeMemberExpr(
      const CXXDependentScopeMemberExpr *Member) override {
    if (!Member->isImplicitAccess())
      note(Member->getBaseType().getTypePtrOrNull(), Member->getMember());
    return true;
  }
  bool VisitDependentScopeDeclRefExpr(
      const DependentScopeDeclRefExpr *Name) override {
    note(Name->getQualifier(), Name->getDeclName());
    return true;
  }
  bool VisitDependentNameType(const DependentNameType *Name) override {
    note(Name->getQualifier(), Name->getIdentifier());
    return true;
  }

  SmallVector<DeclarationName> Names;

private:
  void note(NestedNameSpecifier Scope, DeclarationName Name) {
    if (Scope.getKind() == NestedNameSpecifier::Kind::Type)
      note(Scope.getAsType(), Name);
  }
  void note(const Type *Owner, DeclarationName Name) {
    const auto *Named = Owner ? Owner->getPointeeOrArrayElementType()
                                    ->getAsCanonical<TemplateTypeParmType>()
                              : nullptr;
    if (Named && Named->getIndex() == Parameter.getIndex() &&
        Named->getDepth() == Parameter.getDepth())
      Names.push_back(Name);
  }

  const TemplateTypeParmDecl &Parameter;
};

/// The user's classes that have all of some members.
class ClassFinder : public DynamicRecursiveASTVisitor {
public:
  explicit ClassFinder(ArrayRef<DeclarationName> Members) : Members(Members) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseStmt(Stmt *) override { return true; }
  bool VisitCXXRecordDecl(CXXRecordDecl *Class) override {
    if (Class->isThisDeclarationADefinition() && !Class->isDependentContext() &&
        !Class->isInvalidDecl() && has(*Class))
      Found.emplace_back(
          QualType(Class->getASTContext().getCanonicalTagType(Class)));
    return Found.size() < 2;
  }

  bool has(const CXXRecordDecl &Class) const {
    return llvm::all_of(Members, [&](DeclarationName Name) {
      return Class.hasMemberName(Name);
    });
  }

  Choices Found;

private:
  ArrayRef<DeclarationName> Members;
};

} // namespace

static const CXXRecordDecl *classNamed(const DeclContext &Scope,
                                       StringRef Name) {
  const auto *Class =
      Scope.lookup(&Scope.getParentASTContext().Idents.get(Name))
          .find_first<CXXRecordDecl>();
  return Class ? Class->getDefinition() : nullptr;
}

static Choices typesFor(const TemplateTypeParmDecl &Parameter,
                        const FunctionTemplateDecl &Template) {
  ASTContext &AST = Template.getASTContext();
  const auto Add = [&](Choices &List, const CXXRecordDecl *Class) {
    if (Class)
      List.emplace_back(QualType(AST.getCanonicalTagType(Class)));
  };
  const CXXRecordDecl *Opaque =
      mayHaveOpaqueCode(AST) ? classNamed(*opaqueNamespace(AST), "Opaque")
                             : nullptr;
  MemberFinder Wanted(Parameter);
  Wanted.TraverseDecl(Template.getTemplatedDecl());
  if (!Wanted.Names.empty()) {
    ClassFinder Classes(Wanted.Names);
    traverseUserCode(AST, Classes);
    if (const CXXRecordDecl *Vector =
            classNamed(*AST.getTranslationUnitDecl(), "float4");
        Vector && Classes.has(*Vector))
      Add(Classes.Found, Vector);
    Add(Classes.Found, Opaque);
    return Classes.Found;
  }
  const NameWords Words(Parameter.getName());
  if (Words.has({"id", "idx", "index", "offset", "int", "size", "count"}))
    return {QualType(AST.IntTy)};
  Choices Found;
  if (Words.has({"params", "traits", "op", "operator", "func", "functor", "fn",
                 "policy", "config", "variant", "layout"}))
    Add(Found, Opaque);
  Found.append({QualType(AST.FloatTy), QualType(AST.IntTy)});
  // Code for tensor cores often takes nothing else.
  Add(Found, classNamed(*AST.getTranslationUnitDecl(), "__half"));
  return Found;
}

static Choices valuesFor(const NonTypeTemplateParmDecl &Parameter,
                         const FunctionTemplateDecl &Template,
                         unsigned Variant) {
  const ASTContext &AST = Template.getASTContext();
  const QualType Type = Parameter.getType();
  Choices Found;
  const auto Add = [&](int64_t Number) {
    Found.emplace_back(AST, AST.MakeIntValue(Number, Type), Type);
  };
  if (Type->isBooleanType()) {
    Add(1);
    Add(0);
  } else if (const EnumDecl *Enumeration = Type->getAsEnumDecl()) {
    for (const EnumConstantDecl *Each : Enumeration->enumerators())
      Add(Each->getInitVal().getExtValue());
  } else if (Type->isIntegerType()) {
    Add(numberFor(Parameter.getName(), Template, Variant));
  }
  return Found;
}

std::vector<Choices> guessArguments(const FunctionTemplateDecl &Template,
                                    ArrayRef<TemplateArgument> Given,
                                    unsigned Variant) {
  SmallVector<Choices> Each;
  for (const auto [Index, Parameter] :
       llvm::enumerate(*Template.getTemplateParameters())) {
    const auto *Typed = dyn_cast<TemplateTypeParmDecl>(Parameter);
    const auto *Valued = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
    if (Index < Given.size() && !Given[Index].isNull())
      Each.push_back({Given[Index]});
    else if (Parameter->isParameterPack() ||
             (Index >= Given.size() &&
              ((Typed && Typed->hasDefaultArgument()) ||
               (Valued && Valued->hasDefaultArgument()))))
      break;
    else
      Each.push_back(Typed    ? typesFor(*Typed, Template)
                     : Valued ? valuesFor(*Valued, Template, Variant)
                              : Choices());
    if (Each.back().empty())
      return {};
  }

  // All types change together, and so do all values.
  std::vector<Choices> Guesses;
  for (const auto &[ForTypes, ForValues] :
       std::array<std::pair<size_t, size_t>, MaxGuesses>{
           {{0, 0}, {1, 0}, {2, 0}, {0, 1}, {2, 1}, {2, 2}}}) {
    Choices Next;
    for (const Choices &List : Each)
      Next.push_back(List[std::min(
          List[0].getKind() == TemplateArgument::Type ? ForTypes : ForValues,
          List.size() - 1)]);
    if (llvm::none_of(Guesses, [&](const Choices &Earlier) {
          return llvm::equal(Earlier, Next, [](const auto &A, const auto &B) {
            return A.structurallyEquals(B);
          });
        }))
      Guesses.push_back(std::move(Next));
  }
  return Guesses;
}

} // namespace warptidy
