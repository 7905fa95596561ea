#include "rewriters/Presence.h"
#include "analysis/Syntax.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warptidy {

Spot::Key Spot::key() const {
  return {Where->getBeginLoc(), Where->getEndLoc(), isa<Expr>(Where)};
}

Presence::Function &Presence::functionOf(const FunctionDecl &Declaration) {
  const SourceLocation Written = writtenAt(Declaration);
  const auto [Known, IsNew] = Functions.try_emplace(Written);
  Function &Entry = Known->second;
  if (!IsNew)
    return Entry;
  Entry.Traces = Unit.retrace(Declaration);
  for (const Retraced &Run : Entry.Traces) {
    SmallVector<const Statement *> Open;
    for (const Statement &Made : Run.Log->Statements) {
      while (!Open.empty() && Open.back()->End < Made.Position)
        Open.pop_back();
      if (writtenAt(*Made.At.Stack->Callee) == Written)
        Entry.Executions[Spot::of(Made).key()].push_back(
            {Run.Log.get(), &Made, Open.empty() ? nullptr : Open.back()});
      Open.push_back(&Made);
    }
  }
  return Entry;
}

std::vector<Retraced> &Presence::tracesOf(const FunctionDecl &Function) {
  return functionOf(Function).Traces;
}

ArrayRef<Presence::Execution> Presence::executionsOf(Spot Statement) {
  return functionOf(*Statement.Function).Executions[Statement.key()];
}

std::optional<std::string> Presence::doubtAbout(const FunctionDecl &Function) {
  for (const Retraced &Run : tracesOf(Function))
    if (Run.Log->LostControlFlow)
      return "the kernel '" + Run.Log->Root.getNameAsString() +
             "' is only partly analysed";
  return std::nullopt;
}

std::optional<std::string> Presence::doubtAbout(const KernelRun &Faulty,
                                                const FunctionDecl &Function) {
  if (!Faulty.StandInArguments.empty())
    return "who must wait depends on the template's arguments, and nothing "
           "here "
           "instantiates it";
  return doubtAbout(Function);
}

std::optional<Lanes> Presence::lanesAtCall(Spot Call) {
  Spot Whole = Call;
  for (const Stmt *Inner = nullptr; Whole.Where;
       Inner = std::exchange(Whole.Where,
                             Editor.parentOf(*Whole.Where, *Call.Function))) {
    const auto *Binary = dyn_cast<BinaryOperator>(Whole.Where);
    const auto *Choice = dyn_cast<AbstractConditionalOperator>(Whole.Where);
    if ((Binary && Binary->isLogicalOp() && Inner != Binary->getLHS()) ||
        (Choice && Inner != Choice->getCond()) ||
        isa<ForStmt, WhileStmt, DoStmt>(Whole.Where))
      return std::nullopt;
    if (!executionsOf(Whole).empty())
      return lanes(Whole);
  }
  return std::nullopt;
}

static const Path *placeOf(const Statement &Made, bool AtEnd) {
  return AtEnd ? Made.After : Made.When;
}

bool Presence::wholeBlock(Spot Statement, bool AtEnd) {
  const ArrayRef<Execution> All = executionsOf(Statement);
  return !All.empty() && all_of(All, [&](const Execution &Each) {
    const Path *Place = placeOf(*Each.Made, AtEnd);
    return !Place || all_of(Place->steps(), [](const Path *Step) {
      return Step->Condition->Uniform;
    });
  });
}

static bool isSameInEachWarp(Value Subject) {
  bool Same = true;
  forEachNode(Subject, [&](Value Part) {
    if (!Part->PerThread)
      return;
    const ArrayRef<int64_t> Numbers = Part->PerThread->Numbers;
    for (size_t Thread = 0; Same && Thread < Numbers.size(); ++Thread)
      Same = Numbers[Thread] == Numbers[Thread - laneOf(Thread)];
  });
  return Same;
}

/// Lanes that have left the kernel keep nobody waiting.
static bool splitsWarps(Trace &Log, const Path &Step) {
  // Which rows of an assumed block share a warp is not known.
  const bool WarpsKnown =
      !Log.Start.Assumed || Log.Start.Block.X == Log.threads();
  if (Step.Condition->Uniform ||
      (WarpsKnown && isSameInEachWarp(Step.Condition)))
    return false;
  return llvm::none_of(Log.Exits, [&](const Event &Exit) {
    return Exit.When->descendsFrom(Step.Parent) &&
           Log.Values.negate(Log.Paths.condition(Exit.When, Step.Parent)) ==
               Step.Condition;
  });
}

static bool splitsWarps(Trace &Log, const Path *Place, const Path *Since) {
  for (; Place && Place->Depth > Since->Depth; Place = Place->Parent)
    if (splitsWarps(Log, *Place))
      return true;
  return false;
}

/// Whether another thread may write it between two reads.
static bool mayBeShared(const VarDecl &Variable) {
  const QualType Type = Variable.getType();
  return Type->isReferenceType() ||
         (!Variable.hasLocalStorage() &&
          !Variable.hasAttr<CUDAConstantAttr>() &&
          (!Type.isConstQualified() || Type.isVolatileQualified()));
}

bool isRepeatable(const Stmt *S) {
  if (isa<PseudoObjectExpr>(S))
    return true;
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  const VarDecl *Variable = variableOf(S);
  const auto *Member = dyn_cast<MemberExpr>(S);
  return !isa<CallExpr, ArraySubscriptExpr, StmtExpr>(S) &&
         !(Unary && (Unary->isIncrementDecrementOp() ||
                     Unary->getOpcode() == UO_Deref)) &&
         !(Binary && Binary->isAssignmentOp()) &&
         !(Member && Member->isArrow()) &&
         !(Variable && mayBeShared(*Variable)) &&
         all_of(S->children(), isRepeatable);
}

bool Presence::canBallot(Spot Arm) {
  const auto *If =
      dyn_cast_or_null<IfStmt>(Editor.parentOf(*Arm.Where, *Arm.Function));
  return If && !If->getInit() && !If->getConditionVariable() &&
         isRepeatable(If->getCond()) &&
         Editor.rangeOf(*If->getCond()).isValid() &&
         Editor.canSurround(*If, *Arm.Function);
}

std::optional<Lanes> Presence::lanes(Spot Statement, bool AtEnd) {
  const ArrayRef<Execution> All = executionsOf(Statement);
  if (All.empty())
    return std::nullopt;
  const auto SplitsSince = [&](auto Since) {
    return any_of(All, [&](const Execution &Each) {
      return splitsWarps(*Each.Log, placeOf(*Each.Made, AtEnd), Since(Each));
    });
  };
  if (!SplitsSince(
          [](const Execution &Each) { return Each.Log->Paths.root(); }))
    return Lanes();
  if (AtEnd) {
    if (SplitsSince([](const Execution &Each) { return Each.Made->When; }))
      return std::nullopt;
    return lanes(Statement);
  }

  const Execution &First = All.front();
  if (First.Outer && First.Outer->At.Stack == First.Made->At.Stack) {
    std::optional<Lanes> Outer = lanes(Spot::of(*First.Outer));
    if (!SplitsSince([](const Execution &Each) { return Each.Outer->When; }))
      return Outer;
    if (!Outer || !canBallot(Statement))
      return std::nullopt;
    Outer->Arms.push_back(Statement);
    return Outer;
  }

  // The body of a helper, under a guard in its callers: one mask must suit all.
  std::set<uint32_t> Masks;
  for (const Execution &Each : All) {
    const Path &Place = *Each.Made->When;
    if (any_of(Place.steps(), [&](const Path *Step) {
          return !Step->Condition->isConcrete() &&
                 splitsWarps(*Each.Log, *Step);
        }))
      return std::nullopt;
    for (unsigned Warp = 0; Warp < ThreadSet::Warps; ++Warp)
      if (const uint32_t Mask = Place.Threads.lanes(Warp))
        Masks.insert(Mask);
  }
  if (Masks.size() != 1)
    return std::nullopt;
  return Lanes{*Masks.begin(), {}};
}

std::string Presence::spell(const Lanes &Present) {
  std::string Mask = llvm::formatv("{0:x8}u", Present.Base);
  for (const Spot &Arm : Present.Arms) {
    std::string &Name = Ballots[Arm.key()];
    if (Name.empty()) {
      const auto &If =
          *cast<IfStmt>(Editor.parentOf(*Arm.Where, *Arm.Function));
      const Expr *Test = If.getCond();
      const bool IsTruth = Test->IgnoreImpCasts()->getType()->isBooleanType();
      Name = Editor.freshName("branchLanes", *Arm.Function);
      Editor.insertBefore(
          If, *Arm.Function,
          llvm::formatv(
              Arm.Where != If.getThen()
                  ? "const unsigned {0} = __ballot_sync({1}, !({2}));"
              : IsTruth ? "const unsigned {0} = __ballot_sync({1}, {2});"
                        : "const unsigned {0} = __ballot_sync({1}, !!({2}));",
              Name, Mask, Editor.textOf(*Test)));
    }
    Mask = Name;
  }
  return Mask;
}

} // namespace warptidy
