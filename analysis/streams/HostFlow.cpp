// The statements of host code, and the calls of its own functions.

#include "analysis/Syntax.h"
#include "analysis/host/Functions.h"
#include "analysis/streams/HostRun.h"
#include "cuda/Libraries.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

static constexpr unsigned MaxRootSteps = 40'000, MaxCalleeSteps = 10'000;
static constexpr unsigned MaxHostCallDepth = 6;
/// Iterations that run with their own numbers, in a loop that uses the device.
/// The second is for one whose end is known.
static constexpr unsigned OwnIterations = 3, CountedIterations = 16;

static bool usesDevice(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return isa<CUDAKernelCallExpr>(S) ||
         (Callee && Callee->getIdentifier() && isCudaName(Callee->getName()));
}

bool HostRun::merge(Flow &Into, const Flow &Other) {
  if (Into && Other)
    return Into->join(*Other);
  if (Other)
    Into = Other;
  return false;
}

/// Beyond the budget the function's paths end. Its caller goes on without it.
bool HostRun::withinBudget() {
  if (++Steps > LastStep)
    Now.reset();
  return Now.has_value();
}

void HostRun::branch(HostValue Test, llvm::function_ref<void()> Then,
                     llvm::function_ref<void()> Else) {
  if (Test.integer())
    return *Test.integer() ? Then() : Else();
  Flow Other = Now;
  Then();
  std::swap(Now, Other);
  Else();
  merge(Now, Other);
}

HostValue HostRun::allocateLocal(const VarDecl &Variable) {
  const HostValue Place = allocate(Buffer::Pageable, Variable.getLocation(),
                                   Variable.getNameAsString(), true);
  Top->Locals.push_back(Place.Target);
  return Top->Places[&Variable] = Place;
}

void HostRun::declare(const VarDecl &Variable) {
  if (!Variable.hasLocalStorage())
    return;
  const Expr *Init = Variable.getInit();
  const HostValue Content = Init ? evaluate(Init) : HostValue();
  const QualType Type = Variable.getType();
  if (Type->isReferenceType()) {
    Top->Places[&Variable] = Content;
  } else if (Type->isRecordType() && Content.Target) {
    // The object that its initialiser has made.
    Top->Places[&Variable] = Content;
    Content.Target->Origin = Variable.getLocation();
    Content.Target->Name = Variable.getNameAsString();
  } else {
    const HostValue Place = allocateLocal(Variable);
    if (Now && !Types::isAggregate(Type))
      Now->store(Place, Content);
  }
}

/// A timer's or a buffer's destructor may wait.
static bool mayWaitAtEnd(const Decl *Declared) {
  const auto *Variable = dyn_cast<VarDecl>(Declared);
  const CXXRecordDecl *Class = Variable ? Variable->getType()
                                              ->getBaseElementTypeUnsafe()
                                              ->getAsCXXRecordDecl()
                                        : nullptr;
  return Class && Class->hasDefinition() && !Class->hasTrivialDestructor();
}

void HostRun::run(const Stmt *S) {
  if (!S || !withinBudget())
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    bool Destroys = false;
    for (const Stmt *Each : Block->body()) {
      run(Each);
      if (const auto *Declarations = dyn_cast<DeclStmt>(Each))
        Destroys |= any_of(Declarations->decls(), mayWaitAtEnd);
    }
    for (Flow *Leaving : {&Now, &Top->Returned, Top->Broken, Top->Continued})
      if (Destroys && Leaving && *Leaving)
        (*Leaving)->Pending.clear();
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declare(*Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    run(If->getInit());
    run(If->getConditionVariableDeclStmt());
    branch(
        evaluate(If->getCond()), [&] { run(If->getThen()); },
        [&] { run(If->getElse()); });
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    run(For->getInit());
    runLoop(*S, For->getCond(), For->getBody(), For->getInc());
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(S)) {
    run(Each->getInit());
    run(Each->getRangeStmt());
    run(Each->getBeginStmt());
    run(Each->getEndStmt());
    runLoop(*S, Each->getCond(), Each->getBody(), Each->getInc());
  } else if (isa<WhileStmt, DoStmt>(S)) {
    runLoop(*S, conditionOfLoop(*S), bodyOfLoop(*S), nullptr);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    runSwitch(*Switch);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    const HostValue Result = evaluate(Return->getRetValue());
    if (Now && Top->Result.value_or(Result) != Result) {
      Now->escape(Result);
      Now->escape(*Top->Result);
    }
    Top->Result = Top->Result.value_or(Result) == Result ? Result : HostValue();
    merge(Top->Returned, std::exchange(Now, {}));
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    if (Flow *Target = isa<BreakStmt>(S) ? Top->Broken : Top->Continued)
      merge(*Target, Now);
    Now.reset();
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    run(Try->getTryBlock());
  } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
    run(Case->getSubStmt());
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    run(Attributed->getSubStmt());
  } else if (isa<GotoStmt>(S)) {
    Now.reset();
  } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
    Now = HostState();
    run(Label->getSubStmt());
  } else if (!isa<NullStmt>(S)) {
    Now = HostState();
  }
}

/// The first iterations run with their own numbers, and the first is taken to
/// run. The others are joined until no variable changes.
void HostRun::runLoop(const Stmt &Loop, const Expr *Test, const Stmt *Body,
                      const Expr *Step) {
  Flow Left, Again;
  const llvm::SaveAndRestore Breaks(Top->Broken, &Left),
      Continues(Top->Continued, &Again);
  const auto *Each = dyn_cast<CXXForRangeStmt>(&Loop);
  bool IsCounted = false;
  const auto Iterate = [&](bool IsFirst) {
    if (Test && !(IsFirst && isa<DoStmt>(Loop))) {
      const std::optional<int64_t> Goes = evaluate(Test).integer();
      IsCounted = Goes && isa<ForStmt, CXXForRangeStmt>(Loop);
      if (Goes == 0 || (!Goes && !IsFirst))
        merge(Left, Now);
      if (Goes == 0)
        return Now.reset();
    }
    run(Each ? Each->getLoopVarStmt() : nullptr);
    run(Body);
    merge(Now, std::exchange(Again, {}));
    evaluate(Step);
  };
  const bool UsesDevice = anyPart(Body, usesDevice);
  // Only a short body is worth more, such as one that makes an array of
  // streams.
  const unsigned ShortUntil = Steps + MaxCalleeSteps / 5;
  for (unsigned Iteration = 0;
       Now && Iteration < (!UsesDevice                       ? 1
                           : IsCounted && Steps < ShortUntil ? CountedIterations
                                                             : OwnIterations);
       ++Iteration)
    Iterate(Iteration == 0);
  const llvm::SaveAndRestore Unsettled(IsTentative, true);
  for (Flow Before = Now; Now; Now = Before) {
    Iterate(false);
    if (!merge(Before, Now))
      break;
  }
  Now = std::move(Left);
}

void HostRun::runSwitch(const SwitchStmt &Switch) {
  run(Switch.getInit());
  run(Switch.getConditionVariableDeclStmt());
  evaluate(Switch.getCond());
  const auto *Body = dyn_cast<CompoundStmt>(Switch.getBody());
  const Flow Entry = std::exchange(Now, {});
  Flow Left;
  const llvm::SaveAndRestore Breaks(Top->Broken, &Left);
  for (const Stmt *Each :
       Body ? ArrayRef<const Stmt *>(Body->body_begin(), Body->size())
            : ArrayRef<const Stmt *>()) {
    if (isa<SwitchCase>(Each))
      merge(Now, Entry);
    run(Each);
  }
  merge(Now, Left);
  merge(Now, Entry);
}

HostValue HostRun::callUnseen(HostValue This, Values Arguments) {
  if (!Now)
    return {};
  for (const HostValue Each :
       llvm::concat<const HostValue>(Values(This), Arguments)) {
    Now->escape(Each);
    // It may pin the memory.
    if (Each.Target && Each.Target->Kind == Buffer::Pageable &&
        !Each.Target->KeepsCells)
      Each.Target->Kind = Buffer::Unknown;
  }
  Now->runUnseen();
  return {};
}

HostValue HostRun::enter(const FunctionDecl &Definition, HostValue This,
                         Values Arguments) {
  unsigned Depth = 0;
  for (const Frame *Outer = Top; Outer; Outer = Outer->Caller)
    if (++Depth > MaxHostCallDepth || Outer->Function == &Definition)
      return callUnseen(This, Arguments);
  if (!Now)
    return {};
  Frame Callee{&Definition, Top, This};
  const llvm::SaveAndRestore Entered(Top, &Callee);
  const llvm::SaveAndRestore Share(
      LastStep, Depth ? std::min(LastStep, Steps + MaxCalleeSteps) : LastStep);
  const Flow Before = Now;
  for (const auto [Parameter, Passed] :
       zip(Definition.parameters(), Arguments)) {
    const QualType Type = Parameter->getType();
    if (Type->isReferenceType() || Type->isRecordType()) {
      Callee.Places[Parameter] = Passed;
      continue;
    }
    Now->store(allocateLocal(*Parameter), Passed);
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Each : Constructor->inits()) {
      const HostValue Content = evaluate(Each->getInit());
      const FieldDecl *Field = Each->getMember();
      if (Now && Field && !Types::isAggregate(Field->getType()))
        Now->store(This.moved(Layout.offsetOf(*Field)), Content);
      else if (Now)
        Now->escape(Content);
    }
  run(Definition.getBody());
  merge(Now, Callee.Returned);
  if (Steps > LastStep) {
    Now = Before;
    return callUnseen(This, Arguments);
  }
  for (Buffer *Each : Now ? ArrayRef(Callee.Locals) : ArrayRef<Buffer *>())
    Now->drop(Each);
  return Callee.Result.value_or(HostValue());
}

void HostRun::runRoot(const FunctionDecl &Function) {
  const auto Outside = [&] {
    const HostValue Object = allocate(Buffer::Unknown, {}, "", true);
    Object.Target->HasEscaped = true;
    return Object;
  };
  SmallVector<HostValue> Arguments;
  for (const ParmVarDecl *Each : Function.parameters()) {
    const QualType Type = Each->getType();
    Arguments.push_back(Type->isReferenceType() || Type->isRecordType()
                            ? Outside()
                            : HostValue());
  }
  LastStep = MaxRootSteps;
  enter(Function, Outside(), Arguments);
}

std::vector<HostFault> findHostFaults(ASTContext &AST) {
  llvm::SetVector<const FunctionDecl *> Roots;
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 1>>
      Callers;
  bool MayShare = false;
  forEachUserStatement(AST, [&](const Stmt &Part, const FunctionDecl *In) {
    if (In && !isDeviceCode(*In) && !In->isTemplated()) {
      if (usesDevice(Part))
        Roots.insert(In);
      else if (const FunctionDecl *Callee = calleeOf(Part))
        Callers[Callee->getCanonicalDecl()].push_back(In);
    }
    const auto *Name = dyn_cast<DeclRefExpr>(&Part);
    const auto *Member = dyn_cast<MemberExpr>(&Part);
    const NamedDecl *Named = Name     ? Name->getDecl()
                             : Member ? Member->getMemberDecl()
                                      : nullptr;
    MayShare |= Named && Named->getIdentifier() &&
                (Named->getName().contains("HostRegister") ||
                 Named->getName().contains_insensitive("pageableMemoryAccess"));
  });
  if (Roots.empty())
    return {};
  // With their callers, which may be given the memory.
  for (size_t Index = 0; Index < Roots.size(); ++Index)
    Roots.insert_range(Callers.lookup(Roots[Index]->getCanonicalDecl()));
  HostUnit Unit{AST, HostValues(AST), MayShare};
  for (const FunctionDecl *Each : Roots)
    HostRun(Unit).runRoot(*Each);
  return std::move(Unit.Found);
}

} // namespace warptidy
