#include "project/build/OtherCommands.h"
#include "project/build/Compilation.h"
#include "project/build/Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {

StringRef takeLogicalLine(StringRef &Text) {
  size_t End = Text.find('\n');
  while (End != StringRef::npos &&
         Text.take_front(End).rtrim('\r').ends_with("\\"))
    End = Text.find('\n', End + 1);
  const StringRef Line = Text.take_front(End);
  Text = Text.substr(Line.size() + 1);
  return Line;
}

/// A variable may hold any program, and some programs pass options on.
static bool mayRunNvcc(StringRef Command, unsigned Version) {
  static const Regex Pinned("cuda[-_/]?v?([0-9]+)[.0-9]*/bin/[a-z]+$",
                            Regex::IgnoreCase);
  static const Regex Related(R"(\$|nvcc|^(g?make|cmake|ptxas|nvlink|export)$)");
  static const Regex Variable(R"((^[-a-z_]*|\$[({]?[a-z_]*)nvcc[a-z_]*[=)}])",
                              Regex::IgnoreCase);
  const std::vector<std::string> All = shellWords(Command.ltrim(" \t@-+("));
  const ArrayRef<std::string> Words = skipLaunchers(All);
  if (Words.empty() ||
      (Words.size() > 1 && StringRef(Words[1]).ltrim(":?+").starts_with("=")))
    return true;
  if (SmallVector<StringRef> Groups;
      StringRef(Words.front()).contains_insensitive("cuda") &&
      Pinned.match(Words.front(), &Groups))
    return Groups[1] == utostr(Version);
  return Related.match(sys::path::filename(Words.front())) ||
         any_of(All, [](StringRef Word) {
           return isNvcc(Word) ||
                  (Word.contains_insensitive("nvcc") && Variable.match(Word));
         });
}

/// Up to the first `;`, `&&` or `|` outside quotes and make's functions.
static StringRef firstCommandOf(StringRef Recipe) {
  char Quote = 0;
  unsigned Depth = 0;
  for (size_t At = 0; At < Recipe.size(); ++At) {
    const char Next = Recipe[At];
    const StringRef Rest = Recipe.substr(At);
    if (Next == '\\')
      ++At;
    else if (Quote)
      Quote = Next == Quote ? '\0' : Quote;
    else if (Next == '"' || Next == '\'')
      Quote = Next;
    else if (Next == '(' && (Depth || Recipe.take_front(At).ends_with("$")))
      ++Depth;
    else if (Depth)
      Depth -= Next == ')';
    else if (Next == ';' || Next == '|' || Rest.starts_with("&&"))
      return Recipe.take_front(At);
  }
  return Recipe;
}

std::string withoutOtherCommands(StringRef Text, unsigned Version) {
  static const Regex Rule("^[^=#]*:([^=:]|:[^=]|$)"),
      Neutral("^[[:space:]]*(#|$|if(n?eq|n?def)|else|endif)");
  std::string Left = Text.str();
  bool IsInRule = false;
  for (StringRef Rest = Text; !Rest.empty();) {
    StringRef Line = takeLogicalLine(Rest);
    if (Neutral.match(Line))
      continue;
    if (!Line.starts_with("\t")) {
      IsInRule = Rule.match(Line);
      continue;
    }
    while (IsInRule && !Line.empty()) {
      const StringRef Command = firstCommandOf(Line);
      if (!mayRunNvcc(Command, Version))
        for (const char &Each : Command)
          if (Each != '\n' && Each != '#')
            Left[&Each - Text.data()] = '.';
      Line = Line.substr(Command.size()).ltrim(";&| \t\r\n\\");
    }
  }
  return Left;
}

} // namespace warptidy
