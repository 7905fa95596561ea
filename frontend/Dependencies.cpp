#include "frontend/Dependencies.h"
#include "frontend/PreludeCache.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warptidy {
namespace {

Dependencies *Recording = nullptr;

/// Goes by the text, since a time can stay through an edit and change without
/// one. Reports name a file by its real path, so that counts too.
uint64_t hashOfPath(const std::string &Path) {
  sys::fs::file_status Status;
  if (const std::error_code Cause = sys::fs::status(Path, Status))
    return Cause.value();
  std::string State = stampOfPrecompiled(Path);
  if (State.empty() && sys::fs::is_regular_file(Status)) {
    const auto Text = expectedToOptional(readBuffer(Path));
    State = Text ? std::to_string(xxh3_64bits((*Text)->getBuffer())) : "unread";
  }
  // `#pragma once` takes hard links for one file.
  if (sys::fs::is_regular_file(Status) && Status.getLinkCount() > 1)
    State += ' ' + std::to_string(Status.getUniqueID().getFile());
  return xxh3_64bits(State + ' ' + canonicalPath(Path));
}

class RecordingFileSystem : public vfs::ProxyFileSystem {
public:
  RecordingFileSystem() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    record(Path);
    return ProxyFileSystem::status(Path);
  }
  bool exists(const Twine &Path) override {
    record(Path);
    return ProxyFileSystem::exists(Path);
  }
  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    record(Path);
    return ProxyFileSystem::openFileForRead(Path);
  }
  vfs::directory_iterator dir_begin(const Twine &Folder,
                                    std::error_code &Cause) override {
    if (Recording)
      Recording->AreComplete = false;
    return ProxyFileSystem::dir_begin(Folder, Cause);
  }

private:
  static void record(const Twine &Path) {
    if (!Recording)
      return;
    if (const auto [Entry, IsNew] = Recording->Paths.try_emplace(Path.str());
        IsNew)
      Entry->second = hashOfPath(Entry->first);
  }
};

} // namespace

Dependencies recordDependencies(function_ref<void()> Work) {
  Dependencies Learnt;
  {
    const SaveAndRestore Meanwhile(Recording, &Learnt);
    Work();
  }
  return Learnt;
}

Dependencies *recordedDependencies() { return Recording; }

IntrusiveRefCntPtr<vfs::FileSystem> recordingFileSystem() {
  return makeIntrusiveRefCnt<RecordingFileSystem>();
}

bool DiskState::hasSamePaths(const Dependencies &Earlier) {
  return all_of(Earlier.Paths, [&](const auto &Then) {
    const auto [Now, IsNew] = Paths.try_emplace(Then.first);
    if (IsNew)
      Now->second = hashOfPath(Then.first);
    return Now->second == Then.second;
  });
}

bool DiskState::hasSameSearches(const Dependencies &Earlier) {
  return all_of(Earlier.OfOtherFiles, [&](const SearchesOfUnit &Unit) {
    return all_of(Unit.Answers, [&](const auto &Search) {
      const auto &[Name, With] = Search.first;
      return Projects.hold(Unit, Name, With) == Search.second;
    });
  });
}

} // namespace warptidy
