// What a driver can tell the analysis of one translation unit, and what it
// learns back about the unit's kernels.

#ifndef WARPTIDY_ANALYSIS_UNITFACTS_H
#define WARPTIDY_ANALYSIS_UNITFACTS_H

#include "analysis/Undecided.h"
#include "analysis/launches/Launch.h"
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace warptidy {

/// Launches by kernel. A key names one kernel in every translation unit.
using LaunchShapes = std::map<std::string, std::set<HostLaunch>>;

struct ParseError {
  clang::SourceLocation Loc;
  std::string Message;
};

struct UnitFacts {
  /// Overrides what the launches say.
  std::optional<Dim3> Block;
  /// Launches in the run's other files.
  LaunchShapes LaunchesElsewhere;
  /// Clang drops a statement that it rejects, and that may be a barrier.
  std::vector<ParseError> Errors;
  /// Whether a name stands in a source of the project that this unit does not
  /// read. Given a file, only in those that are compiled together with that
  /// one. Unset where the project is not known.
  std::function<bool(llvm::StringRef Name, llvm::StringRef File)>
      IsInOtherFiles = nullptr;
  /// Those that the build names, such as 90 for sm_90.
  std::vector<unsigned> Architectures = {};
};

enum class Coverage { Analysed, Partial, Skipped };

/// One kernel in the source, over all its instantiations.
struct KernelSummary {
  std::string Name;
  clang::SourceLocation Loc;
  Coverage Status = Coverage::Analysed;
  /// Why the status is not Analysed.
  std::string Reason;
  /// An error kept Clang from reading some of its statements.
  bool HasUnreadCode = false;
  /// The keys under which other files may launch it.
  std::vector<std::string> WantedLaunches;
  /// Why it is not proved; empty if it is.
  Doubts Open = {};
  /// The block shapes that it was run with.
  std::set<Dim3> Blocks = {};
  /// It is a device function that no kernel of the unit calls.
  bool IsFunction = false;
};

} // namespace warptidy

#endif
