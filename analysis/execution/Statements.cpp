// Statements other than loops.

#include "analysis/execution/Executor.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

void Executor::run(const Stmt *S) {
  if (!S || !M.Now.Path || !withinBudget(S))
    return;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (M.LibraryCall || !M.recording())
    return dispatch(S);
  const size_t Index = M.Trace.Statements.size();
  M.Trace.Statements.push_back({M.event(S)});
  dispatch(S);
  M.Trace.Statements[Index].End = M.tick();
  M.Trace.Statements[Index].After = M.Now.Path;
}

/// The variables whose destructors run at the end of \p Block, in that order.
static SmallVector<const VarDecl *, 0> destroyedBy(const CompoundStmt &Block) {
  SmallVector<const VarDecl *, 0> Variables;
  for (const Stmt *Each : Block.body())
    if (const auto *Declarations = dyn_cast<DeclStmt>(Each))
      for (const Decl *Declared : Declarations->decls()) {
        const auto *Variable = dyn_cast<VarDecl>(Declared);
        const CXXRecordDecl *Class =
            Variable && Variable->hasLocalStorage() && Variable->getInit()
                ? Variable->getType()->getAsCXXRecordDecl()
                : nullptr;
        if (Class && Class->hasDefinition() &&
            Class->hasUserDeclaredDestructor() && Class->getDestructor() &&
            Class->getDestructor()->hasBody())
          Variables.insert(Variables.begin(), Variable);
      }
  return Variables;
}

void Executor::dispatch(const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    const Scope Within = scope();
    runSequence({Block->body_begin(), Block->body_end()}, Within);
    passErrors(Block->getEndLoc(), Block);
    for (const VarDecl *Variable : destroyedBy(*Block)) {
      const auto Destroy = [&] {
        if (const Value Object = Top->Places.lookup(Variable))
          call({Variable->getType()->getAsCXXRecordDecl()->getDestructor(),
                Variable->getInit(),
                Object,
                {},
                {},
                nullptr});
      };
      Destroy();
      for (size_t Index = Within.FirstJump; Index < Jumps.size(); ++Index) {
        std::swap(M.Now, Jumps[Index].Threads);
        Destroy();
        std::swap(M.Now, Jumps[Index].Threads);
      }
    }
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declare(*Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    if (If->isConsteval())
      return run(If->isNegatedConsteval() ? If->getThen() : If->getElse());
    run(If->getInit());
    run(If->getConditionVariableDeclStmt());
    branch(
        condition(If->getCond()), If->getCond(), [&] { run(If->getThen()); },
        [&] { run(If->getElse()); });
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    run(For->getInit());
    runLoop({S, For->getConditionVariableDeclStmt(), For->getCond(), nullptr,
             For->getBody(), For->getInc()});
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    runLoop({S, While->getConditionVariableDeclStmt(), While->getCond(),
             nullptr, While->getBody(), nullptr});
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    runLoop(
        {S, nullptr, Do->getCond(), nullptr, Do->getBody(), nullptr, false});
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(S)) {
    for (const Stmt *Part : std::initializer_list<const Stmt *>{
             Each->getInit(), Each->getRangeStmt(), Each->getBeginStmt(),
             Each->getEndStmt()})
      run(Part);
    runLoop({S, nullptr, Each->getCond(), Each->getLoopVarStmt(),
             Each->getBody(), Each->getInc()});
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    runSwitch(*Switch);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    runReturn(*Return);
  } else if (isa<BreakStmt>(S)) {
    jump(Top->BreakTarget);
  } else if (isa<ContinueStmt>(S)) {
    jump(Top->ContinueTarget);
  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    jump(Goto->getLabel()->getStmt());
  } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
    run(Label->getSubStmt());
  } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
    run(Case->getSubStmt());
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    dispatch(Attributed->getSubStmt());
  } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
    runAsm(*Asm);
  } else if (!isa<NullStmt>(S)) {
    M.noteUnmodelled(S,
                     Twine("unsupported statement: ") + S->getStmtClassName());
    M.assumeBarrier(S);
  }
}

static const Stmt *afterLabel(const Stmt *S) {
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    return Label->getSubStmt();
  const auto *Case = dyn_cast<SwitchCase>(S);
  return Case ? Case->getSubStmt() : nullptr;
}

void Executor::runSequence(ArrayRef<const Stmt *> Statements, Scope Within) {
  for (const Stmt *Next : Statements) {
    passErrors(Next->getBeginLoc(), Next);
    for (; afterLabel(Next); Next = afterLabel(Next))
      land(Next, Within);
    run(Next);
  }
}

/// A statement that Clang rejected is missing from the AST.
void Executor::passErrors(SourceLocation Before, const Stmt *Where) {
  if (Top->Errors.empty())
    return;
  const SourceManager &Sources = M.AST.getSourceManager();
  const SourceLocation Here = Sources.getExpansionLoc(Before);
  const Stmt *Previous = nullptr;
  for (const Statement &Earlier : llvm::reverse(M.Trace.Statements))
    if (Earlier.At.Stack == M.Stack && Earlier.At.Where != Where) {
      Previous = Earlier.At.Where;
      break;
    }
  const SourceLocation Since = Sources.getExpansionLoc(
      (Previous ? Previous : Top->Function->getBody())->getBeginLoc());
  if (any_of(Top->Errors, [&](const ParseError *Error) {
        return Sources.isPointWithin(Sources.getExpansionLoc(Error->Loc), Since,
                                     Here);
      }))
    M.assumeBarrier(Where);
}

void Executor::runSwitch(const SwitchStmt &Switch) {
  run(Switch.getInit());
  run(Switch.getConditionVariableDeclStmt());
  const Expr *Subject = Switch.getCond();
  const Value Selector = evaluate(Subject);
  const Scope Within = scope();
  if (!Within.Entry)
    return;

  const void *Otherwise = &Switch;
  const PathCondition *Unmatched = Within.Entry;
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Otherwise = Label;
      continue;
    }
    const IntType Type = M.Layout.intType(Subject->getType());
    const Value Low = evaluate(Case->getLHS());
    const Value Matches =
        Case->getRHS() ? Values.negate(Values.either(
                             Values.apply(Op::Less, Type, Selector, Low),
                             Values.apply(Op::Less, Type,
                                          evaluate(Case->getRHS()), Selector)))
                       : Values.apply(Op::Equal, Type, Selector, Low);
    if (const PathCondition *Here =
            M.Trace.Paths.assume(Within.Entry, Matches, Subject))
      Jumps.push_back({Label, {Here, M.Now.Locals}});
    Unmatched =
        M.Trace.Paths.assume(Unmatched, Values.negate(Matches), Subject);
  }
  M.Now.Path = Unmatched;
  jump(Otherwise);

  const llvm::SaveAndRestore<const void *> Breaks(Top->BreakTarget, &Switch);
  const Stmt *Body = Switch.getBody();
  if (const auto *Block = dyn_cast<CompoundStmt>(Body))
    runSequence({Block->body_begin(), Block->body_end()}, Within);
  else
    runSequence(Body, Within);
  land(&Switch, Within);
}

void Executor::runReturn(const ReturnStmt &Return) {
  if (const Expr *Result = Return.getRetValue()) {
    if (Result->getType()->isVoidType())
      evaluate(Result);
    else
      initialize(Top->Result, Top->Function->getReturnType(), Result);
  }
  if (CallDepth == 0 && M.recording())
    M.Trace.Exits.push_back(M.event(&Return));
  jump(Top);
}

void Executor::runAsm(const GCCAsmStmt &Asm) {
  SmallVector<Value> Places, Operands;
  for (unsigned Index = 0; Index < Asm.getNumOutputs(); ++Index) {
    const Expr *Output = Asm.getOutputExpr(Index);
    Places.push_back(evaluate(Output));
    Operands.push_back(Asm.isOutputPlusConstraint(Index)
                           ? loadFrom(Output, Places.back())
                           : Values.constant(0));
  }
  for (unsigned Index = 0; Index < Asm.getNumInputs(); ++Index)
    Operands.push_back(evaluate(Asm.getInputExpr(Index)));
  if (!M.Now.Path)
    return;
  Device.runPtx(Asm, Operands);
  for (unsigned Index = 0; Index < Asm.getNumOutputs(); ++Index)
    Mem.store(Places[Index], Asm.getOutputExpr(Index)->getType(),
              Operands[Index], Asm.getOutputExpr(Index));
}

void Executor::declare(const VarDecl &Variable) {
  if (!Variable.hasLocalStorage() || Variable.hasAttr<CUDASharedAttr>())
    return;
  const Expr *Init = Variable.getInit();
  if (Init && Variable.getType()->isReferenceType()) {
    const Value Referent = evaluate(Init);
    Top->Places[&Variable] = Referent;
  } else {
    const Value Address = allocate(&Variable);
    if (Variable.getType()->isConstantArrayType() &&
        Types::hasLayout(Variable.getType()))
      Address->Pointee->Decl = &Variable;
    if (Init)
      initialize(Address, Variable.getType(), Init);
  }
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Binding : Decomposition->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(*Holder);
}

} // namespace warptidy
