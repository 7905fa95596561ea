#include "project/build/LinksByC.h"
#include "project/build/OtherCommands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <map>

using namespace llvm;

namespace warptidy {
namespace {

/// Follows only the variables of one file, and keeps each word's place in it.
class RecipeReader {
public:
  explicit RecipeReader(StringRef Text) {
    static const Regex Assignment("^ *([A-Za-z_0-9]+)[[:blank:]]*[:?+]?=");
    while (!Text.empty()) {
      const StringRef Line = takeLogicalLine(Text).split('#').first;
      if (Line.starts_with("\t"))
        Recipes.push_back(Line);
      else if (SmallVector<StringRef> Groups; Assignment.match(Line, &Groups))
        Values.emplace(Groups[1], Line.drop_front(Groups[0].size()));
    }
  }

  /// With every value that each variable has.
  void addWords(StringRef Line, SmallVectorImpl<StringRef> &Words,
                std::set<StringRef> &Seen) const {
    SmallVector<StringRef> Written;
    SplitString(Line, Written, " \t\r\n\\");
    for (StringRef Word : Written) {
      Word = Word.ltrim('@');
      const StringRef Name = Word.substr(2).drop_back(Word.size() > 2);
      if (!Word.starts_with("$") || !Values.contains(Name))
        Words.push_back(Word);
      else if (Seen.insert(Name).second)
        for (const auto &[Same, Value] : make_range(Values.equal_range(Name)))
          addWords(Value, Words, Seen);
    }
  }

  std::vector<StringRef> Recipes;

private:
  std::multimap<StringRef, StringRef> Values;
};

} // namespace

std::set<unsigned> findLinksByC(StringRef Text) {
  if (!Text.contains("-lcudart") || !Text.contains_insensitive("nvcc") ||
      Text.contains("stdc++") || Text.contains("-fno-threadsafe-statics"))
    return {};
  const RecipeReader Reader(Text);
  std::set<unsigned> Offsets;
  for (const StringRef Recipe : Reader.Recipes) {
    SmallVector<StringRef> Words;
    std::set<StringRef> Seen;
    Reader.addWords(Recipe, Words, Seen);
    const auto *Runtime = find(Words, "-lcudart");
    // Another branch may give the variable another compiler.
    const bool MayBeCxx = any_of(Words, [](StringRef Word) {
      return Word.ends_with("++") || Word.ends_with("nvcc");
    });
    if (Runtime != Words.end() && !MayBeCxx && !is_contained(Words, "-c") &&
        is_contained({"gcc", "cc", "clang"},
                     sys::path::filename(Words.front())))
      Offsets.insert(Runtime->data() - Text.data());
  }
  return Offsets;
}

} // namespace warptidy
