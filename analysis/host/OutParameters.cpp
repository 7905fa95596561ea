#include "analysis/host/OutParameters.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/StatusFlow.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warptidy {

const Stmt *outermostCarrier(const Stmt *Value, HostFunction &Body) {
  while (isa_and_nonnull<ParenExpr, CastExpr, FullExpr>(Body.parent(Value)))
    Value = Body.parent(Value);
  return Value;
}

const Stmt *testOf(const Stmt &Value, HostFunction &Body) {
  const Stmt *Carrier = outermostCarrier(&Value, Body);
  const Stmt *Whole = Body.parent(Carrier);
  if (const auto *Cast = dyn_cast<CastExpr>(Carrier);
      Cast && Cast->getType()->isBooleanType())
    return Cast;
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(Whole))
    return Binary->isComparisonOp() || Binary->isLogicalOp() ? Whole : nullptr;
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Whole))
    return Unary->getOpcode() == UO_LNot ? Whole : nullptr;
  // C does not convert a condition.
  if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(Whole))
    return Choice->getCond() == Carrier ? Whole : nullptr;
  if (const auto *Branch = dyn_cast_or_null<IfStmt>(Whole))
    return Branch->getCond() == Carrier ? Whole : nullptr;
  return Whole && (isa<SwitchStmt>(Whole) || conditionOfLoop(*Whole) == Carrier)
             ? Whole
             : nullptr;
}

const IfStmt *branchOn(const Stmt *Test, HostFunction &Body) {
  while (isa_and_nonnull<Expr>(Test))
    Test = Body.parent(Test);
  return dyn_cast_or_null<IfStmt>(Test);
}

/// The variable or member that \p Place is, lies in or is reached through.
static const Decl *holderOf(const Expr &Place) {
  const Expr *Bare = Place.IgnoreParenCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Bare))
    return Name->getDecl()->getCanonicalDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(Bare);
      Member && !isa<FunctionDecl>(Member->getMemberDecl()))
    return Member->getMemberDecl()->getCanonicalDecl();
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Bare))
    return holderOf(*Operator->getArg(0));
  const auto *First = Bare->children().empty()
                          ? nullptr
                          : dyn_cast_or_null<Expr>(*Bare->child_begin());
  return First ? holderOf(*First) : nullptr;
}

/// The variables that an assignment or `memset` gives a value.
static llvm::DenseSet<const Decl *> assignedIn(const HostFunction &Body) {
  llvm::DenseSet<const Decl *> Variables;
  for (const Stmt *Next : Body.statements())
    if (const auto *Store = dyn_cast<BinaryOperator>(Next);
        Store && Store->getOpcode() == BO_Assign)
      Variables.insert(holderOf(*Store->getLHS()));
    else if (const auto *Fill = dyn_cast<CallExpr>(Next);
             Fill && calleeName(*Fill) == "memset")
      anyPart(Fill, [&](const Stmt &Part) {
        Variables.insert(variableOf(&Part));
        return false;
      });
  return Variables;
}

bool OutParameters::isPreset(const Expr &Place, const FunctionDecl &In) {
  const VarDecl *Variable = variableOf(&Place);
  if (!Variable || !Variable->isLocalVarDecl() || Variable->isStaticLocal())
    return !Place.getType()->isRecordType();
  if (const Expr *Initial = Variable->getInit();
      Initial && !isa<CXXConstructExpr>(Initial))
    return true;
  const auto [Known, IsNew] = Assigned.try_emplace(&In);
  if (IsNew)
    Known->second = assignedIn(Bodies.of(In));
  return Known->second.contains(Variable);
}

/// `if (p) { cudaFree(p); p = nullptr; }` handles no failure.
static bool guardsRelease(const IfStmt *Branch) {
  if (Branch->getElse())
    return false;
  const auto Releases = [](const Stmt *Code) {
    return anyPart(Code, [](const Stmt &Part) {
      const auto *Call = dyn_cast<CallExpr>(&Part);
      return Call && isStatusType(Call->getType()) && releasesResource(*Call);
    });
  };
  const auto *Block = dyn_cast<CompoundStmt>(Branch->getThen());
  return Releases(Branch->getThen()) &&
         (!Block || llvm::all_of(Block->body(), [&](const Stmt *Each) {
           const auto *Store = dyn_cast<BinaryOperator>(Each);
           return Releases(Each) || isa<NullStmt>(Each) ||
                  (Store && Store->getOpcode() == BO_Assign &&
                   !anyPart(Store->getRHS(),
                            llvm::IsaPred<CallExpr, CXXNewExpr, DeclRefExpr>));
         }));
}

bool countsDevices(const CallExpr &Call) {
  return llvm::is_contained({"cudaGetDeviceCount", "cuDeviceGetCount"},
                            calleeName(Call));
}

/// Nor does the `if (!p)` of an allocation on first use, outside any loop.
static bool guardsFirstUse(const IfStmt *Branch, const CallExpr &Setter,
                           HostFunction &Body) {
  for (const Stmt *Outer = Branch; Outer; Outer = Body.parent(Outer))
    if (conditionOfLoop(*Outer))
      return false;
  return anyPart(Branch->getThen(),
                 [&](const Stmt &Part) { return &Part == &Setter; });
}

OutParameters::OutParameters(const CallerMap &Callers, FunctionBodies &Bodies)
    : Callers(Callers), Bodies(Bodies) {
  for (const FunctionDecl *Function : Bodies.functions())
    if (!isDeviceCode(*Function) || hasWritten<CUDAHostAttr>(*Function))
      for (const Stmt *Next : Bodies.of(*Function).statements())
        if (isa<DeclRefExpr, MemberExpr>(Next))
          Uses[holderOf(*cast<Expr>(Next))].emplace_back(cast<Expr>(Next),
                                                         Function);
}

bool OutParameters::isTested(const Decl *Holder) {
  if (!Holder)
    return true;
  const auto Found = Uses.find(Holder);
  return Found != Uses.end() && Followed.insert(Holder).second &&
         llvm::any_of(Found->second, [&](const Use &Each) {
           return reachesTest(*Each.first, *Each.second);
         });
}

/// \p Target is a place that takes the value, or the address of one.
bool OutParameters::isTargetTested(const Expr &Target, const FunctionDecl &In) {
  if (!Followed.insert(&Target).second)
    return false;
  const Decl *Holder = holderOf(Target);
  if (isTested(Holder))
    return true;
  // Through a reference or an address, it is also another variable's value.
  const auto *Variable = dyn_cast<VarDecl>(Holder);
  const QualType Type = Variable ? Variable->getType() : QualType();
  if (!Variable ||
      !(Type->isReferenceType() ||
        (Type->isPointerType() &&
         (!SetsPointer || Type->getPointeeType()->isPointerType()))))
    return false;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  if (!Parameter)
    return Variable->hasInit() && holderOf(*Variable->getInit()) &&
           isTargetTested(*Variable->getInit(), In);
  return llvm::any_of(Callers.usesOf(In), [&](const FunctionUse &Each) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Each.Call);
    if (!Each.In || !Call)
      return !isLambdaCallOperator(&In);
    const unsigned Position =
        Parameter->getFunctionScopeIndex() + passesObject(*Call, &In);
    return Position < Call->getNumArgs() &&
           isTargetTested(*Call->getArg(Position), *Each.In);
  });
}

/// Leaves out what \p Call returns.
bool OutParameters::isTestedBy(const CallExpr &Call, const Stmt &Value) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    return true;
  if (isInSystemHeader(*Callee)) {
    // A container or a smart pointer keeps what it is given.
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    return Method && !Method->isStatic() && !Method->isConst() &&
           Method->getOverloadedOperator() != OO_LessLess &&
           isTested(holderOf(Call));
  }
  if (!Callee->getBody(Callee))
    return false;
  const size_t Position = llvm::find(Call.arguments(), &Value) -
                          Call.arg_begin() - passesObject(Call, Callee);
  return Position >= Callee->getNumParams() ||
         isTested(Callee->getParamDecl(Position));
}

bool OutParameters::reachesTest(const Stmt &Value, const FunctionDecl &In) {
  HostFunction &Body = Bodies.of(In);
  if (const Stmt *Test = testOf(Value, Body)) {
    const IfStmt *Branch = branchOn(Test, Body);
    if (!Branch || guardsRelease(Branch))
      return !Branch;
    Guards.insert(Branch);
    return !guardsFirstUse(Branch, *Setter, Body);
  }
  const Stmt *Whole = Body.parent(&Value);
  if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Whole))
    return llvm::any_of(Declarations->decls(), [&](const Decl *Each) {
      const auto *Variable = dyn_cast<VarDecl>(Each);
      return Variable && Variable->getInit() == &Value &&
             (isa<DecompositionDecl>(Variable) || isTested(Variable));
    });
  if (isa_and_nonnull<ReturnStmt>(Whole))
    return Followed.insert(&In).second &&
           llvm::any_of(Callers.usesOf(In), [&](const FunctionUse &Each) {
             return Each.In && Each.Call ? reachesTest(*Each.Call, *Each.In)
                                         : !isLambdaCallOperator(&In);
           });
  const auto *Outer = dyn_cast_or_null<Expr>(Whole);
  if (!Outer || isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(Outer))
    return false;
  if (const auto *Store = dyn_cast<BinaryOperator>(Outer);
      Store && Store->isAssignmentOp()) {
    if (Store->getLHS() == &Value)
      return false;
    if (isTargetTested(*Store->getLHS(), In))
      return true;
  } else if (const auto *Call = dyn_cast<CallExpr>(Outer)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (isa<CUDAKernelCallExpr>(Call) ||
        (isStatusType(Call->getType()) &&
         (!Callee || isInSystemHeader(*Callee))))
      return false;
    if (isTestedBy(*Call, Value))
      return true;
    if (isStatusType(Call->getType()))
      return false;
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(Outer)) {
    const CXXConstructorDecl &Constructor = *Construction->getConstructor();
    if (Constructor.isUserProvided() && !isInSystemHeader(Constructor))
      return true;
  }
  // What a pointer leads to is data, and a test of that is no check.
  if (SetsPointer && Outer->isLValue() && Outer->getType()->isArithmeticType())
    return false;
  return reachesTest(*Outer, In);
}

/// Many calls may set one variable. The answer is the same for all that lie in
/// none of the branches on its tests.
bool OutParameters::isOutputTested(const Expr &Output, const FunctionDecl &In) {
  const auto IsGuarded = [&](const llvm::DenseSet<const Stmt *> &Branches) {
    HostFunction &Body = Bodies.of(In);
    for (const Stmt *Outer = Setter; Outer; Outer = Body.parent(Outer))
      if (Branches.contains(Outer))
        return true;
    return !Branches.empty() && isLambdaCallOperator(&In);
  };
  const std::tuple Key(holderOf(Output), &In, SetsPointer);
  if (const auto Known = Answers.find(Key);
      Known != Answers.end() && !IsGuarded(Known->second.Guards))
    return Known->second.IsTested;
  Followed.clear();
  Guards.clear();
  const bool IsTested = isTargetTested(Output, In);
  if (!IsGuarded(Guards))
    Answers[Key] = {IsTested, Guards};
  return IsTested;
}

bool OutParameters::revealFailure(const CallExpr &Call,
                                  const FunctionDecl &Function) {
  // The same goes for what a copy or a computation writes.
  static const llvm::Regex YieldsData(
      "Memcpy|Memset|[GS]et(Vector|Matrix)|"
      "^cublasI?[SDCZsdcz](dot|nrm2|asum|amax|amin)");
  const std::string Name = calleeName(Call);
  if (isa<CUDAKernelCallExpr>(Call) || releasesResource(Call) ||
      YieldsData.match(Name))
    return false;
  Setter = &Call;
  return llvm::any_of(Call.arguments(), [&](const Expr *Argument) {
    const Expr *Bare = Argument->IgnoreParenCasts();
    const auto *Address = dyn_cast<UnaryOperator>(Bare);
    const Expr *Place = Address && Address->getOpcode() == UO_AddrOf
                            ? Address->getSubExpr()
                        : Argument->isGLValue() ? Bare
                                                : nullptr;
    const QualType Set = Argument->isGLValue()
                             ? Argument->getType()
                             : Argument->getType()->getPointeeType();
    if (Set.isNull() || Set.isConstQualified() || !holderOf(*Bare))
      return false;
    // A failed allocation leaves null, and a failed count 0.
    SetsPointer = (Place ? Place->getType() : Set)->isPointerType();
    const bool IsPreset = Place && isPreset(*Place, Function);
    if (!SetsPointer && !IsPreset && !countsDevices(Call) &&
        (Place || !Set->isArithmeticType() || !StringRef(Name).contains("Get")))
      return false;
    // A function that hands out a preset count is a probe, whoever tests it.
    return (countsDevices(Call) && !Function.isMain() && IsPreset) ||
           isOutputTested(*Bare, Function);
  });
}

} // namespace warptidy
