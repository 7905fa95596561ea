#include "analysis/execution/PathCondition.h"

namespace warptidy {

llvm::SmallVector<const PathCondition *> PathCondition::steps() const {
  llvm::SmallVector<const PathCondition *> Steps(Depth);
  for (const PathCondition *Step = this; Step->Parent; Step = Step->Parent)
    Steps[Step->Depth - 1] = Step;
  return Steps;
}

bool PathCondition::includes(Value Truth) const {
  for (const PathCondition *Step = this; Step; Step = Step->Parent)
    if (Step->Condition == Truth)
      return true;
  return false;
}

bool PathCondition::descendsFrom(const PathCondition *Ancestor) const {
  const PathCondition *Step = this;
  while (Step->Depth > Ancestor->Depth)
    Step = Step->Parent;
  return Step == Ancestor;
}

PathTree::PathTree(Algebra &Values) : Values(Values) {
  Nodes.emplace_back().Threads = Values.allThreads();
}

const PathCondition *PathTree::assume(const PathCondition *From,
                                      Value Condition,
                                      const clang::Stmt *Cause) {
  if (!From || Condition->is(0))
    return nullptr;
  if (Condition->isConstant())
    return From;
  if (Condition->Kind == Op::And && Condition->Operands[0]->isBoolean() &&
      Condition->Operands[1]->isBoolean())
    return assume(assume(From, Condition->Operands[0], Cause),
                  Condition->Operands[1], Cause);

  const ThreadSet Threads = From->Threads & Values.mayBe(Condition, true);
  if (Threads.empty() || From->includes(Values.negate(Condition)))
    return nullptr;
  const bool Decided = (Threads & Values.mayBe(Condition, false)).empty();
  if ((Decided && Threads == From->Threads) || From->includes(Condition))
    return From;

  PathCondition &Step = Nodes.emplace_back();
  Step.Parent = From;
  Step.Condition = Condition;
  Step.Cause = Cause;
  Step.Threads = Threads;
  Step.Exact = From->Exact && Decided;
  Step.Depth = From->Depth + 1;
  return &Step;
}

const PathCondition *PathTree::assumeIteration(const PathCondition *From,
                                               Value Condition,
                                               const clang::Stmt *Cause,
                                               bool First) {
  const size_t Before = Nodes.size();
  const PathCondition *Iteration = assume(From, Condition, Cause);
  for (PathCondition &Step : llvm::drop_begin(Nodes, Before)) {
    Step.EntersLoop = First;
    Step.RepeatsLoop = !First;
  }
  return Iteration;
}

Value PathTree::condition(const PathCondition *Place,
                          const PathCondition *Ancestor) const {
  assert(Place->descendsFrom(Ancestor));
  llvm::SmallVector<Value> Conditions;
  for (; Place->Depth > Ancestor->Depth; Place = Place->Parent)
    Conditions.push_back(Place->Condition);
  // Outermost first, so that the paths of one loop share their nodes.
  Value All = Values.constant(1);
  for (const Value Each : llvm::reverse(Conditions))
    All = Values.both(All, Each);
  return All;
}

} // namespace warptidy
