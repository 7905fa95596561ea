// The files that `--exclude` leaves out. A glob with no slash is the name of a
// file or folder at any depth; any other is a path from the working folder.

#ifndef WARPTIDY_PROJECT_EXCLUSIONS_H
#define WARPTIDY_PROJECT_EXCLUSIONS_H

#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace warptidy {

class Exclusions {
public:
  Exclusions() = default;
  /// \p Paths are what the run is about, and canonical.
  Exclusions(llvm::ArrayRef<std::string> Globs,
             llvm::ArrayRef<std::string> Paths);

  bool contains(llvm::StringRef File) const;

private:
  std::vector<std::string> NameGlobs, PathGlobs;
  /// The names of these folders, and of those above, are not the project's.
  std::vector<std::string> Roots;
};

} // namespace warptidy

#endif
