// What a driver can tell the analysis of one translation unit, and what it
// learns back about the unit's kernels.

#ifndef WARPTIDY_ANALYSIS_UNITFACTS_H
#define WARPTIDY_ANALYSIS_UNITFACTS_H

#include "cuda/Dim3.h"
#include "clang/Basic/SourceLocation.h"
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace warptidy {

/// Block shapes by kernel. A key names one kernel in every translation unit.
using LaunchShapes = std::map<std::string, std::set<Dim3>>;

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
  /// The keys under which a launch in another file would replace an assumed
  /// block shape.
  std::vector<std::string> WantedLaunches;
};

} // namespace warptidy

#endif
