#include "analysis/launches/SizeTests.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

/// A status or a flag carries no size.
static bool canHoldSize(QualType Type) {
  return !Type.isNull() && Type->isArithmeticType() &&
         !Type->isEnumeralType() && !Type->isBooleanType();
}

/// Such a call is given a size to do its work, as `fread` is.
static bool worksOnMemory(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  return Call && llvm::any_of(Call->arguments(), [](const Expr *Passed) {
           return Passed->getType()->isPointerType();
         });
}

void SizeTests::addHolders(const Expr &E, Holders &All) const {
  if (!canHoldSize(E.getType()))
    return;
  if (const VarDecl *Variable = variableOf(&E)) {
    if (!Host.constantOf(&E))
      All.push_back(Variable->getCanonicalDecl());
  } else if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
    if (!axisOf(Member))
      All.push_back(Member->getMemberDecl()->getCanonicalDecl());
  } else if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const auto *Method = dyn_cast<CXXMemberCallExpr>(Call);
    if (Callee && !isInSystemHeader(*Callee))
      All.push_back(Callee->getCanonicalDecl());
    else if (const VarDecl *Container =
                 Method ? namedVariable(Method->getImplicitObjectArgument())
                        : nullptr)
      All.push_back(Container);
    if (!worksOnMemory(*Call))
      for (const Expr *Passed : Call->arguments())
        addHolders(*Passed, All);
  } else if (!isa<ArraySubscriptExpr>(E)) {
    for (const Stmt *Child : E.children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child))
        addHolders(*Part, All);
  }
}

/// What a loop's counter goes into is an index, and no size.
SizeTests::Holders SizeTests::holdersOf(const Expr *E) const {
  Holders All;
  if (E && !E->isValueDependent())
    addHolders(*E, All);
  return llvm::any_of(All,
                      [&](const Decl *Each) { return Counters.contains(Each); })
             ? Holders()
             : All;
}

class SizeTests::Collector : public DynamicRecursiveASTVisitor {
public:
  explicit Collector(SizeTests &Into) : Into(Into) {
    ShouldVisitTemplateInstantiations = true;
  }

  void finish() {
    for (const auto &[Holder, Each] : Pending)
      Into.Tests[Into.Flows.getOrInsertLeaderValue(Holder)].push_back(Each);
  }

  bool TraverseDecl(Decl *D) override {
    const auto *Entered = dyn_cast_or_null<FunctionDecl>(D);
    if (Entered &&
        (Entered->isDependentContext() ||
         (isDeviceCode(*Entered) && !Entered->hasAttr<CUDAHostAttr>())))
      return true;
    const llvm::SaveAndRestore Within(
        Function, Entered ? Entered->getCanonicalDecl() : Function);
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseConstructorInitializer(CXXCtorInitializer *Init) override {
    flow(Init->getMember(), Init->getInit());
    return DynamicRecursiveASTVisitor::TraverseConstructorInitializer(Init);
  }

  bool VisitForStmt(ForStmt *Loop) override {
    if (const auto *Declared = dyn_cast_or_null<DeclStmt>(Loop->getInit()))
      Into.Counters.insert_range(Declared->decls());
    else if (const auto *Step = dyn_cast_or_null<UnaryOperator>(Loop->getInc()))
      if (const VarDecl *Counter = namedVariable(Step->getSubExpr());
          Counter && Step->isIncrementOp())
        Into.Counters.insert(Counter);
    return true;
  }

  /// A bound that the host computes may follow from the size itself.
  bool VisitIfStmt(IfStmt *If) override {
    anyPart(If->getCond(), [&](const Stmt &Part) {
      const auto *Bound = dyn_cast<BinaryOperator>(&Part);
      if (Bound && Bound->isRelationalOp() &&
          !Into.holdersOf(Bound->getLHS()).empty() &&
          !Into.holdersOf(Bound->getRHS()).empty()) {
        test(*Bound, Bound->getLHS());
        test(*Bound, Bound->getRHS());
      }
      return false;
    });
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    const Expr *Init = Variable->getInit();
    if (!Init || isa<ParmVarDecl>(Variable) || Into.Counters.contains(Variable))
      return true;
    flow(Variable, Init);
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit());
        Made && isInSystemHeader(*Made->getConstructor()) &&
        !isDim3(Made->getType()))
      for (const Expr *Passed : Made->arguments())
        flow(Variable, Passed);
    return true;
  }

  bool VisitReturnStmt(ReturnStmt *Return) override {
    flow(Function, Return->getRetValue());
    return true;
  }

  bool VisitInitListExpr(InitListExpr *List) override {
    const InitListExpr *Whole =
        List->isSemanticForm() ? List : List->getSemanticForm();
    // The elements of an array are not followed.
    if (Whole->getType()->isArrayType())
      for (const Expr *Element : Whole->inits())
        test(*List, Element);
    else if (const RecordDecl *Record = Whole->getType()->getAsRecordDecl())
      for (const FieldDecl *Field : Record->fields())
        if (Field->getFieldIndex() < Whole->getNumInits())
          flow(Field, Whole->getInit(Field->getFieldIndex()));
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!follow(*Call, Callee,
                ArrayRef(Call->getArgs(), Call->getNumArgs())
                    .drop_front(passesObject(*Call, Callee))) &&
        mayJudge(*Call))
      for (const Expr *Passed : Call->arguments())
        test(*Call, Passed);
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *Call) override {
    follow(*Call, Call->getConstructor(),
           {Call->getArgs(), Call->getNumArgs()});
    return true;
  }

  bool VisitSwitchStmt(SwitchStmt *Switch) override {
    test(*Switch, Switch->getCond());
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator *Binary) override {
    const Expr *Left = Binary->getLHS(), *Right = Binary->getRHS();
    if (Binary->isValueDependent())
      return true;
    if (Binary->isAssignmentOp()) {
      for (const Decl *Holder : Into.holdersOf(Left))
        flow(Holder, Right);
    } else if (Binary->getOpcode() == BO_Rem) {
      test(*Binary, Into.Host.constantOf(Left) ? Right : Left);
    } else if (Binary->getOpcode() == BO_And ||
               (Binary->isEqualityOp() && !admitsRaggedSizes(*Binary))) {
      test(*Binary, Left);
      test(*Binary, Right);
    }
    return true;
  }

private:
  /// As in `n == 0`, `i == n - 1` and `fread(...) != n`.
  bool admitsRaggedSizes(const BinaryOperator &Equality) const {
    return Into.Host.constantOf(Equality.getLHS()) == 0 ||
           Into.Host.constantOf(Equality.getRHS()) == 0 ||
           anyPart(&Equality, [&](const Stmt &Part) {
             return Into.Counters.contains(variableOf(&Part)) ||
                    worksOnMemory(Part);
           });
  }

  /// The user's function may end the program. A library's can only answer, and
  /// a status, an allocation or the lesser of two says nothing of a form.
  static bool mayJudge(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (worksOnMemory(Call) || isa<CUDAKernelCallExpr>(Call))
      return false;
    if (!Callee || (!isInSystemHeader(*Callee) && !Callee->getBuiltinID()))
      return true;
    const QualType Result = Callee->getReturnType();
    return (canHoldSize(Result) || Result->isBooleanType() ||
            Result->isRecordType()) &&
           !llvm::is_contained({"min", "max"}, Callee->getNameAsString());
  }

  void flow(const Decl *Target, const Expr *From) {
    if (Target)
      for (const Decl *Holder : Into.holdersOf(From))
        Into.Flows.unionSets(Target->getCanonicalDecl(), Holder);
  }

  /// False unless the user's code has the body of \p Callee.
  bool follow(const Expr &Call, const FunctionDecl *Callee,
              ArrayRef<Expr *> Arguments) {
    const FunctionDecl *Definition = nullptr;
    if (!Callee || isInSystemHeader(*Callee) || !Callee->hasBody(Definition))
      return false;
    Into.Calls[Callee->getCanonicalDecl()].push_back({&Call, Function});
    for (const auto [Parameter, Passed] :
         zip(Definition->parameters(), Arguments))
      flow(Parameter, Passed);
    return true;
  }

  void test(const Stmt &Where, const Expr *Subject) {
    for (const Decl *Holder : Into.holdersOf(Subject))
      Pending.emplace_back(Holder, Place{&Where, Function});
  }

  SizeTests &Into;
  const FunctionDecl *Function = nullptr;
  std::vector<std::pair<const Decl *, Place>> Pending;
};

/// Tells what may run before one launch, by the order of the text and by calls.
class SizeTests::Order {
public:
  Order(const SizeTests &Unit, const Place &Launched) : Unit(Unit) {
    for (SmallVector<Place> Pending{Launched}; !Pending.empty();) {
      const Place Next = Pending.pop_back_val();
      const auto [Entry, IsNew] =
          LastWay.try_emplace(Next.Function, Next.Where);
      if (IsNew)
        llvm::append_range(Pending, Unit.Calls.lookup(Next.Function));
      else if (isBefore(*Entry->second, *Next.Where))
        Entry->second = Next.Where;
    }
  }

  bool mayPrecede(const Place &Asked) {
    if (const Stmt *Way = LastWay.lookup(Asked.Function))
      return isBefore(*Asked.Where, *Way);
    const auto Callers = Unit.Calls.find(Asked.Function);
    return Callers == Unit.Calls.end() ||
           (Seen.insert(Asked.Function).second &&
            llvm::any_of(Callers->second,
                         [&](const Place &Each) { return mayPrecede(Each); }));
  }

private:
  bool isBefore(const Stmt &Earlier, const Stmt &Later) const {
    const SourceLocation From = Earlier.getBeginLoc(), To = Later.getEndLoc();
    return From.isInvalid() || To.isInvalid() ||
           Unit.Sources.isBeforeInTranslationUnit(From, To);
  }

  const SizeTests &Unit;
  /// In each function that leads to the launch, the last place that does.
  llvm::DenseMap<const FunctionDecl *, const Stmt *> LastWay;
  llvm::DenseSet<const FunctionDecl *> Seen;
};

SizeTests::SizeTests(ASTContext &AST, const HostValues &Host)
    : Sources(AST.getSourceManager()), Host(Host) {
  Collector Visitor(*this);
  traverseUserCode(AST, Visitor);
  Visitor.finish();
}

bool SizeTests::mayRefuse(const Expr *Size, const Place &Launched,
                          const HostFacts &Facts) const {
  return llvm::any_of(holdersOf(Size), [&](const Decl *Holder) {
    const auto Own = Flows.contains(Holder)
                         ? Tests.find(Flows.getLeaderValue(Holder))
                         : Tests.end();
    if (Own == Tests.end())
      return false;
    Order Before(*this, Launched);
    return llvm::any_of(Own->second, [&](const Place &Test) {
      return !Facts.expresses(Test.Where) && Before.mayPrecede(Test);
    });
  });
}

} // namespace warptidy
