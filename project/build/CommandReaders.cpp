#include "project/build/CommandReaders.h"
#include "project/build/Shell.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {

static Error within(const Twine &Place, Error Failure) {
  return createStringError(Place + ": " + toString(std::move(Failure)));
}

static Expected<Compilation> readEntry(const json::Value &Entry,
                                       StringRef Folder) {
  std::string Directory, File, Command;
  std::vector<std::string> Words;
  json::Path::Root Root("entry");
  json::ObjectMapper Fields(Entry, Root);
  if (!Fields || !Fields.map("directory", Directory) ||
      !Fields.map("file", File) || !Fields.mapOptional("command", Command) ||
      !Fields.mapOptional("arguments", Words))
    return Root.getError();
  Directory = absolutePath(Directory, Folder);
  Expected<Compilation> Result =
      readCompilation(Words.empty() ? shellWords(Command) : Words, Directory);
  if (Result) {
    // Databases list assembly and Fortran too.
    const bool Parses = !Result->Sources.empty() || Result->Shared.IsCuda;
    Result->Sources.assign(Parses ? 1 : 0, absolutePath(File, Directory));
  }
  return Result;
}

Expected<std::vector<Compilation>> readDatabase(StringRef Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  Expected<json::Value> Root = json::parse(*Text);
  if (!Root)
    return within(Path + " is not valid JSON", Root.takeError());
  if (!Root->getAsArray())
    return createStringError(Path + " is not a list of compile commands");
  std::vector<Compilation> Result;
  for (const auto &[Index, Entry] : enumerate(*Root->getAsArray())) {
    Expected<Compilation> Next = readEntry(Entry, sys::path::parent_path(Path));
    if (!Next)
      return within(Path + ": command " + Twine(Index + 1), Next.takeError());
    Result.push_back(std::move(*Next));
  }
  return Result;
}

/// Without what a terminal or a CI service adds: colours, text that a carriage
/// return wipes out, and the time.
static std::string plainLine(StringRef Line) {
  static const Regex Time(
      R"(^(\[?[0-9]{4}-[0-9-]{5}T[0-9:.]+Z]?|#[0-9]+ [0-9]+\.[0-9]+) )");
  Line = Line.rtrim('\r');
  Line = Line.substr(Line.rfind('\r') + 1);
  std::string Plain;
  while (!Line.empty()) {
    const auto [Text, Escape] = Line.split("\033[");
    Plain += Text;
    Line = Escape.drop_until(isAlpha).substr(1);
  }
  return Time.sub("", Plain);
}

static Expected<std::vector<Compilation>>
parseLog(StringRef Text, StringRef Name, StringRef Folder) {
  static const Regex Move(
      "^[^ ]+: (Entering|Leaving) directory [`'\"](.*)['\"]$");
  std::vector<Compilation> Result;
  std::vector<std::string> Folders{Folder.str()}, Exported;
  std::string Line;
  unsigned Number = 0, First = 0;
  for (const StringRef Logged : split(Text, '\n')) {
    ++Number;
    if (Line.empty())
      First = Number;
    const std::string Plain = plainLine(Logged);
    StringRef Part = Plain;
    const bool Continues = Part.consume_back("\\");
    Line += Part;
    if (Continues)
      continue;
    const std::string Whole = std::exchange(Line, "");
    if (SmallVector<StringRef> Parts; Move.match(Whole, &Parts)) {
      if (Parts[1] == "Entering")
        Folders.push_back(absolutePath(Parts[2], Folders.back()));
      else if (Folders.size() > 1)
        Folders.pop_back();
      continue;
    }
    auto Found = readShellLine(Whole, Folders.back(), Exported);
    if (!Found)
      return within(Name + ":" + Twine(First), Found.takeError());
    for (Compilation &Next : *Found) {
      Next.Origin = {Name.str(), First, 1, "by this command"};
      Result.push_back(std::move(Next));
    }
  }
  return Result;
}

Error requireSource(StringRef Path, ArrayRef<Compilation> Commands) {
  StringRef First;
  for (const Compilation &Command : reverse(Commands))
    for (const StringRef Source : reverse(Command.Sources)) {
      if (sys::fs::exists(Source))
        return Error::success();
      First = Source;
    }
  return First.empty()
             ? Error::success()
             : createStringError(
                   Path + " compiles no file that exists; the first is '" +
                   First + "'");
}

Expected<std::vector<Compilation>> readLog(StringRef Path,
                                           ArrayRef<std::string> Folders) {
  Expected<std::string> Text = readText(Path, /*MayBePipe=*/true);
  if (!Text)
    return Text.takeError();
  std::string Why;
  for (const StringRef Folder : Folders) {
    auto Found = parseLog(*Text, Path, Folder);
    if (!Found)
      Why = toString(Found.takeError());
    else if (Found->empty())
      Why = (Path + " holds no compile command; is the build verbose?").str();
    else if (const std::string Absent = toString(requireSource(Path, *Found));
             Absent.empty())
      return Found;
    else if (Why.empty())
      Why = Absent;
  }
  return createStringError(Why);
}

Expected<std::vector<Compilation>> askMake(StringRef Folder,
                                           ArrayRef<std::string> Changed) {
  const ErrorOr<std::string> Make = sys::findProgramByName("make");
  if (!Make)
    return createStringError("--make needs make, which is not installed");
  SmallString<128> Output, Errors;
  for (SmallString<128> *Path : {&Output, &Errors})
    if (const auto Failure = sys::fs::createTemporaryFile("make", "log", *Path))
      return createStringError("cannot create a temporary file: " +
                               Failure.message());
  const FileRemover RemoveOutput(Output), RemoveErrors(Errors);
  // No -B, which really rebuilds the makefiles, even under -n.
  std::vector<StringRef> Words = {"make", "-n", "-k", "-w", "-C", Folder};
  for (const StringRef File : Changed)
    append_values(Words, "-W", File);
  const int Status = sys::ExecuteAndWait(
      *Make, Words, std::nullopt, {StringRef(), Output.str(), Errors.str()});
  Expected<std::string> Text = readText(Output);
  if (!Text)
    return Text.takeError();
  auto Found = parseLog(*Text, "the output of make -n", Folder);
  if (!Found)
    return Found;
  for (Compilation &Command : *Found)
    Command.Origin.reset();
  if (!Found->empty())
    return Found;
  if (Status == 0)
    return createStringError("make -n in '" + Folder +
                             "' compiles nothing; run make clean first");
  const std::string Said = expectedToOptional(readText(Errors)).value_or("");
  return createStringError("make -n failed in '" + Folder +
                           "': " + StringRef(Said).split('\n').first);
}

} // namespace warptidy
