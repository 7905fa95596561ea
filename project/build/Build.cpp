#include "project/build/Build.h"
#include "project/build/BuildFiles.h"
#include "project/build/CommandReaders.h"
#include "project/build/OldArchitectures.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace warptidy {

static constexpr StringLiteral DatabaseName = "compile_commands.json";

static std::string folderOf(const std::string &Path) {
  return sys::fs::is_directory(Path) ? Path
                                     : sys::path::parent_path(Path).str();
}

static std::optional<std::string> findDatabase(StringRef Folder) {
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder))
    for (const StringRef Below : {"", "build"})
      if (std::string Path =
              absolutePath(DatabaseName, absolutePath(Below, Folder));
          sys::fs::exists(Path))
        return Path;
  return std::nullopt;
}

static Expected<std::vector<Compilation>>
readCommands(const BuildSources &Sources,
             const std::set<std::string> &Folders) {
  std::set<std::string> Databases;
  if (!Sources.DatabaseFolder.empty()) {
    const std::string Given = absolutePath(Sources.DatabaseFolder);
    Databases.insert(sys::fs::is_directory(Given)
                         ? absolutePath(DatabaseName, Given)
                         : Given);
  } else if (Sources.Log.empty() && !Sources.RunMake) {
    for (const std::string &Folder : Folders)
      if (std::optional<std::string> Found = findDatabase(Folder))
        Databases.insert(*Found);
  }

  std::vector<Compilation> All;
  const auto Add = [&](Expected<std::vector<Compilation>> Read) {
    if (Read)
      append_range(All, *Read);
    return Read.takeError();
  };
  for (const std::string &Database : Databases)
    if (Error Failure = Add(readDatabase(Database)))
      return Failure;
  if (!Sources.DatabaseFolder.empty())
    if (Error Failure = requireSource(*Databases.begin(), All))
      return Failure;
  if (!Sources.Log.empty()) {
    const std::string Log = absolutePath(Sources.Log);
    std::vector<std::string> Starts(Folders.begin(), Folders.end());
    Starts.insert(Starts.end(), {folderOf(Log), absolutePath(".")});
    if (Error Failure = Add(readLog(Log, Starts)))
      return Failure;
  }
  if (Sources.RunMake)
    for (const std::string &Folder : Folders)
      if (Error Failure = Add(askMake(Folder)))
        return Failure;
  return All;
}

static std::set<std::string> filesUnder(const std::string &Path) {
  std::set<std::string> Files{Path};
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           Entry(Path, Failure, /*follow_symlinks=*/false),
       End;
       Entry != End; Entry.increment(Failure)) {
    const StringRef Name = sys::path::filename(Entry->path());
    // What CMake generates is not the user's to change.
    if (Name.starts_with(".") || Name == "CMakeFiles")
      Entry.no_push();
    else
      Files.insert(Entry->path());
  }
  return Files;
}

bool leadsToSameBuild(const std::string &File, const BuildSources &Sources) {
  const std::string Own = folderOf(File);
  return all_of(Sources.Paths, [&](const std::string &Path) {
    if (Sources.RunMake || !Sources.Log.empty())
      return folderOf(Path) == Own;
    return !Sources.DatabaseFolder.empty() ||
           findDatabase(folderOf(Path)) == findDatabase(Own);
  });
}

Expected<Build> readBuild(const BuildSources &Sources) {
  std::set<std::string> Paths, Folders;
  for (const std::string &Path : Sources.Paths) {
    Paths.insert(absolutePath(Path));
    Folders.insert(folderOf(absolutePath(Path)));
  }
  Expected<std::vector<Compilation>> Commands = readCommands(Sources, Folders);
  if (!Commands)
    return Commands.takeError();

  Build Result;
  for (const Compilation &Command : *Commands)
    for (const std::string &Source : Command.Sources)
      Result.Commands.push_back(Command.commandFor(Source));

  // What really ran comes first, and hides a build file's word on that source.
  std::vector<HostRoute> Routes = findRoutes(*Commands);
  erase_if(Routes, [&](const HostRoute &Route) {
    return none_of(
        Paths, [&](StringRef Path) { return isWithin(Route.Source, Path); });
  });
  for (const std::string &Path : Paths)
    for (const std::string &File : filesUnder(Path)) {
      const StringRef Name = sys::path::filename(File);
      if (Name == "CMakeLists.txt")
        append_range(Routes, routesInCMakeLists(File));
      else if (is_contained({"Makefile", "makefile", "GNUmakefile"}, Name))
        append_range(Routes, routesInMakefile(File));
      if (mayNameArchitectures(File) && sys::fs::is_regular_file(File))
        Result.Files.push_back(File);
    }
  Result.Faults = judgeRoutes(Routes);
  return Result;
}

} // namespace warptidy
