#include "project/build/RemovedOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {

std::vector<RemovedOption> findRemovedOptions(StringRef Text) {
  // The groups are the blanks before it, the option, and what takes its place.
  static const Regex Option(
      R"(([[:blank:]]+|=)(-po[ =]+(maxrregcount=[0-9]+))"
      R"(|(-Xopencc|--opencc-options|--host-compilation)[ =]+("[^"]*"|[^[:space:])]+))"
      R"(|-no-align-double|-lcutil(D|32|64|_[a-zA-Z0-9_]*)*(\$[({][A-Za-z_0-9]+[)}]_?)*))"
      R"(([[:space:])]|$))");
  static constexpr llvm::StringLiteral Stems[] = {
      "-po", "opencc", "--host-compilation", "-no-align", "-lcutil"};
  std::vector<RemovedOption> Found;
  for (const StringRef Whole : split(Text, '\n')) {
    StringRef Line = Whole.split('#').first;
    // The pattern is slow, and few lines come near it.
    if (none_of(Stems, [&](StringRef Stem) { return Line.contains(Stem); }) ||
        Line.contains("echo "))
      continue;
    for (SmallVector<StringRef> Groups; Option.match(Line, &Groups);
         Line = Line.substr(Groups[2].end() - Line.begin())) {
      const StringRef Words = Groups[2], Kept = Groups[3];
      // The blanks that open a line may be a recipe's tab.
      const bool TakesBlanks = Kept.empty() && Groups[1] != "=" &&
                               Groups[1].begin() != Whole.begin();
      const char *Begin = (TakesBlanks ? Groups[1] : Words).begin();
      Found.push_back({Words,
                       {static_cast<unsigned>(Begin - Text.begin()),
                        static_cast<unsigned>(Words.end() - Begin),
                        Kept.empty() ? "" : "-" + Kept.str()},
                       Words.starts_with("-lcutil")});
    }
  }
  return Found;
}

} // namespace warptidy
