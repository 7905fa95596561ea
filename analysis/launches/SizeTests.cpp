#include "analysis/launches/SizeTests.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

/// A status or a flag carries no size.
static bool canHoldSize(QualType Type) {
  return !Type.isNull() && Type->isArithmeticType() &&
         !Type->isEnumeralType() && !Type->isBooleanType();
}

void SizeTests::addHolders(const Expr &E, Holders &All) const {
  if (!canHoldSize(E.getType()))
    return;
  if (const VarDecl *Variable = variableOf(&E)) {
    if (!Counters.contains(Variable) && !Host.constantOf(&E))
      All.push_back(Variable->getCanonicalDecl());
  } else if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
    if (!axisOf(Member))
      All.push_back(Member->getMemberDecl()->getCanonicalDecl());
  } else if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && !isInSystemHeader(*Callee))
      All.push_back(Callee->getCanonicalDecl());
    for (const Expr *Passed : Call->arguments())
      addHolders(*Passed, All);
  } else if (!isa<ArraySubscriptExpr>(E)) {
    for (const Stmt *Child : E.children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child))
        addHolders(*Part, All);
  }
}

SizeTests::Holders SizeTests::holdersOf(const Expr *E) const {
  Holders All;
  if (E && !E->isValueDependent())
    addHolders(*E, All);
  return All;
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
    const llvm::SaveAndRestore Within(Function, Entered ? Entered : Function);
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseConstructorInitializer(CXXCtorInitializer *Init) override {
    flow(Init->getMember(), Init->getInit());
    return DynamicRecursiveASTVisitor::TraverseConstructorInitializer(Init);
  }

  bool VisitForStmt(ForStmt *Loop) override {
    if (const auto *Declared = dyn_cast_or_null<DeclStmt>(Loop->getInit()))
      Into.Counters.insert_range(Declared->decls());
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (!isa<ParmVarDecl>(Variable) && !Into.Counters.contains(Variable))
      flow(Variable, Variable->getInit());
    return true;
  }

  bool VisitReturnStmt(ReturnStmt *Return) override {
    flow(Function, Return->getRetValue());
    return true;
  }

  bool VisitInitListExpr(InitListExpr *List) override {
    const InitListExpr *Whole =
        List->isSemanticForm() ? List : List->getSemanticForm();
    if (const RecordDecl *Record = Whole->getType()->getAsRecordDecl())
      for (const FieldDecl *Field : Record->fields())
        if (Field->getFieldIndex() < Whole->getNumInits())
          flow(Field, Whole->getInit(Field->getFieldIndex()));
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const bool PassesObject = isa<CXXOperatorCallExpr>(Call) &&
                              isa_and_nonnull<CXXMethodDecl>(Callee);
    pass(
        Callee,
        ArrayRef(Call->getArgs(), Call->getNumArgs()).drop_front(PassesObject));
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *Call) override {
    pass(Call->getConstructor(), {Call->getArgs(), Call->getNumArgs()});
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
               (Binary->isEqualityOp() && !isEmptyOrLast(*Binary))) {
      test(*Binary, Left);
      test(*Binary, Right);
    }
    return true;
  }

private:
  /// As in `n == 0` and `i == n - 1`, which refuse no ragged size.
  bool isEmptyOrLast(const BinaryOperator &Equality) const {
    return Into.Host.constantOf(Equality.getLHS()) == 0 ||
           Into.Host.constantOf(Equality.getRHS()) == 0 ||
           anyPart(&Equality, [&](const Stmt &Part) {
             return Into.Counters.contains(variableOf(&Part));
           });
  }

  void flow(const Decl *Target, const Expr *From) {
    if (Target)
      for (const Decl *Holder : Into.holdersOf(From))
        Into.Flows.unionSets(Target->getCanonicalDecl(), Holder);
  }

  void pass(const FunctionDecl *Callee, ArrayRef<Expr *> Arguments) {
    const FunctionDecl *Definition = nullptr;
    if (Callee && !isInSystemHeader(*Callee) && Callee->hasBody(Definition))
      for (const auto [Parameter, Passed] :
           zip(Definition->parameters(), Arguments))
        flow(Parameter, Passed);
  }

  void test(const Stmt &Where, const Expr *Subject) {
    for (const Decl *Holder : Into.holdersOf(Subject))
      Pending.emplace_back(Holder, Test{&Where, Function});
  }

  SizeTests &Into;
  const FunctionDecl *Function = nullptr;
  std::vector<std::pair<const Decl *, Test>> Pending;
};

SizeTests::SizeTests(ASTContext &AST, const HostValues &Host) : Host(Host) {
  Collector Visitor(*this);
  traverseUserCode(AST, Visitor);
  Visitor.finish();
}

bool SizeTests::any(const Expr *Size,
                    llvm::function_ref<bool(const Test &)> Matters) const {
  return llvm::any_of(holdersOf(Size), [&](const Decl *Holder) {
    const auto Own = Flows.contains(Holder)
                         ? Tests.find(Flows.getLeaderValue(Holder))
                         : Tests.end();
    return Own != Tests.end() && llvm::any_of(Own->second, Matters);
  });
}

} // namespace warptidy
