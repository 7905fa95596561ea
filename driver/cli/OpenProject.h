// The sources and the build that the command line names.

#ifndef WARPTIDY_DRIVER_CLI_OPENPROJECT_H
#define WARPTIDY_DRIVER_CLI_OPENPROJECT_H

#include "driver/build/Build.h"
#include "driver/cli/Options.h"
#include "driver/parse/CudaHeaders.h"
#include "driver/project/Project.h"

namespace warptidy {

struct OpenedProject {
  CudaHeaders Headers;
  Project Sources;
  std::vector<BuildFault> BuildFaults;
};

llvm::Expected<OpenedProject> openProject(const Options &Given);

} // namespace warptidy

#endif
