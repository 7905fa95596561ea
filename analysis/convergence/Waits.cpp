#include "analysis/convergence/Waits.h"
#include "analysis/Syntax.h"
#include "analysis/models/Intrinsics.h"
#include "cuda/Barriers.h"

using namespace clang;

namespace warptidy {

static constexpr WaitKinds Unknown{true, true};

static bool isAtomic(const Stmt &S) {
  const Intrinsic *Row = findIntrinsic(calleeOf(S));
  return Row && (Row->Kind == Intrinsic::Atomic ||
                 Row->Kind == Intrinsic::RetriedAtomic);
}

/// A loop that retries with the value last seen waits for nobody.
static bool triesLock(const Stmt &S) {
  const Intrinsic *Row = findIntrinsic(calleeOf(S));
  return Row &&
         (Row->Name == "atomicExch" ||
          (Row->Name == "atomicCAS" && cast<CallExpr>(S).getNumArgs() == 3 &&
           isa<IntegerLiteral>(
               cast<CallExpr>(S).getArg(1)->IgnoreParenImpCasts())));
}

static bool isVolatile(const Stmt &S) {
  const auto *E = dyn_cast<Expr>(&S);
  return E && E->isGLValue() && E->getType().isVolatileQualified();
}

static bool storesVolatile(const Stmt &S) {
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  return Binary && Binary->isAssignmentOp() && isVolatile(*Binary->getLHS());
}

static bool spins(const Stmt &Loop) {
  const auto *For = dyn_cast<ForStmt>(&Loop);
  if (!isa<WhileStmt, DoStmt>(Loop) && !(For && !For->getInc()))
    return false;
  return anyPart(&Loop, triesLock) ||
         anyPart(conditionOfLoop(Loop), isAtomic) ||
         (anyPart(&Loop, isVolatile) && !anyPart(&Loop, storesVolatile));
}

static WaitKinds ofPtx(const GCCAsmStmt &Asm) {
  if (Asm.getAsmStringExpr()->isValueDependent())
    return Unknown;
  const std::string Text = Asm.getAsmString();
  WaitKinds All;
  for (const PtxStatement &Each : ptxInstructions(Text)) {
    if (const std::optional<PtxBarrier> Barrier = barrierOf(Each))
      All |= {Barrier->Scope == BarrierScope::Block,
              Barrier->Scope == BarrierScope::Warp,
              Barrier->Scope == BarrierScope::Partial};
    else
      All |= {false, Each.has("sync"), false};
  }
  return All;
}

/// The bodies of these are not always parsed.
static std::optional<WaitKinds> ofLibrary(const FunctionDecl &Callee) {
  const std::string Name = Callee.getQualifiedNameAsString();
  const StringRef Full = Name;
  if (Full.starts_with("cub::") || Full.contains("::cub::"))
    return WaitKinds{Full.contains("::Block"), true};
  if (Full.starts_with("nvcuda::wmma::"))
    return WaitKinds{false, true};
  if ((Full.starts_with("cuda::") || Full.starts_with("__mbarrier_")) &&
      (Full.contains("wait") || Full.contains("acquire")))
    return WaitKinds{false, false, true};
  if (Callee.hasBody())
    return std::nullopt;
  return WaitKinds{false, Full.starts_with("cooperative_groups::") ||
                              Full.contains("_sync")};
}

WaitKinds Waits::ofCallee(const FunctionDecl *Callee) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Callee || (Method && Method->isVirtual()))
    return Unknown;
  if (const Intrinsic *Row = findIntrinsic(Callee))
    return {Row->Kind == Intrinsic::Barrier, Row->Masked,
            Row->Kind == Intrinsic::PartialBarrier};
  if (const auto [Known, IsNew] = Callees.try_emplace(Callee); !IsNew)
    return Known->second;
  std::optional<WaitKinds> Own;
  if (isLibraryCode(*Callee))
    Own = ofLibrary(*Callee);
  else if (!Callee->hasBody())
    Own = Callee->isDefaulted() ? WaitKinds() : Unknown;
  const WaitKinds All = Own ? *Own : in(Callee->getBody());
  return Callees[Callee] = All;
}

WaitKinds Waits::at(const Stmt &S) {
  if (isa<CallExpr, CXXConstructExpr>(S) && !isa<CUDAKernelCallExpr>(S))
    return ofCallee(calleeOf(S));
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(&S))
    return ofPtx(*Asm);
  return {false, false, spins(S)};
}

WaitKinds Waits::in(const Stmt *S) {
  WaitKinds All;
  anyPart(S, [&](const Stmt &Part) {
    All |= at(Part);
    return false;
  });
  return All;
}

WaitKinds Waits::inBodyOf(const FunctionDecl &Function) {
  const auto [Known, IsNew] = Bodies.try_emplace(&Function);
  if (IsNew)
    Known->second = in(Function.getBody());
  return Known->second;
}

Divergent Waits::ofBarriers(const FunctionDecl &Function,
                            SourceLocation Ignored) {
  if (Ignored.isInvalid())
    if (const auto [Known, IsNew] = Barriers.try_emplace(&Function); !IsNew)
      return Known->second;
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  Divergent All = Divergent::No;
  anyPart(Function.getBody(), [&](const Stmt &Part) {
    if (!at(Part).Barrier ||
        (Ignored.isValid() &&
         !Sources.isBeforeInTranslationUnit(Part.getBeginLoc(), Ignored)))
      return false;
    // The hardware counts a thread that has left the kernel as arrived.
    const StatementFacts Facts = Levels.at({&Part, &Function});
    All = std::max(
        {All, Facts.Control,
         Function.hasAttr<CUDAGlobalAttr>() ? Divergent::No : Facts.Returned});
    if (const FunctionDecl *Callee = calleeOf(Part);
        Callee && Callee->getDefinition() && !isLibraryCode(*Callee))
      All = std::max(All, ofBarriers(*Callee->getDefinition()));
    return false;
  });
  if (Ignored.isInvalid())
    Barriers[&Function] = All;
  return All;
}

} // namespace warptidy
