#include "rewriters/CheckingMacro.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "rewriters/MacroExpansions.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SmallVectorExtras.h"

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

static bool isParameter(const Expr &Value, const ParmVarDecl &Status) {
  return variableOf(Value.IgnoreParenCasts()) == &Status;
}

/// Whether \p Test is `Status != 0` or, if \p ForSuccess, `Status == 0`.
static bool compares(const Expr &Test, const ParmVarDecl &Status,
                     bool ForSuccess) {
  const Expr *Bare = Test.IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Bare))
    return Not->getOpcode() == UO_LNot &&
           compares(*Not->getSubExpr(), Status, !ForSuccess);
  const auto IsSuccess = [&](const Expr *Value) {
    const Expr *Plain = Value->IgnoreParenCasts();
    const auto Constant =
        Plain->isValueDependent()
            ? std::nullopt
            : Plain->getIntegerConstantExpr(Status.getASTContext());
    return Constant && Constant->isZero();
  };
  const auto Holds = [&](BinaryOperatorKind Kind, const Expr *A,
                         const Expr *B) {
    return Kind == (ForSuccess ? BO_EQ : BO_NE) &&
           ((isParameter(*A, Status) && IsSuccess(B)) ||
            (isParameter(*B, Status) && IsSuccess(A)));
  };
  if (const auto *Binary = dyn_cast<BinaryOperator>(Bare))
    return Holds(Binary->getOpcode(), Binary->getLHS(), Binary->getRHS());
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Bare);
      Call && Call->isComparisonOp())
    return Holds(BinaryOperator::getOverloadedOpcode(Call->getOperator()),
                 Call->getArg(0), Call->getArg(1));
  return !ForSuccess && isParameter(*Bare, Status);
}

/// Whether \p Helper acts on a failure in its parameter, and on nothing else.
static bool actsOnlyOnFailure(const FunctionDecl &Helper, unsigned Position,
                              unsigned Depth = 0) {
  const FunctionDecl *Definition = nullptr;
  if (!Helper.getBody(Definition) || Position >= Definition->getNumParams() ||
      Depth > MaxDepth)
    return false;
  const ParmVarDecl &Status = *Definition->getParamDecl(Position);
  const auto Unwrapped = [](const Stmt *Code) {
    for (;;) {
      if (const auto *Loop = dyn_cast<DoStmt>(Code))
        Code = Loop->getBody();
      const auto *Block = dyn_cast<CompoundStmt>(Code);
      if (!Block || Block->size() != 1)
        return Code;
      Code = Block->body_front();
    }
  };
  const auto Leaves = [&](const Stmt *Code) {
    const auto *Return = dyn_cast<ReturnStmt>(Unwrapped(Code));
    return Return &&
           !anyPart(Return,
                    llvm::IsaPred<CallExpr, UnaryOperator, BinaryOperator>);
  };
  bool Acts = false;
  for (const Stmt *Next : Definition->getBody()->children()) {
    Next = Unwrapped(Next);
    if (isa<NullStmt>(Next) || Leaves(Next))
      continue;
    if (const auto *Branch = dyn_cast<IfStmt>(Next)) {
      if (Branch->getElse() || Branch->getInit() || !Branch->getCond())
        return false;
      if (compares(*Branch->getCond(), Status, /*ForSuccess=*/true))
        return Leaves(Branch->getThen());
      Acts = compares(*Branch->getCond(), Status, /*ForSuccess=*/false) &&
             !Leaves(Branch->getThen());
    } else {
      const auto *Call = dyn_cast<CallExpr>(Next);
      Acts = Call && Call->getDirectCallee() &&
             llvm::any_of(llvm::seq(Call->getNumArgs()), [&](unsigned Index) {
               return isParameter(*Call->getArg(Index), Status) &&
                      actsOnlyOnFailure(*Call->getDirectCallee(), Index,
                                        Depth + 1);
             });
    }
    if (!Acts)
      return false;
  }
  return Acts;
}

static SmallVector<StringRef> withoutParentheses(Words Text) {
  return llvm::filter_to_vector(
      Text, [](StringRef Word) { return Word != "(" && Word != ")"; });
}

/// \p Text without the braces or the `do` and `while (0)` around all of it.
static Words unwrapped(Words Text) {
  while (!Text.empty() && Text.back() == ";")
    Text = Text.drop_back();
  if (wordAt(Text, 0) == "do" && isOneStatement(Text) &&
      llvm::is_contained({"0", "false"}, wordAt(Text, Text.size() - 2)) &&
      wordAt(Text, Text.size() - 4) == "while")
    return unwrapped(Text.drop_front().drop_back(4));
  return llvm::is_contained({"{", "("}, wordAt(Text, 0)) &&
                 closingBracket(Text, 0) + 1 == Text.size()
             ? unwrapped(Text.drop_front().drop_back())
             : Text;
}

bool CheckingMacro::handsToHelper(Words Call, StringRef Value) const {
  const ASTContext &AST = Status.getASTContext();
  const size_t Open = llvm::find(Call, "(") - Call.begin();
  if (Open == 0 || closingBracket(Call, Open) + 1 != Call.size() ||
      !llvm::all_of(Call.take_front(Open), [](StringRef Word) {
        return Word == "::" || isIdentifier(Word);
      }))
    return false;
  const SmallVector<Words> Passed =
      splitArguments(Call.drop_front(Open + 1).drop_back());
  const auto IsValue = [&](Words Each) {
    return unwrapped(Each) == Words(Value);
  };
  // Any other argument is a name or a literal, and so has no effect.
  if (llvm::any_of(Passed,
                   [](Words Each) { return unwrapped(Each).size() > 1; }))
    return false;
  const unsigned Position = llvm::find_if(Passed, IsValue) - Passed.begin();
  return Position < Passed.size() &&
         llvm::any_of(
             lookUpCallee(Call, Open - 1, AST),
             [&](const NamedDecl *Found) {
               const FunctionDecl *Helper = Found->getAsFunction();
               if (!Helper || !actsOnlyOnFailure(*Helper, Position))
                 return false;
               const QualType Type = Helper->getParamDecl(Position)
                                         ->getType()
                                         .getNonReferenceType();
               const StringRef Body = Lexer::getSourceText(
                   CharSourceRange::getTokenRange(
                       Helper->getBody()->getSourceRange()),
                   AST.getSourceManager(), AST.getLangOpts());
               // A template might take a condition as well as a status.
               return Type->isDependentType()
                          ? Body.contains(successOf(Status)) ||
                                (successOf(Status) == "cudaSuccess" &&
                                 Body.contains("cudaGetError"))
                          : Type->getAsEnumDecl() == &Status;
             });
}

/// The one form that is known to check: the status, perhaps kept in a variable,
/// goes to a helper or to `if (status != success)`, and nothing else happens.
bool CheckingMacro::onlyChecks(Words Text) const {
  Text = unwrapped(Text);
  StringRef Value = Argument;
  const Words First =
      Text.take_until([](StringRef Word) { return Word == ";"; });
  if (const size_t Equals = llvm::find(First, "=") - First.begin();
      Equals >= 2 && Equals < First.size() && First.size() < Text.size() &&
      unwrapped(First.drop_front(Equals + 1)) == Words(Argument)) {
    Value = First[Equals - 1];
    Text = unwrapped(Text.drop_front(First.size() + 1));
  }
  if (wordAt(Text, 0) != "if")
    return handsToHelper(Text, Value);
  const size_t Close = closingBracket(Text, 1);
  if (Close + 1 >= Text.size())
    return false;
  const SmallVector<StringRef> Test = withoutParentheses(Text.slice(1, Close));
  const StringRef Success = successOf(Status);
  const Words Arm = Text.drop_front(Close + 1);
  return (Words(Test) == Words{Value, "!=", Success} ||
          Words(Test) == Words{Success, "!=", Value}) &&
         (Arm[0] == "{" ? closingBracket(Arm, 0) + 1 == Arm.size()
                        : isOneStatement(Arm));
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
    Checks &= !llvm::is_contained(Text, "assert") && onlyChecks(Text);
  }
}

} // namespace warptidy
