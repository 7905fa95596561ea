#include "rewriters/Draft.h"
#include "analysis/Syntax.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/Path.h"

using namespace clang;
using llvm::createStringError;

namespace warptidy {

bool isAlsoHostCode(const FunctionDecl &Function) {
  if (!isLambdaCallOperator(&Function))
    return Function.hasAttr<CUDAHostAttr>() || Function.isConstexpr();
  if (isDeviceCode(Function))
    return hasWritten<CUDAHostAttr>(Function);
  const auto *Outer =
      dyn_cast_or_null<FunctionDecl>(Function.getParentFunctionOrMethod());
  return !Outer || !runsOnDevice(*Outer) || isAlsoHostCode(*Outer);
}

std::string quoted(const FunctionDecl &Function) {
  return isLambdaCallOperator(&Function)
             ? "the lambda"
             : "'" + Function.getNameAsString() + "'";
}

Draft::Draft(const UnitAnalysis &Unit, const FunctionDecl &Function)
    : Unit(Unit), Code(Unit.convergence()), Editor(Code.Index), Runs(Unit) {
  relyOn(Function);
}

void Draft::assumeStandInFits(const KernelRun &Run) {
  if (!Run.StandInArguments.empty())
    assume("the template's real arguments need the same as " +
           Run.StandInArguments);
}

void Draft::relyOn(const FunctionDecl &Function) {
  for (const FunctionDecl *Each : Code.Calls.withCallers(Function))
    Ground.Functions.insert(
        llvm::sys::path::filename(writtenAt(*Each).printToString(
                                      Each->getASTContext().getSourceManager()))
            .str());
}

static bool enters(const KernelTrace &Trace, const FunctionDecl &Function) {
  return llvm::any_of(Trace.Calls, [&](const CallSite &Call) {
    return writtenAt(*Call.Callee) == writtenAt(Function);
  });
}

llvm::Error Draft::allowWaitIn(const FunctionDecl &Function, Divergent Scope,
                               SourceLocation Lifted) {
  relyOn(Function);
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const auto IsLifted = [&](const Divergence &Fault) {
    return Lifted.isValid() && Fault.Split->Cause &&
           liesIn(Fault.Split->Cause->getBeginLoc(),
                  {Lifted, Function.getEndLoc()}, Sources);
  };
  for (const KernelRun &Run : Unit.runs())
    for (const Divergence &Fault : Run.Divergences)
      if (Fault.Kind != Divergence::Returned && !IsLifted(Fault) &&
          enters(*Run.Trace, Function))
        return createStringError("a divergent barrier in " +
                                 quoted(Run.Trace->Root) +
                                 " must be repaired first");
  for (const FunctionDecl *Each : Code.Calls.withCallers(Function)) {
    if (Unit.hasErrorsIn(*Each))
      return createStringError(quoted(*Each) + " has errors");
    if (Unit.isPartlyInstantiated(*Each))
      assume("the instantiations that were not analysed need the same repair");
    if (Code.Waiting.inBodyOf(*Each).Protocol)
      assume("no thread comes here while another waits for it at a lock, a "
             "flag or a named barrier");
    const bool IsOwn = writtenAt(*Each) == writtenAt(Function);
    if ((IsOwn || Lifted.isInvalid()) &&
        Code.Waiting.ofBarriers(*Each, Lifted) > Scope)
      assume("the kernel's other barriers do not diverge");
  }
  return llvm::Error::success();
}

bool Draft::provesWholeBlock(Spot Statement, bool AtEnd) {
  const Jumps Leaves = Code.Levels.at(Statement).Leaves;
  return (!AtEnd || std::max({Leaves.Break, Leaves.Continue, Leaves.Return}) <=
                        Divergent::No) &&
         Code.Levels.isReachedByWholeBlock(Statement);
}

void Draft::requireWholeBlock(Spot Statement, bool AtEnd) {
  const FunctionDecl &Function = *Statement.Function;
  if (provesWholeBlock(Statement, AtEnd))
    return;
  if (Function.hasAttr<CUDAGlobalAttr>() ||
      Code.Calls.callersOf(Function) == Callers::Seen)
    assume("the whole block gets there with every launch, input and build");
  else
    assume("every caller of " + quoted(Function) +
           " gets there with the whole block");
}

Repair Draft::finish(std::string Action) const {
  Repair Result{Editor.edits(), {}, std::move(Action), true, Ground};
  Result.Ground.IsRewritten = !Editor.onlyAddsStatements();
  for (const std::string &Fact : Assumptions)
    Result.assume(Fact);
  return Result;
}

Repair Draft::finishLocal(std::string Action) const {
  Repair Result = finish(std::move(Action));
  if (Result.Ground.IsRewritten && KeepsFlow)
    Result.Ground.UniqueNames = Editor.uniqueNames();
  return Result;
}

} // namespace warptidy
