#include "analysis/launches/FindLaunches.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/execution/Types.h"
#include "analysis/launches/Chevrons.h"
#include "analysis/launches/Examples.h"
#include "analysis/launches/HostFacts.h"
#include "analysis/launches/SizeTests.h"
#include "analysis/models/Intrinsics.h"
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
  for (auto [Many, Theirs] : llvm::zip(Into.HasManyBlocks, Other.HasManyBlocks))
    if (Many != Theirs)
      Many.reset();
  std::erase_if(Into.Facts, [&](const Formula &Fact) {
    return !Other.Facts.contains(Fact);
  });
  Into.HasOthers |= Other.HasOthers;
  if (Into.SharedBytes != Other.SharedBytes)
    Into.SharedBytes.clear();
}

void addLaunch(std::vector<Launch> &List, const Launch &Start) {
  const auto BufferOf = [](const Argument &Passed) {
    return std::pair(Passed.SameBuffer, Passed.Offset);
  };
  const auto Same = llvm::find_if(List, [&](const Launch &Each) {
    // A kernel's last pass, in one block, often has arguments of its own.
    return Each.Block == Start.Block &&
           (Each.Grid[0] == 1) == (Start.Grid[0] == 1) &&
           std::ranges::equal(Each.Arguments, Start.Arguments, {}, BufferOf,
                              BufferOf);
  });
  if (Same == List.end())
    List.push_back(Start);
  else
    keepCommon(*Same, Start);
}

namespace {

constexpr int64_t RaggedWidth = WarpSize + WarpSize / 4;

/// What is put into a field of a `cudaLaunchConfig_t`; null unless that is one
/// expression.
const Expr *fieldOfConfig(const Expr *Address, StringRef Name) {
  const auto *Taken = dyn_cast<UnaryOperator>(Address->IgnoreParenCasts());
  const VarDecl *Config = Taken ? namedVariable(Taken->getSubExpr()) : nullptr;
  const Decl *Owner =
      Config ? dyn_cast<FunctionDecl>(Config->getDeclContext()) : nullptr;
  if (!Owner || !Config->getType()->isRecordType())
    return nullptr;
  const Expr *Content = nullptr;
  if (const auto *List = dyn_cast_or_null<InitListExpr>(
          Config->getInit() ? Config->getInit()->IgnoreImplicit() : nullptr))
    for (const auto [Field, Init] :
         zip(Config->getType()->getAsRecordDecl()->fields(), List->inits()))
      if (Field->getName() == Name && Init->getBeginLoc() != List->getEndLoc())
        Content = Init;
  const auto IsField = [&](const Expr *E) {
    const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
    return Member && namedVariable(Member->getBase()) == Config &&
           Member->getMemberDecl()->getIdentifier() &&
           Member->getMemberDecl()->getName() == Name;
  };
  unsigned Assignments = 0;
  bool IsPartlySet = false;
  anyPart(Owner->getBody(), [&](const Stmt &Part) {
    if (const auto *Set = dyn_cast<CXXOperatorCallExpr>(&Part);
        Set && Set->getOperator() == OO_Equal && IsField(Set->getArg(0))) {
      Content = Set->getArg(1);
      ++Assignments;
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(&Part);
               Binary && Binary->isAssignmentOp() && axisOf(Binary->getLHS())) {
      IsPartlySet |= IsField(cast<MemberExpr>(Binary->getLHS())->getBase());
    }
    return false;
  });
  return Assignments > 1 || IsPartlySet ? nullptr : Content;
}

class LaunchFinder : public DynamicRecursiveASTVisitor {
public:
  LaunchFinder(ASTContext &AST, const HostValues &Host,
               LaunchObserver *Observer)
      : AST(AST), Host(Host), Observer(Observer) {
    ShouldVisitTemplateInstantiations = true;
  }

  // Hosts pick the instantiation for a block size with a switch or an `if`.
  bool TraverseSwitchStmt(SwitchStmt *Switch) override {
    auto *Body = dyn_cast_or_null<CompoundStmt>(Switch->getBody());
    if (!Body)
      return DynamicRecursiveASTVisitor::TraverseSwitchStmt(Switch);
    traverseHead(*Switch);
    const HostValues::Assumptions Outside = Known;
    bool FallsThrough = false;
    for (Stmt *Each : Body->body()) {
      if (isa<SwitchCase>(Each))
        Known = Outside;
      if (const auto *Case = dyn_cast<CaseStmt>(Each);
          Case && !FallsThrough && !isa<SwitchCase>(Case->getSubStmt()))
        assume(Switch->getCond(), Case->getLHS(), *Switch);
      TraverseStmt(Each);
      FallsThrough = !leaves(Each);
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
        assume(Equality->getLHS(), Equality->getRHS(), *If->getThen());
      traverseUnder(Test, true, If->getThen());
    }
    if (!Outcome || !*Outcome)
      traverseUnder(Test, false, If->getElse());
    return true;
  }

  bool TraverseForStmt(ForStmt *For) override {
    traverseHead(*For);
    TraverseStmt(For->getInc());
    traverseUnder(For->getCond(), true, For->getBody());
    return true;
  }

  bool TraverseWhileStmt(WhileStmt *While) override {
    TraverseStmt(While->getCond());
    traverseUnder(While->getCond(), true, While->getBody());
    return true;
  }

  bool TraverseCompoundStmt(CompoundStmt *Block) override {
    const size_t Outside = Guards.size();
    for (Stmt *Each : Block->body()) {
      if (isa<SwitchCase>(Each))
        Guards.truncate(Outside);
      TraverseStmt(Each);
      addGuardsAfter(*Each, Guards);
    }
    Guards.truncate(Outside);
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    if (Call->isInstantiationDependent())
      return true;
    if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Call)) {
      if (const auto Shape = chevronsOf(*Chevrons); !Shape.empty())
        record(*Call, Call->getCallee(), Shape[0], Shape[1],
               Shape.size() > 2 ? Shape[2] : nullptr,
               {Call->getArgs(), Call->getNumArgs()});
      return true;
    }
    if (Observer)
      Observer->called(*Call, Guards);
    const FunctionDecl *Callee = Call->getDirectCallee();
    const StringRef Name =
        Callee && Callee->getIdentifier() ? Callee->getName() : "";
    const ArrayRef<const Expr *> Given(Call->getArgs(), Call->getNumArgs());
    if (Given.size() >= 3 &&
        (Name == "cudaLaunchKernel" || Name == "cudaLaunchCooperativeKernel"))
      record(*Call, Given[0], Given[1], Given[2],
             Given.size() > 4 ? Given[4] : nullptr, {});
    else if (Given.size() >= 2 &&
             (Name == "cudaLaunchKernelEx" || Name == "cudaLaunchKernelExC"))
      record(*Call, Given[1], fieldOfConfig(Given[0], "gridDim"),
             fieldOfConfig(Given[0], "blockDim"), nullptr,
             Name.ends_with("C") ? ArrayRef<const Expr *>()
                                 : Given.drop_front(2));
    else if (Name.starts_with("cuda") && !Name.contains("Graph") &&
             isLibraryCode(*Callee))
      // It asks about the kernel, or sets an attribute.
      for (const Expr *Each : Given)
        kernelNamedBy(Each);
    return true;
  }

  bool TraverseDecl(Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    const llvm::SaveAndRestore Within(Enclosing,
                                      Function ? Function : Enclosing);
    return (Function && Function->isDependentContext()) ||
           DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    if (Name->getDecl()->hasAttr<CUDAGlobalAttr>())
      Names.push_back(Name);
    return true;
  }

  bool VisitLabelStmt(LabelStmt *) override {
    for (HostGuard &Each : Guards)
      Each.Test = nullptr;
    return true;
  }

  /// A kernel whose address goes elsewhere may be launched from there.
  Launches finish() && {
    for (const DeclRefExpr *Name : Names)
      if (auto *Entry = Found.find(
              cast<FunctionDecl>(Name->getDecl())->getCanonicalDecl());
          Entry != Found.end() && !Followed.contains(Name))
        for (Launch &Start : Entry->second)
          Start.HasOthers = true;
    return std::move(Found);
  }

private:
  void traverseHead(auto &Branch) {
    TraverseStmt(Branch.getInit());
    TraverseStmt(Branch.getConditionVariableDeclStmt());
    TraverseStmt(Branch.getCond());
  }

  /// Notes that this use of the kernel's name is accounted for.
  const FunctionDecl *kernelNamedBy(const Expr *E) {
    E = E->IgnoreParenCasts();
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return kernelNamedBy(Unary->getSubExpr());
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    if (!Name)
      return nullptr;
    if (const auto *Alias = dyn_cast<VarDecl>(Name->getDecl())) {
      const bool IsFixed =
          Alias->getInit() && !isa<ParmVarDecl>(Alias) &&
          !namedVariable(Alias->getInit()) &&
          !Host.mayChange(*Alias, Alias->getLocation(), E->getBeginLoc());
      return IsFixed ? kernelNamedBy(Alias->getInit()) : nullptr;
    }
    Followed.insert(Name);
    return dyn_cast<FunctionDecl>(Name->getDecl());
  }

  void traverseUnder(const Expr *Test, bool Outcome, Stmt *Body) {
    const size_t Outside = Guards.size();
    if (Test && Body)
      Guards.push_back({Test, Outcome, Body->getBeginLoc()});
    TraverseStmt(Body);
    Guards.truncate(Outside);
  }

  /// The variable that \p Pointer is made of, and the bytes added to that.
  std::pair<const VarDecl *, std::optional<int64_t>>
  bufferOf(const Expr *Pointer) const {
    const Expr *Inner = Pointer->IgnoreParenCasts();
    if (const auto *Unary = dyn_cast<UnaryOperator>(Inner);
        Unary && Unary->getOpcode() == UO_AddrOf)
      if (const auto *Element =
              dyn_cast<ArraySubscriptExpr>(Unary->getSubExpr()->IgnoreParens()))
        return moved(Element->getBase(), Element->getIdx());
    if (const auto *Sum = dyn_cast<BinaryOperator>(Inner);
        Sum && Sum->getOpcode() == BO_Add &&
        Sum->getLHS()->getType()->isPointerType())
      return moved(Sum->getLHS(), Sum->getRHS());
    const VarDecl *Variable =
        Inner->getType()->isPointerType() ? namedVariable(Inner) : nullptr;
    // A copy of a pointer that has not changed since is the same buffer.
    if (const Expr *Content = Variable
                                  ? Host.definitionOf(*Variable, std::nullopt,
                                                      Inner->getBeginLoc())
                                        .first
                                  : nullptr;
        Content && Content == Variable->getInit() &&
        !anyPart(Content, [&](const Stmt &Part) {
          return variableOf(&Part) == Variable;
        }))
      if (const auto Original = bufferOf(Content);
          Original.first &&
          !Host.mayChange(*Original.first, Content->getEndLoc(),
                          Inner->getBeginLoc()))
        return Original;
    return {Variable, 0};
  }

  std::pair<const VarDecl *, std::optional<int64_t>>
  moved(const Expr *Pointer, const Expr *Count) const {
    const auto [Buffer, Bytes] = bufferOf(Pointer);
    const std::optional<int64_t> Elements =
        Host.evaluate(Count, std::nullopt, Known).single();
    if (!Buffer || !Bytes || !Elements || !Pointer->getType()->isPointerType())
      return {Buffer, std::nullopt};
    return {Buffer,
            *Bytes + *Elements * Types(AST).sizeOf(
                                     Pointer->getType()->getPointeeType())};
  }

  void findSharedBuffers(ArrayRef<const Expr *> Arguments,
                         Launch &Start) const {
    llvm::SmallDenseMap<const VarDecl *,
                        std::pair<unsigned, std::optional<int64_t>>>
        First;
    for (const auto [Index, Each] : enumerate(Arguments)) {
      const auto [Buffer, Bytes] = bufferOf(Each);
      if (!Buffer || !Each->getType()->isPointerType())
        continue;
      if (const Expr *Content =
              Host.definitionOf(*Buffer, std::nullopt, Start.Loc).first;
          Content && Content->IgnoreParenCasts()->isNullPointerConstant(
                         AST, Expr::NPC_ValueDependentIsNotNull))
        continue;
      const auto [Entry, IsNew] = First.try_emplace(Buffer, Index, Bytes);
      const auto &[Earlier, EarlierBytes] = Entry->second;
      if (IsNew)
        continue;
      if (!Bytes || !EarlierBytes) {
        Start.HasOthers = true;
        continue;
      }
      Start.Arguments[Index].SameBuffer = Earlier;
      Start.Arguments[Index].Offset = *Bytes - *EarlierBytes;
    }
  }

  void assume(const Expr *Subject, const Expr *Equal, const Stmt &Within) {
    const std::optional<int64_t> Number =
        Host.evaluate(Equal, std::nullopt, Known).single();
    if (const VarDecl *Variable = Number ? namedVariable(Subject) : nullptr;
        Variable &&
        (!Variable->hasLocalStorage() ||
         !Host.mayChange(*Variable, Subject->getEndLoc(), Within.getEndLoc())))
      Known.emplace_back(Variable, *Number);
  }

  /// A test that the facts lack may keep an example from reaching the launch.
  void dropRefusedExamples(const Expr &Where, const HostFacts &Facts,
                           ArrayRef<const Expr *> Arguments, Launch &Start) {
    const SizeTests::Place Launched{
        &Where, Enclosing ? Enclosing->getCanonicalDecl() : nullptr};
    for (auto [Passed, Written] : llvm::zip(Start.Arguments, Arguments)) {
      if (!Passed.Example)
        continue;
      if (!Tests)
        Tests = std::make_unique<SizeTests>(AST, Host);
      if (Tests->mayRefuse(Written, Launched, Facts))
        Passed.Example.reset();
    }
  }

  void record(const Expr &Where, const Expr *Callee, const Expr *Grid,
              const Expr *Block, const Expr *SharedBytes,
              ArrayRef<const Expr *> Arguments) {
    const FunctionDecl *Kernel = kernelNamedBy(Callee);
    if (!Kernel)
      return;
    if (Observer)
      return Observer->launched({Where, *Kernel, Grid, Block, SharedBytes},
                                Enclosing, Guards);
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

    findSharedBuffers(Arguments, Start);
    addExamples(Host, Known, Guards, Grid, Arguments, Start);
    HostFacts Facts(Host, Known, Start.Loc, Arguments);
    Start.Facts = Facts.collect(Guards, Grid, Block);
    dropRefusedExamples(Where, Facts, Arguments, Start);
    Start.SharedBytes = Facts.sharedBytes(SharedBytes, Block);
    Start.HasOthers |= !llvm::all_of(
        Extents, [](const Numbers &Each) { return Each.Complete; });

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
    // A block as wide as a small problem ends in part of a warp. Where the
    // other widths are not known at all, they are guessed.
    if (!Extents[0].Complete)
      Extents[0].Possible.insert(
          Facts.capOfWidth(Block) > RaggedWidth ? RaggedWidth : 0);
    for (const unsigned X : Extents[0].Possible)
      for (const unsigned Y : Extents[1].Possible)
        for (const unsigned Z : Extents[2].Possible) {
          Start.Block = {X, Y, Z};
          Start.Assumed = Start.Block.volume() == 0;
          if (Start.Block.volume() <= MaxBlockThreads)
            addLaunch(Found[Kernel->getCanonicalDecl()], Start);
        }
  }

  Launches Found;
  ASTContext &AST;
  const HostValues &Host;
  LaunchObserver *Observer;
  const FunctionDecl *Enclosing = nullptr;
  HostValues::Assumptions Known;
  SmallVector<HostGuard> Guards;
  std::unique_ptr<SizeTests> Tests;
  /// The places that name a kernel, and those that lead to no other launch.
  SmallVector<const DeclRefExpr *> Names;
  llvm::DenseSet<const DeclRefExpr *> Followed;
};

} // namespace

Launches findLaunches(ASTContext &AST) {
  const HostValues Host(AST);
  LaunchFinder Finder(AST, Host, nullptr);
  traverseUserCode(AST, Finder);
  return std::move(Finder).finish();
}

void observeLaunches(ASTContext &AST, const HostValues &Host,
                     LaunchObserver &Observer) {
  LaunchFinder Finder(AST, Host, &Observer);
  traverseUserCode(AST, Finder);
}

} // namespace warptidy
