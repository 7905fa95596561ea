#include "analysis/launches/RefusedLaunches.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/execution/Types.h"
#include "analysis/host/Functions.h"
#include "analysis/launches/FindLaunches.h"
#include "analysis/launches/ShapeGuess.h"
#include "cuda/LaunchLimits.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {
namespace {

constexpr llvm::StringLiteral OptInName =
    "cudaFuncAttributeMaxDynamicSharedMemorySize";

/// Of the variables that the kernel's own body uses, so there may be more.
int64_t staticSharedBytes(const FunctionDecl &Kernel) {
  llvm::SmallPtrSet<const VarDecl *, 4> Seen;
  int64_t Bytes = 0;
  anyPart(Kernel.getBody(), [&](const Stmt &Part) {
    const VarDecl *Variable = variableOf(&Part);
    if (Variable && Variable->hasAttr<CUDASharedAttr>() &&
        !Variable->hasExternalStorage() &&
        Types::hasLayout(Variable->getType()) && Seen.insert(Variable).second)
      Bytes += Types(Kernel.getASTContext()).sizeOf(Variable->getType());
    return false;
  });
  return Bytes;
}

class RefusalFinder : public LaunchObserver {
public:
  RefusalFinder(ASTContext &AST, const UnitFacts &Facts)
      : AST(AST), Facts(Facts), Host(AST) {}

  std::vector<RefusedLaunch> run() && {
    observeLaunches(AST, Host, *this);
    // Few units have a suspect, so only then are the guards of calls judged.
    for (const auto &[Fault, TakesArguments] : Suspects)
      if (TakesArguments && Fault.Enclosing)
        IsUnguarded[Fault.Enclosing->getCanonicalDecl()] = false;
    if (!IsUnguarded.empty())
      observeLaunches(AST, Host, *this);
    std::vector<RefusedLaunch> Found;
    for (const auto &[Fault, TakesArguments] : Suspects) {
      const FunctionDecl *Caller =
          Fault.Enclosing ? Fault.Enclosing->getCanonicalDecl() : nullptr;
      // Dispatch tables instantiate launches that they never choose.
      const bool IsSometimesFine =
          Accepted.contains(Fault.Where->getBeginLoc());
      if (!IsSometimesFine && (!TakesArguments || IsUnguarded.lookup(Caller)) &&
          !isOnPurpose(Fault) &&
          (Fault.Kind != RefusedLaunch::NoOptIn || !mayOptIn(*Fault.Kernel)))
        Found.push_back(Fault);
    }
    return Found;
  }

private:
  void called(const CallExpr &Call, ArrayRef<HostGuard> Guards) override {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || !Callee->hasBody() || isInSystemHeader(*Callee))
      return;
    if (const auto Known = IsUnguarded.find(Callee->getCanonicalDecl());
        Known != IsUnguarded.end() && !Known->second)
      Known->second = !mayRuleOut(Guards, variablesIn(Call.arguments()));
  }

  void launched(const WrittenLaunch &Start, const FunctionDecl *Enclosing,
                ArrayRef<HostGuard> Guards) override {
    // The second pass is only for the calls.
    if (!IsUnguarded.empty())
      return;
    std::optional<RefusedLaunch> Fault = judge(Start);
    const Variables Used = variablesIn(std::initializer_list<const Expr *>{
        Start.Grid, Start.Block, Start.SharedBytes});
    if (!Fault || mayRuleOut(Guards, Used)) {
      Accepted.insert(Start.Where.getBeginLoc());
      return;
    }
    Fault->Enclosing = Enclosing;
    Suspects.emplace_back(
        *Fault, any_of(Used, llvm::IsaPred<ParmVarDecl>) ||
                    (Enclosing && Enclosing->isTemplateInstantiation()));
  }

  using Variables = llvm::SmallSetVector<const VarDecl *, 8>;

  /// With those that their values come from.
  Variables variablesIn(auto &&Expressions) const {
    Variables All;
    const auto Add = [&](const Expr *E) {
      anyPart(E, [&](const Stmt &Part) {
        if (const VarDecl *Variable = variableOf(&Part))
          All.insert(Variable);
        return false;
      });
    };
    for (const Expr *Each : Expressions)
      Add(Each);
    // The set grows on the way.
    for (size_t Done = 0; Done < All.size();)
      if (const VarDecl *Next = All[Done++]; !isa<ParmVarDecl>(Next))
        Add(Next->getInit());
    return All;
  }

  /// Whether a condition on the way may be the program's own test of the limit.
  bool mayRuleOut(ArrayRef<HostGuard> Guards, const Variables &Used) const {
    return any_of(Guards, [&](const HostGuard &Guard) {
      if (!Guard.Test)
        return false;
      if (const auto Outcome =
              Host.evaluate(Guard.Test, std::nullopt, {}).single())
        return (*Outcome != 0) != Guard.Outcome;
      return any_of(variablesIn(std::array{Guard.Test}),
                    [&](const VarDecl *Each) { return Used.contains(Each); }) ||
             anyPart(Guard.Test, [&](const Stmt &Part) {
               const auto *Test = dyn_cast<BinaryOperator>(&Part);
               return Test && Test->isRelationalOp() &&
                      llvm::any_of(std::array{Test->getLHS(), Test->getRHS()},
                                   [&](const Expr *Side) {
                                     return !Side->isValueDependent() &&
                                            Host.constantOf(Side) >
                                                MaxBlockThreads;
                                   });
             });
    });
  }

  /// The least that \p E can be; nothing if that is not known.
  std::optional<int64_t> leastOf(const Expr *E,
                                 std::optional<unsigned> Axis) const {
    const Numbers All = Host.evaluate(E, Axis, {});
    return All.Complete && !All.Possible.empty()
               ? std::optional(*All.Possible.begin())
               : std::nullopt;
  }

  std::optional<RefusedLaunch> judge(const WrittenLaunch &Start) const {
    const auto Refuse = [&](RefusedLaunch::KindTy Kind, int64_t Asked,
                            int64_t Limit, unsigned Axis = 0) {
      return RefusedLaunch{Kind,  &Start.Where, &Start.Kernel, nullptr,
                           Asked, Limit,        Axis};
    };
    int64_t Threads = 1;
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Threads *= std::clamp<int64_t>(leastOf(Start.Block, Axis).value_or(1), 1,
                                     1 << 20);
    if (Threads > MaxBlockThreads)
      return Refuse(RefusedLaunch::Threads, Threads, MaxBlockThreads);
    if (const unsigned Bound = launchBound(Start.Kernel);
        Bound && Threads > Bound)
      return Refuse(RefusedLaunch::LaunchBounds, Threads, Bound);
    for (const auto &[Kind, Shape, Limits] :
         {std::tuple(RefusedLaunch::BlockExtent, Start.Block, MaxBlockExtents),
          std::tuple(RefusedLaunch::GridExtent, Start.Grid, MaxGridExtents)})
      for (unsigned Axis = 0; Axis < 3; ++Axis)
        if (leastOf(Shape, Axis) > Limits[Axis] || isAlwaysZero(Shape, Axis))
          return Refuse(Kind, *leastOf(Shape, Axis), Limits[Axis], Axis);

    const int64_t Dynamic =
        leastOf(Start.SharedBytes, std::nullopt).value_or(0);
    if (Dynamic <= 0)
      return std::nullopt;
    const int64_t Bytes = Dynamic + staticSharedBytes(Start.Kernel);
    int64_t Most = Facts.Architectures.empty() ? optInSharedBytes(0) : 0;
    for (const unsigned Each : Facts.Architectures)
      Most = std::max(Most, optInSharedBytes(Each));
    if (Bytes > Most)
      return Refuse(RefusedLaunch::SharedMemory, Bytes, Most);
    if (Bytes > UsualSharedBytes)
      return Refuse(RefusedLaunch::NoOptIn, Bytes, UsualSharedBytes);
    return std::nullopt;
  }

  /// A variable that starts as 0 may be set where the unit does not show it.
  bool isAlwaysZero(const Expr *Shape, unsigned Axis) const {
    return Host.evaluate(Shape, Axis, {}).single() == 0 &&
           all_of(variablesIn(std::array{Shape}), [](const VarDecl *Each) {
             return Each->hasLocalStorage() ||
                    Each->getType().isConstQualified();
           });
  }

  /// A test of error handling names the error that it expects.
  static bool isOnPurpose(const RefusedLaunch &Fault) {
    const Stmt *Body = Fault.Enclosing ? Fault.Enclosing->getBody() : nullptr;
    return usesName(Body, "cudaErrorInvalidConfiguration") ||
           usesName(Body, "cudaErrorInvalidValue");
  }

  bool mayOptIn(const FunctionDecl &Kernel) const {
    const bool IsProgram =
        llvm::any_of(userFunctions(AST), std::mem_fn(&FunctionDecl::isMain));
    const bool IsPrivate = AST.getSourceManager().isInMainFile(
                               Kernel.getCanonicalDecl()->getLocation()) &&
                           (IsProgram || !Kernel.isExternallyVisible());
    bool May = !IsPrivate && Facts.IsInOtherFiles &&
               Facts.IsInOtherFiles(OptInName, "") &&
               Facts.IsInOtherFiles(Kernel.getNameAsString(), "");
    forEachUserStatement(AST, [&](const Stmt &Part, const FunctionDecl *) {
      const auto *Call = dyn_cast<CallExpr>(&Part);
      if (!Call || !StringRef(calleeName(*Call)).contains("SetAttribute") ||
          Call->getNumArgs() < 3)
        return;
      const auto *Name =
          dyn_cast<DeclRefExpr>(Call->getArg(0)->IgnoreParenCasts());
      const auto *Named =
          Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
      May |=
          (!Named || Named->getCanonicalDecl() == Kernel.getCanonicalDecl()) &&
          !usesName(Call, "cudaFuncAttributePreferredSharedMemoryCarveout");
    });
    // So may code that was not read.
    return May || !Facts.Errors.empty();
  }

  ASTContext &AST;
  const UnitFacts &Facts;
  HostValues Host;
  /// With whether the numbers come from the callers of the function.
  std::vector<std::pair<RefusedLaunch, bool>> Suspects;
  llvm::DenseSet<SourceLocation> Accepted;
  /// For the function of each such suspect: whether some call reaches it with
  /// its arguments untested.
  llvm::DenseMap<const FunctionDecl *, bool> IsUnguarded;
};

} // namespace

std::vector<RefusedLaunch> findRefusedLaunches(ASTContext &AST,
                                               const UnitFacts &Facts) {
  return RefusalFinder(AST, Facts).run();
}

} // namespace warptidy
