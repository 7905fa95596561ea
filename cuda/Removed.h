// What CUDA has removed, in which major version, and what takes its place.

#ifndef WARPTIDY_CUDA_REMOVED_H
#define WARPTIDY_CUDA_REMOVED_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace warptidy {

constexpr unsigned OldestCuda = 11, NewestCuda = 13;
/// The key in `CheckOptions` for the version that code must build with.
constexpr llvm::StringLiteral TargetVersionOption = "CudaTargetVersion";

/// The major version in "12" or "12.4", if it is one of those known.
std::optional<unsigned> parseCudaVersion(llvm::StringRef Text);
/// The known one that is nearest to a value of `CUDART_VERSION`.
unsigned cudaVersionOf(unsigned RuntimeVersion);

/// 75 if that version's nvcc takes nothing older than sm_75.
unsigned oldestArchitectureOf(unsigned Version);

struct RemovedFeature {
  enum KindTy : uint8_t {
    /// Its successor takes the same arguments.
    Function,
    /// The name lives on, with other arguments or in host code alone.
    Overload,
    /// A field of `cudaDeviceProp`, whose successor is an attribute.
    Property,
    /// Of CUB or Thrust. One with no successor is an empty base class.
    Class,
    /// Texture and surface references.
    Reference,
    /// A kernel that is `__device__` too.
    Qualifier,
    /// A function that took the name of a variable or a kernel as a string.
    SymbolName,
  };

  KindTy Kind;
  llvm::StringRef Name;
  /// The first of the known versions that lacks it.
  unsigned Since;
  /// For an overload, what to do in its place.
  llvm::StringRef Successor = {};
  /// The one that declares the successor, if the prelude does not.
  llvm::StringRef Header = {};
};

const RemovedFeature *findRemoved(RemovedFeature::KindTy Kind,
                                  llvm::StringRef Name);

struct RemovedHeader {
  llvm::StringRef Name;
  unsigned Since;
  /// The toolkit's header to include in its place or, for one of the SDK's, the
  /// one that `fix` writes. Empty if there is none.
  llvm::StringRef Successor;
  bool IsOfSdk = true;
};

const RemovedHeader *findRemovedHeader(llvm::StringRef Name);

/// Whether an `#if` with \p Macro asks for the version of CUDA or of one of its
/// libraries.
bool namesCudaVersion(llvm::StringRef Macro);

/// The parser reads this empty macro for a `__device__` beside `__global__`,
/// where Clang would drop one of the two.
constexpr llvm::StringLiteral IgnoredDeviceQualifier = "__Device__";

} // namespace warptidy

#endif
