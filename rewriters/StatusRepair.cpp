#include "rewriters/StatusRepair.h"
#include "analysis/Syntax.h"
#include "analysis/host/StatusFlow.h"
#include "rewriters/ShiftText.h"
#include "rewriters/SourceEditor.h"
#include "support/FileKind.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

StatusRepair::StatusRepair(ASTContext &AST, Preprocessor &Macros,
                           std::string Configured)
    : AST(AST), Index(AST), Files(AST), Failures(AST),
      Choice(AST, Macros, Files, std::move(Configured)) {
  forEachUserStatement(AST, [&](const Stmt &Next, const FunctionDecl *In) {
    const auto *Call = dyn_cast<CallExpr>(&Next);
    if (Call && In && In->isTemplateInstantiation())
      ResultTypes[Call->getRParenLoc()].insert(
          Call->getType()->getAsEnumDecl());
    if (Call && Call->getRParenLoc().isMacroID())
      Copies[AST.getSourceManager().getSpellingLoc(Call->getRParenLoc())]
          .emplace_back(Call, In);
  });
}

/// \p Inner with the parentheses and conversions around it.
static const Stmt *wholeOf(const Stmt &Inner, SourceEditor &Editor,
                           const FunctionDecl &Function) {
  const Stmt *S = &Inner;
  while (isa_and_nonnull<FullExpr, CXXBindTemporaryExpr, ParenExpr,
                         ImplicitCastExpr>(Editor.parentOf(*S, Function)))
    S = Editor.parentOf(*S, Function);
  return S;
}

static bool mayRunOnDevice(const FunctionDecl &Function) {
  const auto *Outer =
      dyn_cast_or_null<FunctionDecl>(Function.getParentFunctionOrMethod());
  return isDeviceCode(Function) || (Outer && mayRunOnDevice(*Outer));
}

static std::string obstacleAt(const Stmt &Whole, SourceEditor &Editor,
                              const FunctionDecl &Function) {
  if (mayRunOnDevice(Function))
    return "device code cannot call a checking macro";
  if (Editor.canSurround(Whole, Function))
    return "";
  const Stmt *Parent = Editor.parentOf(Whole, Function);
  return Whole.getBeginLoc().isMacroID() ||
                 (Parent && Parent->getBeginLoc().isMacroID())
             ? "a macro holds it"
             : "it is not a statement of its own";
}

static bool hasRuntimeStatus(const Expr &Value) {
  const EnumDecl *Status = Value.getType()->getAsEnumDecl();
  return Status && Status->getName() == "cudaError";
}

CheckSite StatusRepair::siteOf(const CallExpr &Call, SourceLocation Loc,
                               const FunctionDecl &Function) {
  CheckSite Site{Loc, Function};
  Site.MustGoOn = Failures.mustGoOn(Call, Function);
  Site.MayThrow = Failures.mayThrowFrom(Function);
  Site.IsOfRuntime = hasRuntimeStatus(Call) &&
                     ResultTypes.lookup(Call.getRParenLoc()).size() <= 1;
  return Site;
}

static void addNames(CheckSite &Site, const Stmt &Argument) {
  anyPart(&Argument, [&](const Stmt &Part) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&Part))
      Site.Names.insert(Name->getNameInfo().getAsString());
    else if (const auto *Overloads = dyn_cast<OverloadExpr>(&Part))
      Site.Names.insert(Overloads->getName().getAsString());
    else if (const auto *Member = dyn_cast<MemberExpr>(&Part);
             Member && Member->isImplicitAccess())
      Site.Names.insert(Member->getMemberNameInfo().getAsString());
    return false;
  });
}

Words StatusRepair::wordsOf(CharSourceRange Range) {
  const SourceManager &Sources = AST.getSourceManager();
  return Files.around(Range.getBegin())
      .codeBetween(Sources.getFileOffset(Range.getBegin()),
                   Sources.getFileOffset(Range.getEnd()));
}

std::string StatusRepair::obstacleToWrapping(const CallExpr &Call,
                                             CharSourceRange Range) {
  const SourceManager &Sources = AST.getSourceManager();
  if (ResultTypes.lookup(Call.getRParenLoc()).contains(nullptr))
    return "the call returns no status in another instantiation";
  if (llvm::any_of(Files.around(Range.getBegin()).directives(),
                   [&](const Directive &Line) {
                     return Line.Begin >
                                Sources.getFileOffset(Range.getBegin()) &&
                            Line.Begin < Sources.getFileOffset(Range.getEnd());
                   }))
    return "a directive lies within the call, and cannot in a macro's argument";
  if (Call.getRParenLoc().isMacroID() &&
      Files.definitionsOf(wordsOf(Range).front()).size() > 1)
    return "the macro that makes the call has another definition";
  return "";
}

static auto surround(CharSourceRange Range, const std::string &Before,
                     const std::string &After) {
  return [=](StringRef Macro) {
    return std::vector{FixItHint::CreateInsertion(Range.getBegin(),
                                                  Before + Macro.str() + "("),
                       FixItHint::CreateInsertion(Range.getEnd(), ")" + After)};
  };
}

/// The edit changes every use of the macro, so the check must suit them all.
Repair StatusRepair::checkInDefinition(const CallExpr &Call,
                                       const FunctionDecl &Function) {
  const SourceManager &Sources = AST.getSourceManager();
  const SourceLocation End = Sources.getSpellingLoc(Call.getRParenLoc());
  const CharSourceRange Range = rangeBeside(Call, Call.getRParenLoc(), AST);
  const Directive *Macro = Range.isValid() ? Files.directiveAt(End) : nullptr;
  const Words Rest = Macro ? Macro->body().drop_while([&](StringRef Word) {
    return Word.data() <= Sources.getCharacterData(End);
  })
                           : Words();
  if (Rest.empty() || Rest.front() != ";")
    return Repair::none("a macro holds it");
  CheckSite Site{Range.getBegin(), Function};
  // Another file may use the macro in a destructor.
  Site.MustGoOn = isInSharedFile(End, Sources);
  Site.IsOfRuntime = true;
  SourceEditor Editor(Index);
  for (const auto &[Each, In] : Copies.lookup(End)) {
    if (!In || mayRunOnDevice(*In) || !isStatusType(Each->getType()) ||
        !whyTolerated(*Each).empty() ||
        !isa_and_nonnull<CompoundStmt, IfStmt, ForStmt, WhileStmt, SwitchCase>(
            Editor.parentOf(*wholeOf(*Each, Editor, *In), *In)))
      return Repair::none("one use of the macro is no statement that drops a "
                          "failure on the host");
    addNames(Site, *Each);
    Site.IsOfRuntime &= hasRuntimeStatus(*Each);
    Site.MustGoOn |= Failures.mustGoOn(*Each, *In);
  }
  return Choice.check(Site, surround(Range, "", ""));
}

/// The head of a loop or a branch takes no statement, so a lambda holds it.
Repair StatusRepair::checkInHead(const CallExpr &Call, CharSourceRange Range,
                                 const FunctionDecl &Function) {
  const FileKind Kind =
      kindOf(AST.getSourceManager().getFilename(Range.getBegin()));
  if (!AST.getLangOpts().CPlusPlus11 ||
      (Kind != FileKind::Cuda && Kind != FileKind::Cxx))
    return Repair::none("it is not a statement of its own");
  if (std::string Why = obstacleToWrapping(Call, Range); !Why.empty())
    return Repair::none(std::move(Why));
  CheckSite Site = siteOf(Call, Range.getBegin(), Function);
  addNames(Site, Call);
  return Choice.check(Site, surround(Range, "[&] { ", "; }()"));
}

static bool isInHead(const Stmt *Part, const Stmt *Parent) {
  if (const auto *For = dyn_cast_or_null<ForStmt>(Parent))
    return Part == For->getInit() || Part == For->getInc();
  const auto *If = dyn_cast_or_null<IfStmt>(Parent);
  return If && Part == If->getInit();
}

Repair StatusRepair::checkCall(const CallExpr &Call, const VarDecl *Holder,
                               const FunctionDecl &Function) {
  if (std::string Why = whyTolerated(Call); !Why.empty())
    return Repair::none(std::move(Why));
  if (calleeName(Call).ends_with("LastError") &&
      Failures.mayBePendingAt(Call, Function))
    return Repair::none("the last error may be one that the program tolerates");
  SourceEditor Editor(Index);
  const Stmt *Whole = wholeOf(Call, Editor, Function);
  if (Holder) {
    const Stmt *Store = Editor.parentOf(*Whole, Function);
    while (isa_and_nonnull<ExplicitCastExpr>(Store))
      Store = Editor.parentOf(*wholeOf(*Store, Editor, Function), Function);
    const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Store);
    if (!isa_and_nonnull<DeclStmt>(Store) &&
        !(Assignment && Assignment->isAssignmentOp()))
      return Repair::none("it is not a statement of its own");
    Whole = wholeOf(*Store, Editor, Function);
  }
  const CharSourceRange Range = Editor.rangeOf(*Whole);
  if (std::string Why = obstacleAt(*Whole, Editor, Function); !Why.empty()) {
    if (Holder || mayRunOnDevice(Function))
      return Repair::none(std::move(Why));
    if (Range.isValid() && isInHead(Whole, Editor.parentOf(*Whole, Function)))
      return checkInHead(Call, Range, Function);
    return Call.getRParenLoc().isMacroID() ? checkInDefinition(Call, Function)
                                           : Repair::none(std::move(Why));
  }

  CheckSite Site = siteOf(Call, Range.getBegin(), Function);
  if (ResultTypes.lookup(Call.getRParenLoc()).size() <= 1)
    Site.Status =
        (Holder ? Holder->getType() : Call.getType())->getAsEnumDecl();
  if (Holder) {
    Site.Names.insert(Holder->getName());
    return Choice.check(Site, [&](StringRef Macro) {
      Editor.insertAfter(*Whole, Function,
                         (Macro + "(" + Holder->getName() + ");").str());
      return Editor.edits();
    });
  }

  if (std::string Why = obstacleToWrapping(Call, Range); !Why.empty())
    return Repair::none(std::move(Why));
  addNames(Site, Call);
  Site.NeedsOneStatement =
      !isa<CompoundStmt>(Editor.parentOf(*Whole, Function));
  Words Text = wordsOf(Range);
  const bool IsEnclosed =
      Text.front() == "(" && closingBracket(Text, 0) + 1 == Text.size();
  // The preprocessor would split `f<A, B>(x)` at its comma.
  const unsigned Pairs =
      !IsEnclosed +
      (splitArguments(IsEnclosed ? Text.drop_front().drop_back() : Text)
           .size() > 1);
  return Choice.check(Site, [&](StringRef Macro) {
    std::vector Edits{FixItHint::CreateInsertion(
        Range.getBegin(), Macro.str() + std::string(Pairs, '('))};
    if (Pairs)
      Edits.push_back(
          FixItHint::CreateInsertion(Range.getEnd(), std::string(Pairs, ')')));
    return Edits;
  });
}

Repair StatusRepair::checkLaunch(const CallExpr &Launch,
                                 const FunctionDecl &Function) {
  SourceEditor Editor(Index);
  const Stmt *Whole = wholeOf(Launch, Editor, Function);
  if (std::string Why = obstacleAt(*Whole, Editor, Function); !Why.empty())
    return Repair::none(std::move(Why));
  CheckSite Site = siteOf(Launch, Editor.rangeOf(*Whole).getBegin(), Function);
  Site.IsOfRuntime = true;
  for (const NamedDecl *Found : lookUpGlobal("cudaGetLastError", AST))
    if (const FunctionDecl *Reader = Found->getAsFunction())
      Site.Status = Reader->getReturnType()->getAsEnumDecl();

  const bool Clears = Failures.mayBePendingAt(Launch, Function);
  Repair Result = Choice.check(Site, [&](StringRef Macro) {
    if (Clears)
      Editor.insertBefore(*Whole, Function, "(void)cudaGetLastError();");
    Editor.insertAfter(*Whole, Function, Macro.str() + "(cudaGetLastError());");
    return Editor.edits();
  });
  if (Result.exists() && !Clears)
    Result.assume("no other file leaves a harmless error behind");
  return Result;
}

Repair StatusRepair::checkInMacro(SourceLocation Definition) {
  const SourceManager &Sources = AST.getSourceManager();
  const Directive *Macro =
      Definition.isValid() && !Sources.isInSystemHeader(Definition)
          ? Files.directiveAt(Definition)
          : nullptr;
  const Words Body = Macro ? Macro->body() : Words();
  if (Body.empty() || Macro->parameters().size() != 1 ||
      Body.front() != Macro->parameters().front() ||
      !llvm::all_of(Body.drop_front(),
                    [](StringRef Word) { return Word == ";"; }))
    return Repair::none("define the macro so that it checks in every build");
  const SourceLocation Parameter =
      Sources.getComposedLoc(Sources.getFileID(Definition),
                             Files.around(Definition).offsetOf(Body.front()));

  // The edit changes every use, so the check must suit them all.
  const auto IsArgument = [&](const Stmt *Code) {
    for (SourceLocation Loc = Code ? Code->getEndLoc() : SourceLocation();
         Sources.isMacroArgExpansion(Loc);
         Loc = Sources.getImmediateSpellingLoc(Loc))
      if (Sources.getSpellingLoc(
              Sources.getImmediateExpansionRange(Loc).getBegin()) == Parameter)
        return true;
    return false;
  };
  std::optional<CheckSite> Site;
  std::string Obstacle;
  SourceEditor Editor(Index);
  forEachUserStatement(AST, [&](const Stmt &Next, const FunctionDecl *In) {
    if (!In || !isa<Expr>(Next) || !IsArgument(&Next))
      return;
    const Stmt *Parent = Editor.parentOf(Next, *In);
    if (isa_and_nonnull<Expr>(Parent) && IsArgument(Parent))
      return;
    const auto &Value = cast<Expr>(Next);
    const auto *Call = dyn_cast<CallExpr>(Value.IgnoreParenImpCasts());
    if (!Site)
      Site.emplace(Parameter, *In).IsOfRuntime = true;
    Site->IsOfRuntime &= hasRuntimeStatus(Value);
    addNames(*Site, Next);
    if (mayRunOnDevice(*In) || Value.getType()->isVoidType() ||
        (Call && isStatusType(Call->getType()) &&
         fateOf(*Call, Failures.bodyOf(*In)).What != StatusFate::Dropped))
      Obstacle = "is no statement that drops a status on the host";
    else if (Call && !whyTolerated(*Call).empty())
      Obstacle = "has a status that need be no failure";
    else if (Call)
      Site->MustGoOn |= Failures.mustGoOn(*Call, *In);
  });
  if (!Site)
    return Repair::none("define the macro so that it checks in every build");
  if (!Obstacle.empty())
    return Repair::none("one use of the macro " + Obstacle);
  return Choice.check(*Site, [&](StringRef Name) {
    return std::vector{FixItHint::CreateReplacement(
        SourceRange(Parameter), (Name + "(" + Body.front() + ")").str())};
  });
}

} // namespace warptidy
