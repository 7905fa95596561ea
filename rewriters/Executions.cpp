#include "rewriters/Executions.h"
#include "analysis/Syntax.h"

using namespace clang;

namespace warptidy {

const PathCondition *firstSplit(const PathCondition *Place) {
  if (Place)
    for (const PathCondition *Step : Place->steps())
      if (!Step->Condition->Uniform)
        return Step;
  return nullptr;
}

FunctionTraces &Executions::functionOf(const FunctionDecl &Declaration) {
  std::shared_ptr<FunctionTraces> &Known = Functions[writtenAt(Declaration)];
  if (!Known)
    Known = Unit.sharedTraces(Declaration);
  return *Known;
}

std::vector<Retraced> &Executions::tracesOf(const FunctionDecl &Function) {
  return functionOf(Function).Traces;
}

ArrayRef<const Statement *> Executions::of(Spot Statement) {
  return functionOf(*Statement.Function).Statements[Statement.key()];
}

std::optional<std::string>
Executions::doubtAbout(const FunctionDecl &Function) {
  if (Unit.isPartlyInstantiated(Function))
    return "some instantiations of the kernel were not analysed";
  for (const Retraced &Run : tracesOf(Function))
    if (Run.Trace->LostControlFlow)
      return "the kernel '" + Run.Trace->Root.getNameAsString() +
             "' is only partly analysed";
  return std::nullopt;
}

const PathCondition *Executions::splitBefore(Spot At, bool AtEnd) {
  for (const Statement *Each : of(At))
    if (const PathCondition *Split =
            firstSplit(AtEnd ? Each->After : Each->Path))
      return Split;
  return nullptr;
}

} // namespace warptidy
