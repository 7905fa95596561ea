#include "analysis/UnreadCode.h"
#include "analysis/OpaqueCode.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace warptidy {
namespace {

/// The class of \p Type, behind any pointers, references and arrays.
const CXXRecordDecl *classBehind(QualType Type) {
  if (Type.isNull())
    return nullptr;
  const clang::Type *Inner = Type.getNonReferenceType().getTypePtr();
  while (Inner != Inner->getPointeeOrArrayElementType())
    Inner = Inner->getPointeeOrArrayElementType();
  return Inner->getAsCXXRecordDecl();
}

/// Clang drops an initializer that it rejects, and keeps the declaration.
bool lostInitializer(const Decl &Declared) {
  // A local's error lies in its function, and implicit code has no text.
  if (Declared.getParentFunctionOrMethod() || isa<ParmVarDecl>(Declared))
    return false;
  const auto *Variable = dyn_cast<VarDecl>(&Declared);
  const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Declared);
  if (Variable && Variable->getTemplateInstantiationPattern())
    Variable = Variable->getTemplateInstantiationPattern();
  if (Variable ? Variable->getAnyInitializer() != nullptr
               : !Enumerator || Enumerator->getInitExpr())
    return false;
  const ASTContext &AST = Declared.getASTContext();
  const std::optional<Token> Next = Lexer::findNextToken(
      Declared.getEndLoc(), AST.getSourceManager(), AST.getLangOpts());
  return Next && Next->isOneOf(tok::equal, tok::l_brace, tok::l_paren);
}

/// Visits a function and the user's declarations that it depends on, until a
/// step gives false.
class DependenceWalk : public ConstDynamicRecursiveASTVisitor {
public:
  DependenceWalk() { ShouldVisitImplicitCode = true; }

  void walkFrom(const FunctionDecl *Root) {
    if (Root)
      Reached.insert(Root);
    size_t Next = 0;
    while (Next < Reached.size() && read(*Reached[Next]))
      ++Next;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return use(E->getDecl(), E->getLocation());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return use(E->getMemberDecl(), E->getMemberLoc());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    return use(E->getConstructor(), E->getLocation()) &&
           use(E->getConstructor()->getParent()->getDestructor(),
               E->getLocation());
  }
  bool VisitVarDecl(const VarDecl *Variable) override {
    return use(Variable, Variable->getLocation());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Name) override {
    return use(Name.getDecl(), Name.getNameLoc());
  }

private:
  virtual bool read(const Decl &Declared) { return TraverseDecl(&Declared); }
  virtual bool check(const NamedDecl &Used, SourceLocation Loc) = 0;

  bool use(const NamedDecl *Used, SourceLocation Loc) {
    if (!Used)
      return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(Used);
        Function && Function->getDefinition())
      Used = Function->getDefinition();
    if (!isInSystemHeader(*Used))
      Reached.insert(Used);
    return check(*Used, Loc);
  }

  llvm::SetVector<const Decl *> Reached;
};

class UnreadFinder : public DependenceWalk {
public:
  UnreadFinder(const SourceManager &Sources, ArrayRef<ParseError> Errors)
      : Sources(Sources) {
    // An error also lies at each `#include` that leads to it.
    for (const ParseError &Error : Errors)
      for (SourceLocation At = Sources.getExpansionLoc(Error.Loc); At.isValid();
           At = Sources.getIncludeLoc(Sources.getFileID(At)))
        Places.emplace_back(At, &Error);
  }

  bool VisitExpr(const Expr *E) override {
    return !E->containsErrors() ||
           fail(E->getBeginLoc(), "an expression has errors");
  }

  std::string Found;

private:
  bool read(const Decl &Declared) override {
    const CharSourceRange Extent =
        Sources.getExpansionRange(Declared.getSourceRange());
    const bool IsInOneFile =
        Extent.isValid() &&
        Sources.isWrittenInSameFile(Extent.getBegin(), Extent.getEnd());
    for (const auto &[At, Error] : Places)
      if (IsInOneFile
              ? Extent.getBegin() <= At && At <= Extent.getEnd()
              : Extent.isValid() && Sources.isPointWithin(At, Extent.getBegin(),
                                                          Extent.getEnd()))
        return fail(Error->Loc, Error->Message);
    return TraverseDecl(&Declared);
  }

  bool check(const NamedDecl &Used, SourceLocation Loc) override {
    if (isInSystemHeader(Used))
      return true;
    const auto *Typed = dyn_cast<ValueDecl>(&Used);
    for (const NamedDecl *Each : std::initializer_list<const NamedDecl *>{
             &Used, Typed ? classBehind(Typed->getType()) : nullptr})
      if (Each && (Each->isInvalidDecl() || lostInitializer(*Each)))
        return fail(Loc, "the declaration of '" + Each->getNameAsString() +
                             "' has errors");
    return true;
  }

  bool fail(SourceLocation Loc, const Twine &What) {
    Found = What.str();
    if (const PresumedLoc At = Sources.getPresumedLoc(Sources.getFileLoc(Loc));
        At.isValid())
      Found += llvm::formatv(" ({0}:{1})",
                             llvm::sys::path::filename(At.getFilename()),
                             At.getLine());
    return false;
  }

  const SourceManager &Sources;
  SmallVector<std::pair<SourceLocation, const ParseError *>> Places;
};

/// Looks where the compiler has needed a number.
class OpaqueFinder : public DependenceWalk {
public:
  explicit OpaqueFinder(const ASTContext &AST) : AST(AST) {}

  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Each) override {
    if (Each.getArgument().getKind() == TemplateArgument::Expression)
      note(Each.getSourceExpression());
    return DependenceWalk::TraverseTemplateArgumentLoc(Each);
  }
  bool VisitArrayTypeLoc(ArrayTypeLoc Array) override {
    note(Array.getSizeExpr());
    return true;
  }
  bool VisitIfStmt(const IfStmt *If) override {
    Found.HidesCode |= If->isConstexpr() && note(If->getCond());
    return true;
  }
  bool VisitCaseStmt(const CaseStmt *Case) override {
    note(Case->getLHS());
    return true;
  }
  bool
  VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *E) override {
    note(E);
    return true;
  }
  /// Two views of one array fit together only with the right size.
  bool VisitExplicitCastExpr(const ExplicitCastExpr *Cast) override {
    const QualType To = Cast->getType()->getPointeeType(),
                   From = Cast->getSubExpr()->getType()->getPointeeType();
    if (!To.isNull() && isOpaqueType(From) && !isOpaqueType(To) &&
        !To->isVoidType() && Found.Guessed.empty())
      Found.Guessed = "sizeof(" + From.getUnqualifiedType().getAsString() + ")";
    return true;
  }

  OpaqueUse Found;

private:
  bool note(const Expr *Constant) {
    const Expr *Guess = guessIn(Constant);
    if (Guess && Found.Guessed.empty())
      Found.Guessed = opaqueName(*Guess, AST);
    return Guess;
  }

  bool check(const NamedDecl &Used, SourceLocation) override {
    const auto *Variable = dyn_cast<VarDecl>(&Used);
    Found.HasAny |= isOpaque(&Used) ||
                    (Variable && isOpaque(classBehind(Variable->getType())));
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Used))
      note(Enumerator->getInitExpr());
    if (!Variable || !Variable->getType()->isArithmeticType() ||
        !Variable->getType().isConstQualified())
      return true;
    if (isOpaque(Variable) && Variable->isConstexpr() && Found.Guessed.empty())
      Found.Guessed = Variable->getName().ltrim(':');
    else if (Variable->isConstexpr() || !Variable->hasLocalStorage())
      note(Variable->getAnyInitializer());
    return true;
  }

  const ASTContext &AST;
};

/// The places that name an instantiation with arguments of their own.
class ArgumentFinder : public DynamicRecursiveASTVisitor {
public:
  ArgumentFinder() { ShouldVisitTemplateInstantiations = true; }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl());
    if (Function && Name->hasExplicitTemplateArgs() &&
        !isInSystemHeader(*Function) && !Function->hasAttr<CUDADeviceAttr>())
      Names.push_back(Name);
    return true;
  }

  SmallVector<const DeclRefExpr *> Names;
};

} // namespace

std::string findUnreadCode(const FunctionDecl &Kernel,
                           ArrayRef<ParseError> Errors) {
  if (Errors.empty())
    return "";
  UnreadFinder Finder(Kernel.getASTContext().getSourceManager(), Errors);
  Finder.walkFrom(&Kernel);
  return Finder.Found;
}

OpaqueUses::OpaqueUses(ASTContext &AST) {
  if (!mayHaveOpaqueCode(AST))
    return;
  ArgumentFinder Uses;
  traverseUserCode(AST, Uses);
  SmallVector<std::pair<const FunctionDecl *, std::string>> Pending;
  for (const DeclRefExpr *Name : Uses.Names) {
    OpaqueFinder Finder(AST);
    for (const TemplateArgumentLoc &Each : Name->template_arguments())
      Finder.TraverseTemplateArgumentLoc(Each);
    Finder.walkFrom(nullptr);
    if (!Finder.Found.Guessed.empty())
      Pending.emplace_back(cast<FunctionDecl>(Name->getDecl()),
                           Finder.Found.Guessed);
  }
  // A launcher hands its arguments on.
  while (!Pending.empty()) {
    const auto [Function, Name] = Pending.pop_back_val();
    if (Guessed.try_emplace(Function->getCanonicalDecl(), Name).second)
      anyPart(Function->getBody(), [&](const Stmt &Part) {
        const auto *Next = dyn_cast<DeclRefExpr>(&Part);
        if (Next && llvm::is_contained(Uses.Names, Next))
          Pending.emplace_back(cast<FunctionDecl>(Next->getDecl()), Name);
        return false;
      });
  }
}

OpaqueUse OpaqueUses::of(const FunctionDecl &Function) const {
  if (!mayHaveOpaqueCode(Function.getASTContext()))
    return {};
  OpaqueFinder Finder(Function.getASTContext());
  Finder.Found.Guessed = Guessed.lookup(Function.getCanonicalDecl());
  Finder.walkFrom(&Function);
  Finder.Found.HasAny |= !Finder.Found.Guessed.empty();
  return Finder.Found;
}

} // namespace warptidy
