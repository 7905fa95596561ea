#include "pipeline/check/RunTexts.h"
#include "checkers/common/Checks.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace warptidy {

std::string currentText(const Run &Current, const std::string &File) {
  if (const auto Repaired = Current.Texts.find(File);
      Repaired != Current.Texts.end())
    return Repaired->second;
  const auto OnDisk = expectedToOptional(readBuffer(File));
  return OnDisk ? (*OnDisk)->getBuffer().str() : "";
}

Place placeIn(const std::string &File, StringRef Text, unsigned Offset) {
  const StringRef Before = Text.take_front(Offset);
  return {File, static_cast<unsigned>(Before.count('\n') + 1),
          static_cast<unsigned>(Offset - Before.rfind('\n')), Offset};
}

StringRef lineEndOf(StringRef Text) {
  return Text.split('\n').first.ends_with("\r") ? "\r\n" : "\n";
}

Error noteTargetVersion(Run &Current, const std::string &File,
                        std::map<std::string, unsigned> &Versions) {
  if (Current.Part.Index != 1)
    return Error::success();
  Expected<const Settings &> Config = Current.Workers.settingsFor(File);
  if (!Config)
    return Config.takeError();
  if (Config->Checks.contains(RemovedCheck.str()))
    Versions[File] =
        Config->TargetVersion.value_or(Current.Workers.toolkitVersion());
  return Error::success();
}

std::map<std::string, std::set<std::string>>
shareHeader(const Run &Current, const std::set<std::string> &Files,
            StringRef Name, StringRef Opening) {
  const auto IsOurs = [&](const std::string &Path) {
    return StringRef(currentText(Current, Path)).starts_with(Opening);
  };
  // A file of the user's keeps its name.
  const auto PathIn = [&](StringRef Folder) {
    std::string Path = joinPath(Folder, Name);
    for (unsigned Number = 2;
         (sys::fs::exists(Path) || sys::fs::is_symlink_file(Path)) &&
         !IsOurs(Path);
         ++Number)
      Path = joinPath(Folder, sys::path::stem(Name) + Twine(Number) + ".h");
    return Path;
  };
  std::map<std::string, std::set<std::string>> Users, ByProject;
  for (const std::string &File : Files) {
    const std::vector<std::string> Folders =
        Current.Sources.tree().foldersAround(File);
    const auto Nearest = find_if(
        Folders, [&](StringRef Folder) { return IsOurs(PathIn(Folder)); });
    (Nearest == Folders.end() ? ByProject[Folders.back()]
                              : Users[PathIn(*Nearest)])
        .insert(File);
  }
  for (std::set<std::string> &Others : make_second_range(ByProject)) {
    StringRef Folder = sys::path::parent_path(*Others.begin());
    while (
        !all_of(Others, [&](StringRef File) { return isWithin(File, Folder); }))
      Folder = sys::path::parent_path(Folder);
    Users[PathIn(Folder)].merge(Others);
  }
  return Users;
}

std::string quotedPath(StringRef Header, StringRef From) {
  return '"' +
         std::filesystem::path(Header.str())
             .lexically_relative(sys::path::parent_path(From).str())
             .string() +
         '"';
}

} // namespace warptidy
