// A GPU architecture that a build compiles device code for.

#ifndef WARPTIDY_PROJECT_BUILD_ARCHITECTURE_H
#define WARPTIDY_PROJECT_BUILD_ARCHITECTURE_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>
#include <string>

namespace warptidy {

struct Architecture {
  /// 90 for sm_90.
  unsigned Number = 0;
  /// Those of sm_100, sm_100f and sm_100a.
  enum FeatureSet : uint8_t { Portable, Family, Specific } Features = Portable;

  /// "sm_90a".
  std::string str() const;
  /// What nvcc defines for the device code. Each starts with `__CUDA_ARCH`.
  std::map<std::string, unsigned, std::less<>> macros() const;
  /// The checks are about GPUs from Volta on, whose lanes keep no lockstep.
  bool isChecked() const { return Number >= 70; }
  auto operator<=>(const Architecture &) const = default;
};

/// The newest first.
using Architectures = std::set<Architecture, std::greater<>>;

/// Those that \p Text names as sm_N, compute_N, lto_N or ccN, and those that
/// `all` and `all-major` stand for.
Architectures architecturesIn(llvm::StringRef Text);

/// Whether \p Name is one of the macros of some architecture.
bool describesArchitecture(llvm::StringRef Name);

} // namespace warptidy

#endif
