// Precompiled headers, kept between runs in a folder of the user's own.
// An entry is the header, and a manifest of the files that went into it.

#ifndef WARPTIDY_FRONTEND_PRELUDECACHE_H
#define WARPTIDY_FRONTEND_PRELUDECACHE_H

#include "frontend/Libraries.h"

namespace warptidy {

/// What stands before the first line of a unit.
struct Prelude {
  std::string Header;
  Arguments Args;
  /// Precompiled as a layer over the prelude that has none.
  Libraries Added = {};

  auto operator<=>(const Prelude &) const = default;
};

/// Changes with the size or the time of any of \p Files.
std::string stampOfFiles(llvm::ArrayRef<llvm::StringRef> Files);

/// Changes with the folders that Clang searches unasked.
std::string searchPathOfEnvironment();

/// Stands for all that went into \p File. Empty unless that is a precompiled
/// header of the cache, and up to date.
std::string stampOfPrecompiled(llvm::StringRef File);

/// Any number of processes may use the folder at once, and none waits.
class PreludeCache {
public:
  /// With no folder to write to, the cache stays empty.
  PreludeCache();

  /// The precompiled header; empty if there is none, or if it or any of its
  /// inputs has changed.
  std::string lookUp(const Prelude &Wanted) const;
  /// Precompiles, and drops the entries that have lain unused the longest.
  llvm::Error store(const Prelude &Wanted) const;
  /// Notes a miss, and is true for every second one.
  bool isMissedAgain(const Prelude &Wanted) const;

private:
  std::string entryFor(const Prelude &Wanted) const;

  std::string Folder;
};

} // namespace warptidy

#endif
