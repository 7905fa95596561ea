#include "analysis/launches/HostValues.h"
#include "analysis/OpaqueCode.h"
#include "analysis/UserCode.h"
#include "analysis/values/Arithmetic.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

static constexpr size_t MaxNumbers = 8;
static constexpr unsigned MaxValueEffort = 400;

std::optional<int64_t> Numbers::single() const {
  if (Complete && Possible.size() == 1)
    return *Possible.begin();
  return std::nullopt;
}

const VarDecl *namedVariable(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenCasts());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable ? Variable->getCanonicalDecl() : nullptr;
}

std::pair<const Expr *, const FunctionDecl *>
soleResultOf(const FunctionDecl *Callee) {
  const FunctionDecl *Definition = nullptr;
  const auto *Body = dyn_cast_or_null<CompoundStmt>(
      Callee ? Callee->getBody(Definition) : nullptr);
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  return {Return ? Return->getRetValue() : nullptr, Definition};
}

bool isDim3(QualType Type) {
  const RecordDecl *Record = Type.isNull() ? nullptr : Type->getAsRecordDecl();
  return Record && Record->getIdentifier() &&
         (Record->getName() == "dim3" || Record->getName() == "uint3");
}

std::optional<unsigned> axisOf(const Expr *E) {
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || Member->isArrow() || !isDim3(Member->getBase()->getType()))
    return std::nullopt;
  return Field->getFieldIndex();
}

std::pair<const Expr *, bool> extentIn(const Expr &Shape, unsigned Axis) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Shape)) {
    if (Construction->getNumArgs() == 1)
      return {Construction->getArg(0), true};
    if (Axis < Construction->getNumArgs())
      return {Construction->getArg(Axis), false};
  }
  const auto *List = dyn_cast<InitListExpr>(&Shape);
  return {List && Axis < List->getNumInits() ? List->getInit(Axis) : nullptr,
          false};
}

class HostValues::Collector : public DynamicRecursiveASTVisitor {
public:
  explicit Collector(HostValues &Into) : Into(Into) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    if (Function && (Function->isDependentContext() ||
                     Function->hasAttr<CUDAGlobalAttr>() ||
                     Function->hasAttr<CUDADeviceAttr>()))
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseStmt(Stmt *S) override {
    if (!S)
      return true;
    const bool Loops = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
    const bool IsArm = Parent && isa<IfStmt, ConditionalOperator>(Parent);
    const llvm::SaveAndRestore InLoop(Loop, Loops ? S : Loop);
    const llvm::SaveAndRestore InBranch(
        Branch, Loops || IsArm || isa<SwitchStmt>(S) ? S : Branch);
    const llvm::SaveAndRestore Below(Parent, S);
    return DynamicRecursiveASTVisitor::TraverseStmt(S);
  }

  bool VisitBinaryOperator(BinaryOperator *Binary) override {
    if (Binary->getOpcode() == BO_Assign)
      noteKeptAddress(Binary->getRHS());
    if (Binary->isAssignmentOp())
      assign(Binary->getLHS(),
             Binary->getOpcode() == BO_Assign ? Binary->getRHS() : nullptr,
             Binary);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    const QualType Type = Variable->getType();
    if (Variable->getInit() && Type->isReferenceType() &&
        !Type->getPointeeType().isConstQualified())
      Into.Aliased.insert(namedVariable(Variable->getInit()));
    else if (Variable->getInit())
      noteKeptAddress(Variable->getInit());
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    if (const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl()))
      ++Into.Mentions[Function->getCanonicalDecl()];
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *Unary) override {
    if (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_AddrOf)
      assign(Unary->getSubExpr(), nullptr, Unary);
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    if (const FunctionDecl *Callee = Call->getDirectCallee())
      if (!isa<CXXOperatorCallExpr>(Call))
        Into.Callers[Callee->getCanonicalDecl()].push_back(Call);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
    if (Operator && Operator->getOperator() == OO_Equal) {
      assign(Call->getArg(0), Call->getArg(1), Call);
      return true;
    }
    for (const Expr *Passed : Call->arguments())
      if (Passed->isLValue() && !Passed->getType().isConstQualified())
        assign(Passed, nullptr, Call);
    return true;
  }

private:
  void noteKeptAddress(const Expr *Kept) {
    const auto *Unary = dyn_cast<UnaryOperator>(Kept->IgnoreParenCasts());
    if (Unary && Unary->getOpcode() == UO_AddrOf)
      Into.Aliased.insert(namedVariable(Unary->getSubExpr()));
  }

  void assign(const Expr *Place, const Expr *Content, const Expr *Where) {
    Place = Place->IgnoreParens();
    const std::optional<unsigned> Axis = axisOf(Place);
    if (const auto *Name = dyn_cast<DeclRefExpr>(Place);
        Name && Name->refersToEnclosingVariableOrCapture())
      Into.Aliased.insert(namedVariable(Name));
    if (const VarDecl *Variable =
            namedVariable(Axis ? cast<MemberExpr>(Place)->getBase() : Place))
      Into.Assignments[Variable].push_back(
          {Content, Axis, Where->getEndLoc(), Branch, Loop,
           !Content &&
               (isa<CallExpr>(Where) ||
                (isa<UnaryOperator>(Where) &&
                 cast<UnaryOperator>(Where)->getOpcode() == UO_AddrOf))});
  }

  HostValues &Into;
  Stmt *Parent = nullptr, *Branch = nullptr, *Loop = nullptr;
};

HostValues::HostValues(ASTContext &AST) : AST(AST) {
  Collector Definitions(*this);
  traverseUserCode(AST, Definitions);
}

class HostValues::Evaluation {
public:
  Evaluation(const HostValues &Unit, const Assumptions &Known,
             std::optional<int64_t> Input)
      : Unit(Unit), Sources(Unit.AST.getSourceManager()), Known(Known),
        Input(Input) {}

  Numbers of(const Expr *E, std::optional<unsigned> Axis = std::nullopt) {
    if (!E || E->isValueDependent() || ++Effort > MaxValueEffort)
      return {};
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
      return of(Default->getExpr(), Axis);
    if (Axis && !isDim3(E->getType()))
      return *Axis == 0 ? of(E) : exactly(1);
    if (const auto Number = Axis ? std::nullopt : Unit.constantOf(E))
      return exactly(*Number);
    if (const Expr *Inner = E->IgnoreParenCasts(); Inner != E)
      return Inner->getType()->isFloatingType() ? derived() : of(Inner, Axis);

    if (const VarDecl *Variable = namedVariable(E))
      return ofVariable(*Variable, Axis, E->getBeginLoc());
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
      if (const std::optional<int64_t> Test = of(Choice->getCond()).single())
        return of(*Test ? Choice->getTrueExpr() : Choice->getFalseExpr(), Axis);
      return unite(of(Choice->getTrueExpr(), Axis),
                   of(Choice->getFalseExpr(), Axis));
    }
    if (Axis) {
      const auto [Part, IsWhole] = extentIn(*E, *Axis);
      return Part ? of(Part, IsWhole ? Axis : std::nullopt) : derived();
    }
    if (const std::optional<unsigned> Field = axisOf(E))
      return of(cast<MemberExpr>(E)->getBase(), Field);
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return ofOperator(*Binary);
    const auto *Call = dyn_cast<CallExpr>(E);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Callee && Callee->getIdentifier() && Callee->getName() == "min" &&
        Call->getNumArgs() == 2) {
      const Numbers A = of(Call->getArg(0)), B = of(Call->getArg(1));
      // A large problem reaches the cap.
      if (A.Possible.empty() || B.Possible.empty())
        return unite(A, B);
      return combine(A, B, [](int64_t X, int64_t Y) { return std::min(X, Y); });
    }
    if (Call && Call->getNumArgs() > 0 && Input)
      return ofCall(*Call);
    return isa<CallExpr, MemberExpr, ArraySubscriptExpr>(E) ? input()
                                                            : derived();
  }

private:
  static Numbers exactly(int64_t Number) { return {{Number}, true}; }
  Numbers input() const { return Input ? exactly(*Input) : Numbers(); }
  Numbers derived() const {
    return Input ? Numbers{{*Input}, false} : Numbers();
  }

  /// A helper such as `divUp` is followed. A function that is given no number
  /// but a constant, such as `atoi` or `size(0)`, fetches an input.
  Numbers ofCall(const CallExpr &Call) {
    const auto [Returned, Definition] = soleResultOf(Call.getDirectCallee());
    if (all_of(Call.arguments(), [&](const Expr *Each) {
          return !Each->getType()->isArithmeticType() ||
                 (Call.getNumArgs() == 1 && Unit.constantOf(Each));
        }))
      return input();
    if (!Returned || isa<CXXOperatorCallExpr>(Call))
      return derived();
    const llvm::SaveAndRestore Outside(Known);
    bool IsComplete = true;
    for (const auto [Parameter, Passed] :
         zip(Definition->parameters(), Call.arguments())) {
      const Numbers Given = of(Passed);
      if (Given.Possible.empty())
        return {};
      IsComplete &= Given.Complete;
      Known.emplace_back(Parameter, *Given.Possible.rbegin());
    }
    Numbers Result = of(Returned);
    Result.Complete &= IsComplete;
    return Result;
  }

  static Numbers unite(Numbers A, const Numbers &B) {
    A.Possible.insert(B.Possible.begin(), B.Possible.end());
    A.Complete &= B.Complete;
    A.Source = nullptr;
    return A.Possible.size() > MaxNumbers ? Numbers() : A;
  }

  static Numbers
  combine(const Numbers &A, const Numbers &B,
          llvm::function_ref<int64_t(int64_t, int64_t)> Operation) {
    // Two choices may be tied to each other.
    if (A.Possible.size() > 1 && B.Possible.size() > 1)
      return {};
    Numbers Result{{}, A.Complete && B.Complete};
    for (const int64_t X : A.Possible)
      for (const int64_t Y : B.Possible)
        Result.Possible.insert(Operation(X, Y));
    return Result;
  }

  Numbers ofOperator(const BinaryOperator &Binary) {
    if (!Binary.getLHS()->getType()->isIntegerType())
      return Binary.getType()->isBooleanType() ? Numbers() : derived();
    const auto With = [&](auto Operation) {
      return combine(of(Binary.getLHS()), of(Binary.getRHS()), Operation);
    };
    static constexpr std::pair<BinaryOperatorKind, Op> Operations[] = {
        {BO_Mul, Op::Mul}, {BO_Div, Op::Div}, {BO_Rem, Op::Rem},
        {BO_Shl, Op::Shl}, {BO_Shr, Op::Shr}, {BO_And, Op::And},
        {BO_LT, Op::Less}, {BO_EQ, Op::Equal}};
    for (const auto &[Opcode, Operation] : Operations)
      if (Opcode == Binary.getOpcode())
        return With([&](int64_t X, int64_t Y) {
          return compute(Operation, Int64, X, Y);
        });
    switch (Binary.getOpcode()) {
    case BO_GT:
      return With(std::greater<>());
    case BO_GE:
      return With(std::greater_equal<>());
    case BO_LE:
      return With(std::less_equal<>());
    case BO_NE:
      return With(std::not_equal_to<>());
    default:
      break;
    }
    if (!Binary.isAdditiveOp())
      return {};
    return With(Binary.getOpcode() == BO_Add ? wrappingAdd : wrappingSub);
  }

  Numbers ofParameter(const ParmVarDecl &Parameter,
                      std::optional<unsigned> Axis) {
    const auto *Function = dyn_cast<FunctionDecl>(Parameter.getDeclContext());
    const auto Calls =
        Unit.Callers.find(Function ? Function->getCanonicalDecl() : nullptr);
    if (Calls == Unit.Callers.end())
      return Axis ? derived() : input();
    Numbers All{{}, Unit.Mentions.lookup(Calls->first) <= Calls->second.size()};
    const unsigned Index = Parameter.getFunctionScopeIndex();
    for (const CallExpr *Call : Calls->second)
      All =
          unite(All, Index < Call->getNumArgs() ? of(Call->getArg(Index), Axis)
                                                : Numbers());
    return All;
  }

  Numbers ofVariable(const VarDecl &Variable, std::optional<unsigned> Axis,
                     SourceLocation Use) {
    if (isOpaque(&Variable))
      return {};
    for (const auto &[Which, Number] : Known)
      if (Which == &Variable && !Axis)
        return exactly(Number);
    Use = Sources.getExpansionLoc(Use);
    const bool IsLocal = Variable.hasLocalStorage();
    Numbers All{{}, true};
    unsigned Definitions = 0;
    const auto Add = [&](const Numbers &More) {
      All = Definitions++ ? unite(All, More) : More;
    };
    bool Overwritten = false;
    const auto Changes = Unit.Assignments.lookup(&Variable);
    for (const Definition &Each : llvm::reverse(Changes)) {
      if (Each.Axis && Each.Axis != Axis)
        continue;
      // Within one use of a macro, neither comes first.
      const bool Before = Unit.isBefore(Each.Loc, Use);
      if (IsLocal && Unit.isBefore(Use, Each.Loc) &&
          !(Each.Loop && Unit.within(Use, Each.Loop)))
        continue;
      // What a loop leaves is not one step from the start.
      if (Input && !Each.IsFromOutside &&
          (!Each.Content ||
           (Each.Loop && !(Before && Unit.within(Use, Each.Loop)))))
        return {};
      Add(Each.IsFromOutside ? input()
          : IsLocal && !Before
              ? Numbers()
              : of(Each.Content, Each.Axis ? std::nullopt : Axis));
      Overwritten = IsLocal && Before &&
                    (!Each.Branch || (Unit.within(Use, Each.Branch) &&
                                      !isa<SwitchStmt>(Each.Branch)));
      if (Overwritten)
        break;
    }

    const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable);
    const Expr *Init = Variable.getAnyInitializer();
    const auto *Default = dyn_cast_or_null<CXXConstructExpr>(Init);
    // A `dim3` that is assigned later is not launched with its first 1s.
    const bool Placeholder =
        Definitions &&
        (!Init || (Default && all_of(Default->arguments(),
                                     llvm::IsaPred<CXXDefaultArgExpr>)));
    if (!Overwritten && (Parameter || !Placeholder))
      Add(Parameter ? ofParameter(*Parameter, Axis)
          : Init    ? of(Init, Axis)
                    : input());
    All.Complete &= !Unit.Aliased.contains(&Variable);
    if (!All.Source && !Axis)
      All.Source = &Variable;
    return All;
  }

  const HostValues &Unit;
  const SourceManager &Sources;
  Assumptions Known;
  /// Set if an example is wanted.
  std::optional<int64_t> Input;
  unsigned Effort = 0;
};

bool HostValues::isBefore(SourceLocation A, SourceLocation B) const {
  const SourceManager &Sources = AST.getSourceManager();
  return Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(A),
                                           Sources.getExpansionLoc(B));
}

bool HostValues::within(SourceLocation Place, const Stmt *Region) const {
  const SourceManager &Sources = AST.getSourceManager();
  const CharSourceRange Extent =
      Sources.getExpansionRange(Region->getSourceRange());
  return Sources.isPointWithin(Sources.getExpansionLoc(Place),
                               Extent.getBegin(), Extent.getEnd());
}

std::optional<int64_t> HostValues::constantOf(const Expr *E) const {
  Expr::EvalResult Result;
  if (!E->EvaluateAsInt(Result, AST) || (mayHaveOpaqueCode(AST) && guessIn(E)))
    return std::nullopt;
  return Result.Val.getInt().extOrTrunc(64).getSExtValue();
}

bool HostValues::mayChange(const VarDecl &Variable, SourceLocation From,
                           SourceLocation To) const {
  if (From != To &&
      (Aliased.contains(&Variable) ||
       (!Variable.hasLocalStorage() && Assignments.contains(&Variable))))
    return true;
  return any_of(Assignments.lookup(&Variable), [&](const Definition &Each) {
    const bool ComesRound =
        Each.Loop && within(To, Each.Loop) && !within(From, Each.Loop);
    return ComesRound || (isBefore(From, Each.Loc) && !isBefore(To, Each.Loc));
  });
}

std::pair<const Expr *, bool>
HostValues::definitionOf(const VarDecl &Variable, std::optional<unsigned> Axis,
                         SourceLocation Use) const {
  if (!Variable.hasLocalStorage() || Aliased.contains(&Variable))
    return {};
  const auto Changes = Assignments.lookup(&Variable);
  for (const Definition &Each : llvm::reverse(Changes)) {
    if (Each.Axis && Each.Axis != Axis)
      continue;
    if (isBefore(Each.Loc, Use)) {
      const bool Dominates = !Each.Branch || (within(Use, Each.Branch) &&
                                              !isa<SwitchStmt>(Each.Branch));
      return {Dominates ? Each.Content : nullptr, Each.Axis.has_value()};
    }
    if (!isBefore(Use, Each.Loc) || (Each.Loop && within(Use, Each.Loop)))
      return {};
  }
  return {isa<ParmVarDecl>(Variable) ? nullptr : Variable.getInit(), false};
}

Numbers HostValues::evaluate(const Expr *E, std::optional<unsigned> Axis,
                             const Assumptions &Known) const {
  return Evaluation(*this, Known, std::nullopt).of(E, Axis);
}

Numbers HostValues::example(const Expr *E, std::optional<unsigned> Axis,
                            const Assumptions &Known, int64_t Input) const {
  return Evaluation(*this, Known, Input).of(E, Axis);
}

} // namespace warptidy
