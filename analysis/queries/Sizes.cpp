#include "analysis/queries/Sizes.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace warptidy {

bool dependsOnSize(const PathCondition &Place) {
  return any_of(Place.steps(), [](const PathCondition *Step) {
    const Value Test = Step->Condition;
    return !Test->isConcrete() && !Test->Uniform && !Test->VariesBy;
  });
}

static bool isParameterSymbol(Value Part) {
  return Part->Kind == Op::Symbol && Part->From == origin::Parameter;
}

SmallVector<Value> testedSizes(const KernelTrace &Trace) {
  SetVector<Value, SmallVector<Value>> Tested;
  for (const Value Fact : Trace.Facts)
    if (Fact->From == origin::Parameter)
      forEachNode(Fact, [&](Value Part) {
        if (isParameterSymbol(Part))
          Tested.insert(Part);
      });
  return Tested.takeVector();
}

bool hasOnlySizes(const PathCondition &Place, ArrayRef<Value> Sizes) {
  bool Only = true;
  for (const PathCondition *Step : Place.steps())
    if (!Step->Condition->Uniform)
      forEachNode(Step->Condition, [&](Value Part) {
        Only &= !isParameterSymbol(Part) || is_contained(Sizes, Part);
      });
  return Only;
}

} // namespace warptidy
