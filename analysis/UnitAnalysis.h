// Runs the engine on every kernel of a translation unit. All kernel checks
// share one of these.

#ifndef WARPTIDY_ANALYSIS_UNITANALYSIS_H
#define WARPTIDY_ANALYSIS_UNITANALYSIS_H

#include "analysis/KernelRun.h"
#include "analysis/convergence/Waits.h"
#include "analysis/launches/FindLaunches.h"

namespace clang {
class Sema;
} // namespace clang

namespace warptidy {

class StandIns;
struct StandIn;

struct Retraced {
  std::unique_ptr<KernelTrace> Trace;
  /// A variation on an assumed shape: it shows who is where, not what races.
  bool OtherShape;
};

/// The traces that enter a function, and the executions of its statements.
struct FunctionTraces {
  clang::SourceLocation Written;
  std::vector<Retraced> Traces;
  std::map<Spot::Key, std::vector<const Statement *>> Statements;
};

class UnitAnalysis {
public:
  /// Without \p Semantics, templates that are never instantiated are skipped.
  UnitAnalysis(clang::ASTContext &AST, clang::Sema *Semantics, UnitFacts Facts);

  /// The runs with faults.
  llvm::ArrayRef<KernelRun> runs() const { return Runs; }
  llvm::ArrayRef<KernelSummary> kernels() const { return Kernels; }
  /// Of kernels that are defined elsewhere.
  const LaunchShapes &foreignLaunches() const { return Foreign; }

  /// New traces of all runs that enter any instantiation of \p Function: an
  /// edit to it must be right in each, and for arguments that no launch passes.
  std::vector<Retraced> retrace(const clang::FunctionDecl &Function) const;
  /// The same, but shared by the function's repairs: each must undo what it
  /// changes.
  std::shared_ptr<FunctionTraces>
  sharedTraces(const clang::FunctionDecl &Function) const;
  /// Worked out when a repair first asks.
  Convergence &convergence() const;
  /// Also true if it uses a name of an absent library.
  bool hasErrorsIn(const clang::FunctionDecl &Function) const;
  /// Whether it runs in a kernel of which some instantiations were never made.
  bool isPartlyInstantiated(const clang::FunctionDecl &Function) const;

private:
  struct Visit {
    const clang::FunctionDecl *Root;
    Launch Start;
    llvm::DenseSet<clang::SourceLocation> Entered;
  };

  /// One definition in the source, and what there is to run of it.
  struct Subject;

  void analyseKernel(const Subject &Kernel);
  void analyseFunction(const Subject &Function);
  std::vector<Launch> launchesOf(const clang::FunctionDecl &Kernel,
                                 KernelSummary &Summary) const;
  /// Drops the faults of \p Run that are the doing of \p MadeUp's numbers.
  void keepForAnyArguments(KernelRun &Run, StandIns &Maker,
                           const StandIn &MadeUp, const Launch &Start);
  void keep(KernelRun Run);

  clang::ASTContext &AST;
  UnitFacts Facts;
  mutable std::optional<Convergence> ForAllRuns;
  /// Traces are large, and repairs come function by function.
  mutable std::deque<std::shared_ptr<FunctionTraces>> RecentTraces;
  mutable llvm::DenseMap<const clang::FunctionDecl *, bool> HasErrors;
  Launches Local;
  LaunchShapes Foreign;
  std::vector<KernelRun> Runs;
  std::vector<KernelSummary> Kernels;
  std::vector<Visit> Visits;
  llvm::DenseSet<clang::SourceLocation> PartlyInstantiated;
};

} // namespace warptidy

#endif
