// One parse of one translation unit: what goes in, and the plain data that
// comes out.

#ifndef WARPTIDY_DRIVER_PARSE_UNIT_H
#define WARPTIDY_DRIVER_PARSE_UNIT_H

#include "driver/build/BuildCommand.h"
#include "driver/report/Report.h"

namespace warptidy {

struct Unit {
  BuildCommand Command;
  /// The second parse of a CUDA file whose code tests `__CUDA_ARCH__`.
  bool IsHostPass = false;
  LaunchShapes LaunchesElsewhere = {};

  bool isDeviceSide() const { return Command.IsCuda && !IsHostPass; }
};

struct UnitResult {
  /// Why the unit could not be parsed at all; otherwise empty.
  std::string Failure;
  std::vector<ReportedFinding> Findings;
  std::vector<ReportedKernel> Kernels;
  std::vector<PlacedMessage> Errors;
  /// The user's files that were read, each with the hash of its text.
  std::map<std::string, uint64_t> Files;
  LaunchShapes Launches;
  std::set<std::string> WantedLaunches;
  bool TestsArchitecture = false;

  static auto fields(auto &Self) {
    return std::tie(Self.Failure, Self.Findings, Self.Kernels, Self.Errors,
                    Self.Files, Self.Launches, Self.WantedLaunches,
                    Self.TestsArchitecture);
  }
};

} // namespace warptidy

#endif
