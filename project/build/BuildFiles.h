// Finds host files on their way to nvcc in build files that are not run.
// A file that cannot be read, or a line that is not understood, yields none.

#ifndef WARPTIDY_PROJECT_BUILD_BUILDFILES_H
#define WARPTIDY_PROJECT_BUILD_BUILDFILES_H

#include "project/build/HostRoutes.h"

namespace warptidy {

std::vector<HostRoute> routesInMakefile(llvm::StringRef Path);
std::vector<HostRoute> routesInCMakeLists(llvm::StringRef Path);

} // namespace warptidy

#endif
