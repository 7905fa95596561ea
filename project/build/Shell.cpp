#include "project/build/Shell.h"
#include "support/Files.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace warptidy {

std::vector<std::string> shellWords(StringRef Command) {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Command, Saver, Words);
  return {Words.begin(), Words.end()};
}

/// What may stand before a command's program, in a shell or in a build's log.
static bool isLauncher(StringRef Word) {
  static const Regex Assignment("^[A-Za-z_0-9]+="),
      Step(R"(^\[[0-9]+/[0-9]+]$)");
  return is_contained({"+", "libtool:", "compile:", "then", "do"}, Word) ||
         is_contained({"ccache", "sccache", "distcc", "icecc", "env", "time"},
                      Word.substr(Word.rfind('/') + 1)) ||
         (Word.contains('=') && Assignment.match(Word)) ||
         (Word.starts_with("[") && Step.match(Word));
}

ArrayRef<std::string> skipLaunchers(ArrayRef<std::string> Words) {
  return Words.drop_while(isLauncher);
}

std::vector<SimpleCommand> simpleCommands(StringRef Line,
                                          std::string Directory) {
  std::vector<SimpleCommand> Commands;
  std::vector<std::string> Words;
  // One for each open subshell, whose `cd` ends with it.
  std::vector<std::string> Folders = {std::move(Directory)};
  const auto EndCommand = [&] {
    const ArrayRef<std::string> Own = skipLaunchers(Words);
    if (Own.size() > 1 && Own[0] == "cd")
      Folders.back() = absolutePath(Own[1], Folders.back());
    Commands.push_back({Words, Folders.back()});
    Words.clear();
  };
  for (StringRef Word : shellWords(Line)) {
    while (Words.empty() && Word.consume_front("("))
      Folders.push_back(Folders.back());
    const bool IsOperator = is_contained({"&&", "||", "|"}, Word);
    const bool Ends = IsOperator || Word.consume_back(";");
    size_t Closed = 0;
    while (Closed + 1 < Folders.size() && Word.count(')') > Word.count('(') &&
           Word.consume_back(")"))
      ++Closed;
    if (Closed)
      Word.consume_back(";");
    if (!IsOperator && !Word.empty())
      Words.push_back(Word.str());
    if (Ends || Closed)
      EndCommand();
    Folders.resize(Folders.size() - Closed);
  }
  EndCommand();
  return Commands;
}

std::vector<std::string> matchingFiles(StringRef Pattern, StringRef Directory) {
  std::vector<std::string> Matches;
  const StringRef Name = sys::path::filename(Pattern);
  const StringRef Folder = Pattern.drop_back(Name.size());
  const auto Glob = expectedToOptional(GlobPattern::create(Name));
  std::error_code Failure;
  for (sys::fs::directory_iterator
           Entry(absolutePath(Folder, Directory), Failure),
       End;
       Glob && !Failure && Entry != End; Entry.increment(Failure))
    if (const StringRef Found = sys::path::filename(Entry->path());
        Glob->match(Found))
      Matches.push_back((Folder + Found).str());
  sort(Matches);
  return Matches;
}

} // namespace warptidy
