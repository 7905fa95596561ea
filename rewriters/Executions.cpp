#include "rewriters/Executions.h"
#include "analysis/Syntax.h"

using namespace clang;

namespace warptidy {

const Path *firstSplit(const Path *Place) {
  if (Place)
    for (const Path *Step : Place->steps())
      if (!Step->Condition->Uniform)
        return Step;
  return nullptr;
}

Executions::Function &Executions::functionOf(const FunctionDecl &Declaration) {
  const SourceLocation Written = writtenAt(Declaration);
  const auto [Known, IsNew] = Functions.try_emplace(Written);
  Function &Entry = Known->second;
  if (!IsNew)
    return Entry;
  Entry.Traces = Unit.retrace(Declaration);
  for (const Retraced &Run : Entry.Traces)
    for (const Statement &Made : Run.Log->Statements)
      if (writtenAt(*Made.At.Stack->Callee) == Written)
        Entry.Statements[spotOf(Made).key()].push_back(&Made);
  return Entry;
}

std::vector<Retraced> &Executions::tracesOf(const FunctionDecl &Function) {
  return functionOf(Function).Traces;
}

ArrayRef<const Statement *> Executions::of(Spot Statement) {
  return functionOf(*Statement.Function).Statements[Statement.key()];
}

std::optional<std::string>
Executions::doubtAbout(const FunctionDecl &Function) {
  for (const Retraced &Run : tracesOf(Function))
    if (Run.Log->LostControlFlow)
      return "the kernel '" + Run.Log->Root.getNameAsString() +
             "' is only partly analysed";
  return std::nullopt;
}

const Path *Executions::splitBefore(Spot At, bool AtEnd) {
  for (const Statement *Each : of(At))
    if (const Path *Split = firstSplit(AtEnd ? Each->After : Each->When))
      return Split;
  return nullptr;
}

} // namespace warptidy
