#include "pipeline/check/ResultCache.h"
#include "frontend/PreludeCache.h"
#include "support/CacheFolder.h"
#include "support/Cbor.h"
#include "support/Drafts.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warptidy {

using KeptResult = std::pair<Dependencies, UnitResult>;

ResultCache::ResultCache(StringRef OfRun) : Folder(findCacheFolder()) {
  if (Folder.empty())
    return;
  Folder = joinPath(Folder, "results");
  // Paths in messages, and the project of a file, follow the working folder.
  Common = join_items('\n', OfRun, stampOfFiles({programPath()}),
                      clang::getClangFullVersion(), searchPathOfEnvironment(),
                      canonicalPath("."));
}

std::string ResultCache::entryFor(const Unit &Source, const Arguments &Args,
                                  const Settings &Chosen) const {
  // So that a new field cannot be forgotten here.
  [[maybe_unused]] const auto &[Command, IsHostPass, LaunchesElsewhere, Flipped,
                                IsOtherTarget, Original] = Source;
  [[maybe_unused]] const auto &[Directory, File, IsCuda, InArgs, Targets,
                                WhyHipOnly] = Command;
  std::map<std::string, std::pair<std::string, unsigned>> Options;
  for (const auto &[Name, Given] : Chosen.CheckOptions)
    Options[Name.str()] = {Given.Value, Given.Priority};
  std::vector<std::string> Names;
  for (const Architecture &Each : Targets)
    Names.push_back(Each.str());
  return cacheEntry(
      Folder, encode(std::tie(Common, Directory, File, IsCuda, Args, Names,
                              IsHostPass, LaunchesElsewhere, Flipped,
                              IsOtherTarget, Chosen.Checks, Options)));
}

/// The first line of an entry, by which a damaged one is told.
static std::string checksumOf(StringRef Bytes) {
  return utohexstr(xxh3_64bits(Bytes));
}

std::optional<UnitResult> ResultCache::lookUp(const std::string &Entry) {
  if (Folder.empty())
    return std::nullopt;
  const auto Stored = expectedToOptional(readBuffer(Entry));
  if (!Stored)
    return std::nullopt;
  const auto [Checksum, Bytes] = (*Stored)->getBuffer().split('\n');
  if (Checksum != checksumOf(Bytes))
    return std::nullopt;
  auto [Learnt, Result] = decode<KeptResult>(std::string_view(Bytes));
  if (!Disk.hasSamePaths(Learnt) || !Disk.hasSameSearches(Learnt))
    return std::nullopt;
  markUsed(Entry);
  return std::move(Result);
}

UnitResult ResultCache::store(const std::string &Entry,
                              function_ref<UnitResult()> Analyse) const {
  KeptResult Kept;
  auto &[Learnt, Result] = Kept;
  Learnt = recordDependencies([&] { Result = Analyse(); });
  // A file may have been saved while the unit was being read.
  if (!Folder.empty() && Result.Failure.empty() && Learnt.AreComplete &&
      DiskState().hasSamePaths(Learnt)) {
    std::ignore = sys::fs::create_directory(Folder);
    const std::string Bytes = encode(Kept);
    consumeError(writeFile(Entry, checksumOf(Bytes) + '\n' + Bytes));
  }
  return std::move(Result);
}

void ResultCache::prune() const {
  constexpr uint64_t MaxBytes = 256 << 20;
  if (!Folder.empty())
    pruneEntries(Folder, MaxBytes, std::chrono::hours(1));
}

} // namespace warptidy
