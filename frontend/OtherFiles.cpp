#include "frontend/OtherFiles.h"
#include "project/SourceTree.h"
#include "support/Files.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/SetVector.h"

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

namespace {

class OtherFiles {
public:
  explicit OtherFiles(const SourceManager &Sources)
      : Main(canonicalPath(
            Sources.getFileEntryRefForID(Sources.getMainFileID())->getName())),
        Read{Main} {
    for (const auto &[File, Content] :
         make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
      if (Content->getBufferIfLoaded())
        Read.insert(canonicalPath(File.getName()));
    Tree.addProjectOf(Main);
  }

  bool hold(StringRef Name, StringRef With) {
    const std::string File = With.empty() ? "" : canonicalPath(With);
    const auto [Entry, IsNew] = Scopes.try_emplace(File);
    if (IsNew)
      Entry->second =
          File.empty() ? Tree.sourcesAround(Main) : compiledWith(File);
    return any_of(Entry->second, [&](const std::string &Other) {
      if (Read.contains(Other))
        return false;
      const auto Buffer = expectedToOptional(readBuffer(Other));
      return !Buffer || holdsWord((*Buffer)->getBuffer(), Name);
    });
  }

private:
  /// The files that include \p File, however deeply, and all that they include.
  std::vector<std::string> compiledWith(const std::string &File) {
    SetVector<std::string, std::vector<std::string>, std::set<std::string>>
        Includers;
    Includers.insert(File);
    std::set<std::string> All;
    for (size_t Index = 0; Index < Includers.size(); ++Index) {
      All.merge(Tree.closureOf(Includers[Index]));
      Includers.insert_range(Tree.includersOf(Includers[Index]));
    }
    return {All.begin(), All.end()};
  }

  std::string Main;
  std::set<std::string> Read;
  SourceTree Tree{{}, {}};
  std::map<std::string, std::vector<std::string>> Scopes;
};

} // namespace

std::function<bool(StringRef, StringRef)>
searchOfOtherFiles(const SourceManager &Sources) {
  return [&Sources, Files = std::make_shared<std::optional<OtherFiles>>()](
             StringRef Name, StringRef With) {
    return (*Files ? **Files : Files->emplace(Sources)).hold(Name, With);
  };
}

} // namespace warptidy
