// A run over a project: every unit that it takes to see the code that was asked
// for, with their results, and the one report that these add up to.

#ifndef WARPTIDY_PIPELINE_CHECK_RUN_H
#define WARPTIDY_PIPELINE_CHECK_RUN_H

#include "pipeline/check/Analyser.h"
#include "pipeline/unit/UnitResult.h"
#include "project/Project.h"
#include "project/build/Build.h"

namespace warptidy {

class Baseline;

struct Run {
  Project &Sources;
  Analyser &Workers;
  std::vector<Unit> Units = {};
  /// One for each unit.
  std::vector<UnitResult> Results = {};
  /// These are listed, and not parsed.
  std::vector<BuildCommand> HipOnly = {};
  /// What the build files show, with no parse.
  std::vector<ReportedFinding> BuildFindings = {};
  /// Those that may name architectures, each with its target CUDA version.
  std::map<std::string, unsigned> BuildFiles = {};
  /// Likewise the sources that name a header which CUDA once had.
  std::map<std::string, unsigned> OldIncluders = {};
  /// By a launch's key, the main files of the units that have it.
  std::map<std::string, std::set<std::string>> Launchers = {};
  /// The results hold for these texts.
  FileTexts Texts = {};
  Shard Part = {};
  /// What it accepts is neither reported nor repaired.
  const Baseline *Accepted = nullptr;
};

/// Keeps those that lie where their check is on.
llvm::Error addBuildFaults(Run &Current, llvm::ArrayRef<BuildFault> Faults);

/// Adds a unit and its result for each.
llvm::Error analyseCommands(Run &Current,
                            llvm::ArrayRef<BuildCommand> Commands);

/// Fills in the units and their results.
llvm::Error analyseProject(Run &Current);

/// Merges the results by place, and keeps what the user asked about. A baseline
/// is written from findings that are not grouped.
Report mergeResults(const Run &Current, bool Groups = true);

} // namespace warptidy

#endif
