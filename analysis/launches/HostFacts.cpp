#include "analysis/launches/HostFacts.h"
#include "analysis/Syntax.h"
#include "analysis/values/Arithmetic.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

/// Expressions that are read for one launch.
static constexpr unsigned MaxFactEffort = 600;

/// A `break` in `do { ... } while (0)` leads to the code behind it.
static bool mayBreakOut(const DoStmt &Once) {
  return anyPart(Once.getBody(), llvm::IsaPred<BreakStmt, ContinueStmt>);
}

bool leaves(const Stmt *S) {
  if (const auto *E = dyn_cast_or_null<Expr>(S))
    S = E->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return llvm::any_of(Block->body(), leaves);
  if (const auto *Once = dyn_cast_or_null<DoStmt>(S))
    return leaves(Once->getBody()) && !mayBreakOut(*Once);
  if (const auto *Case = dyn_cast_or_null<SwitchCase>(S))
    return leaves(Case->getSubStmt());
  if (const auto *Call = dyn_cast_or_null<CallExpr>(S))
    return Call->getDirectCallee() && Call->getDirectCallee()->isNoReturn();
  return isa_and_nonnull<ReturnStmt, CXXThrowExpr, BreakStmt, ContinueStmt,
                         GotoStmt>(S);
}

static void collectGuards(const Stmt &S, SmallVectorImpl<HostGuard> &Guards) {
  const Stmt *Inner = &S;
  if (const auto *E = dyn_cast<Expr>(Inner))
    Inner = E->IgnoreImplicit()->IgnoreParenCasts();
  const auto Add = [&](const Expr *Test, const Stmt *Then, const Stmt *Else) {
    if (Test && leaves(Then) != leaves(Else))
      Guards.push_back({Test, leaves(Else), Test->getEndLoc()});
  };
  if (const auto *If = dyn_cast<IfStmt>(Inner)) {
    Add(If->getCond(), If->getThen(), If->getElse());
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Inner)) {
    Add(Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr());
  } else if (const auto *Macro = dyn_cast<DoStmt>(Inner)) {
    if (!mayBreakOut(*Macro))
      collectGuards(*Macro->getBody(), Guards);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(Inner)) {
    for (const Stmt *Each : Block->body())
      collectGuards(*Each, Guards);
  }
}

void addGuardsAfter(const Stmt &S, SmallVectorImpl<HostGuard> &Guards) {
  const size_t Before = Guards.size();
  collectGuards(S, Guards);
  // Control may come in behind the tests.
  if (Guards.size() > Before && !isa<IfStmt>(S) &&
      anyPart(&S, llvm::IsaPred<LabelStmt>))
    Guards.truncate(Before);
}

static Formula constant(int64_t Number) {
  return {{FormulaStep::Constant, Number}};
}

static Formula join(Formula Left, const Formula &Right, FormulaStep Step) {
  if (Left.empty() || Right.empty())
    return {};
  llvm::append_range(Left, Right);
  Left.push_back(Step);
  return Left;
}

static Formula apply(Op Operation, Formula Left, const Formula &Right) {
  return join(std::move(Left), Right, {FormulaStep::Apply, int(Operation)});
}

static Formula isZero(Formula Subject) {
  return apply(Op::Equal, std::move(Subject), constant(0));
}

Formula HostFacts::ofVariable(const VarDecl &Variable, Context In,
                              std::optional<unsigned> Axis) {
  if (In.Bound)
    return Axis ? Formula() : In.Bound->lookup(&Variable);
  if (Shape && !Host.mayChange(Variable, In.At, Where)) {
    const Expr *Whole = Shape->IgnoreUnlessSpelledInSource();
    if (namedVariable(Whole) == &Variable)
      return {{FormulaStep::BlockExtent, Axis.value_or(0)}};
    for (unsigned Each = 0; Each < 3 && !Axis; ++Each)
      if (const Expr *Part = extentIn(*Whole->IgnoreCasts(), Each).first;
          Part && namedVariable(Part) == &Variable)
        return {{FormulaStep::BlockExtent, Each}};
  }
  for (const auto [Index, Passed] : enumerate(Arguments))
    if (!Axis && namedVariable(Passed) == &Variable &&
        Passed->getType()->isIntegerType() &&
        !Host.mayChange(Variable, In.At, Where))
      return {{FormulaStep::Parameter, int64_t(Index)}};
  const auto [Content, IsField] = Host.definitionOf(Variable, Axis, In.At);
  return Content ? of(Content, {Content->getEndLoc()},
                      IsField ? std::nullopt : Axis)
                 : Formula();
}

Formula HostFacts::ofOperator(const BinaryOperator &Binary, Context In) {
  const Formula A = of(Binary.getLHS(), In), B = of(Binary.getRHS(), In);
  Expressed.push_back(&Binary);
  static constexpr std::pair<BinaryOperatorKind, Op> Operations[] = {
      {BO_Mul, Op::Mul}, {BO_Div, Op::Div}, {BO_Rem, Op::Rem},
      {BO_Shl, Op::Shl}, {BO_Shr, Op::Shr}, {BO_And, Op::And},
      {BO_LT, Op::Less}, {BO_EQ, Op::Equal}};
  for (const auto &[Opcode, Operation] : Operations)
    if (Opcode == Binary.getOpcode())
      return apply(Operation, A, B);
  switch (Binary.getOpcode()) {
  case BO_Add:
    return join(A, B, {FormulaStep::Add});
  case BO_Sub:
    return join(A, B, {FormulaStep::Subtract});
  case BO_GT:
    return apply(Op::Less, B, A);
  case BO_GE:
    return isZero(apply(Op::Less, A, B));
  case BO_LE:
    return isZero(apply(Op::Less, B, A));
  case BO_NE:
    return isZero(apply(Op::Equal, A, B));
  case BO_LAnd:
    return apply(Op::And, isZero(isZero(A)), isZero(isZero(B)));
  case BO_LOr:
    return isZero(apply(Op::And, isZero(A), isZero(B)));
  default:
    return {};
  }
}

Formula HostFacts::ofCall(const CallExpr &Call, Context In) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || isa<CXXMethodDecl>(Callee))
    return {};
  const StringRef Name = Callee->getName();
  if (Name == "__builtin_expect")
    return of(Call.getArg(0), In);
  if (Call.getNumArgs() == 2 && (Name == "min" || Name == "max"))
    return apply(Name == "min" ? Op::Min : Op::Max, of(Call.getArg(0), In),
                 of(Call.getArg(1), In));
  const auto [Returned, Definition] = soleResultOf(Callee);
  if (!Returned)
    return {};
  Bindings Bound;
  for (const auto [Parameter, Passed] :
       zip(Definition->parameters(), Call.arguments()))
    Bound[Parameter] = of(Passed, In);
  return of(Returned, {In.At, &Bound});
}

Formula HostFacts::of(const Expr *E, Context In, std::optional<unsigned> Axis) {
  if (!E || E->isValueDependent() || ++Effort > MaxFactEffort)
    return {};
  for (E = E->IgnoreParens(); !Axis && isa<CastExpr>(E);
       E = cast<CastExpr>(E)->getSubExpr()->IgnoreParens()) {
    const auto *Cast = cast<CastExpr>(E);
    if (Cast->getCastKind() == CK_IntegralToBoolean)
      return isZero(isZero(of(Cast->getSubExpr(), In)));
    if (Cast->getCastKind() == CK_IntegralCast &&
        (Cast->getType()->isCharType() ||
         Cast->getType()->isSpecificBuiltinType(BuiltinType::Short) ||
         Cast->getType()->isSpecificBuiltinType(BuiltinType::UShort)))
      return {};
  }
  E = E->IgnoreParenCasts();
  if (Axis && !isDim3(E->getType()))
    return *Axis == 0 ? of(E, In) : constant(1);
  if (!Axis && !E->getType()->isIntegralOrEnumerationType())
    return {};
  // What the callers of a helper pass says nothing about this call.
  if (const std::optional<int64_t> Number =
          In.Bound ? Host.constantOf(E)
                   : Host.evaluate(E, Axis, Known).single())
    return constant(*Number);
  if (const VarDecl *Variable = namedVariable(E))
    return ofVariable(*Variable, In, Axis);
  if (Axis) {
    const auto [Part, IsWhole] = extentIn(*E, *Axis);
    return of(Part, In, IsWhole ? Axis : std::nullopt);
  }
  if (const std::optional<unsigned> Field = axisOf(E))
    return of(cast<MemberExpr>(E)->getBase(), In, Field);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return ofOperator(*Binary, In);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->getOpcode() == UO_LNot ? isZero(of(Unary->getSubExpr(), In))
                                         : Formula();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    const Formula Else = of(Choice->getFalseExpr(), In);
    const Formula Gap =
        join(of(Choice->getTrueExpr(), In), Else, {FormulaStep::Subtract});
    return join(apply(Op::Mul, isZero(isZero(of(Choice->getCond(), In))), Gap),
                Else, {FormulaStep::Add});
  }
  const auto *Call = dyn_cast<CallExpr>(E);
  return Call ? ofCall(*Call, In) : Formula();
}

Formula HostFacts::ofWhole(const Expr *E, Context In,
                           std::optional<unsigned> Axis) {
  const size_t Before = Expressed.size();
  Formula Whole = of(E, In, Axis);
  if (Whole.empty())
    Expressed.truncate(Before);
  return Whole;
}

static void addFact(Formula Fact, std::set<Formula> &Facts) {
  if (llvm::any_of(Fact, [](const FormulaStep &Step) {
        return Step.Kind == FormulaStep::Parameter;
      }))
    Facts.insert(std::move(Fact));
}

/// Each side of a conjunction is a fact, whether or not the other is known.
void HostFacts::addGuard(const HostGuard &Guard, std::set<Formula> &Facts) {
  const Expr *Test = Guard.Test->IgnoreParenImpCasts();
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Test);
      Cast && Cast->getType()->isBooleanType())
    return addGuard({Cast->getSubExpr(), Guard.Outcome, Guard.Since}, Facts);
  const auto *Unary = dyn_cast<UnaryOperator>(Test);
  const auto *Binary = dyn_cast<BinaryOperator>(Test);
  if (Unary && Unary->getOpcode() == UO_LNot)
    return addGuard({Unary->getSubExpr(), !Guard.Outcome, Guard.Since}, Facts);
  if (Binary && Binary->getOpcode() == (Guard.Outcome ? BO_LAnd : BO_LOr)) {
    for (const Expr *Side : {Binary->getLHS(), Binary->getRHS()})
      addGuard({Side, Guard.Outcome, Guard.Since}, Facts);
    return;
  }
  const Formula Value = ofWhole(Test, {Guard.Since});
  addFact(Guard.Outcome ? Value : isZero(Value), Facts);
}

std::set<Formula> HostFacts::collect(ArrayRef<HostGuard> Guards,
                                     const Expr *Grid, const Expr *Block) {
  std::set<Formula> Facts;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    addFact(apply(Op::Less, {{FormulaStep::BlockIndex, Axis}},
                  ofWhole(Grid, {Where}, Axis)),
            Facts);
    addFact(apply(Op::Equal, {{FormulaStep::BlockExtent, Axis}},
                  ofWhole(Block, {Where}, Axis)),
            Facts);
  }
  for (const HostGuard &Guard : reverse(Guards)) {
    if (Effort > MaxFactEffort)
      break;
    if (Guard.Test)
      addGuard(Guard, Facts);
  }
  return Facts;
}

Formula HostFacts::sharedBytes(const Expr *Bytes, const Expr *Block) {
  Effort = 0;
  const llvm::SaveAndRestore Named(Shape, Block);
  return of(Bytes, {Where});
}

std::optional<int64_t> HostFacts::capOfWidth(const Expr *Block) {
  Effort = 0;
  Formula Width = of(Block, {Where}, 0);
  if (Width.size() != 3 ||
      Width[2] != FormulaStep{FormulaStep::Apply, int(Op::Min)})
    return std::nullopt;
  const auto [Cap, Size] = std::minmax(Width[0], Width[1]);
  if (Cap.Kind != FormulaStep::Constant || Size.Kind != FormulaStep::Parameter)
    return std::nullopt;
  const VarDecl &Variable = *namedVariable(Arguments[Size.Number]);
  const Expr *Content = Host.definitionOf(Variable, std::nullopt, Where).first;
  const bool MayBeRounded =
      Content ? anyPart(Content,
                        [](const Stmt &Part) {
                          const auto *Call = dyn_cast<CallExpr>(&Part);
                          return isa<BinaryOperator>(Part) ||
                                 (Call && Call->getNumArgs() > 1);
                        })
              : Host.mayChange(Variable, Variable.getLocation(), Where);
  return MayBeRounded ? std::nullopt : std::optional(Cap.Number);
}

} // namespace warptidy
