// A folder of jobs with the runner beside them. It is run here, or taken to
// another machine as a bundle.

#ifndef WARPTIDY_CONFIRM_JOBS_H
#define WARPTIDY_CONFIRM_JOBS_H

#include "confirm/job/Job.h"
#include "support/TemporaryFolder.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace warptidy {

/// Calls code that reports by exceptions, as all that a runner shares does.
template <typename F> llvm::Error guarded(F Body) try {
  Body();
  return llvm::Error::success();
} catch (const std::exception &Failure) {
  return llvm::createStringError(Failure.what());
}

class JobFolder {
public:
  /// A temporary one, removed with the object.
  static llvm::Expected<JobFolder> create();

  std::string pathOf(const llvm::Twine &Name) const {
    return Folder.pathOf(Name);
  }
  /// Where the runner must be put, unless it is the GPU's.
  std::string runner() const { return pathOf("run"); }

  llvm::Error add(const device::Job &Work);
  /// Moves in a job that another process wrote to `pathOf(Name)`.
  llvm::Error adopt(const llvm::Twine &Name);
  size_t size() const { return Count; }

  llvm::Expected<std::vector<device::Result>> run(bool UntilConfirmed) const;
  llvm::Expected<std::vector<device::Result>> runOnGpu() const;
  /// Copies the jobs and the GPU's runner, and says what to do next.
  llvm::Error writeBundle(const std::string &Target) const;

private:
  explicit JobFolder(TemporaryFolder Folder) : Folder(std::move(Folder)) {}

  llvm::Error copyTo(const std::string &Target) const;

  TemporaryFolder Folder;
  size_t Count = 0;
};

/// Fails unless \p Folder is new, empty, or a bundle with no results in it.
llvm::Error requireRoomForBundle(const std::string &Folder);
/// 75 for sm_75. Fails with the reason why there is no GPU.
llvm::Expected<unsigned> askGpuArchitecture();
llvm::Expected<std::vector<device::Result>>
readResults(const std::string &Path);

} // namespace warptidy

#endif
