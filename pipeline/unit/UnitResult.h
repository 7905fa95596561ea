// The plain data that comes out of one parse of one translation unit.

#ifndef WARPTIDY_PIPELINE_UNIT_UNITRESULT_H
#define WARPTIDY_PIPELINE_UNIT_UNITRESULT_H

#include "frontend/Unit.h"
#include "report/Report.h"

namespace warptidy {

struct UnitResult {
  /// Why the unit could not be parsed at all; otherwise empty.
  std::string Failure;
  /// Time, or the first header that was not found.
  Need Needs;
  std::vector<ReportedFinding> Findings;
  std::vector<ReportedKernel> Kernels;
  std::vector<PlacedMessage> Errors;
  /// The user's files that were read, each with the hash of its text.
  std::map<std::string, uint64_t> Files;
  LaunchShapes Launches;
  /// From a launch's key to the name of its kernel.
  std::map<std::string, std::string> WantedLaunches;
  bool TestsArchitecture = false;
  /// The device functions that no kernel calls, each with its name.
  std::vector<PlacedMessage> Functions;
  /// What would turn on hidden kernel code, the most promising first.
  std::vector<Switches> Untried;
  /// The architectures of the build that need a parse of their own.
  std::vector<std::string> OtherTargets;
  /// The parse saw no kernel, and Kernels are those under a false `#if`.
  bool AreKernelsHidden = false;

  static auto fields(auto &Self) {
    return std::tie(Self.Failure, Self.Needs, Self.Findings, Self.Kernels,
                    Self.Errors, Self.Files, Self.Launches, Self.WantedLaunches,
                    Self.TestsArchitecture, Self.Functions, Self.Untried,
                    Self.OtherTargets, Self.AreKernelsHidden);
  }
};

} // namespace warptidy

#endif
