#include "project/build/OldArchitectures.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {

bool mayNameArchitectures(StringRef File) {
  const StringRef Name = sys::path::filename(File);
  return Name.ends_with(".mk") ||
         is_contained({"Makefile", "makefile", "GNUmakefile", "Makefile.am",
                       "Makefile.config", "make.config", "CMakeLists.txt"},
                      Name);
}

namespace {

/// Follows the conditionals of make and of CMake.
class Conditions {
public:
  /// Whether \p Line is one of their directives.
  bool read(StringRef Line) {
    static const Regex Directive(
        "^(if(n?eq|n?def)[ \t(]|(if|else|elseif|endif)([ \t]*\\(|$)|else[ "
        "\t]+if|endif[ \t])",
        Regex::IgnoreCase);
    static const Regex Choice("VERSION|_VER|MAJOR|ARCH|SM_|_SM|COMPUTE|CAPAB|"
                              "GENCODE|GPU_|[0-9][0-9]|[0-9]\\.[0-9]",
                              Regex::IgnoreCase);
    Line = Line.trim();
    if (!Line.starts_with_insensitive("if") &&
        !Line.starts_with_insensitive("e"))
      return false;
    if (!Directive.match(Line))
      return false;
    if (Line.starts_with_insensitive("if"))
      ++Depth;
    if (!ChoiceDepth && Choice.match(Line))
      ChoiceDepth = Depth;
    if (Line.starts_with_insensitive("endif") && Depth && --Depth < ChoiceDepth)
      ChoiceDepth = 0;
    return true;
  }

  bool chooseArchitecture() const { return ChoiceDepth; }

private:
  unsigned Depth = 0;
  /// That of the outermost one that does; or 0.
  unsigned ChoiceDepth = 0;
};

class LineReader {
public:
  LineReader(StringRef Text, unsigned Oldest) : Text(Text), Oldest(Oldest) {}

  std::optional<OldArchitectureLine> read(StringRef Line) && {
    readClauses(Line);
    readOptions(Line);
    readList(Line);
    return std::move(Found);
  }

private:
  using Parts = SmallVector<StringRef, 6>;

  static std::vector<Parts> matchesOf(const Regex &Pattern, StringRef Line) {
    std::vector<Parts> Matches;
    for (Parts Next; Pattern.match(Line, &Next);
         Line = Line.substr(Next[0].end() - Line.begin()))
      Matches.push_back(Next);
    return Matches;
  }

  bool isOld(StringRef Digits) const {
    unsigned Number = 0;
    return to_integer(Digits, Number, 10) && Number < Oldest;
  }

  void change(StringRef Old, StringRef Digits, std::string New) {
    if (!Found) {
      Found = {{}, static_cast<unsigned>(Old.ltrim().data() - Text.data()), {}};
      to_integer(Digits, Found->Named.Number, 10);
    }
    Found->Changes.push_back({static_cast<unsigned>(Old.data() - Text.data()),
                              static_cast<unsigned>(Old.size()),
                              std::move(New)});
  }

  /// `-gencode arch=compute_20,code=sm_20`. A line needs only one that works.
  void readClauses(StringRef Line) {
    static const Regex Clause(
        R"([[:blank:]]*(-gencode|--generate-code)[ =;]+(arch=compute_([0-9]+)[af]?,code=)"
        R"((\\?"[a-z_0-9,]+\\?"|\[[a-z_0-9,]+]|[a-z_0-9]+)))");
    const std::vector<Parts> Clauses = matchesOf(Clause, Line);
    bool HasOne =
        any_of(Clauses, [&](const Parts &Each) { return !isOld(Each[3]); });
    const std::string Virtual = "compute_" + utostr(Oldest);
    for (const Parts &Each : Clauses) {
      if (!isOld(Each[3]))
        continue;
      if (std::exchange(HasOne, true))
        change(Each[0], Each[3], "");
      else
        change(Each[2], Each[3], "arch=" + Virtual + ",code=" + Virtual);
    }
  }

  /// `-arch sm_20`, `-code=sm_20`, and a variable that holds just `sm_20`.
  void readOptions(StringRef Line) {
    static const Regex Option(
        R"((-(arch|gpu-architecture|code|gpu-code)[ =;"]+|^[[:blank:]]*[A-Za-z_]+[[:blank:]]*[:?]?=[[:blank:]]*))"
        R"(((sm|compute)_([0-9]+))([^,_0-9A-Za-z.$]|$))");
    for (const Parts &Each : matchesOf(Option, Line))
      if (isOld(Each[5]))
        change(Each[3], Each[5],
               (Each[2].ends_with("code") ? "compute" : Each[4].str()) + "_" +
                   utostr(Oldest));
  }

  /// CMake's `set(CMAKE_CUDA_ARCHITECTURES 35 52-real)`.
  void readList(StringRef Line) {
    static const Regex List(
        R"(CUDA_ARCHITECTURES[[:blank:]]+"?(([0-9]+[af]?(-[a-z]+)?[ ;]*)+))");
    Parts Whole;
    if (!List.match(Line, &Whole))
      return;
    const StringRef Items = Whole[1].rtrim(" ;");
    SmallVector<StringRef> Kept;
    SplitString(Items, Kept, " ;");
    const auto HasOldNumber = [&](StringRef Item) {
      return isOld(Item.take_while(isDigit));
    };
    const auto *First = find_if(Kept, HasOldNumber);
    if (First == Kept.end())
      return;
    const StringRef Digits = First->take_while(isDigit);
    erase_if(Kept, HasOldNumber);
    change(Items, Digits,
           Kept.empty() ? utostr(Oldest)
                        : join(Kept, Items.contains(';') ? ";" : " "));
  }

  StringRef Text;
  unsigned Oldest;
  std::optional<OldArchitectureLine> Found;
};

} // namespace

/// Makefiles often keep a variable such as `GENCODE_SM35` for each GPU.
static bool isUnusedChoice(StringRef Line, StringRef Text) {
  const StringRef Name = Line.split('=').first.trim(" \t:?");
  return !Name.empty() && isDigit(Name.back()) && !Name.contains(' ') &&
         !Text.contains((Name + ")").str()) &&
         !Text.contains((Name + "}").str());
}

std::vector<OldArchitectureLine> findOldArchitectures(StringRef Text,
                                                      unsigned Oldest) {
  static const Regex Message(
      R"((echo |message *\(|\$\((info|warning|error|shell|filter|findstring|subst)))",
      Regex::IgnoreCase);
  // No command is longer, and the search for each match starts anew.
  constexpr size_t MaxLength = 4096;
  std::vector<OldArchitectureLine> Lines;
  Conditions Around;
  for (const StringRef Whole : split(Text, '\n')) {
    const StringRef Line =
        Whole.split('#').first.take_front(MaxLength).rtrim('\r');
    if (Around.read(Line) || Around.chooseArchitecture() ||
        !(Line.contains("sm_") || Line.contains("compute_") ||
          Line.contains("CUDA_ARCHITECTURES")) ||
        Message.match(Line))
      continue;
    if (std::optional<OldArchitectureLine> Found =
            LineReader(Text, Oldest).read(Line);
        Found && !isUnusedChoice(Line, Text))
      Lines.push_back(std::move(*Found));
  }
  return Lines;
}

} // namespace warptidy
