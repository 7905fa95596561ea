#include "analysis/queries/WitnessSearch.h"
#include <map>

namespace warptidy {

void WitnessSearch::reach(const PathCondition &Place, unsigned Who) {
  for (const PathCondition *Step : Place.steps())
    require(Goal::holds(Step->Condition, Who));
}

void WitnessSearch::avoid(const PathCondition &Place, unsigned Who) {
  if (Place.Threads.contains(Who))
    require(Goal::holds(Trace.Paths.condition(&Place, Trace.Paths.root()), Who,
                        false));
}

std::optional<Valuation> WitnessSearch::solve(Interval Data) {
  for (const Goal &Each : Goals)
    mention(Each.Subject);
  for (const Value Fact : Trace.Facts)
    require(Goal::holds(Fact, Thread));
  for (const Event &Failure : Trace.Failures) {
    // An assertion that fails whatever the input marks dead code.
    if (Failure.Path->Exact || (variesBy(*Failure.Path) & origin::Untracked))
      continue;
    avoid(*Failure.Path, Thread);
    avoid(*Failure.Path, Other);
  }
  return warptidy::solve(Goals, Trace.threads(), Data);
}

Witness WitnessSearch::describe(Valuation &Found) const {
  std::map<std::string, int64_t> Inputs;
  for (const Value Subject : Mentioned)
    forEachNode(Subject, [&](Value Part) {
      const auto Name = Trace.Names.find(Part);
      if (Name != Trace.Names.end() && !Name->second.empty())
        Inputs[Name->second] = Found.evaluate(Part, Thread);
    });
  return {Thread,
          Other,
          {Inputs.begin(), Inputs.end()},
          std::make_shared<Valuation>(Found)};
}

bool reaches(Valuation &Run, const PathCondition &Place, unsigned Thread) {
  return Place.Threads.contains(Thread) &&
         (Place.Exact ||
          llvm::all_of(Place.steps(), [&](const PathCondition *Step) {
            return Run.evaluate(Step->Condition, Thread);
          }));
}

Origins variesBy(const PathCondition &Place) {
  Origins All = 0;
  for (const PathCondition *Step : Place.steps())
    All |= Step->Condition->VariesBy;
  return All;
}

bool mayDiffer(Value Condition) {
  const Origins By = Condition->VariesBy;
  return !Condition->Uniform && !(By & origin::Untracked) &&
         (!(By & origin::Computed) || (By & origin::Input));
}

bool canJudgeMask(const WarpCall &Call) {
  return Call.Mask && !Call.InLibrary &&
         !(variesBy(*Call.Path) & origin::Untracked);
}

} // namespace warptidy
