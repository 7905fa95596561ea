#include "analysis/host/OutParameters.h"
#include "analysis/Syntax.h"
#include "analysis/host/StatusFlow.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warptidy {

using Step = HostFunction::Step;
static constexpr unsigned MaxDepth = 3;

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
  return isa_and_nonnull<IfStmt, WhileStmt, DoStmt, ForStmt, SwitchStmt>(Whole)
             ? Whole
             : nullptr;
}

const IfStmt *branchOn(const Stmt *Test, HostFunction &Body) {
  while (isa_and_nonnull<Expr>(Test))
    Test = Body.parent(Test);
  return dyn_cast_or_null<IfStmt>(Test);
}

/// The variable or member that \p Place is, or is an element of.
static const Decl *declarationOf(const Expr &Place) {
  const Expr *Bare = Place.IgnoreParenCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Bare))
    return declarationOf(*Element->getBase());
  return Bare->getReferencedDeclOfCallee();
}

/// Whether \p Code may name \p Place, or a member of it.
static bool names(const Stmt &Code, const Expr &Place) {
  if (!isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator>(Code))
    return false;
  const auto &Value = cast<Expr>(Code);
  if (const auto *Member = dyn_cast<MemberExpr>(&Code);
      Member && Place.getType()->isRecordType())
    return names(*Member->getBase()->IgnoreParenImpCasts(), Place);
  return Value.isGLValue() && declarationOf(Place) &&
         declarationOf(Value) == declarationOf(Place) &&
         ASTContext::hasSameUnqualifiedType(Value.getType(), Place.getType());
}

/// What a function is to set through \p Argument.
static const Expr *placeBehind(const Expr &Argument) {
  const Expr *Bare = Argument.IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Bare))
    return Address->getOpcode() == UO_AddrOf
               ? Address->getSubExpr()->IgnoreParens()
               : nullptr;
  return Argument.isGLValue() && !Argument.getType().isConstQualified()
             ? Bare
             : nullptr;
}

/// Whether \p Place holds a known value if the call that is to set it fails.
static bool isPreset(const Expr &Place, HostFunction &Body) {
  const VarDecl *Variable = variableOf(&Place);
  if (!Variable || !Variable->isLocalVarDecl() || Variable->isStaticLocal())
    return !Place.getType()->isRecordType();
  if (const Expr *Initial = Variable->getInit();
      Initial && !isa<CXXConstructExpr>(Initial))
    return true;
  return llvm::any_of(Body.statements(), [&](const Stmt *Next) {
    if (const auto *Store = dyn_cast<BinaryOperator>(Next))
      return Store->getOpcode() == BO_Assign && names(*Store->getLHS(), Place);
    const auto *Fill = dyn_cast<CallExpr>(Next);
    return Fill && calleeName(*Fill) == "memset" &&
           anyPart(Fill, [&](const Stmt &Part) {
             return variableOf(&Part) == Variable;
           });
  });
}

/// `if (p) { cudaFree(p); p = nullptr; }` handles no failure.
static bool guardsRelease(const Stmt *Test, const Expr &Place,
                          HostFunction &Body) {
  const IfStmt *Branch = branchOn(Test, Body);
  if (!Branch || Branch->getElse())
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
                  (Store && names(*Store->getLHS(), Place));
         }));
}

static bool countsDevices(const CallExpr &Call) {
  return llvm::is_contained({"cudaGetDeviceCount", "cuDeviceGetCount"},
                            calleeName(Call));
}

bool OutParameters::isTestedAnywhere(const Expr &Place, const Stmt &Start) {
  return llvm::any_of(Bodies.functions(), [&](const FunctionDecl *Function) {
    HostFunction &Body = Bodies.of(*Function);
    return llvm::any_of(Body.statements(), [&](const Stmt *Use) {
      const Stmt *Test = names(*Use, Place) ? testOf(*Use, Body) : nullptr;
      // The `if (!p)` of an allocation on first use handles no failure.
      return Test && !guardsRelease(Test, Place, Body) &&
             !anyPart(branchOn(Test, Body),
                      [&](const Stmt &Part) { return &Part == &Start; });
    });
  });
}

bool OutParameters::isResultTested(const FunctionDecl &Function,
                                   unsigned Depth) {
  return llvm::any_of(Callers.usesOf(Function), [&](const FunctionUse &Use) {
    if (!Use.In || !Use.Call)
      return false;
    HostFunction &Body = Bodies.of(*Use.In);
    const Stmt *Value = outermostCarrier(Use.Call, Body);
    const Stmt *Whole = Body.parent(Value);
    if (testOf(*Use.Call, Body))
      return true;
    if (isa_and_nonnull<ReturnStmt>(Whole))
      return Depth < MaxDepth && isResultTested(*Use.In, Depth + 1);
    if (const auto *Store = dyn_cast_or_null<BinaryOperator>(Whole))
      return testOf(*Store, Body) ||
             isOutcomeTested(*Store, *Store->getLHS(), *Use.In, Depth + 1);
    const auto Read = llvm::find_if(Body.statements(), [&](const Stmt *Next) {
      return isa<DeclRefExpr>(Next) && variableOf(Next) &&
             variableOf(Next)->getInit() == Value;
    });
    return Read != Body.statements().end() &&
           isOutcomeTested(*Use.Call, *cast<Expr>(*Read), *Use.In, Depth + 1);
  });
}

bool OutParameters::isOutcomeTested(const Stmt &Start, const Expr &Place,
                                    const FunctionDecl &Function,
                                    unsigned Depth) {
  if (Depth > MaxDepth)
    return false;
  HostFunction &Body = Bodies.of(Function);
  bool IsUsed = false;
  const auto Visit = [&](const Stmt *Use) {
    if (!names(*Use, Place))
      return Step::Continue;
    if (const Stmt *Test = testOf(*Use, Body))
      return guardsRelease(Test, Place, Body) ? Step::Continue : Step::Found;
    const Stmt *Whole = Body.parent(outermostCarrier(Use, Body));
    if (isa_and_nonnull<ReturnStmt>(Whole) && isResultTested(Function, Depth))
      return Step::Found;
    // A pointer that CUDA is given untested was taken to be good.
    const auto *Call = dyn_cast_or_null<CallExpr>(Whole);
    if (!Call || !Place.getType()->isPointerType() ||
        !(isa<CUDAKernelCallExpr>(Call) || isStatusType(Call->getType())))
      return Step::Continue;
    IsUsed = true;
    return Step::EndPath;
  };
  if (Body.searchAfter(&Start, Visit).value_or(true))
    return true;
  const auto *Variable = dyn_cast_or_null<VarDecl>(declarationOf(Place));
  if (IsUsed || (Variable && Variable->isLocalVarDecl()))
    return false;
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Variable);
  if (!Parameter)
    return isTestedAnywhere(Place, Start);
  return isTestedByCallers(*Parameter, Function, Depth);
}

bool OutParameters::isTestedByCallers(const ParmVarDecl &Parameter,
                                      const FunctionDecl &Function,
                                      unsigned Depth) {
  const unsigned Index = Parameter.getFunctionScopeIndex();
  return llvm::any_of(Callers.usesOf(Function), [&](const FunctionUse &Use) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Use.Call);
    if (!Use.In || !Call)
      return false;
    const unsigned Position = Index + isa<CXXOperatorCallExpr>(Call);
    return Position < Call->getNumArgs() &&
           isArgumentTested(*Call, *Call->getArg(Position), *Use.In, Depth + 1);
  });
}

bool OutParameters::isArgumentTested(const CallExpr &Call, const Expr &Argument,
                                     const FunctionDecl &Function,
                                     unsigned Depth) {
  HostFunction &Body = Bodies.of(Function);
  // A failed allocation leaves null, and a failed count 0.
  if (const Expr *Place = placeBehind(Argument))
    return (Place->getType()->isPointerType() || isPreset(*Place, Body) ||
            countsDevices(Call)) &&
           isOutcomeTested(Call, *Place, Function, Depth);

  const VarDecl *Pointer = variableOf(Argument.IgnoreParenCasts());
  if (!Pointer || !Pointer->getType()->isPointerType() || Depth > MaxDepth)
    return false;
  for (const Stmt *Next : Body.statements())
    if (const auto *Target = dyn_cast<UnaryOperator>(Next);
        Target && Target->getOpcode() == UO_Deref &&
        variableOf(Target->getSubExpr()) == Pointer)
      return isOutcomeTested(Call, *Target, Function, Depth);
  const auto *Parameter = dyn_cast<ParmVarDecl>(Pointer);
  return Parameter && isTestedByCallers(*Parameter, Function, Depth);
}

bool OutParameters::revealFailure(const CallExpr &Call,
                                  const FunctionDecl &Function) {
  // What a copy or a computation writes is data, and a test of it is no check.
  static const llvm::Regex YieldsData(
      "Memcpy|Memset|Elapsed|[GS]et(Vector|Matrix)|"
      "^cublasI?[SDCZsdcz](dot|nrm2|asum|amax|amin)");
  if (releasesResource(Call) || YieldsData.match(calleeName(Call)))
    return false;
  return llvm::any_of(Call.arguments(), [&](const Expr *Argument) {
    // A function that hands out a preset count is a probe, whoever tests it.
    const Expr *Place = placeBehind(*Argument);
    return (countsDevices(Call) && !Function.isMain() && Place &&
            isPreset(*Place, Bodies.of(Function))) ||
           isArgumentTested(Call, *Argument, Function, 0);
  });
}

} // namespace warptidy
