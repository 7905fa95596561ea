// The sources and the build that the command line names.

#ifndef WARPTIDY_DRIVER_CLI_OPENPROJECT_H
#define WARPTIDY_DRIVER_CLI_OPENPROJECT_H

#include "driver/cli/Options.h"
#include "frontend/CudaHeaders.h"
#include "project/Project.h"
#include "project/build/Build.h"

namespace warptidy {

struct OpenedProject {
  CudaHeaders Headers;
  Project Sources;
  std::vector<BuildFault> BuildFaults;
  std::vector<std::string> BuildFiles;
};

llvm::Expected<OpenedProject> openProject(const Options &Given);

} // namespace warptidy

#endif
