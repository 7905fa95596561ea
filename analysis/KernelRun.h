// One kernel under one launch: its trace and the faults in it.

#ifndef WARPTIDY_ANALYSIS_KERNELRUN_H
#define WARPTIDY_ANALYSIS_KERNELRUN_H

#include "analysis/UnitFacts.h"
#include "analysis/queries/Faults.h"
#include <memory>

namespace warptidy {

struct KernelRun {
  std::unique_ptr<const KernelTrace> Trace;
  std::vector<Race> Races = {};
  std::vector<Divergence> Divergences = {};
  std::vector<Deadlock> Deadlocks = {};
  std::vector<BadShift> Shifts = {};
  std::vector<BadMask> Masks = {};
  std::vector<GridRace> GridRaces = {};
  std::vector<Overrun> Overruns = {};
  std::vector<UnwrittenRead> Unwritten = {};
  /// The trace had too many accesses to compare them all.
  bool RanOut = false;
  /// Empty if the kernel is proved for this launch.
  Doubts Open = {};
  /// The template arguments, if they were made up.
  std::string StandInArguments = {};
  /// The steps that it took, with those of other shapes that were tried.
  unsigned Cost = 0;

  bool hasFaults() const {
    return !Races.empty() || !Divergences.empty() || !Deadlocks.empty() ||
           !Shifts.empty() || !Masks.empty() || !GridRaces.empty() ||
           !Overruns.empty() || !Unwritten.empty();
  }
};

/// Where \p Start gives no block shape, the one that suits the kernel best is
/// assumed, and a fault counts only if it shows under all that suit it as well.
KernelRun runKernel(const clang::FunctionDecl &Kernel, const Launch &Start,
                    llvm::ArrayRef<ParseError> Errors);

/// The traces under the other block shapes that suit as well as \p Chosen's.
std::vector<std::unique_ptr<KernelTrace>>
tracesThatSuit(const KernelTrace &Chosen, const Launch &Start,
               llvm::ArrayRef<ParseError> Errors);

/// A device function that no kernel calls, in one warp. Its arguments may
/// differ between threads, so only the races that its own use of the thread's
/// index causes are judged, and its shifts.
KernelRun runFunction(const clang::FunctionDecl &Function,
                      llvm::ArrayRef<ParseError> Errors);

} // namespace warptidy

#endif
