#include "frontend/PreludeCache.h"
#include "frontend/Dependencies.h"
#include "frontend/Precompile.h"
#include "frontend/Toolchain.h"
#include "support/CacheFolder.h"
#include "support/Drafts.h"
#include "support/Files.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace warptidy {
namespace {

constexpr llvm::StringLiteral FormatVersion = "4";
constexpr llvm::StringLiteral PathVariables[] = {"CPATH", "CPLUS_INCLUDE_PATH",
                                                 "C_INCLUDE_PATH"};
constexpr uint64_t MaxCacheBytes = 1ULL << 30;

} // namespace

std::string stampOfFiles(ArrayRef<StringRef> Files) {
  std::string State;
  raw_string_ostream Out(State);
  for (const StringRef File : Files)
    if (fs::file_status Status; !fs::status(File, Status))
      Out << File << ' ' << Status.getSize() << ' '
          << Status.getLastModificationTime().time_since_epoch().count();
  return utohexstr(xxh3_64bits(State));
}

/// An empty element stands for the working folder.
static std::vector<std::string> foldersOfEnvironment() {
  std::vector<std::string> Folders;
  for (const StringRef Variable : PathVariables)
    if (const std::string List = sys::Process::GetEnv(Variable).value_or("");
        !List.empty()) {
      SmallVector<StringRef> Elements;
      StringRef(List).split(Elements, ':');
      for (const StringRef Element : Elements)
        Folders.push_back(absolutePath(Element));
    }
  return Folders;
}

std::string searchPathOfEnvironment() {
  std::string Path;
  for (const StringRef Variable : PathVariables)
    Path += sys::Process::GetEnv(Variable).value_or("") + '\n';
  return Path + join(foldersOfEnvironment(), "\n") + '\n' +
         join(systemIncludeFolders(), "\n");
}

std::string stampOfPrecompiled(StringRef File) {
  if (!File.consume_back(".pch"))
    return "";
  const std::string Entry = File.str();
  const auto Manifest = expectedToOptional(readBuffer(Entry + ".inputs"));
  if (!Manifest)
    return "";
  SmallVector<StringRef> Lines;
  (*Manifest)->getBuffer().split(Lines, '\n');
  if (Lines.size() < 2 ||
      Lines[0] != stampOfFiles(ArrayRef(Lines).drop_front()))
    return "";
  markUsed(Entry + ".inputs");
  markUsed(Entry + ".pch");
  return Lines[0].str();
}

PreludeCache::PreludeCache() : Folder(findCacheFolder()) {}

std::string PreludeCache::entryFor(const Prelude &Wanted) const {
  return cacheEntry(
      Folder, join_items('\n', FormatVersion, clang::getClangFullVersion(),
                         Wanted.Header, join(Wanted.Args, "\n"),
                         join(Wanted.Added, " "), searchPathOfEnvironment()));
}

std::string PreludeCache::lookUp(const Prelude &Wanted) const {
  const std::string File = entryFor(Wanted) + ".pch";
  return Folder.empty() || stampOfPrecompiled(File).empty() ? "" : File;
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
  std::optional<Expected<std::vector<std::string>>> Read;
  const Dependencies Learnt = recordDependencies(
      [&] { Read.emplace(precompile(Args, Wanted.Added, Inputs.front())); });
  if (!*Read)
    return Read->takeError();
  append_range(Inputs, **Read);
  // These folders are the user's, where a header may yet appear.
  for (const std::string &Searched : foldersOfEnvironment())
    for (const std::string &Sought : make_first_range(Learnt.Paths))
      if (const std::string Path = absolutePath(Sought);
          isWithin(Path, Searched) && !fs::is_directory(Path))
        Inputs.push_back(Path);
  Error Failure = writeFile(Entry + ".inputs",
                            stampOfFiles(to_vector_of<StringRef>(Inputs)) +
                                '\n' + join(Inputs, "\n"));

  pruneEntries(Folder, MaxCacheBytes, std::chrono::seconds(0));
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
