#include "driver/cli/OpenProject.h"

using namespace llvm;

namespace warptidy {

Expected<OpenedProject> openProject(const Options &Given) {
  Expected<CudaHeaders> Headers = CudaHeaders::find(Given.CudaPath);
  if (!Headers)
    return Headers.takeError();
  Expected<BuildCommand> Extra =
      translateFlags(Given.CompilerFlags, canonicalPath("."));
  if (!Extra)
    return Extra.takeError();
  Expected<Build> Built = readBuild(Given.buildSources());
  if (!Built)
    return Built.takeError();

  Project Sources(Given.Paths, Built->Commands, std::move(*Extra),
                  Headers->libraryFolders(), {Given.Excluded, Given.Paths});
  return OpenedProject{std::move(*Headers), std::move(Sources),
                       std::move(Built->Faults), std::move(Built->Files)};
}

} // namespace warptidy
