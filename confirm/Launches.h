// Launches that no program made: those that a user describes, and those that
// are made up from a kernel's signature and a finding's witness.

#ifndef WARPTIDY_CONFIRM_LAUNCHES_H
#define WARPTIDY_CONFIRM_LAUNCHES_H

#include "checkers/common/Claim.h"
#include "confirm/ir/Signature.h"
#include "emulator/retarget/Ir.h"

namespace warptidy {

/// What a launch file says about a number or a buffer.
struct GivenValue {
  /// They repeat to fill a buffer.
  std::vector<long double> Numbers;
  /// Or a buffer's bytes.
  std::string Bytes = {};
  bool IsBuffer = false;
  /// In elements; 0 for as many as were given.
  uint64_t Count = 0;
  /// "file:line", or empty for a value of the witness.
  std::string Where = {};
};

struct LaunchDescription {
  std::string Kernel, Where;
  device::Shape Grid = {1, 1, 1}, Block = {1, 1, 1}, BlockIndex = {};
  uint64_t SharedBytes = 0;
  /// By the name of a parameter, a member of one, or a device variable.
  std::map<std::string, GivenValue> Arguments = {};

  /// Scopes do not count, on either side.
  bool describes(llvm::StringRef Name) const {
    return emulator::withoutScope(Kernel) == emulator::withoutScope(Name);
  }
};

/// What \p Given leaves out is made up. Fails on a name that the kernel lacks.
llvm::Expected<device::LaunchData> realise(const LaunchDescription &Given,
                                           const device::Signature &Takes);

LaunchDescription describeWitness(const Claim &Witness,
                                  const device::Signature &Takes);
/// Launches with the witness's values and different data, likeliest first.
std::vector<device::LaunchData> makeUpLaunches(const Claim &Witness,
                                               const device::Signature &Takes);
/// Launches with nothing of the witness's data. A fault that all of them show
/// needs none.
std::vector<device::LaunchData>
makeUpVariedLaunches(const Claim &Witness, const device::Signature &Takes);

/// docs/confirming.md describes the format.
llvm::Expected<std::vector<LaunchDescription>>
readLaunchFile(const std::string &Path);
/// An entry for the user to fill in.
std::string launchEntry(const LaunchDescription &Known,
                        const device::Signature &Takes);
std::string launchFileOf(llvm::ArrayRef<std::string> Entries);

} // namespace warptidy

#endif
