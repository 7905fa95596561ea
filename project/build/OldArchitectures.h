// Finds the architectures in a Makefile or a CMakeLists.txt that nvcc no longer
// takes, by its text.

#ifndef WARPTIDY_PROJECT_BUILD_OLDARCHITECTURES_H
#define WARPTIDY_PROJECT_BUILD_OLDARCHITECTURES_H

#include "project/build/Architecture.h"
#include <vector>

namespace warptidy {

struct BuildFileChange {
  unsigned Offset, Length;
  std::string Text;
};

/// One line that names such architectures.
struct OldArchitectureLine {
  /// The first of them, and its offset.
  Architecture Named;
  unsigned Offset;
  /// They make it build for the oldest that is left, as PTX for any newer GPU.
  std::vector<BuildFileChange> Changes;
};

/// A Makefile, a part of one, or a CMakeLists.txt.
bool mayNameArchitectures(llvm::StringRef File);

/// \p Oldest is 75 if nvcc takes sm_75 and newer. Lines under a condition on
/// the toolkit or the GPU are left out, since such a build knows what it does.
std::vector<OldArchitectureLine> findOldArchitectures(llvm::StringRef Text,
                                                      unsigned Oldest);

} // namespace warptidy

#endif
