#include "rewriters/BranchSplit.h"
#include "analysis/Syntax.h"
#include "rewriters/Lifetimes.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::createStringError;
using llvm::Error;
using llvm::formatv;

namespace warptidy {

/// Whether a thread can leave \p S other than by its end.
static bool jumpsOut(const Stmt *S, bool InLoop = false) {
  if (!S || isa<LambdaExpr>(S))
    return false;
  if (isa<ReturnStmt, GotoStmt, LabelStmt>(S) ||
      (!InLoop && isa<BreakStmt, ContinueStmt>(S)))
    return true;
  return any_of(S->children(), [&](const Stmt *Child) {
    return jumpsOut(Child, InLoop || isa<ForStmt, WhileStmt, DoStmt>(S));
  });
}

static std::string reindent(StringRef Text, StringRef From, StringRef To) {
  std::string Result;
  SmallVector<StringRef> Lines;
  Text.split(Lines, '\n');
  for (auto [Index, Line] : llvm::enumerate(Lines)) {
    const bool Moves =
        Index && !Line.trim().empty() && Line.consume_front(From);
    Result +=
        (Index ? "\n" : "") + (Moves ? To.str() : "") + Line.rtrim('\r').str();
  }
  return Result;
}

BranchSplit::BranchSplit(Presence &Threads, SourceEditor &Editor,
                         const FunctionDecl &Function)
    : Threads(Threads), Editor(Editor), Function(Function),
      Sources(Function.getASTContext().getSourceManager()) {
  for (const Retraced &Run : Threads.tracesOf(Function))
    for (const Sync &Each : Run.Log->Syncs) {
      if (Each.Mask)
        continue;
      if (Each.NeedsAll && isa<CallExpr>(Each.At.Where))
        Direct.insert(Each.At.Where->getBeginLoc());
      Waiting.insert(Each.At.Where->getBeginLoc());
      for (const CallSite *Call = Each.At.Stack; Call->Call;
           Call = Call->Caller)
        Waiting.insert(Call->Call->getBeginLoc());
    }
}

void BranchSplit::addBarrier(const Stmt &Before, std::string Text) {
  Added[Before.getBeginLoc()] = std::move(Text);
}

bool BranchSplit::isBarrier(const Stmt &S) const {
  const auto *E = dyn_cast<Expr>(&S);
  const auto *Call = E ? dyn_cast<CallExpr>(E->IgnoreImplicit()) : nullptr;
  // A collective with operands would run on those of the guarded-out threads.
  return Call && Direct.contains(Call->getBeginLoc()) &&
         Call->getType()->isVoidType() && Call->getNumArgs() <= 1 &&
         Call->getDirectCallee() &&
         StringRef(Call->getDirectCallee()->getNameAsString()).contains("sync");
}

bool BranchSplit::cuts(const Stmt &S) const {
  return isBarrier(S) || Added.contains(S.getBeginLoc());
}

bool BranchSplit::holdsBarrier(const Stmt &S) const {
  return anyPart(&S, [&](const Stmt &Part) {
    return Waiting.contains(Part.getBeginLoc());
  });
}

StringRef BranchSplit::between(SourceLocation Begin, SourceLocation End) const {
  return Lexer::getSourceText(CharSourceRange::getCharRange(Begin, End),
                              Sources, Function.getASTContext().getLangOpts());
}

SourceLocation BranchSplit::lineEndOf(const Stmt &S) const {
  return Editor.pastTrailingComment(Editor.endOf(S));
}

Error BranchSplit::checkSplittable(const Stmt &Whole,
                                   ArrayRef<Stmt *> Statements) {
  if (!Threads.wholeBlock({&Whole, &Function}))
    return createStringError("only part of the block reaches the condition");
  if (Statements.empty() || !Editor.canSurround(Whole, Function) ||
      !Editor.startsLine(Whole.getBeginLoc()) ||
      !all_of(Statements, [&](const Stmt *Each) {
        return Editor.canSurround(*Each, Function);
      }))
    return createStringError(
        "macros or the layout hide where its statements end");
  for (const StringRef Line : llvm::split(
           between(Whole.getBeginLoc(), lineEndOf(*Statements.back())), '\n'))
    if ((Line.ltrim().starts_with("#") && !Line.contains("pragma")) ||
        Line.rtrim().ends_with("\\"))
      return createStringError(
          "a preprocessor directive lies in the guarded code");
  bool Left = false;
  for (const Stmt *Each : Statements) {
    if (holdsBarrier(*Each) && !isBarrier(*Each))
      return createStringError(
          "a barrier lies deeper, in a loop, branch or call");
    if (Left && cuts(*Each))
      return createStringError("threads can jump past the barrier");
    Left |= jumpsOut(Each);
  }
  return Error::success();
}

/// `T x = e;` becomes `T x = guard ? (e) : 0;`, which keeps its `const`.
Expected<std::string> BranchSplit::declareOutside(const DeclStmt &Declaration,
                                                  StringRef Guard,
                                                  const Stmt &Scope) const {
  std::string Text;
  SourceLocation Done = Editor.rangeOf(Declaration).getBegin();
  for (const Decl *Each : Declaration.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Each);
    if (!Variable)
      return createStringError("a type is declared before the barrier");
    const auto Refuse = [&](StringRef Why) {
      return createStringError("'" + Variable->getName() + "' " + Why);
    };
    // In a wider scope, it must not hide or clash with anything.
    const auto Namesake = [&](const Stmt &Part) {
      const auto *Name = dyn_cast<DeclRefExpr>(&Part);
      const auto *Other = dyn_cast<DeclStmt>(&Part);
      const auto Clashes = [&](const Decl *Declared) {
        const auto *Named = dyn_cast<NamedDecl>(Declared);
        return Named && Named != Variable &&
               Named->getDeclName() == Variable->getDeclName();
      };
      return (Name && Clashes(Name->getDecl())) ||
             (Other && any_of(Other->decls(), Clashes));
    };
    if (anyPart(&Scope, Namesake))
      return Refuse("may be used past the barrier, and its name is used twice");
    if (Variable->hasLocalStorage() && Variable->getType().isDestructedType())
      return Refuse("has a destructor, which must run after the barrier");
    const Expr *Init = Variable->getInit();
    const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Init);
    if (!Init || !Variable->hasLocalStorage() || Variable->isConstexpr() ||
        (Construction && Construction->getConstructor()->isTrivial() &&
         !Construction->getNumArgs()) ||
        (Variable->getType()->isArithmeticType() &&
         Init->isEvaluatable(Function.getASTContext())))
      continue;
    const QualType Type = Variable->getType();
    const CharSourceRange Range = Editor.rangeOf(*Init);
    if (!(Type->isArithmeticType() || Type->isPointerType()) ||
        Type->isEnumeralType() || Type->getContainedAutoType() ||
        isa<SubstTemplateTypeParmType>(Type) ||
        !(Init->IgnoreImpCasts()->getType()->isScalarType() ||
          Init->IgnoreImpCasts()->getType()->isArrayType()) ||
        Variable->getInitStyle() != VarDecl::CInit || isa<InitListExpr>(Init) ||
        Range.isInvalid())
      return Refuse("may be used past the barrier, and cannot be left unset");
    Text +=
        formatv("{0}{1} ? ({2}) : {3}", between(Done, Range.getBegin()), Guard,
                Editor.textOf(*Init), Type->isPointerType() ? "nullptr" : "0");
    Done = Range.getEnd();
  }
  return Text + between(Done, lineEndOf(Declaration)).str();
}

Expected<std::string> BranchSplit::guard(ArrayRef<Stmt *> Statements,
                                         StringRef Guard, const Layout &At,
                                         const Stmt &Scope) const {
  // Going backwards: a declaration that something outside its piece uses leaves
  // the guard, and so cuts the piece in two.
  llvm::SmallPtrSet<const Stmt *, 8> Outside;
  size_t PieceEnd = Statements.size();
  for (size_t Index = Statements.size(); Index-- > 0;) {
    const auto *Declaration = dyn_cast<DeclStmt>(Statements[Index]);
    if (Declaration && any_of(Declaration->decls(), [&](const Decl *Variable) {
          return outlives(*Variable, Statements.slice(Index, PieceEnd - Index),
                          Statements.drop_front(PieceEnd));
        }))
      Outside.insert(Declaration);
    if (cuts(*Statements[Index]) || Outside.contains(Statements[Index]))
      PieceEnd = Index;
  }

  const StringRef Step = At.Present.size() > At.Outer.size()
                             ? StringRef(At.Present).drop_front(At.Outer.size())
                         : StringRef(At.Outer).contains('\t') ? "\t"
                                                              : "  ";
  const std::string Inner = At.Outer + Step.str();
  std::string Text;
  bool Open = false;
  const auto SetOpen = [&](bool Wanted) {
    if (std::exchange(Open, Wanted) != Wanted)
      Text += "\n" + At.Outer + (Wanted ? "if (" + Guard.str() + ") {" : "}");
  };
  SourceLocation Done = At.Start;
  for (const Stmt *Each : Statements) {
    if (const auto New = Added.find(Each->getBeginLoc()); New != Added.end()) {
      SetOpen(false);
      Text += "\n" + At.Outer + New->second;
    }
    const SourceLocation Begin = Editor.rangeOf(*Each).getBegin();
    std::string Lead = between(Done, Begin).str();
    if (!StringRef(Lead).contains('\n'))
      Lead = "\n" + At.Present + StringRef(Lead).ltrim().str();
    std::string Own = between(Begin, lineEndOf(*Each)).str();
    if (Outside.contains(Each))
      if (Error Obstacle =
              declareOutside(*cast<DeclStmt>(Each), Guard, Scope).moveInto(Own))
        return Obstacle;
    SetOpen(!isBarrier(*Each) && !Outside.contains(Each));
    Text += reindent(Lead + Own, At.Present, Open ? Inner : At.Outer);
    Done = lineEndOf(*Each);
  }
  SetOpen(false);
  return Text;
}

static ArrayRef<Stmt *> statementsOf(const Stmt *Body) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  return Block ? ArrayRef(Block->body_begin(), Block->body_end())
               : ArrayRef<Stmt *>();
}

Error BranchSplit::splitBranch(const IfStmt &If) {
  const ArrayRef<Stmt *> Arm = statementsOf(If.getThen());
  if (Error Obstacle = checkSplittable(If, Arm))
    return Obstacle;
  if (none_of(Arm, [&](const Stmt *Each) { return cuts(*Each); }))
    return createStringError("the barrier is not in the branch's first arm");
  const Stmt *Scope = Editor.parentOf(If, Function);
  if (If.getInit() || If.getConditionVariable() || !isa<CompoundStmt>(Scope) ||
      Editor.rangeOf(*If.getCond()).isInvalid())
    return createStringError("the branch is not a plain statement of a block");
  if (If.getElse() && (holdsBarrier(*If.getElse()) || jumpsOut(If.getThen())))
    return createStringError("its other arm would have to be split as well");

  const std::string Name = Editor.freshName("takesPart", Function);
  const Layout At{
      Editor.indentationAt(If.getBeginLoc()).str(),
      Editor.indentationAt(Editor.rangeOf(*Arm[0]).getBegin()).str(),
      If.getThen()->getBeginLoc().getLocWithOffset(1)};
  std::string Pieces;
  if (Error Obstacle = guard(Arm, Name, At, *Scope).moveInto(Pieces))
    return Obstacle;
  const StringRef Tail =
      between(lineEndOf(*Arm.back()), If.getThen()->getEndLoc()).trim();
  if (!Tail.empty())
    Pieces += "\n" + At.Outer + Tail.str();
  if (If.getElse())
    Pieces += "\n" + At.Outer + "if (!" + Name + ")";

  const StringRef Test = Editor.textOf(*If.getCond());
  const std::string FirstGuard = "\n" + At.Outer + "if (" + Name + ")";
  const bool UsedOnce = StringRef(Pieces).count(Name) == 1 &&
                        StringRef(Pieces).starts_with(FirstGuard);
  Editor.replace(
      CharSourceRange::getCharRange(
          If.getBeginLoc(), If.getElse() ? If.getElseLoc().getLocWithOffset(4)
                                         : Editor.endOf(If)),
      UsedOnce ? "if (" + Test.str() + ")" + Pieces.substr(FirstGuard.size())
               : "const bool " + Name + " = " + Test.str() + ";" + Pieces);
  return Error::success();
}

/// `i < n; i += step`, with an `i` of the loop's own: once false, false for
/// good.
static bool countsUp(const ForStmt &For) {
  const auto *Init = dyn_cast_or_null<DeclStmt>(For.getInit());
  const auto *Test = dyn_cast_or_null<BinaryOperator>(For.getCond());
  const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(For.getInc());
  const auto *Up = dyn_cast_or_null<UnaryOperator>(For.getInc());
  if (!Init || !Init->isSingleDecl() || !Test || !isRepeatable(Test) ||
      (Test->getOpcode() != BO_LT && Test->getOpcode() != BO_LE))
    return false;
  const Decl *Counter = Init->getSingleDecl();
  const auto Descends = [](const Stmt &Part) {
    const auto *Binary = dyn_cast<BinaryOperator>(&Part);
    return Binary && Binary->getOpcode() != BO_Add &&
           Binary->getOpcode() != BO_Mul;
  };
  return mentions(Test->getLHS(), Counter) &&
         !mentions(Test->getRHS(), Counter) &&
         !anyPart(Test->getLHS(), Descends) &&
         (Up ? Up->isIncrementOp() && mentions(Up, Counter)
             : Step && Step->getOpcode() == BO_AddAssign &&
                   mentions(Step->getLHS(), Counter) &&
                   isRepeatable(Step->getRHS()));
}

Error BranchSplit::evenOutLoop(const ForStmt &For) {
  const ArrayRef<Stmt *> Body = statementsOf(For.getBody());
  if (Error Obstacle = checkSplittable(For, Body))
    return Obstacle;
  if (!countsUp(For) || jumpsOut(For.getBody()) ||
      Editor.rangeOf(*For.getCond()).isInvalid())
    return createStringError(
        "threads that are done could not idle in the loop");
  const std::string Name = Editor.freshName("takesPart", Function);
  const std::string Indent =
      Editor.indentationAt(Editor.rangeOf(*Body[0]).getBegin()).str();
  const Layout At{Indent, Indent,
                  Editor.pastTrailingComment(
                      For.getBody()->getBeginLoc().getLocWithOffset(1))};
  std::string Pieces;
  if (Error Obstacle = guard(Body, Name, At, *For.getBody()).moveInto(Pieces))
    return Obstacle;
  const std::string Test = Editor.textOf(*For.getCond()).str();
  Editor.replace(Editor.rangeOf(*For.getCond()),
                 "__syncthreads_or(" + Test + ")");
  Editor.replace(
      CharSourceRange::getCharRange(At.Start, lineEndOf(*Body.back())),
      "\n" + Indent + "const bool " + Name + " = " + Test + ";" + Pieces);
  return Error::success();
}

Error BranchSplit::guardAfterReturn(const IfStmt &If) {
  const ArrayRef<Stmt *> Body = statementsOf(Function.getBody());
  const ArrayRef<Stmt *> Arm = statementsOf(If.getThen());
  const auto *Return =
      dyn_cast<ReturnStmt>(Arm.size() == 1 ? Arm[0] : If.getThen());
  if (!Return || Return->getRetValue() || If.getElse() || If.getInit() ||
      If.getConditionVariable() || !is_contained(Body, &If) ||
      Editor.rangeOf(*If.getCond()).isInvalid())
    return createStringError("the threads leave by more than a plain return");
  const ArrayRef<Stmt *> Rest(llvm::find(Body, &If) + 1, Body.end());
  if (Error Obstacle = checkSplittable(If, Rest))
    return Obstacle;
  const std::string Name = Editor.freshName("takesPart", Function);
  const std::string Indent = Editor.indentationAt(If.getBeginLoc()).str();
  std::string Pieces;
  if (Error Obstacle = guard(Rest, Name, {Indent, Indent, Editor.endOf(If)}, If)
                           .moveInto(Pieces))
    return Obstacle;
  Editor.replace(
      CharSourceRange::getCharRange(If.getBeginLoc(), lineEndOf(*Rest.back())),
      formatv("const bool {0} = !({1});{2}", Name, Editor.textOf(*If.getCond()),
              Pieces));
  return Error::success();
}

} // namespace warptidy
