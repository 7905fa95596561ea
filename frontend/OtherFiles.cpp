#include "frontend/OtherFiles.h"
#include "frontend/Dependencies.h"
#include "support/Files.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace llvm;

namespace warptidy {

/// The files that include \p File, however deeply, and all that they include.
static std::vector<std::string> compiledWith(SourceTree &Tree,
                                             const std::string &File) {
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

static bool hasWord(StringRef Text, StringRef Word) {
  const auto Continues = [&](size_t At) {
    return At < Text.size() && isAsciiIdentifierContinue(Text[At]);
  };
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1))
    if (!Continues(At - 1) && !Continues(At + Word.size()))
      return true;
  return false;
}

bool OtherFiles::holdsWord(const std::string &File, StringRef Word) {
  if (const auto Known = Texts.find(File); Known != Texts.end())
    return hasWord(Known->second, Word);
  const auto Buffer = expectedToOptional(readBuffer(File));
  // A file that cannot be read may hold anything.
  if (!Buffer)
    return true;
  const StringRef Text = (*Buffer)->getBuffer();
  if (Text.size() <= RoomForTexts) {
    RoomForTexts -= Text.size();
    Texts[File] = Text;
  }
  return hasWord(Text, Word);
}

bool OtherFiles::hold(const SearchesOfUnit &Unit, StringRef Name,
                      const std::string &With) {
  const std::string Top = projectAround(Unit.Main);
  auto &[Tree, Scopes] = Roots[Top];
  Tree.addProjectOf(Unit.Main);
  const auto [Scope, IsNew] = Scopes.try_emplace(With);
  if (IsNew)
    Scope->second =
        With.empty() ? Tree.sourcesIn(Top) : compiledWith(Tree, With);
  return any_of(Scope->second, [&](const std::string &Other) {
    return !Unit.Read.contains(Other) && holdsWord(Other, Name);
  });
}

static SearchesOfUnit noSearchesYet(const SourceManager &Sources) {
  SearchesOfUnit Unit;
  Unit.Main = canonicalPath(
      Sources.getFileEntryRefForID(Sources.getMainFileID())->getName());
  Unit.Read = {Unit.Main};
  for (const auto &[File, Content] :
       make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
    if (Content->getBufferIfLoaded())
      Unit.Read.insert(canonicalPath(File.getName()));
  return Unit;
}

std::function<bool(StringRef, StringRef)>
searchOfOtherFiles(const SourceManager &Sources) {
  struct State {
    OtherFiles Files;
    Searches Unrecorded;
    SearchesOfUnit *Unit = nullptr;
  };
  return [&Sources, Own = std::make_shared<State>()](StringRef Name,
                                                     StringRef With) {
    if (!Own->Unit) {
      Dependencies *Record = recordedDependencies();
      Own->Unit = &(Record ? Record->OfOtherFiles : Own->Unrecorded)
                       .emplace_back(noSearchesYet(Sources));
    }
    const std::string File = With.empty() ? "" : canonicalPath(With);
    const auto [Answer, IsNew] =
        Own->Unit->Answers.try_emplace({Name.str(), File});
    if (IsNew)
      Answer->second = Own->Files.hold(*Own->Unit, Name, File);
    return Answer->second;
  };
}

} // namespace warptidy
