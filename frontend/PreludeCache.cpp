#include "frontend/PreludeCache.h"
#include "frontend/Precompile.h"
#include "support/Drafts.h"
#include "support/Files.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace warptidy {
namespace {

constexpr llvm::StringLiteral FormatVersion = "4";
constexpr uint64_t MaxCacheBytes = 1ULL << 30;
constexpr std::chrono::days MaxIdleTime(30);

/// Changes when any of \p Files does.
std::string stampOf(const auto &Files) {
  std::string State;
  raw_string_ostream Out(State);
  for (const StringRef File : Files)
    if (fs::file_status Status; !fs::status(File, Status))
      Out << File << ' ' << Status.getSize() << ' '
          << Status.getLastModificationTime().time_since_epoch().count();
  return utohexstr(xxh3_64bits(State));
}

/// Clang trusts a precompiled header, so nobody else may have written it, nor
/// be able to point a link elsewhere.
bool makePrivateFolder(const std::string &Folder) {
  fs::file_status Link, Status;
  return !fs::create_directories(Folder, /*IgnoreExisting=*/true,
                                 fs::owner_all) &&
         !fs::status(Folder, Link, /*follow=*/false) &&
         !fs::status(Folder, Status) && fs::is_directory(Status) &&
         Link.getUser() == geteuid() && Status.getUser() == geteuid() &&
         !(Status.permissions() & (fs::group_write | fs::others_write)) &&
         fs::can_write(Folder) && !fs::setPermissions(Folder, fs::owner_all);
}

/// Pruning goes by the time of access, which file systems seldom keep exactly.
void markUsed(const std::string &File) {
  const timespec AccessOnly[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  utimensat(AT_FDCWD, File.c_str(), AccessOnly, 0);
}

} // namespace

PreludeCache::PreludeCache() {
  SmallString<256> Path;
  std::vector<std::string> Candidates;
  if (sys::path::cache_directory(Path))
    Candidates.push_back(joinPath(Path, "warptidy"));
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Path);
  Candidates.push_back(joinPath(Path, "warptidy-cache-" + Twine(geteuid())));
  if (const auto Found = find_if(Candidates, makePrivateFolder);
      Found != Candidates.end())
    Folder = canonicalPath(*Found);
}

std::string PreludeCache::entryFor(const Prelude &Wanted) const {
  std::string Key = join_items(
      '\n', FormatVersion, clang::getClangFullVersion(), Wanted.Header,
      join(Wanted.Args, "\n"), join(Wanted.Added, " "));
  for (const StringRef Variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    Key += '\n' + sys::Process::GetEnv(Variable).value_or("");
  // pruneCache only looks at files with this prefix.
  return joinPath(Folder, "llvmcache-" + utohexstr(xxh3_64bits(Key)));
}

std::string PreludeCache::lookUp(const Prelude &Wanted) const {
  if (Folder.empty())
    return "";
  const std::string Entry = entryFor(Wanted);
  const auto Manifest = expectedToOptional(readBuffer(Entry + ".inputs"));
  if (!Manifest)
    return "";
  SmallVector<StringRef> Lines;
  (*Manifest)->getBuffer().split(Lines, '\n');
  if (Lines.size() < 2 || Lines[0] != stampOf(ArrayRef(Lines).drop_front()))
    return "";
  markUsed(Entry + ".inputs");
  markUsed(Entry + ".pch");
  return Entry + ".pch";
}

Error PreludeCache::store(const Prelude &Wanted) const {
  if (Folder.empty())
    return createStringError("there is no folder to write to");
  const std::string Entry = entryFor(Wanted);
  std::vector<std::string> Inputs = {Entry + ".pch"};
  Arguments Args = Wanted.Args;
  if (Wanted.Added.empty()) {
    append_values(Args, "-include", Wanted.Header);
  } else {
    Inputs.push_back(lookUp({Wanted.Header, Wanted.Args}));
    if (Inputs.back().empty())
      return createStringError("the prelude is no longer precompiled");
    append_values(Args, "-include-pch", Inputs.back());
  }
  Expected<std::vector<std::string>> Read =
      precompile(Args, Wanted.Added, Inputs.front());
  if (!Read)
    return Read.takeError();
  append_range(Inputs, *Read);
  Error Failure =
      writeFile(Entry + ".inputs", stampOf(Inputs) + '\n' + join(Inputs, "\n"));

  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = MaxIdleTime;
  Policy.MaxSizeBytes = MaxCacheBytes;
  pruneCache(Folder, Policy);
  return Failure;
}

bool PreludeCache::isMissedAgain(const Prelude &Wanted) const {
  if (Folder.empty())
    return false;
  // Only one process can remove the mark, and a failure leaves none behind.
  const std::string Mark = entryFor(Wanted) + ".missed";
  if (!fs::remove(Mark, /*IgnoreNonExisting=*/false))
    return true;
  std::error_code Ignored;
  const raw_fd_ostream Empty(Mark, Ignored);
  return false;
}

} // namespace warptidy
