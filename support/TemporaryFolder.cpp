#include "support/TemporaryFolder.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace warptidy {

Expected<TemporaryFolder> TemporaryFolder::create() {
  SmallString<128> Folder;
  if (const std::error_code Cause =
          sys::fs::createUniqueDirectory("warptidy", Folder))
    return createStringError("cannot make a temporary folder: " +
                             Cause.message());
  return TemporaryFolder(std::string(Folder));
}

TemporaryFolder::~TemporaryFolder() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
}

std::string TemporaryFolder::pathOf(const Twine &Name) const {
  return joinPath(Path, Name);
}

std::string TemporaryFolder::newPath(const Twine &Name) {
  return pathOf(Twine(Handed++) + "-" + Name);
}

} // namespace warptidy
