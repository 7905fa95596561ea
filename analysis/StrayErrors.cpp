#include "analysis/StrayErrors.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace warptidy {
namespace {

/// Passes the tokens of a file from \p Start on, while \p Take gives true.
void readTokens(SourceLocation Start, const ASTContext &AST,
                llvm::function_ref<bool(const Token &)> Take) {
  const SourceManager &Sources = AST.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedLoc(Start);
  const StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), AST.getLangOpts(), Text.begin(),
            Text.begin() + Offset, Text.end());
  Token Next;
  do
    Raw.LexFromRawLexer(Next);
  while (Next.isNot(tok::eof) && Take(Next));
}

StringRef wordOf(const Token &Read) {
  return Read.is(tok::raw_identifier) ? Read.getRawIdentifier() : "";
}

/// The kernel's name, if a launch such as `lib::fill<int><<<` starts there.
StringRef launchedAt(SourceLocation Start, const ASTContext &AST) {
  StringRef Name, Launched;
  int Angles = 0;
  readTokens(Start, AST, [&](const Token &Next) {
    if (Next.is(tok::lesslessless)) {
      Launched = Name;
      return false;
    }
    if (Next.isOneOf(tok::less, tok::greater, tok::greatergreater))
      Angles += Next.is(tok::less) ? 1 : -static_cast<int>(Next.getLength());
    else if (Angles <= 0 && Next.is(tok::raw_identifier))
      Name = wordOf(Next);
    else if (Angles <= 0)
      return Next.is(tok::coloncolon);
    return Next.isNot(tok::semi);
  });
  return Launched;
}

/// Whose code each stretch of the user's files is.
class Stretches : public DynamicRecursiveASTVisitor {
public:
  explicit Stretches(ASTContext &AST)
      : AST(AST), Sources(AST.getSourceManager()) {
    traverseUserCode(AST, *this);
  }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (Function->hasAttr<CUDAGlobalAttr>()) {
      KernelNames.insert(Function->getNameAsString());
      if (Function->doesThisDeclarationHaveABody())
        Kernels.push_back(Function->getSourceRange());
    } else if (isDeviceCode(*Function)) {
      Device.push_back(Function->getSourceRange());
    } else if (isClosed(*Function)) {
      // What stands before the name may be a macro for `__global__`.
      const SourceLocation Name =
          Sources.getExpansionLoc(Function->getNameInfo().getEndLoc());
      Host.emplace_back(Name.getLocWithOffset(1), Function->getEndLoc());
    }
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    if (isDeviceCode(*Lambda->getCallOperator()))
      Device.push_back(Lambda->getSourceRange());
    return true;
  }

  bool VisitNamedDecl(NamedDecl *Declared) override {
    if (isa<VarDecl, FieldDecl, TypedefNameDecl>(Declared) &&
        !isa<ParmVarDecl>(Declared) && !Declared->getParentFunctionOrMethod())
      addData(*Declared);
    return true;
  }

  bool isHarmless(SourceLocation Error, bool IsMissingInclude) const {
    // A kernel answers for its own errors.
    if (holds(Kernels, Error))
      return true;
    if (holds(Device, Error) || launchesUnknownKernel(Error))
      return false;
    return IsMissingInclude || llvm::any_of(Host, [&](SourceRange Each) {
             return liesIn(Error, Each, Sources) && !hasLostDeviceCode(Each);
           });
  }

private:
  bool holds(ArrayRef<SourceRange> Ranges, SourceLocation Loc) const {
    return llvm::any_of(
        Ranges, [&](SourceRange Each) { return liesIn(Loc, Each, Sources); });
  }

  /// A body that runs to the end of the file has swallowed what followed it.
  bool isClosed(const FunctionDecl &Function) const {
    const SourceLocation End = Function.getEndLoc();
    return Function.getLocation().isValid() && End.isValid() &&
           (!Function.doesThisDeclarationHaveABody() ||
            *Sources.getCharacterData(End) == '}');
  }

  /// A kernel that uses it is marked for that. Clang also makes a variable of
  /// a function's head that it cannot read, so the next token must fit one.
  void addData(const NamedDecl &Declared) {
    const SourceLocation Name = Sources.getExpansionLoc(Declared.getLocation());
    if (Name.isInvalid())
      return;
    const std::optional<Token> After =
        Lexer::findNextToken(Name, Sources, AST.getLangOpts());
    if (!After ||
        !After->isOneOf(tok::semi, tok::comma, tok::equal, tok::l_square))
      return;
    readTokens(Name, AST, [&](const Token &Next) {
      if (Next.is(tok::semi))
        Host.emplace_back(Declared.getBeginLoc(), Next.getLocation());
      return Next.isNot(tok::semi);
    });
  }

  bool launchesUnknownKernel(SourceLocation Error) const {
    StringRef Name = launchedAt(Sources.getSpellingLoc(Error), AST);
    // A macro may launch its argument.
    for (SourceLocation Use = Error;
         Name.empty() && Sources.isMacroArgExpansion(Use);
         Use = Sources.getImmediateSpellingLoc(Use))
      if (!launchedAt(Sources.getSpellingLoc(
                          Sources.getImmediateExpansionRange(Use).getBegin()),
                      AST)
               .empty())
        readTokens(Sources.getSpellingLoc(Error), AST, [&](const Token &First) {
          Name = wordOf(First);
          return false;
        });
    return !Name.empty() && !KernelNames.contains(Name);
  }

  /// Such as a device lambda in a statement that was dropped.
  bool hasLostDeviceCode(SourceRange Stretch) const {
    const CharSourceRange Text = Sources.getExpansionRange(Stretch);
    bool IsLost = false;
    readTokens(Text.getBegin(), AST, [&](const Token &Next) {
      if (Text.getEnd() < Next.getLocation())
        return false;
      IsLost = llvm::is_contained(
                   {"__global__", "__device__", "__shared__", "__syncthreads"},
                   wordOf(Next)) &&
               !holds(Device, Next.getLocation());
      return !IsLost;
    });
    return IsLost;
  }

  const ASTContext &AST;
  const SourceManager &Sources;
  std::vector<SourceRange> Kernels, Device, Host;
  llvm::StringSet<> KernelNames;
};

} // namespace

std::vector<ParseError>
findStrayErrors(ASTContext &AST, ArrayRef<ParseError> Errors,
                ArrayRef<SourceLocation> MissingIncludes) {
  std::vector<ParseError> Stray;
  if (Errors.empty())
    return Stray;
  const SourceManager &Sources = AST.getSourceManager();
  const Stretches Known(AST);
  for (const ParseError &Each : Errors)
    if (!Sources.isInSystemHeader(Sources.getExpansionLoc(Each.Loc)) &&
        !Known.isHarmless(Each.Loc, is_contained(MissingIncludes, Each.Loc)))
      Stray.push_back(Each);
  return Stray;
}

} // namespace warptidy
