// Finds the options in a build file that nvcc no longer takes, and the library
// that no longer comes with CUDA.

#ifndef WARPTIDY_PROJECT_BUILD_REMOVEDOPTIONS_H
#define WARPTIDY_PROJECT_BUILD_REMOVEDOPTIONS_H

#include "project/build/OldArchitectures.h"

namespace warptidy {

struct RemovedOption {
  /// As it is written, in the file's text.
  llvm::StringRef Words;
  BuildFileChange Change;
  /// It links the SDK's cutil.
  bool IsLibrary;
};

std::vector<RemovedOption> findRemovedOptions(llvm::StringRef Text);

} // namespace warptidy

#endif
