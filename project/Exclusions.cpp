#include "project/Exclusions.h"
#include "support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <fnmatch.h>

using namespace llvm;

namespace warptidy {

Exclusions::Exclusions(ArrayRef<std::string> Globs, ArrayRef<std::string> Paths)
    : Roots{canonicalPath(".")} {
  for (const std::string &Path : Paths)
    if (!isWithin(Path, Roots.front()))
      Roots.push_back(sys::path::parent_path(Path).str());
  for (StringRef Glob : Globs) {
    Glob = Glob.rtrim('/');
    // As in .gitignore, this also stands for no folder at all.
    if (Glob.starts_with("**/"))
      PathGlobs.push_back(Glob.drop_front(3).str());
    if (Glob.contains('/'))
      PathGlobs.push_back(std::filesystem::path(canonicalPath(Glob))
                              .lexically_relative(Roots.front()));
    else
      NameGlobs.push_back(Glob.str());
  }
}

static bool matches(ArrayRef<std::string> Globs, const std::string &Text) {
  return any_of(Globs, [&](const std::string &Glob) {
    return fnmatch(Glob.c_str(), Text.c_str(), 0) == 0;
  });
}

bool Exclusions::contains(StringRef File) const {
  if (NameGlobs.empty() && PathGlobs.empty())
    return false;
  for (std::filesystem::path Path = File.str(); Path.has_relative_path();
       Path = Path.parent_path()) {
    const bool IsInProject = none_of(
        Roots, [&](StringRef Root) { return isWithin(Root, Path.native()); });
    if ((IsInProject && matches(NameGlobs, Path.filename())) ||
        matches(PathGlobs, Path.lexically_relative(Roots.front())))
      return true;
  }
  return false;
}

} // namespace warptidy
