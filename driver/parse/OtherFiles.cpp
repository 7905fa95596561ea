#include "driver/parse/OtherFiles.h"
#include "driver/Files.h"
#include "driver/project/SourceTree.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;
using namespace llvm;

namespace warptidy {

static bool holdsWord(StringRef Text, StringRef Word) {
  const auto Continues = [&](size_t At) {
    return At < Text.size() && isAsciiIdentifierContinue(Text[At]);
  };
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1))
    if (!Continues(At - 1) && !Continues(At + Word.size()))
      return true;
  return false;
}

static std::vector<std::string> unreadFiles(const SourceManager &Sources) {
  std::set<std::string> Read;
  for (auto Each = Sources.fileinfo_begin(); Each != Sources.fileinfo_end();
       ++Each)
    if (Each->second->getBufferIfLoaded())
      Read.insert(canonicalPath(Each->first.getName()));
  const std::string Main = canonicalPath(
      Sources.getFileEntryRefForID(Sources.getMainFileID())->getName());
  SourceTree Tree({}, {});
  Tree.addProjectOf(Main);
  std::vector<std::string> Files = Tree.sourcesAround(Main);
  erase_if(Files, [&](const std::string &File) {
    return File == Main || Read.contains(File);
  });
  return Files;
}

std::function<bool(StringRef)>
searchOfOtherFiles(const SourceManager &Sources) {
  return [&Sources, Files = std::optional<std::vector<std::string>>()](
             StringRef Word) mutable {
    if (!Files)
      Files = unreadFiles(Sources);
    return any_of(*Files, [&](const std::string &File) {
      const auto Buffer = expectedToOptional(readBuffer(File));
      return !Buffer || holdsWord((*Buffer)->getBuffer(), Word);
    });
  };
}

} // namespace warptidy
