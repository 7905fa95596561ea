#include "analysis/UnreadCode.h"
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

/// Each step gives false once it has found an error.
class UnreadFinder : public ConstDynamicRecursiveASTVisitor {
public:
  UnreadFinder(const SourceManager &Sources, ArrayRef<ParseError> Errors)
      : Sources(Sources), Errors(Errors) {
    ShouldVisitImplicitCode = true;
  }

  std::string search(const FunctionDecl &Kernel) && {
    Reached.insert(&Kernel);
    size_t Next = 0;
    while (Next < Reached.size() && read(*Reached[Next]))
      ++Next;
    return std::move(Found);
  }

  bool VisitExpr(const Expr *E) override {
    return !E->containsErrors() ||
           fail(E->getBeginLoc(), "an expression has errors");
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
  bool read(const Decl &Declared) {
    const CharSourceRange Extent =
        Sources.getExpansionRange(Declared.getSourceRange());
    for (const ParseError &Error : Errors)
      if (Error.Loc.isValid() && Extent.isValid() &&
          Sources.isPointWithin(Sources.getExpansionLoc(Error.Loc),
                                Extent.getBegin(), Extent.getEnd()))
        return fail(Error.Loc, Error.Message);
    return TraverseDecl(&Declared);
  }

  bool use(const NamedDecl *Used, SourceLocation Loc) {
    if (!Used || isInSystemHeader(*Used))
      return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(Used);
        Function && Function->getDefinition())
      Used = Function->getDefinition();
    Reached.insert(Used);
    const auto *Typed = dyn_cast<ValueDecl>(Used);
    for (const NamedDecl *Each : std::initializer_list<const NamedDecl *>{
             Used, Typed ? classBehind(Typed->getType()) : nullptr})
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
  ArrayRef<ParseError> Errors;
  llvm::SetVector<const Decl *> Reached;
  std::string Found;
};

} // namespace

std::string findUnreadCode(const FunctionDecl &Kernel,
                           ArrayRef<ParseError> Errors) {
  if (Errors.empty())
    return "";
  return UnreadFinder(Kernel.getASTContext().getSourceManager(), Errors)
      .search(Kernel);
}

} // namespace warptidy
