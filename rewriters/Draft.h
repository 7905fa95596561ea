// One repair of device code in the making: its edits, what it rests on, and
// what it has had to assume.

#ifndef WARPTIDY_REWRITERS_DRAFT_H
#define WARPTIDY_REWRITERS_DRAFT_H

#include "rewriters/Executions.h"
#include "rewriters/Repair.h"
#include "rewriters/SourceEditor.h"

namespace warptidy {

class Draft {
public:
  Draft(const UnitAnalysis &Unit, const clang::FunctionDecl &Function);

  /// \p Fact completes "assuming that", and makes the repair unsafe.
  void assume(const llvm::Twine &Fact) { Assumptions.insert(Fact.str()); }
  /// For a run whose template arguments were made up.
  void assumeStandInFits(const KernelRun &Run);
  void relyOn(const clang::FunctionDecl &Function);

  /// Readies a new wait in \p Function, for threads that differ by no more than
  /// \p Scope. Where other waits pair threads up by rules of their own, a new
  /// one can deadlock with them: that is an error if a run shows it, and else
  /// an assumption. Barriers from \p Lifted on are the repair's own business.
  llvm::Error allowWaitIn(const clang::FunctionDecl &Function, Divergent Scope,
                          clang::SourceLocation Lifted = {});
  /// The runs have shown it; assumes it unless it holds by construction.
  void requireWholeBlock(Spot Statement, bool AtEnd = false);
  bool provesWholeBlock(Spot Statement, bool AtEnd = false);

  /// Where threads leave or wait in the rewritten code matters to the rest of
  /// the function, so the repair is not local.
  void noteChangedFlow() { KeepsFlow = false; }

  Repair finish(std::string Action) const;
  /// For a repair that only adds waits and the variables for them, or names the
  /// lanes of a wait. Others of its kind stay right beside it.
  Repair finishLocal(std::string Action) const;

  const UnitAnalysis &Unit;
  Convergence &Code;
  SourceEditor Editor;
  Executions Runs;

private:
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Assumptions;
  Territory Ground;
  bool KeepsFlow = true;
};

/// Only device code may wait, and this is compiled for the host too.
bool isAlsoHostCode(const clang::FunctionDecl &Function);
std::string quoted(const clang::FunctionDecl &Function);

} // namespace warptidy

#endif
