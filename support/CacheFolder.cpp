#include "support/CacheFolder.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace warptidy {

/// What is kept is trusted, so nobody else may have written it, nor be able to
/// point a link elsewhere.
static bool makePrivateFolder(const std::string &Folder) {
  namespace fs = sys::fs;
  fs::file_status Link, Status;
  return !fs::create_directories(Folder, /*IgnoreExisting=*/true,
                                 fs::owner_all) &&
         !fs::status(Folder, Link, /*follow=*/false) &&
         !fs::status(Folder, Status) && fs::is_directory(Status) &&
         Link.getUser() == geteuid() && Status.getUser() == geteuid() &&
         !(Status.permissions() & (fs::group_write | fs::others_write)) &&
         fs::can_write(Folder) && !fs::setPermissions(Folder, fs::owner_all);
}

std::string findCacheFolder() {
  SmallString<256> Path;
  std::vector<std::string> Candidates;
  if (sys::path::cache_directory(Path))
    Candidates.push_back(joinPath(Path, "warptidy"));
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Path);
  Candidates.push_back(joinPath(Path, "warptidy-cache-" + Twine(geteuid())));
  const auto Found = find_if(Candidates, makePrivateFolder);
  return Found == Candidates.end() ? "" : canonicalPath(*Found);
}

std::string cacheEntry(StringRef Folder, StringRef Key) {
  // pruneCache only looks at files with this prefix.
  return joinPath(Folder, "llvmcache-" + utohexstr(xxh3_64bits(Key)));
}

/// Pruning goes by the time of access, which file systems seldom keep exactly.
void markUsed(const std::string &Entry) {
  const timespec AccessOnly[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  utimensat(AT_FDCWD, Entry.c_str(), AccessOnly, 0);
}

void pruneEntries(StringRef Folder, uint64_t MaxBytes,
                  std::chrono::seconds Interval) {
  constexpr std::chrono::days MaxIdleTime(30);
  CachePruningPolicy Policy;
  Policy.Interval = Interval;
  Policy.Expiration = MaxIdleTime;
  Policy.MaxSizeBytes = MaxBytes;
  pruneCache(Folder, Policy);
}

} // namespace warptidy
