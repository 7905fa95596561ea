// The checks that are linked in, and what each has said of itself.

#ifndef WARPTIDY_CHECKERS_COMMON_CHECKS_H
#define WARPTIDY_CHECKERS_COMMON_CHECKS_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace warptidy {

struct CheckTraits {
  /// The side of a CUDA file that it must see. One that sees both counts as a
  /// host check in every other way.
  enum { Device, Host, Both } Side = Device;
  /// How `confirm` shows its findings: by the Claim of each, by making the
  /// call fail, or by the emulator's detector of the same name.
  enum {
    ByClaim,
    FailedCall,
    DetectedInRun,
    NoExperiment
  } Experiment = ByClaim;
  /// Stands for its findings in functions where a summary groups them by cause.
  /// If it is empty, each message does.
  llvm::StringRef Cause = {};
};

/// For a Registration.
void addCheck(llvm::StringRef Check, CheckTraits Traits);

/// In order.
std::vector<std::string> allChecks();
/// A name from another release's report gets the defaults.
CheckTraits traitsOf(llvm::StringRef Check);
inline bool isHostCheck(llvm::StringRef Check) {
  return traitsOf(Check).Side != CheckTraits::Device;
}
inline constexpr llvm::StringLiteral BuildCheck = "cuda-host-code-in-nvcc";
inline constexpr llvm::StringLiteral RemovedCheck = "cuda-removed-feature";

} // namespace warptidy

#endif
