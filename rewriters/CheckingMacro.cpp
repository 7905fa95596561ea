#include "rewriters/CheckingMacro.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "rewriters/MacroExpansions.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {

/// Stands for the argument, and is no token of C++.
static constexpr StringRef Argument = "@";
static constexpr unsigned MaxDepth = 3;

DeclContextLookupResult lookUpGlobal(StringRef Name, const ASTContext &AST) {
  return AST.getTranslationUnitDecl()->lookup(&AST.Idents.get(Name));
}

static StringRef wordAt(Words Text, size_t Index) {
  return Index < Text.size() ? Text[Index] : "";
}

/// The functions that the name which ends at \p Last, perhaps qualified, finds.
static DeclContextLookupResult lookUpCallee(Words Text, size_t Last,
                                            const ASTContext &AST) {
  if (wordAt(Text, Last - 1) != "::" || !isIdentifier(wordAt(Text, Last - 2)))
    return lookUpGlobal(Text[Last], AST);
  for (NamedDecl *Outer : lookUpCallee(Text, Last - 2, AST))
    if (const auto *Scope = dyn_cast<DeclContext>(Outer))
      return Scope->lookup(&AST.Idents.get(Text[Last]));
  return {};
}

/// Whether nothing before \p At can keep it from being evaluated.
static bool isAlwaysReached(Words Text, size_t At) {
  for (size_t Index = 0; Index < At; ++Index)
    if (llvm::is_contained({"&&", "||", "?", "for", "while", "switch", "sizeof",
                            "decltype", "assert", "return", "break"},
                           Text[Index]) ||
        (Text[Index] == "if" && closingBracket(Text, Index + 1) < At))
      return false;
  return true;
}

static bool isOneStatement(Words Text) {
  if (wordAt(Text, 0) == "do")
    return closingBracket(Text, closingBracket(Text, 1) + 2) + 1 == Text.size();
  return !llvm::is_contained(Text, ";") && !llvm::is_contained(Text, "if");
}

static bool mayThrow(const Stmt *Code, unsigned Depth = 0) {
  return anyPart(Code, [&](const Stmt &Part) {
    const auto *Call = dyn_cast<CallExpr>(&Part);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || isInSystemHeader(*Callee) || Callee->getBuiltinID())
      return isa<CXXThrowExpr>(Part);
    return !Callee->hasBody() || Depth > MaxDepth ||
           mayThrow(Callee->getBody(), Depth + 1);
  });
}

void CheckingMacro::readNames(Words Text) {
  const ASTContext &AST = Status.getASTContext();
  const auto IsKeyword = [&](StringRef Word) {
    return AST.Idents.get(Word).isKeyword(AST.getLangOpts());
  };
  int Depth = 0;
  for (const auto [Index, Word] : llvm::enumerate(Text)) {
    Depth += llvm::is_contained({"(", "{"}, Word);
    Depth -= llvm::is_contained({")", "}"}, Word);
    const StringRef Before = wordAt(Text, Index - 1);
    if (!isIdentifier(Word) || IsKeyword(Word) || Declared.contains(Word) ||
        llvm::is_contained({".", "->"}, Before) ||
        (Before == "::" && isIdentifier(wordAt(Text, Index - 2))))
      continue;
    const bool FollowsType =
        llvm::is_contained({"*", "&"}, Before)
            ? isIdentifier(wordAt(Text, Index - 2))
            : isIdentifier(Before) &&
                  !llvm::is_contained(
                      {"return", "throw", "else", "do", "goto", "new", "case"},
                      Before);
    if (FollowsType && llvm::is_contained({"=", ";", "(", "{", "["},
                                          wordAt(Text, Index + 1))) {
      Declared.insert(Word);
      IsSound &= Depth > 0;
    } else {
      Borrowed.insert(Word);
    }
  }
}

void CheckingMacro::readExits(Words Text) {
  for (const auto [Index, Word] : llvm::enumerate(Text)) {
    const StringRef Next = wordAt(Text, Index + 1);
    Throws |= Word == "throw";
    Jumps |= llvm::is_contained({"goto", "continue", "this"}, Word) ||
             (Word == "break" && Text[0] != "do");
    if (Word == "return") {
      const bool IsWhole =
          llvm::is_contained({";", ""}, wordAt(Text, Index + 2));
      if (IsWhole && Declared.contains(Next))
        ReturnsStatus = true;
      else if (IsWhole && llvm::is_contained({"1", "2", "EXIT_FAILURE"}, Next))
        ReturnsExitCode = true;
      else
        Jumps = true;
    }
    if (Next != "(" || !isIdentifier(Word))
      continue;
    for (const NamedDecl *Found :
         lookUpCallee(Text, Index, Status.getASTContext()))
      if (const FunctionDecl *Callee = Found->getAsFunction();
          Callee && !isInSystemHeader(*Callee) && !Callee->getBuiltinID())
        Throws |= Callee->hasBody() ? mayThrow(Callee->getBody())
                                    : !Callee->isExternC();
  }
}

static StringRef successOf(const EnumDecl &Status) {
  for (const EnumConstantDecl *Each : Status.enumerators())
    if (Each->getInitVal().isZero())
      return Each->getName();
  return "";
}

bool CheckingMacro::checksItself(Words Text) const {
  const StringRef Success = successOf(Status);
  for (const auto [Index, Word] : llvm::enumerate(Text))
    if (Word == Success &&
        (wordAt(Text, Index - 1) == "!=" || wordAt(Text, Index + 1) == "!="))
      return llvm::is_contained(Text, "if");
  return false;
}

/// Whether \p Helper branches on its parameter, or passes it to one that does.
static bool testsParameter(const FunctionDecl &Helper, unsigned Position,
                           unsigned Depth = 0) {
  const FunctionDecl *Definition = nullptr;
  if (!Helper.getBody(Definition))
    return !isInSystemHeader(Helper) && Helper.getReturnType()->isVoidType();
  if (Position >= Definition->getNumParams() || Depth > MaxDepth)
    return false;
  const auto IsStatus = [&](const Stmt &Part) {
    return variableOf(&Part) == Definition->getParamDecl(Position);
  };
  return anyPart(Definition->getBody(), [&](const Stmt &Part) {
    if (const auto *Branch = dyn_cast<IfStmt>(&Part))
      return anyPart(Branch->getCond(), IsStatus);
    const auto *Call = dyn_cast<CallExpr>(&Part);
    return Call && Call->getDirectCallee() &&
           llvm::any_of(llvm::seq(Call->getNumArgs()), [&](unsigned Index) {
             return IsStatus(*Call->getArg(Index)) &&
                    testsParameter(*Call->getDirectCallee(), Index, Depth + 1);
           });
  });
}

static bool asksDevice(StringRef Text) {
  return Text.contains("Synchronize") || Text.contains("LastError");
}

bool CheckingMacro::handsToHelper(Words Text, size_t At) const {
  const ASTContext &AST = Status.getASTContext();
  for (size_t Open = At; Open-- > 1;) {
    const size_t Close = closingBracket(Text, Open);
    if (Text[Open] != "(" || Close < At || !isIdentifier(Text[Open - 1]))
      continue;
    const SmallVector<Words> Passed =
        splitArguments(Text.slice(Open + 1, Close - Open - 1));
    const unsigned Position =
        llvm::find_if(
            Passed,
            [](Words Each) { return llvm::is_contained(Each, Argument); }) -
        Passed.begin();
    if (!llvm::all_of(Passed[Position], [](StringRef Word) {
          return llvm::is_contained({"(", ")"}, Word) || Word == Argument;
        }))
      return false;
    return llvm::any_of(
        lookUpCallee(Text, Open - 1, AST), [&](const NamedDecl *Found) {
          const FunctionDecl *Helper = Found->getAsFunction();
          if (!Helper || Position >= Helper->getNumParams())
            return false;
          const QualType Type =
              Helper->getParamDecl(Position)->getType().getNonReferenceType();
          const StringRef Body =
              Helper->hasBody() ? Lexer::getSourceText(
                                      CharSourceRange::getTokenRange(
                                          Helper->getBody()->getSourceRange()),
                                      AST.getSourceManager(), AST.getLangOpts())
                                : "";
          // A template might take a condition as well as a status.
          const bool TakesStatus =
              Type->isDependentType()
                  ? Body.contains(successOf(Status)) ||
                        (successOf(Status) == "cudaSuccess" &&
                         Body.contains("cudaGetError"))
                  : Type->getAsEnumDecl() == &Status;
          return TakesStatus && !asksDevice(Body) &&
                 testsParameter(*Helper, Position);
        });
  }
  return false;
}

CheckingMacro::CheckingMacro(StringRef Name, const EnumDecl &Status,
                             Outlines &Files)
    : Status(Status) {
  const std::vector<Expansion> Builds =
      expansionsOf({Name, "(", Argument, ")"}, Files);
  IsSound = !Builds.empty();
  for (const Words Text : Builds) {
    const size_t At = llvm::find(Text, Argument) - Text.begin();
    if (llvm::count(Text, Argument) != 1 || !isAlwaysReached(Text, At)) {
      IsSound = false;
      return;
    }
    readNames(Text);
    readExits(Text);
    IsOneStatement &= isOneStatement(Text);
    Checks &= llvm::none_of(Text,
                            [](StringRef Word) {
                              return Word == "assert" ||
                                     (isIdentifier(Word) && asksDevice(Word));
                            }) &&
              (checksItself(Text) || handsToHelper(Text, At));
  }
}

} // namespace warptidy
