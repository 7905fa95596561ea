// Judges the ways by which host files reach nvcc, whichever reader found them,
// and words the findings.

#ifndef WARPTIDY_PROJECT_BUILD_HOSTROUTES_H
#define WARPTIDY_PROJECT_BUILD_HOSTROUTES_H

#include "project/build/Compilation.h"

namespace warptidy {

struct HostRoute {
  std::string Source;
  Compilation Command;
  /// What the build gives the host files that it compiles properly.
  std::vector<std::string> WantedFlags;
  /// There are such files.
  bool HasPeer = false;
  /// The SDK's common.mk passes such a file to the linker, not to nvcc.
  bool OnLinkLine = false;
  /// The line to change, if it is known; its message is unused.
  std::optional<BuildNote> Place;
  std::vector<BuildNote> Notes;
};

/// One route for each source that one of \p Commands gives to nvcc. The
/// wanted flags are those of the nearest file that the host compiler gets.
std::vector<HostRoute> findRoutes(llvm::ArrayRef<Compilation> Commands);

/// Routes with one place make one fault, and a file's first route hides its
/// others. A file that loses nothing by nvcc makes none.
std::vector<BuildFault> judgeRoutes(llvm::ArrayRef<HostRoute> Routes);

} // namespace warptidy

#endif
