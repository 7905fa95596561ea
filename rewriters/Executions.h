// What the engine's runs show of a function's statements. That finds where a
// wait is needed and what is visibly wrong. It proves nothing right.

#ifndef WARPTIDY_REWRITERS_EXECUTIONS_H
#define WARPTIDY_REWRITERS_EXECUTIONS_H

#include "analysis/UnitAnalysis.h"

namespace warptidy {

inline Spot spotOf(const Event &Occurrence) {
  return {Occurrence.At.Where, Occurrence.At.Stack->Callee};
}

/// The outermost condition of \p Place on which threads differ, if any.
const PathCondition *firstSplit(const PathCondition *Place);

class Executions {
public:
  explicit Executions(const UnitAnalysis &Unit) : Unit(Unit) {}

  /// Of the runs that enter \p Function.
  std::vector<Retraced> &tracesOf(const clang::FunctionDecl &Function);
  /// Why the traces do not show all of \p Function, if they do not.
  std::optional<std::string> doubtAbout(const clang::FunctionDecl &Function);

  /// A condition that keeps some threads from \p Statement, or from its end;
  /// null if the whole block came in every run.
  const PathCondition *splitBefore(Spot Statement, bool AtEnd = false);
  /// How often it runs, over all traces.
  size_t frequency(Spot Statement) { return of(Statement).size(); }

private:
  FunctionTraces &functionOf(const clang::FunctionDecl &Declaration);
  llvm::ArrayRef<const Statement *> of(Spot Statement);

  const UnitAnalysis &Unit;
  std::map<clang::SourceLocation, std::shared_ptr<FunctionTraces>> Functions;
};

} // namespace warptidy

#endif
