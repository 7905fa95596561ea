#include "analysis/launches/FindLaunches.h"
#include "analysis/UserCode.h"
#include "analysis/launches/HostValues.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

void keepCommon(Launch &Into, const Launch &Other) {
  for (auto [Extent, Theirs] : llvm::zip(Into.Grid, Other.Grid))
    if (Extent != Theirs)
      Extent.reset();
  Into.Arguments.resize(
      std::min(Into.Arguments.size(), Other.Arguments.size()));
  for (auto [Passed, Theirs] : llvm::zip(Into.Arguments, Other.Arguments))
    if (Passed != Theirs)
      Passed = {};
}

namespace {

const FunctionDecl *kernelNamedBy(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return kernelNamedBy(Unary->getSubExpr());
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  if (!Name)
    return nullptr;
  const auto *Alias = dyn_cast<VarDecl>(Name->getDecl());
  if (Alias && Alias->getInit() && !isa<ParmVarDecl>(Alias) &&
      namedVariable(Alias->getInit()) == nullptr)
    return kernelNamedBy(Alias->getInit());
  return dyn_cast<FunctionDecl>(Name->getDecl());
}

class LaunchFinder : public DynamicRecursiveASTVisitor {
public:
  explicit LaunchFinder(ASTContext &AST) : Host(AST) {
    ShouldVisitTemplateInstantiations = true;
  }

  // Hosts pick the instantiation for a block size with a switch or an `if`.
  bool TraverseSwitchStmt(SwitchStmt *Switch) override {
    auto *Body = dyn_cast_or_null<CompoundStmt>(Switch->getBody());
    if (!Body)
      return DynamicRecursiveASTVisitor::TraverseSwitchStmt(Switch);
    traverseHead(*Switch);
    const HostValues::Assumptions Outside = Known;
    for (Stmt *Each : Body->body()) {
      if (isa<SwitchCase>(Each))
        Known = Outside;
      if (const auto *Case = dyn_cast<CaseStmt>(Each))
        assume(Switch->getCond(), Case->getLHS());
      TraverseStmt(Each);
    }
    Known = Outside;
    return true;
  }

  bool TraverseIfStmt(IfStmt *If) override {
    const Expr *Test = If->getCond();
    const std::optional<int64_t> Outcome =
        Test ? Host.evaluate(Test, std::nullopt, Known).single() : std::nullopt;
    traverseHead(*If);
    if (!Outcome || *Outcome) {
      const llvm::SaveAndRestore Outside(Known);
      const auto *Equality =
          Test ? dyn_cast<BinaryOperator>(Test->IgnoreParenImpCasts())
               : nullptr;
      if (Equality && Equality->getOpcode() == BO_EQ)
        assume(Equality->getLHS(), Equality->getRHS());
      TraverseStmt(If->getThen());
    }
    return (Outcome && *Outcome) || TraverseStmt(If->getElse());
  }

  bool VisitCallExpr(CallExpr *Call) override {
    if (Call->isInstantiationDependent())
      return true;
    if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Call)) {
      const CallExpr *Config = Chevrons->getConfig();
      if (Config && Config->getNumArgs() >= 2)
        record(*Call, Call->getCallee(), Config->getArg(0), Config->getArg(1),
               {Call->getArgs(), Call->getNumArgs()});
      return true;
    }
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && Callee->getIdentifier() && Call->getNumArgs() >= 3 &&
        (Callee->getName() == "cudaLaunchKernel" ||
         Callee->getName() == "cudaLaunchCooperativeKernel"))
      record(*Call, Call->getArg(0), Call->getArg(1), Call->getArg(2), {});
    return true;
  }

  bool TraverseDecl(Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    return (Function && Function->isDependentContext()) ||
           DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  Launches Found;

private:
  void traverseHead(auto &Branch) {
    TraverseStmt(Branch.getInit());
    TraverseStmt(Branch.getConditionVariableDeclStmt());
    TraverseStmt(Branch.getCond());
  }

  void assume(const Expr *Subject, const Expr *Equal) {
    const std::optional<int64_t> Number =
        Host.evaluate(Equal, std::nullopt, Known).single();
    if (const VarDecl *Variable = Number ? namedVariable(Subject) : nullptr)
      Known.emplace_back(Variable, *Number);
  }

  void record(const Expr &Where, const Expr *Callee, const Expr *Grid,
              const Expr *Block, ArrayRef<const Expr *> Arguments) {
    const FunctionDecl *Kernel = kernelNamedBy(Callee);
    if (!Kernel)
      return;
    Launch Start;
    Start.Loc = Where.getBeginLoc();
    Numbers Extents[3];
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Start.Grid[Axis] = Host.evaluate(Grid, Axis, Known).single();
      if (Start.Grid[Axis] < 1)
        Start.Grid[Axis].reset();
      Extents[Axis] = Host.evaluate(Block, Axis, Known);
    }
    for (const Expr *Each : Arguments) {
      Argument &Passed = Start.Arguments.emplace_back();
      if (!Each->getType()->isIntegralOrEnumerationType())
        continue;
      const Numbers Content = Host.evaluate(Each, std::nullopt, Known);
      Passed.Constant = Content.single();
      for (unsigned Axis = 0; Axis < 3 && !Passed.Constant; ++Axis)
        if (Content.Source && Content.Source == Extents[Axis].Source)
          Passed.BlockAxis = Axis;
    }

    // Which choice goes with which, or with which instantiation, is not known.
    const bool Tied = Kernel->isTemplateInstantiation() ||
                      llvm::count_if(Extents, [](const Numbers &Each) {
                        return !Each.single();
                      }) > 1;
    for (Numbers &Extent : Extents) {
      std::erase_if(Extent.Possible, [&](int64_t Number) {
        return Number < 1 || Number > MaxBlockThreads ||
               (Number == 1 && !Extent.Complete);
      });
      if (Extent.Possible.empty() || (Tied && Extent.Possible.size() > 1))
        Extent.Possible = {0};
    }
    for (const unsigned X : Extents[0].Possible)
      for (const unsigned Y : Extents[1].Possible)
        for (const unsigned Z : Extents[2].Possible) {
          Start.Block = {X, Y, Z};
          Start.Assumed = Start.Block.volume() == 0;
          if (Start.Block.volume() <= MaxBlockThreads)
            add(*Kernel, Start);
        }
  }

  void add(const FunctionDecl &Kernel, const Launch &Start) {
    std::vector<Launch> &List = Found[Kernel.getCanonicalDecl()];
    const auto Same = llvm::find_if(
        List, [&](const Launch &Each) { return Each.Block == Start.Block; });
    if (Same == List.end())
      List.push_back(Start);
    else
      keepCommon(*Same, Start);
  }

  HostValues Host;
  HostValues::Assumptions Known;
};

} // namespace

Launches findLaunches(ASTContext &AST) {
  LaunchFinder Finder(AST);
  traverseUserCode(AST, Finder);
  return std::move(Finder.Found);
}

} // namespace warptidy
