#include "project/build/OldArchitectures.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <map>

using namespace llvm;

namespace warptidy {

bool mayNameArchitectures(StringRef File) {
  const StringRef Name = sys::path::filename(File);
  static const Regex Pattern(
      R"(^((GNUm|[Mm])akefile([._].*)?|make\.(config|inc)|CMakeLists\.txt|.*\.(mk|mak|cmake))$)");
  return Pattern.match(Name) &&
         !is_contained({".orig", ".bak", ".rej"}, sys::path::extension(Name));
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
    if (Line.starts_with_insensitive("endif") && Depth)
      --Depth;
    if (Depth < ChoiceDepth)
      ChoiceDepth = 0;
    return true;
  }

  bool chooseArchitecture() const { return ChoiceDepth; }

private:
  unsigned Depth = 0;
  /// That of the outermost one that does; or 0.
  unsigned ChoiceDepth = 0;
};

/// The variables that hold nothing but numbers, each with the texts it is
/// given.
using NumberLists = std::multimap<StringRef, StringRef>;

class LineReader {
public:
  LineReader(StringRef Text, const NumberLists &Lists, unsigned Oldest)
      : Text(Text), Lists(Lists), Oldest(Oldest) {}

  std::optional<OldArchitectureLine> read(StringRef Line) && {
    readClauses(Line);
    readOptions(Line);
    readCodeLists(Line);
    readVariables(Line);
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

  std::string ptxClause() const {
    return formatv("arch=compute_{0},code=compute_{0}", Oldest);
  }

  void change(StringRef Old, StringRef Digits, std::string New) {
    if (!Found) {
      Found = {{}, static_cast<unsigned>(Old.ltrim().data() - Text.data()), {}};
      to_integer(Digits, Found->Named.Number, 10);
    }
    const unsigned Offset = Old.data() - Text.data();
    if (!is_contained(map_range(Found->Changes,
                                [](const auto &Each) { return Each.Offset; }),
                      Offset))
      Found->Changes.push_back(
          {Offset, static_cast<unsigned>(Old.size()), std::move(New)});
  }

  /// `-gencode arch=compute_20,code=sm_20`, where either word may have quotes.
  /// A line needs only one that works.
  void readClauses(StringRef Line) {
    static const Regex Clause(
        R"(([[:blank:]]*(-gencode|--generate-code|"-gencode"|"--generate-code")[ =;]+)?)"
        R"(("?)(arch=compute_([0-9]+)[af]?,code=)"
        R"((\\?"[a-z_0-9,]+\\?"|\[[a-z_0-9,]+]|[a-z_0-9]+))("?))");
    const std::vector<Parts> Clauses = matchesOf(Clause, Line);
    bool HasOne =
        any_of(Clauses, [&](const Parts &Each) { return !isOld(Each[5]); });
    for (const Parts &Each : Clauses) {
      if (!isOld(Each[5]))
        continue;
      const StringRef Opening = Each[3], Closing = Each[7];
      const bool IsWhole = !Each[1].empty() && Opening.size() <= Closing.size();
      if (std::exchange(HasOne, true) && IsWhole)
        change(Each[0].drop_back(Closing.size() - Opening.size()), Each[5], "");
      else
        change(Each[4], Each[5], ptxClause());
    }
  }

  /// Clang's `--cuda-gpu-arch` and `--offload-arch` end as nvcc's option does.
  bool endsLongerOption(StringRef Match) const {
    const StringRef Before = Text.take_front(Match.data() - Text.data());
    return Match.starts_with("-") && !Before.empty() && isAlnum(Before.back());
  }

  /// `-arch sm_20`, `-code=sm_20`, and a variable that holds just `sm_20`.
  void readOptions(StringRef Line) {
    static const Regex Option(
        R"((-(arch|gpu-architecture|code|gpu-code)[ =;"]+|^[[:blank:]]*[A-Za-z_]+[[:blank:]]*[:?]?=[[:blank:]]*))"
        R"(((sm|compute)_([0-9]+))([^,_0-9A-Za-z.$]|$))");
    for (const Parts &Each : matchesOf(Option, Line))
      if (isOld(Each[5]) && !endsLongerOption(Each[0]))
        change(Each[3], Each[5],
               (Each[2].ends_with("code") ? "compute" : Each[4].str()) + "_" +
                   utostr(Oldest));
  }

  /// `-code sm_13,sm_20`.
  void readCodeLists(StringRef Line) {
    static const Regex Option(
        R"(-(code|gpu-code)[[ =;"'\]+((sm|compute)_[0-9]+[af]?(,(sm|compute)_[0-9]+[af]?)+))");
    const auto DigitsOf = [](StringRef Item) {
      return Item.split('_').second.take_while(isDigit);
    };
    const auto IsOld = [&](StringRef Item) { return isOld(DigitsOf(Item)); };
    for (const Parts &Each : matchesOf(Option, Line)) {
      SmallVector<StringRef> Kept(split(Each[2], ','));
      const auto *First = find_if(Kept, IsOld);
      if (First == Kept.end() || endsLongerOption(Each[0]))
        continue;
      const StringRef Digits = DigitsOf(*First);
      erase_if(Kept, IsOld);
      change(Each[2], Digits,
             Kept.empty() ? "compute_" + utostr(Oldest) : join(Kept, ","));
    }
  }

  /// CMake's `set(CMAKE_CUDA_ARCHITECTURES 35 52-real)`.
  void readList(StringRef Line) {
    static const Regex List(
        R"(CUDA_ARCHITECTURES[[:blank:]]+"?(([0-9]+[af]?(-[a-z]+)?[ ;]*)+))");
    Parts Whole;
    if (List.match(Line, &Whole))
      dropOldItems(Whole[1].rtrim(" ;"));
  }

  bool areAllOld(StringRef Items) const {
    SmallVector<StringRef> Numbers;
    SplitString(Items, Numbers);
    return all_of(Numbers, [&](StringRef Each) { return isOld(Each); });
  }

  /// The variable whose items \p Name takes in turn, or else \p Name itself.
  StringRef listBehind(StringRef Name) const {
    static const Regex Loop(
        R"(foreach +([A-Za-z_]+) *, *\$[({]([A-Za-z_0-9]+)[)}] *,( *\$[({]eval +\$[({]call )?)");
    for (const Parts &Each : matchesOf(Loop, Text))
      if (isDigit(Name.front()) ? !Each[3].empty() && Lists.contains(Each[2])
                                : Each[1] == Name)
        return Each[2];
    return Name;
  }

  /// `-arch=sm_$(GPU)` and `-gencode arch=compute_$(sm),code=sm_$(sm)`.
  void readVariables(StringRef Line) {
    static const Regex Option(
        R"((arch=compute|-arch[ =]+(sm|compute))_\$+[({]([A-Za-z_0-9]+)[)}])"
        R"((,code=(\\?"?((sm|compute)_\$+[({][A-Za-z_0-9]+[)}],?)+\\?"?))?)");
    for (const Parts &Each : matchesOf(Option, Line)) {
      if (endsLongerOption(Each[0]))
        continue;
      const auto [First, Last] = Lists.equal_range(listBehind(Each[3]));
      const auto Values = make_second_range(make_range(First, Last));
      const auto OnlyOld =
          find_if(Values, [&](StringRef Items) { return areAllOld(Items); });
      const StringRef Code = Each[5];
      // A template's parameter also names its variables and rules, so it stays.
      if (isDigit(Each[3].front())) {
        if (OnlyOld != Values.end())
          change(Each[0], (*OnlyOld).take_while(isDigit),
                 Code.empty() ? "-arch=compute_" + utostr(Oldest)
                              : ptxClause());
        continue;
      }
      for (const StringRef Items : Values)
        dropOldItems(Items);
      if (OnlyOld != Values.end() && Code.starts_with("sm_") &&
          !Code.contains("compute_"))
        change(Code.take_front(2), "", "compute");
    }
  }

  void dropOldItems(StringRef Items) {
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
  const NumberLists &Lists;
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
  static const Regex List(
      R"(^[[:blank:]]*([A-Za-z_0-9]+)[[:blank:]]*[:?]?=[[:blank:]]*([0-9][0-9]+([[:blank:]]+[0-9]+)*)[[:blank:]]*$)");
  std::vector<StringRef> Suspects;
  NumberLists Lists;
  Conditions Around;
  for (const StringRef Whole : split(Text, '\n')) {
    const StringRef Line =
        Whole.split('#').first.take_front(MaxLength).rtrim('\r');
    if (Around.read(Line) || Around.chooseArchitecture())
      continue;
    if (SmallVector<StringRef> Groups; Line.contains('=') &&
                                       isDigit(Line.rtrim().back()) &&
                                       List.match(Line, &Groups))
      Lists.emplace(Groups[1], Groups[2]);
    if ((Line.contains("sm_") || Line.contains("compute_") ||
         Line.contains("CUDA_ARCHITECTURES")) &&
        !Message.match(Line))
      Suspects.push_back(Line);
  }
  std::vector<OldArchitectureLine> Lines;
  for (const StringRef Line : Suspects)
    if (std::optional<OldArchitectureLine> Found =
            LineReader(Text, Lists, Oldest).read(Line);
        Found && !isUnusedChoice(Line, Text))
      Lines.push_back(std::move(*Found));
  return Lines;
}

} // namespace warptidy
