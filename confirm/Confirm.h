// The command `confirm`: an experiment for each finding, and its verdict.

#ifndef WARPTIDY_CONFIRM_CONFIRM_H
#define WARPTIDY_CONFIRM_CONFIRM_H

#include "support/Workers.h"
#include <string>

namespace warptidy {

struct Report;
struct Run;

enum class Venue { Any, Gpu, Emulator };

struct ConfirmOptions {
  Venue On = Venue::Any;
  /// Each is empty if it was not given.
  std::string Bundle, Results, LaunchFile;
  std::string CudaPath = {};
  WorkerLimits Limits = {};
  std::vector<std::string> ProgramArguments = {};
};

/// Gives each finding of \p Outcome that has an experiment its confirmation.
llvm::Error confirmFindings(const ConfirmOptions &Given, Run &Current,
                            Report &Outcome);

} // namespace warptidy

#endif
