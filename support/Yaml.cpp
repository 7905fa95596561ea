#include "support/Yaml.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace warptidy {

void require(bool Holds, const YAML::Node &At, const Twine &Otherwise) {
  if (!Holds)
    throw YAML::Exception(At.Mark(), Otherwise.str());
}

void requireKeys(const YAML::Node &Map, ArrayRef<StringRef> Needed,
                 ArrayRef<StringRef> Optional) {
  const auto Keys = to_vector(concat<const StringRef>(Needed, Optional));
  const std::string List = join(Keys, ", ");
  require(Map.IsMap(), Map, "expected a map with the keys " + List);
  StringSet<> Seen;
  for (const auto &Pair : Map) {
    const std::string &Key = Pair.first.Scalar();
    require(is_contained(Keys, Key), Pair.first,
            "unknown key '" + Twine(Key) + "'; the keys are " + List);
    require(Seen.insert(Key).second, Pair.first,
            "the key '" + Key + "' is there twice");
  }
  for (const StringRef Key : Needed)
    require(Seen.contains(Key), Map, "the key '" + Key + "' is missing");
}

} // namespace warptidy
