#include "analysis/launches/Examples.h"
#include "analysis/Syntax.h"

using namespace clang;

namespace warptidy {
namespace {

/// A comparison with a constant that had a known outcome.
struct HostBound {
  const BinaryOperator *Test;
  bool Outcome;
  int64_t Constant;
};

} // namespace

/// The facts stand for the tests of an argument, and a flag or a status, which
/// is compared with 0, is no size.
static void collectBounds(const HostValues &Host, const Expr *Test,
                          bool Outcome, ArrayRef<const Expr *> Arguments,
                          SmallVectorImpl<HostBound> &Bounds) {
  Test = Test->IgnoreParenCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(Test);
      Unary && Unary->getOpcode() == UO_LNot)
    return collectBounds(Host, Unary->getSubExpr(), !Outcome, Arguments,
                         Bounds);
  const auto *Binary = dyn_cast<BinaryOperator>(Test);
  const auto IsArgument = [&](const Stmt &Part) {
    return variableOf(&Part) && llvm::any_of(Arguments, [&](const Expr *Each) {
             return namedVariable(Each) == variableOf(&Part);
           });
  };
  if (!Binary)
    return;
  for (const Expr *Side : {Binary->getLHS(), Binary->getRHS()})
    if (Binary->isLogicalOp())
      collectBounds(Host, Side, Outcome, Arguments, Bounds);
    else if (const std::optional<int64_t> Constant = Host.constantOf(Side);
             Binary->isComparisonOp() && Constant > 0 &&
             !anyPart(Test, IsArgument))
      Bounds.push_back({Binary, Outcome, *Constant});
}

/// Each check of a status is a guard of all later launches, and is no bound.
static SmallVector<HostBound> boundsOf(const HostValues &Host,
                                       ArrayRef<HostGuard> Guards,
                                       ArrayRef<const Expr *> Arguments) {
  const auto Collect = [&](const HostGuard &Each, ArrayRef<const Expr *> Passed,
                           SmallVectorImpl<HostBound> &Bounds) {
    if (Each.Test && !Each.Test->isValueDependent())
      collectBounds(Host, Each.Test, Each.Outcome, Passed, Bounds);
  };
  const auto UpToLastBound = [&](size_t Count) {
    return Count ? Guards[Count - 1].UpToLastBound : 0;
  };
  size_t Judged = Guards.size();
  while (!UpToLastBound(Judged))
    --Judged;
  for (; Judged < Guards.size(); ++Judged) {
    SmallVector<HostBound> Own;
    Collect(Guards[Judged], {}, Own);
    Guards[Judged].UpToLastBound =
        Own.empty() ? *UpToLastBound(Judged) : Judged + 1;
  }
  SmallVector<HostBound> Bounds;
  for (size_t Count = Guards.size(); (Count = *UpToLastBound(Count));)
    Collect(Guards[--Count], Arguments, Bounds);
  return Bounds;
}

void addExamples(const HostValues &Host, const HostValues::Assumptions &Known,
                 ArrayRef<HostGuard> Guards, const Expr *Grid,
                 ArrayRef<const Expr *> Arguments, Launch &Start) {
  const SmallVector<HostBound> Bounds = boundsOf(Host, Guards, Arguments);
  std::set<int64_t, std::greater<>> Inputs{AnySize};
  for (const HostBound &Each : Bounds)
    Inputs.insert({Each.Constant - 1, Each.Constant});
  const auto Input = llvm::find_if(Inputs, [&](int64_t Size) {
    return llvm::none_of(Bounds, [&](const HostBound &Each) {
      return Host.example(Each.Test, std::nullopt, Known, Size)
          .Possible.contains(!Each.Outcome);
    });
  });

  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (Start.Grid[Axis])
      Start.HasManyBlocks[Axis] = Start.Grid[Axis] > 1;
    else if (Input != Inputs.end())
      if (const Numbers Blocks = Host.example(Grid, Axis, Known, *Input);
          !Blocks.Possible.empty() &&
          (*Blocks.Possible.rbegin() > 1 || *Input != AnySize))
        Start.HasManyBlocks[Axis] = *Blocks.Possible.rbegin() > 1;
  if (Input == Inputs.end())
    return;
  for (auto [Passed, Written] : llvm::zip(Start.Arguments, Arguments)) {
    if (Passed.Constant || !Written->getType()->isIntegerType())
      continue;
    const Numbers Some = Host.example(Written, std::nullopt, Known, *Input);
    if (Some.Complete && !Some.Possible.empty())
      Passed.Example =
          Some.Possible.contains(*Input) ? *Input : *Some.Possible.rbegin();
  }
}

} // namespace warptidy
