// A folder of its own for each job that needs scratch files.

#ifndef WARPTIDY_SUPPORT_TEMPORARYFOLDER_H
#define WARPTIDY_SUPPORT_TEMPORARYFOLDER_H

#include "llvm/Support/Error.h"

namespace warptidy {

/// Removed with the object.
class TemporaryFolder {
public:
  static llvm::Expected<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder &&Other) noexcept
      : Path(std::exchange(Other.Path, {})), Handed(Other.Handed) {}
  ~TemporaryFolder();

  std::string pathOf(const llvm::Twine &Name) const;
  /// A path that ends in \p Name and was not given out before.
  std::string newPath(const llvm::Twine &Name);

private:
  explicit TemporaryFolder(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
  unsigned Handed = 0;
};

} // namespace warptidy

#endif
