#include "confirm/trees/TreeSources.h"
#include "project/SourceTree.h"
#include "project/build/CommandReaders.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace warptidy {

static bool holdsMain(SourceTree &Tree, const std::string &File) {
  return any_of(Tree.closureOf(File), [&](const std::string &Part) {
    return Tree.scan(Part).DefinesMain;
  });
}

std::vector<BuildCommand> sourcesByMakefile(const std::string &Folder) {
  SourceTree Tree({}, {});
  // Otherwise make would leave out what is up to date.
  std::vector<std::string> Changed;
  for (const StringRef File : Tree.sourcesIn(Folder))
    if (isSourceFile(File) && isWithin(File, Folder))
      Changed.push_back(File.drop_front(Folder.size()).ltrim('/').str());
  std::vector<BuildCommand> Sources;
  std::set<std::string> Seen;
  if (const auto Steps = expectedToOptional(askMake(Folder, Changed)))
    for (const Compilation &Step : *Steps)
      for (const std::string &File : Step.Sources)
        if (sys::fs::exists(File) && Seen.insert(canonicalPath(File)).second)
          Sources.push_back(Step.commandFor(File));
  if (none_of(Seen,
              [&](const std::string &File) { return holdsMain(Tree, File); }))
    Sources.clear();
  return Sources;
}

std::vector<BuildCommand> sourcesByListing(const std::string &Folder) {
  SourceTree Tree({}, {});
  Tree.addProjectOf(Folder);
  std::set<std::string> Outermost, Included;
  for (const std::string &File : Tree.sourcesIn(Folder))
    if (isSourceFile(File)) {
      Outermost.insert(File);
      for (const std::string &Part : Tree.closureOf(File))
        if (Part != File)
          Included.insert(Part);
    }
  std::vector<BuildCommand> Sources;
  for (const std::string &File : Outermost)
    if (!Included.contains(File))
      Sources.push_back({Folder, File, false, {}});
  return Sources;
}

Error chooseProgram(std::vector<BuildCommand> &Sources,
                    const std::string &Folder, StringRef Main) {
  SourceTree Tree({}, {});
  const std::string Chosen = canonicalPath(joinPath(Folder, Main));
  std::vector<std::string> Mains;
  erase_if(Sources, [&](const BuildCommand &Each) {
    if (!holdsMain(Tree, Each.File))
      return false;
    if (!Main.empty() && canonicalPath(Each.File) != Chosen)
      return true;
    Mains.push_back(displayPath(Each.File));
    return false;
  });
  if (Mains.empty())
    return createStringError("'" + displayPath(Folder) + "' has no source " +
                             (Main.empty() ? "" : "'" + Main.str() + "' ") +
                             "with a main()");
  if (Mains.size() > 1)
    return createStringError("'" + displayPath(Folder) +
                             "' holds several programs (" + join(Mains, ", ") +
                             "); name one's folder, or its file with --main");
  return Error::success();
}

} // namespace warptidy
