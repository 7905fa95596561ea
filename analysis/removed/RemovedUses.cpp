#include "analysis/removed/RemovedUses.h"
#include "analysis/UserCode.h"
#include "analysis/convergence/SourceWords.h"
#include "analysis/host/Functions.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {
namespace {

StringRef plainName(const NamedDecl &Declared) {
  return Declared.getIdentifier() ? Declared.getName() : "";
}

/// A project may have functions of its own with these names.
SmallVector<const FunctionDecl *, 1> libraryFunctions(const Stmt &Name) {
  SmallVector<const FunctionDecl *, 1> Functions = namedFunctions(&Name);
  if (!llvm::all_of(Functions, [](const FunctionDecl *Each) {
        return isInSystemHeader(*Each) &&
               Each->getDeclContext()->getRedeclContext()->isTranslationUnit();
      }))
    Functions.clear();
  return Functions;
}

bool isOldOverload(StringRef Name, const CallExpr &Call) {
  if (Name == "cuCtxCreate")
    return Call.getNumArgs() == 3;
  const unsigned Device = Name == "cudaMemAdvise" ? 3 : 2;
  return Call.getNumArgs() > Device &&
         Call.getArg(Device)->getType()->isIntegerType();
}

class Finder : public DynamicRecursiveASTVisitor {
public:
  Finder(ASTContext &AST, unsigned Parsed) : AST(AST), Parsed(Parsed) {}

  std::vector<RemovedUse> Uses;

  void addStatement(const Stmt &S, const FunctionDecl *In) {
    if (const auto *Call = dyn_cast<CallExpr>(&S)) {
      addCall(*Call, In);
    } else if (const auto *Member = dyn_cast<MemberExpr>(&S)) {
      const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
      if (Field && plainName(*Field->getParent()) == "cudaDeviceProp" &&
          isInSystemHeader(*Field))
        add(RemovedFeature::Property, plainName(*Field), Member->getMemberLoc(),
            Member, In);
    } else if (isa<DeclRefExpr, UnresolvedLookupExpr>(S)) {
      if (const auto Functions = libraryFunctions(S); !Functions.empty())
        add(RemovedFeature::Function, plainName(*Functions.front()),
            S.getEndLoc(), cast<Expr>(&S), In);
    }
  }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    const auto *Global = Function->getAttr<CUDAGlobalAttr>();
    if (!Global || Global->isInherited())
      return true;
    const SourceManager &Sources = AST.getSourceManager();
    // The toolkit's `__global__` expands to further macros.
    SourceLocation Loc = Global->getLocation();
    while (Loc.isMacroID() &&
           Sources.isInSystemHeader(Sources.getSpellingLoc(Loc)))
      Loc = Sources.getImmediateExpansionRange(Loc).getBegin();
    const SourceLocation Written = Sources.getSpellingLoc(Loc);
    for (const std::optional<Token> &Beside :
         {Lexer::findNextToken(Written, Sources, AST.getLangOpts()),
          Lexer::findPreviousToken(Written, Sources, AST.getLangOpts(),
                                   /*IncludeComments=*/false)})
      if (Beside &&
          llvm::is_contained<StringRef>({"__device__", IgnoredDeviceQualifier},
                                        wordOf(*Beside)))
        add(RemovedFeature::Qualifier, "__global__ __device__",
            Beside->getLocation(), nullptr, Function);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (const RemovedFeature *Kind = referenceKindOf(Variable->getType());
        Kind && Variable->isFileVarDecl())
      Uses.push_back({Kind, Variable->getLocation(), nullptr, Variable});
    return true;
  }

  bool VisitCXXRecordDecl(CXXRecordDecl *Class) override {
    if (Class->isThisDeclarationADefinition())
      for (const CXXBaseSpecifier &Base : Class->bases())
        Heirs[Base.getBaseTypeLoc()] = Class;
    return true;
  }

  bool VisitTypeLoc(TypeLoc Written) override {
    const NamedDecl *Named = nullptr;
    if (const auto Tag = Written.getAs<TagTypeLoc>())
      Named = Tag.getDecl();
    else if (const auto Alias = Written.getAs<TypedefTypeLoc>())
      Named = Alias.getDecl();
    else if (const auto Instance =
                 Written.getAs<TemplateSpecializationTypeLoc>())
      Named = Instance.getTypePtr()->getTemplateName().getAsTemplateDecl();
    if (Named && isInSystemHeader(*Named))
      add(RemovedFeature::Class, nameInLibrary(*Named),
          Written.getSourceRange(), nullptr,
          Heirs.lookup(Written.getBeginLoc()));
    return true;
  }

private:
  /// "cub::Max". Where the toolkit has lost the class, only the overlay's
  /// counts: any other is from the project's own copy of the library.
  std::string nameInLibrary(const NamedDecl &Named) const {
    const DeclContext *Scope = Named.getDeclContext();
    while (Scope->isInlineNamespace())
      Scope = Scope->getParent();
    const auto *Library = dyn_cast<NamespaceDecl>(Scope);
    StringRef Prefix = Library ? Library->getName() : "";
    if (!Prefix.consume_front("__") && Parsed == NewestCuda)
      return "";
    return (Prefix + "::" + plainName(Named)).str();
  }

  void addCall(const CallExpr &Call, const FunctionDecl *In) {
    const Expr &Callee = *Call.getCallee()->IgnoreParenImpCasts();
    const auto Functions = libraryFunctions(Callee);
    if (Functions.empty())
      return;
    // The driver's header gives its functions a version, as in cuCtxCreate_v2.
    const StringRef Name = plainName(*Functions.front()).split("_v").first;
    if (findRemoved(RemovedFeature::Overload, Name) &&
        isOldOverload(Name, Call))
      add(RemovedFeature::Overload, Name, Callee.getEndLoc(), &Callee, In);
    // The others name their symbol second.
    const unsigned Symbol =
        !Name.contains("ToSymbol") && !Name.starts_with("cudaFuncSet");
    if (Call.getNumArgs() > Symbol)
      if (const auto *Text =
              dyn_cast<StringLiteral>(Call.getArg(Symbol)->IgnoreParenCasts());
          Text && Text->isOrdinary())
        add(RemovedFeature::SymbolName, Name, Text->getSourceRange(), Text, In);
  }

  void add(RemovedFeature::KindTy Kind, StringRef Name, SourceRange Tokens,
           const Expr *Node, const NamedDecl *Owner) {
    if (const RemovedFeature *Feature = findRemoved(Kind, Name))
      Uses.push_back({Feature, Tokens, Node, Owner});
  }

  ASTContext &AST;
  unsigned Parsed;
  /// By the place of one of their bases.
  llvm::DenseMap<SourceLocation, const CXXRecordDecl *> Heirs;
};

/// The `#if`s that ask for the version of CUDA or of one of its libraries.
class VersionTests {
public:
  explicit VersionTests(const ASTContext &AST) : AST(AST) {}

  /// Also through the `#include`s that lead there.
  bool enclose(SourceLocation Loc) {
    const SourceManager &Sources = AST.getSourceManager();
    for (; Loc.isValid(); Loc = Sources.getIncludeLoc(Sources.getFileID(Loc)))
      for (const SourceRange Group : groupsIn(Sources.getFileID(Loc)))
        if (Group.getBegin() < Loc && Loc < Group.getEnd())
          return true;
    return false;
  }

private:
  static bool asksForVersion(const Token &Each) {
    return namesCudaVersion(wordOf(Each));
  }

  ArrayRef<SourceRange> groupsIn(FileID File) {
    const auto [Entry, IsNew] = Groups.try_emplace(File);
    if (!IsNew)
      return Entry->second;
    const SourceManager &Sources = AST.getSourceManager();
    const std::vector<Token> Text = tokensOf(
        {Sources.getLocForStartOfFile(File), Sources.getLocForEndOfFile(File)},
        AST);
    // For each open #if, its first directive that asks; or invalid.
    std::vector<SourceLocation> Open;
    for (const ArrayRef<Token> Directive : directivesOf(Text)) {
      const StringRef Kind = wordOf(Directive.front());
      const SourceLocation Here = Directive.front().getLocation();
      if (Kind.starts_with("if"))
        Open.emplace_back();
      if (Open.empty())
        continue;
      if (Kind == "endif") {
        if (Open.back().isValid())
          Entry->second.emplace_back(Open.back(), Here);
        Open.pop_back();
      } else if ((Kind == "if" || Kind == "elif") && Open.back().isInvalid() &&
                 llvm::any_of(Directive, asksForVersion)) {
        Open.back() = Here;
      }
    }
    return Entry->second;
  }

  const ASTContext &AST;
  std::map<FileID, std::vector<SourceRange>> Groups;
};

} // namespace

SourceLocation RemovedUse::place(const SourceManager &Sources) const {
  const SourceLocation Spelt = Sources.getSpellingLoc(Tokens.getBegin());
  return Sources.isWrittenInScratchSpace(Spelt) ||
                 Sources.isInSystemHeader(Spelt)
             ? Sources.getFileLoc(Tokens.getBegin())
             : Spelt;
}

const RemovedFeature *referenceKindOf(QualType Type) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && isInSystemHeader(*Class) &&
                 Class->getDeclContext()
                     ->getRedeclContext()
                     ->isTranslationUnit()
             ? findRemoved(RemovedFeature::Reference, plainName(*Class))
             : nullptr;
}

std::vector<RemovedUse> findRemovedUses(ASTContext &AST, unsigned Target,
                                        unsigned Parsed) {
  Finder Search(AST, Parsed);
  traverseUserCode(AST, Search);
  forEachUserStatement(AST, [&](const Stmt &S, const FunctionDecl *In) {
    Search.addStatement(S, In);
  });
  const SourceManager &Sources = AST.getSourceManager();
  VersionTests Tests(AST);
  std::erase_if(Search.Uses, [&](const RemovedUse &Use) {
    return Use.Feature->Since > Target ||
           (Parsed != Target &&
            (Tests.enclose(Use.place(Sources)) ||
             Tests.enclose(Sources.getFileLoc(Use.Tokens.getBegin()))));
  });
  return std::move(Search.Uses);
}

} // namespace warptidy
