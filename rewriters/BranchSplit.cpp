#include "rewriters/BranchSplit.h"
#include "analysis/Syntax.h"
#include "analysis/models/Intrinsics.h"
#include "rewriters/Hoisting.h"
#include "rewriters/Lifetimes.h"
#include "rewriters/Purity.h"
#include "rewriters/VariableNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::createStringError;
using llvm::Error;
using llvm::formatv;

namespace warptidy {

static bool contains(const Stmt &Outer, Spot Inside) {
  return anyPart(&Outer, [&](const Stmt &Part) {
    return Spot{&Part, Inside.Function}.key() == Inside.key();
  });
}

std::optional<SplitRegion> regionOf(const PathCondition &Split, Spot Inside,
                                    SourceEditor &Editor) {
  const FunctionDecl &Function = *Inside.Function;
  // The split may have been seen in another instantiation.
  const Stmt *Owner = nullptr;
  anyPart(Function.getBody(), [&](const Stmt &Part) {
    if (Split.Cause &&
        Spot{&Part, &Function}.key() == Spot{Split.Cause, &Function}.key())
      Owner = &Part;
    return Owner;
  });
  while (Owner && isa<Expr>(Owner))
    Owner = Editor.parentOf(*Owner, Function);
  if (!Owner || !(isa<IfStmt>(Owner) || isLoop(*Owner)))
    return std::nullopt;
  const std::optional<EarlyExit> Exit = earlyExitOf(*Owner);
  const auto *Block = dyn_cast<CompoundStmt>(Editor.parentOf(*Owner, Function));
  if (Exit && Block && isa<BreakStmt>(Exit->Jump))
    Owner = Editor.parentOf(*Block, Function);
  if (Owner && contains(*Owner, Inside))
    return SplitRegion{{&Editor.withAttributes(*Owner, Function)}};
  if (!Exit || !Block || Owner != Exit->If || !contains(*Block, Inside))
    return std::nullopt;
  return SplitRegion{{llvm::find(Block->body(), Owner), Block->body_end()},
                     Block};
}

BranchSplit::BranchSplit(Draft &Work, const FunctionDecl &Function,
                         SplitRegion Region)
    : Work(Work), Editor(Work.Editor), Function(Function),
      Region(std::move(Region)) {}

void BranchSplit::addBarrier(const Wait &New, std::string Text) {
  Added[New.key()] = std::move(Text);
}

const std::string *BranchSplit::added(const Stmt &S, Wait::KindTy Kind) const {
  const auto Found = Added.find({Spot{&S, &Function}.key(), Kind});
  return Found == Added.end() ? nullptr : &Found->second;
}

bool BranchSplit::isBarrier(const Stmt &S) const {
  return isPlainBarrier(S, Function);
}

bool BranchSplit::cuts(const Stmt &S) const {
  return holdsBarrier(S) || added(S, Wait::Before) || added(S, Wait::After);
}

bool BranchSplit::holdsBarrier(const Stmt &S) const {
  return Work.Code.Waiting.in(&S).Barrier || anyPart(&S, [&](const Stmt &Part) {
           return added(Part, Wait::Inside) ||
                  (Spot{&Part, &Function}.key() != Spot{&S, &Function}.key() &&
                   (added(Part, Wait::Before) || added(Part, Wait::After)));
         });
}

static std::string both(const std::string &Guard, const std::string &Test) {
  return Guard.empty() ? Test : Guard + " && " + Test;
}

static Piece line(const std::string &Text, std::string Guard = "") {
  return {"\n" + Text, std::move(Guard)};
}

static Piece barrier(const std::string &Text) {
  return {"\n" + Text, "", Piece::Barrier};
}

/// The condition as an operand of `&&`, or with no \p Guard as an initializer.
static std::string testOf(const Expr &Test, const std::string &Guard,
                          const SourceEditor &Editor) {
  const Expr &Plain = *Test.IgnoreUnlessSpelledInSource();
  const std::string Text = Editor.dedentedTextOf(Editor.rangeOf(Test));
  if (!Guard.empty())
    return Guard + " && (" + Text + ")";
  return Plain.getType()->isScalarType() && !isComma(Plain)
             ? Text
             : "!!(" + Text + ")";
}

Expected<Pieces> BranchSplit::splitBlock(Statements Body, SourceLocation Start,
                                         Context Within) {
  // Going backwards: a declaration that something outside its piece uses leaves
  // the guard, and so cuts the piece in two.
  const auto LastCut = llvm::find_if(
      llvm::reverse(Body), [&](const Stmt *Each) { return cuts(*Each); });
  const size_t Uncut =
      Within.LoopFlag.empty() ? Body.rend() - LastCut : Body.size();
  size_t PieceEnd = Body.size();
  for (size_t Index = Body.size(); Index-- > 0;) {
    const Stmt &Each = *Body[Index];
    if (added(Each, Wait::After))
      PieceEnd = Index + 1;
    const auto *Declaration = dyn_cast<DeclStmt>(&Each);
    if (Declaration && any_of(Declaration->decls(), [&](const Decl *Declared) {
          return outlives(*Declared, Body.slice(Index, PieceEnd - Index),
                          Body.drop_front(PieceEnd));
        }))
      Hoisted.insert(&Each);
    if (holdsBarrier(Each) || added(Each, Wait::Before) ||
        Hoisted.contains(&Each) || (Index < Uncut && jumpsOut(&Each)))
      PieceEnd = Index;
  }

  Pieces All;
  for (const auto [Index, Each] : llvm::enumerate(Body)) {
    const CharSourceRange Own = Editor.linesOf(*Each);
    if (Own.isInvalid() || Own.getBegin() < Start)
      return createStringError(
          "macros or the layout hide where its statements end");
    if (const std::string *Text = added(*Each, Wait::Before))
      All.push_back(barrier(*Text));
    Pieces Parts;
    if (Error Obstacle = (Index < Uncut && jumpsOut(Each)
                              ? splitExit(*Each, Within)
                              : splitStatement(*Each, Within.Guard))
                             .moveInto(Parts))
      return Obstacle;
    // The semicolon of a macro that is empty in this build stays on its line.
    if (isa<NullStmt>(Each) && !Editor.between(Start, Own.getBegin())
                                    .rsplit('\n')
                                    .second.trim()
                                    .empty())
      Parts.front().Text = ";";
    Parts.front().Text.insert(0, Editor.commentsBetween(Start, Own.getBegin()));
    Parts.back().Text += Editor.between(Editor.endOf(*Each), Own.getEnd());
    llvm::append_range(All, Parts);
    if (const std::string *Text = added(*Each, Wait::After))
      All.push_back(barrier(*Text));
    Start = Own.getEnd();
  }
  return All;
}

bool BranchSplit::needsOwnScope(const Stmt &Arm) const {
  return any_of(substatementsOf(Arm), [&](const Stmt *Each) {
    return Hoisted.contains(Each) &&
           any_of(cast<DeclStmt>(Each)->decls(), [&](const Decl *Declared) {
             return isNamedOutside(*Declared, Arm, Function);
           });
  });
}

Expected<Pieces> BranchSplit::splitArm(const Stmt &Arm, Context Within) {
  const auto *Block = dyn_cast<CompoundStmt>(&Arm);
  if (Editor.linesOf(Arm).isInvalid() ||
      (Block &&
       (Block->getLBracLoc().isMacroID() || Block->getRBracLoc().isMacroID())))
    return createStringError(
        "macros or the layout hide where its statements end");
  const SmallVector<const Stmt *> Body = substatementsOf(Arm);
  const SourceLocation Start = Block ? Block->getLBracLoc().getLocWithOffset(1)
                                     : Editor.rangeOf(Arm).getBegin();
  Expected<Pieces> Parts = splitBlock(Body, Start, std::move(Within));
  if (Parts && Block) {
    const std::string Last = Editor.commentsBetween(
        Body.empty() ? Start : Editor.linesOf(*Body.back()).getEnd(),
        Block->getRBracLoc());
    if (!StringRef(Last).trim().empty())
      Parts->push_back({Last, Parts->empty() ? "" : Parts->back().Guard});
  }
  return Parts;
}

Expected<Pieces> BranchSplit::splitStatement(const Stmt &S,
                                             const std::string &Guard) {
  const CharSourceRange Own = CharSourceRange::getCharRange(
      Editor.rangeOf(S).getBegin(), Editor.endOf(S));
  if (isBarrier(S))
    return Pieces{barrier(Editor.dedentedTextOf(Own))};
  if (Hoisted.contains(&S) && !holdsBarrier(S)) {
    Expected<std::string> Text = declareForAll({&S, &Function}, Guard, Work);
    if (!Text)
      return Text.takeError();
    return Pieces{
        line(reindent(*Text, Editor.indentationAt(Own.getBegin()), ""))};
  }
  if (!holdsBarrier(S))
    return Pieces{line(Editor.dedentedTextOf(Own), Guard)};
  if (added(S, Wait::Inside))
    return splitAssignment(S, Guard);
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return splitBranch(*If, Guard);
  if (isa<ForStmt, WhileStmt>(S.stripLabelLikeStatements()))
    return splitLoop(S, Guard);
  if (!isa<CompoundStmt>(S))
    return createStringError(
        "a barrier lies deeper, in a call or in a statement "
        "that cannot be split");
  Expected<Pieces> Parts = splitArm(S, {Guard});
  if (!Parts)
    return Parts;
  return Pieces{nest("", *Parts, Editor.indentationStep(Function))};
}

Expected<Pieces> BranchSplit::splitAssignment(const Stmt &S,
                                              const std::string &Guard) {
  const Expr &Value = *assignedValue(S);
  const QualType Type = Value.IgnoreUnlessSpelledInSource()->getType();
  if (!Type.isTrivialType(Function.getASTContext()) || Type->isArrayType())
    return createStringError(
        "the read cannot be split from its write under a guard");
  const CharSourceRange Whole = Editor.rangeOf(S),
                        Right = Editor.rangeOf(Value);
  const std::string Name =
      Editor.freshName(nameOfValue(S, Value, Editor), {&S, &Function});
  const std::string Text = Editor.dedentedTextOf(Right);
  Pieces All;
  // Beside a 0, only a number keeps its value and its meaning.
  if (isa<BuiltinType>(Type.getTypePtr()) &&
      !Function.isTemplateInstantiation() && !hasAdjustableType(&Value)) {
    All = {
        line(formatv("const auto {0} = {1} ? ({2}) : 0;", Name, Guard, Text))};
  } else {
    const std::string Fetch =
        Editor.freshName("fetch", {&S, &Function}, "fetch_" + Name);
    All = {line(formatv("const auto {0} = [&] {{ return {1}; };", Fetch, Text)),
           line(formatv("const auto {0} = {1} ? {2}() : decltype({2}())();",
                        Name, Guard, Fetch))};
  }
  All.push_back(barrier(*added(S, Wait::Inside)));
  All.push_back(line(Editor.dedentedTextOf(CharSourceRange::getCharRange(
                         Whole.getBegin(), Right.getBegin())) +
                         Name + ";",
                     Guard));
  return All;
}

static Error checkHead(const Stmt &S, const Expr *Test,
                       const SourceEditor &Editor, Waits &Waiting) {
  if (!hasPlainCondition(S) || S.getBeginLoc().isMacroID() ||
      (Test && (Editor.rangeOf(*Test).isInvalid() || Waiting.in(Test).Barrier)))
    return createStringError(
        "a condition on the way to the barrier is not a plain test");
  return Error::success();
}

Expected<Pieces> BranchSplit::splitBranch(const IfStmt &If,
                                          const std::string &Guard) {
  if (Error Obstacle = checkHead(If, If.getCond(), Editor, Work.Code.Waiting))
    return Obstacle;
  if (If.getElse() && jumpsOut(&If))
    return createStringError("threads can jump past the barrier");
  const std::string Name =
      Editor.freshName("takesPart", {&If, &Function},
                       nameOfTest(*If.getCond(), /*IsNegated=*/false, Editor));
  const auto Split = [&](const Stmt *Arm,
                         const std::string &Own) -> Expected<Pieces> {
    if (!Arm)
      return Pieces();
    Expected<Pieces> Parts = splitArm(*Arm, {Own});
    if (Parts && needsOwnScope(*Arm))
      return Pieces{nest("", *Parts, Editor.indentationStep(Function))};
    return Parts;
  };
  Pieces First, Second;
  if (Error Obstacle = Split(If.getThen(), Name).moveInto(First))
    return Obstacle;
  if (Error Obstacle =
          Split(If.getElse(), both(Guard, "!" + Name)).moveInto(Second))
    return Obstacle;
  std::optional<Pieces> All = interleave(First, Second);
  if (!All)
    return createStringError("the barriers of its two arms do not pair up");

  const std::string Test = testOf(*If.getCond(), Guard, Editor);
  const auto Behind = llvm::find_if(
      *All, [&](const Piece &Each) { return Each.Guard != Name; });
  if (Behind != All->begin() && !StringRef(Test).contains('\n') &&
      std::all_of(Behind, All->end(), [](const Piece &Each) {
        return Each.Kind == Piece::Barrier || Each.Kind == Piece::LiftedBarrier;
      }))
    std::for_each(All->begin(), Behind,
                  [&](Piece &Each) { Each.Guard = Test; });
  else
    All->insert(All->begin(), line("const bool " + Name + " = " + Test + ";"));
  return std::move(*All);
}

Expected<Pieces> BranchSplit::splitExit(const Stmt &S, Context &Within) {
  const std::optional<EarlyExit> Exit = earlyExitOf(S);
  const bool Breaks =
      Exit && isa<BreakStmt>(Exit->Jump) && !Within.LoopFlag.empty();
  if (!Exit || !Exit->IsInFirstArm || Exit->If->getElse() || holdsBarrier(S) ||
      !(Breaks || Exit->Jump->getStmtClass() == Within.Ends) ||
      !Exit->Jump->children().empty() || Exit->Jump->getBeginLoc().isMacroID())
    return createStringError("threads can jump past the barrier");
  const IfStmt &If = *Exit->If;
  if (Error Obstacle = checkHead(If, If.getCond(), Editor, Work.Code.Waiting))
    return Obstacle;
  const std::string Name =
      Editor.freshName("takesPart", {&If, &Function},
                       nameOfTest(*If.getCond(), /*IsNegated=*/true, Editor));
  const std::string Leaving = both(Within.Guard, "!" + Name);
  Pieces All{line(
      formatv("const bool {0} = {1};", Name,
              both(Within.Guard,
                   "!(" + Editor.dedentedTextOf(Editor.rangeOf(*If.getCond())) +
                       ")")))};
  if (const auto *Arm = dyn_cast<CompoundStmt>(If.getThen())) {
    Expected<Pieces> Rest =
        splitBlock(Statements(substatementsOf(*Arm)).drop_back(),
                   Arm->getLBracLoc().getLocWithOffset(1), {Leaving});
    if (!Rest)
      return Rest;
    llvm::append_range(All, *Rest);
  }
  if (Breaks)
    All.push_back(line(Within.LoopFlag + " = false;", Leaving));
  Within.Guard = Name;
  return All;
}

/// Whether the head of \p For, as it stands, ends alike in threads that the
/// guard used to keep away, even when there are no others.
bool BranchSplit::mayRunInAllThreads(const ForStmt &For) {
  const auto *Init = dyn_cast_or_null<DeclStmt>(For.getInit());
  const auto *Counter = Init && Init->isSingleDecl()
                            ? dyn_cast<VarDecl>(Init->getSingleDecl())
                            : nullptr;
  const auto *Test = dyn_cast_or_null<BinaryOperator>(For.getCond());
  const auto *Up = dyn_cast_or_null<UnaryOperator>(For.getInc());
  const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(For.getInc());
  if (!Counter || !Test || !(Up || Step) ||
      Work.Code.Levels.at({&For, &Function}).Value != Divergent::No ||
      variableOf(Up ? Up->getSubExpr() : Step->getLHS()) != Counter ||
      !isSpeculatable(Counter->getInit()) || !isSpeculatable(Test) ||
      (Step && !isSpeculatable(Step->getRHS())) ||
      mayChange(For.getBody(), *Counter) ||
      any_of(substatementsOf(*For.getBody()),
             [](const Stmt *Each) { return jumpsOut(Each); }))
    return false;
  // With any bound, only counting up by one is certain to end.
  const bool Counts =
      Up && Up->isIncrementOp() && Test->getOpcode() == BO_LT &&
      variableOf(Test->getLHS()) == Counter &&
      !Function.getASTContext().isPromotableIntegerType(Counter->getType());
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const auto Varies = [&](const Stmt &Part) {
    const VarDecl *Other = variableOf(&Part);
    return Other && Other != Counter && Other->hasLocalStorage() &&
           !Other->isUsableInConstantExpressions(Function.getASTContext()) &&
           (!Counts || !Work.Code.Levels.isNeverChanged(*Other, Function) ||
            (liesIn(Other->getLocation(), Region.range(), Sources) &&
             (!isSpeculatable(Other->getInit()) ||
              anyPart(Other->getInit(), [&](const Stmt &Inner) {
                const VarDecl *Source = variableOf(&Inner);
                return Source && Source->hasLocalStorage() &&
                       (!isa<ParmVarDecl>(Source) ||
                        !Work.Code.Levels.isNeverChanged(*Source, Function));
              }))));
  };
  return !anyPart(Init, Varies) && !anyPart(Test, Varies) &&
         !anyPart(For.getInc(), Varies);
}

/// The flag stays false once a thread is done, and such a thread evaluates
/// nothing more of the loop's head.
Expected<Pieces> BranchSplit::splitLoop(const Stmt &Whole,
                                        const std::string &Guard) {
  const Stmt &Loop = *Whole.stripLabelLikeStatements();
  const Expr *Test = conditionOfLoop(Loop);
  const Stmt &Body = *bodyOfLoop(Loop);
  if (Error Obstacle = checkHead(Loop, Test, Editor, Work.Code.Waiting))
    return Obstacle;
  const auto *For = dyn_cast<ForStmt>(&Loop);
  const std::string Step = Editor.indentationStep(Function);
  const auto HeadUpTo = [&](SourceLocation End) {
    return Editor.dedentedTextOf(
        CharSourceRange::getCharRange(Editor.rangeOf(Whole).getBegin(), End));
  };
  Pieces Inner;
  if (For && !Guard.empty() && mayRunInAllThreads(*For)) {
    if (Error Obstacle = splitArm(Body, {Guard}).moveInto(Inner))
      return Obstacle;
    return Pieces{
        nest(HeadUpTo(For->getRParenLoc().getLocWithOffset(1)), Inner, Step)};
  }

  const std::string Flag = Editor.freshName("takesPart", {&Loop, &Function});
  Pieces All{
      line("bool " + Flag + " = " + (Guard.empty() ? "true" : Guard) + ";")};
  std::string Head =
      "__syncthreads_or(" +
      (Test ? Flag + " = " + testOf(*Test, Flag, Editor) : Flag) + ")";
  if (Error Obstacle =
          splitArm(Body, {Flag, Stmt::ContinueStmtClass, Flag}).moveInto(Inner))
    return Obstacle;
  if (For) {
    const Stmt *Init = For->getInit();
    const Expr *Increment = For->getInc();
    if (!llvm::all_of(std::array<const Stmt *, 2>{Init, Increment},
                      [&](const Stmt *Part) {
                        return !Part || (Editor.rangeOf(*Part).isValid() &&
                                         !holdsBarrier(*Part));
                      }) ||
        (Increment && usesDeclarationOf(Increment, Body)))
      return createStringError("the head of the loop cannot be taken apart");
    std::string Start = ";";
    if (isa_and_nonnull<DeclStmt>(Init) && !Guard.empty()) {
      if (Error Obstacle =
              declareForAll({Init, &Function}, Guard, Work).moveInto(Start))
        return Obstacle;
    } else if (Init && Guard.empty()) {
      Start = Editor.textOf(*Init).rtrim(';').str() + ";";
    } else if (Init) {
      All.push_back(line(Editor.textOf(*Init).str() + ";", Guard));
    }
    Head = Start + " " + Head + ";";
    if (Increment)
      Inner.push_back(line(Editor.textOf(*Increment).str() + ";", Flag));
  }
  const SourceLocation Open =
      For ? For->getLParenLoc() : cast<WhileStmt>(Loop).getLParenLoc();
  All.push_back(
      nest(HeadUpTo(Open.getLocWithOffset(1)) + Head + ")", Inner, Step));
  return All;
}

Error BranchSplit::apply() {
  const Stmt &First = *Region.Statements.front();
  if (isAlsoHostCode(Function))
    return createStringError(quoted(Function) + " is host code too");
  if (Work.Runs.splitBefore({&First, &Function}))
    return createStringError("only part of the block reaches the condition");
  if (Error Obstacle = checkText())
    return Obstacle;
  const SourceLocation Begin = Editor.rangeOf(First).getBegin();
  if (Error Obstacle = Work.allowWaitIn(Function, Divergent::No, Begin))
    return Obstacle;
  Work.requireWholeBlock({&First, &Function});
  // Only then is all else in the function as it was, for any other repair.
  if (const WaitKinds Inside = Work.Code.Waiting.in(&First);
      Region.Left || jumpsOut(&First) || Inside.Barrier || Inside.Protocol)
    Work.noteChangedFlow();

  Context Within;
  if (Region.Left == Function.getBody())
    Within.Ends = Stmt::ReturnStmtClass;
  else if (Region.Left && isLoop(*Editor.parentOf(*Region.Left, Function)))
    Within.Ends = Stmt::ContinueStmtClass;
  Pieces All;
  if (Error Obstacle =
          (Region.Left ? splitBlock(Region.Statements, Begin, Within)
                       : splitStatement(First, ""))
              .moveInto(All))
    return Obstacle;
  if (Error Obstacle = checkWarpWaits())
    return Obstacle;
  // Barriers that pair up in the arms of a branch order what they did.
  if (Region.Left || llvm::any_of(All, [](const Piece &Each) {
        return Each.Kind > Piece::Barrier;
      }))
    if (Error Obstacle = checkOrder())
      return Obstacle;

  const std::string Step = Editor.indentationStep(Function);
  if (!isa<CompoundStmt>(Editor.parentOf(First, Function)))
    All = {nest("", All, Step)};
  const Stmt &Last = *Region.Statements.back();
  const SourceLocation End =
      Region.Left ? Editor.linesOf(Last).getEnd() : Editor.endOf(Last);
  std::string Text = render(All, Step).substr(1);
  // A comment that ends the text must not swallow the rest of the line.
  if (StringRef(Text).rsplit('\n').second.contains("//") &&
      !Editor.endsLine(End))
    Text += "\n";
  Editor.replace(CharSourceRange::getCharRange(Begin, End),
                 reindent(Text, "", Editor.indentationAt(Begin)));
  return Error::success();
}

} // namespace warptidy
