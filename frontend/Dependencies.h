// All that the analysis of a unit learnt from the disk, so that a later run can
// tell whether it would learn the same.

#ifndef WARPTIDY_FRONTEND_DEPENDENCIES_H
#define WARPTIDY_FRONTEND_DEPENDENCIES_H

#include "frontend/OtherFiles.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace warptidy {

struct Dependencies {
  /// Each path that was looked at, with a hash of what was there. That includes
  /// the places where a header was sought in vain.
  std::map<std::string, uint64_t> Paths;
  Searches OfOtherFiles;
  /// False if something was learnt that these do not show.
  bool AreComplete = true;

  static auto fields(auto &Self) {
    return std::tie(Self.Paths, Self.OfOtherFiles, Self.AreComplete);
  }
};

/// Gives what \p Work learns. Not for a process with several threads.
Dependencies recordDependencies(llvm::function_ref<void()> Work);

/// Null outside recordDependencies.
Dependencies *recordedDependencies();

/// The real one, with each access recorded.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> recordingFileSystem();

/// The disk as one run sees it. Each path is looked at once.
class DiskState {
public:
  bool hasSamePaths(const Dependencies &Earlier);
  bool hasSameSearches(const Dependencies &Earlier);

private:
  llvm::StringMap<uint64_t> Paths;
  OtherFiles Projects;
};

} // namespace warptidy

#endif
