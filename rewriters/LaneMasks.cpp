#include "rewriters/LaneMasks.h"
#include "analysis/Syntax.h"
#include "analysis/models/Intrinsics.h"
#include "rewriters/Jumps.h"
#include "rewriters/Purity.h"
#include "rewriters/Signatures.h"
#include "rewriters/VariableNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {

bool LaneMasks::splitsWarps(Spot Condition) {
  return Condition.Where &&
         Work.Code.Levels.at(Condition).Value == Divergent::BetweenLanes;
}

bool LaneMasks::losesLanes(Spot Statement, bool CountsContinue) {
  const Jumps Leaves = Work.Code.Levels.at(Statement).Leaves;
  constexpr Divergent Some = Divergent::BetweenLanes;
  return Leaves.Break == Some || (CountsContinue && Leaves.Continue == Some) ||
         (Leaves.Return == Some &&
          !Statement.Function->hasAttr<CUDAGlobalAttr>());
}

const Lanes *LaneMasks::at(Spot Statement) {
  // A recursion meets the null, and so has no mask.
  if (const auto [Entry, IsNew] = Known.try_emplace(Statement.Where); !IsNew)
    return Entry->second;
  const Lanes *Present = workOut(Statement);
  return Known[Statement.Where] = Present;
}

const Lanes *LaneMasks::after(Spot Statement) {
  if (!losesLanes(Statement))
    return at(Statement);
  const std::optional<EarlyExit> Exit = earlyExitOf(*Statement.Where);
  return Exit && isa<CompoundStmt>(Work.Editor.parentOf(*Statement.Where,
                                                        *Statement.Function))
             ? inArm(Statement, !Exit->IsInFirstArm)
             : nullptr;
}

const Lanes *LaneMasks::workOut(Spot Statement) {
  const auto [S, Function] = Statement;
  if (S == Function->getBody())
    return atEntry(*Function);
  const Stmt *Parent = Work.Editor.parentOf(*S, *Function);
  if (!Parent || isa<LambdaExpr, StmtExpr, BinaryConditionalOperator>(Parent))
    return nullptr;
  const Spot Outer{Parent, Function};
  const auto UnlessSplitBy = [&](const Expr *Test) {
    return S != Test && splitsWarps({Test, Function}) ? nullptr : at(Outer);
  };
  if (const auto *Block = dyn_cast<CompoundStmt>(Parent)) {
    if (!losesLanes(Outer))
      return at(Outer);
    for (const Stmt *Earlier : llvm::reverse(llvm::make_range(
             Block->body_begin(), llvm::find(Block->body(), S))))
      if (losesLanes({Earlier, Function}))
        return after({Earlier, Function});
  } else if (const auto *If = dyn_cast<IfStmt>(Parent)) {
    if (S == If->getThen() || S == If->getElse())
      return inArm(Outer, S == If->getThen());
  } else if (isLoop(*Parent)) {
    const auto *For = dyn_cast<ForStmt>(Parent);
    return For && S == For->getInit() ? at(Outer) : inLoop(Outer);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(Parent)) {
    return UnlessSplitBy(Switch->getCond());
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Parent)) {
    return UnlessSplitBy(Choice->getCond());
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(Parent)) {
    return Binary->isLogicalOp() ? UnlessSplitBy(Binary->getLHS()) : at(Outer);
  }
  return at(Outer);
}

const Lanes *LaneMasks::atEntry(const FunctionDecl &Function) {
  const Spot Body{Function.getBody(), &Function};
  if (Work.Code.Index.hasGoto(Function))
    return nullptr;
  if (Function.hasAttr<CUDAGlobalAttr>())
    return make({Lanes::WholeWarp, Body});
  bool IsCalled = false, IsWhole = true;
  for (const Spot &Call : Work.Code.Calls.callsOf(Function)) {
    if (!runsOnDevice(*Call.Function))
      continue;
    const Lanes *Calling = at(Call);
    if (!Calling)
      return nullptr;
    IsCalled = true;
    IsWhole &= Calling->Kind == Lanes::WholeWarp;
  }
  if (!IsCalled || Work.Code.Calls.callersOf(Function) == Callers::Indirect ||
      (!IsWhole && !canTakeMask(Function)))
    return nullptr;
  return make({IsWhole ? Lanes::WholeWarp : Lanes::Parameter, Body});
}

bool LaneMasks::canTakeMask(const FunctionDecl &Function) {
  CallGraph &Calls = Work.Code.Calls;
  return Calls.callersOf(Function) != Callers::Elsewhere &&
         canPrependParameter(Function, Calls.callsOf(Function));
}

const Lanes *LaneMasks::inArm(Spot Branch, bool IsFirst) {
  const auto &If = *cast<IfStmt>(Branch.Where);
  const Lanes *Outer = at(Branch);
  if (!Outer || !splitsWarps({If.getCond(), Branch.Function}))
    return Outer;
  if (isAlsoHostCode(*Branch.Function) ||
      !Work.Editor.canHoistCondition(If, *Branch.Function))
    return nullptr;
  return make({IsFirst ? Lanes::Then : Lanes::Else, Branch, Outer});
}

const Lanes *LaneMasks::inLoop(Spot Loop) {
  const auto [S, Function] = Loop;
  const Lanes *Outer = at(Loop);
  const Stmt *Body = bodyOfLoop(*S);
  if (!Outer || (!splitsWarps(Loop) && !losesLanes(Loop)))
    return Outer;
  SourceEditor &Editor = Work.Editor;
  const Expr *Test = conditionOfLoop(*S);
  if (isAlsoHostCode(*Function) || !hasPlainCondition(*S) ||
      (Test && Editor.rangeOf(*Test).isInvalid()) ||
      !Editor.canDeclareBefore(Editor.withAttributes(*S, *Function), *Function))
    return nullptr;
  // Lanes that have skipped ahead would not learn who leaves.
  bool HasSkipped = false;
  for (const Stmt *Each : substatementsOf(*Body)) {
    if (losesLanes({Each, Function}, false) &&
        (HasSkipped || !earlyExitOf(*Each) || !isa<CompoundStmt>(Body) ||
         !Editor.canHoistCondition(*cast<IfStmt>(Each), *Function)))
      return nullptr;
    HasSkipped |= Work.Code.Levels.at({Each, Function}).Leaves.Continue ==
                  Divergent::BetweenLanes;
  }
  return make({Lanes::Loop, Loop, Outer});
}

/// As a ballot takes it, which would cut a wider number down to an `int`.
static std::string predicate(const Expr &Test, bool Holds,
                             const SourceEditor &Editor) {
  const Expr *Plain = Test.IgnoreImpCasts();
  const std::string Text = Editor.textOf(Test).str();
  if (!Holds)
    return isa<DeclRefExpr>(Plain) ? "!" + Text : "!(" + Text + ")";
  return Plain->getType()->isBooleanType() && !isComma(*Plain)
             ? Text
             : "!!(" + Text + ")";
}

/// An earlier repair, or the author, may have taken the ballot already.
std::optional<std::string> LaneMasks::existingName(const Lanes &Present) {
  const auto [S, Function] = Present.Owner;
  if (Present.Kind == Lanes::WholeWarp)
    return FullMask.str();
  if (Present.Kind == Lanes::Parameter) {
    const ParmVarDecl *First =
        Function->param_empty() ? nullptr : Function->getParamDecl(0);
    if (First && First->getIdentifier() &&
        First->getType().isConstQualified() &&
        !Work.Code.Index.hasNamesake(*First, *Function) &&
        First->getType()->isSpecificBuiltinType(BuiltinType::UInt) &&
        all_of(Work.Code.Calls.callsOf(*Function), [&](Spot Call) {
          return !runsOnDevice(*Call.Function) ||
                 isSpelledBy(*at(Call), *cast<CallExpr>(Call.Where)->getArg(0));
        }))
      return First->getNameAsString();
    return std::nullopt;
  }
  const auto *If = dyn_cast<IfStmt>(S);
  const auto *Block =
      dyn_cast<CompoundStmt>(Work.Editor.parentOf(*S, *Function));
  if (!If || !Block || !isRepeatable(If->getCond()))
    return std::nullopt;
  for (const Stmt *Earlier : llvm::reverse(llvm::make_range(
           Block->body_begin(), llvm::find(Block->body(), S)))) {
    const auto *Declaration = dyn_cast<DeclStmt>(Earlier);
    const auto *Variable = Declaration && Declaration->isSingleDecl()
                               ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                               : nullptr;
    const auto *Call = dyn_cast_or_null<CallExpr>(
        Variable && Variable->getInit() ? Variable->getInit() : Earlier);
    const Intrinsic *Row = Call ? findIntrinsic(calleeOf(*Call)) : nullptr;
    if (!Row || !Row->Masked || !all_of(Call->arguments(), isRepeatable))
      break;
    if (Variable && Row->Name == "__ballot_sync" &&
        Variable->getType()->isSpecificBuiltinType(BuiltinType::UInt) &&
        Work.Code.Levels.isNeverChanged(*Variable, *Function) &&
        !Work.Code.Index.hasNamesake(*Variable, *Function) &&
        isSpelledBy(*Present.Outer, *Call->getArg(0)) &&
        Work.Editor.textOf(*Call->getArg(1)) ==
            predicate(*If->getCond(), Present.Kind == Lanes::Then, Work.Editor))
      return Variable->getNameAsString();
  }
  return std::nullopt;
}

bool LaneMasks::isSpelledBy(const Lanes &Present, const Expr &Mask) {
  if (Present.Kind == Lanes::WholeWarp)
    return isFullMask(Mask, Present.Owner.Function->getASTContext());
  const VarDecl *Variable = variableOf(&Mask);
  return Variable && existingName(Present) == Variable->getNameAsString();
}

bool isFullMask(const Expr &Mask, const ASTContext &AST) {
  const std::optional<llvm::APSInt> Number =
      Mask.isValueDependent() ? std::nullopt : Mask.getIntegerConstantExpr(AST);
  return Number && Number->extOrTrunc(WarpSize).isAllOnes();
}

std::string LaneMasks::spell(const Lanes &Present) {
  const std::pair Key(Present.Owner.key(), Present.Kind);
  // First, since a loop spells the masks behind its own exits.
  if (Present.Outer)
    spell(*Present.Outer);
  if (!Names.contains(Key)) {
    const std::string Name = !Present.Outer                ? spellEntry(Present)
                             : Present.Kind == Lanes::Loop ? spellLoop(Present)
                                                           : spellArm(Present);
    Names[Key] = Name;
  }
  return Names[Key];
}

std::string LaneMasks::spellWait(const Lanes &Present) {
  const std::string Mask = spell(Present);
  return "__syncwarp(" + (Mask == FullMask ? "" : Mask) + ")";
}

std::string LaneMasks::spellEntry(const Lanes &Present) {
  const FunctionDecl &Function = *Present.Owner.Function;
  const std::optional<std::string> Existing = existingName(Present);
  if (Work.Code.Levels.hasHiddenBranches(Function))
    Work.assume("the code that other builds compile in " + quoted(Function) +
                " keeps the same lanes together");
  if (Function.hasAttr<CUDAGlobalAttr>())
    return *Existing;
  if (Work.Code.Calls.callersOf(Function) != Callers::Seen)
    Work.assume(Present.Kind == Lanes::WholeWarp
                    ? "whole warps call " + quoted(Function) + " everywhere"
                    : quoted(Function) + " has no callers in other files");
  const std::string Name =
      Existing ? *Existing : Work.Editor.freshName("lanes", Present.Owner);
  if (!Existing)
    prependParameter(Function, "const unsigned " + Name, Work.Editor);
  std::set<Spot::Key> Done;
  for (const Spot &Call : Work.Code.Calls.callsOf(Function))
    if (Done.insert(Call.key()).second) {
      const std::string Mask =
          runsOnDevice(*Call.Function) ? spell(*at(Call)) : FullMask.str();
      if (!Existing)
        prependArgument(*cast<CallExpr>(Call.Where), Mask, Work.Editor);
    }
  return Name;
}

std::string LaneMasks::spellArm(const Lanes &Present) {
  const std::string Outer = spell(*Present.Outer);
  if (std::optional<std::string> Existing = existingName(Present))
    return *Existing;
  SourceEditor &Editor = Work.Editor;
  const auto &If = *cast<IfStmt>(Present.Owner.Where);
  const FunctionDecl &Function = *Present.Owner.Function;
  const bool Holds = Present.Kind == Lanes::Then;
  const std::string Which = nameOfTest(*If.getCond(), !Holds, Editor);
  const std::string Name = Editor.freshName(
      "branchLanes", Present.Owner, Which.empty() ? "" : Which + "Lanes");
  const std::string Test =
      isRepeatable(If.getCond())
          ? predicate(*If.getCond(), Holds, Editor)
          : (Holds ? "" : "!") + Editor.hoistCondition(If, Function);
  Editor.insertBeforeArms(
      If, Function,
      formatv("const unsigned {0} = __ballot_sync({1}, {2});", Name, Outer,
              Test));
  return Name;
}

std::string LaneMasks::spellLoop(const Lanes &Present) {
  SourceEditor &Editor = Work.Editor;
  const auto [Loop, Function] = Present.Owner;
  const Stmt &Whole = Editor.withAttributes(*Loop, *Function);
  const std::string Outer = spell(*Present.Outer);
  const std::string Name = Editor.freshName("loopLanes", Present.Owner);
  Names[{Present.Owner.key(), Lanes::Loop}] = Name;
  Editor.insertBeforeArms(Whole, *Function,
                          "unsigned " + Name + " = " + Outer + ";");

  const Expr *Test = conditionOfLoop(*Loop);
  const std::string Narrow = Name + " = __ballot_sync(" + Name + ", ";
  if (splitsWarps({Test, Function}) && isRepeatable(Test)) {
    Editor.insertAt(Editor.rangeOf(*Test).getBegin(),
                    Narrow + predicate(*Test, true, Editor) + "), ");
  } else if (splitsWarps({Test, Function})) {
    const std::string Flag = Editor.freshName("goesOn", Present.Owner);
    Editor.insertBeforeArms(Whole, *Function, "bool " + Flag + ";");
    Editor.insertAt(Editor.rangeOf(*Test).getBegin(), Flag + " = !!(");
    Editor.insertAt(Editor.rangeOf(*Test).getEnd(),
                    "), " + Narrow + Flag + "), " + Flag);
  }
  for (const Stmt *Each : substatementsOf(*bodyOfLoop(*Loop)))
    if (losesLanes({Each, Function}, false))
      if (const std::string Staying = spell(*after({Each, Function}));
          Staying != Name)
        Editor.insertAfter(*Each, *Function,
                           (Twine(Name) + " = " + Staying + ";").str());
  return Name;
}

} // namespace warptidy
