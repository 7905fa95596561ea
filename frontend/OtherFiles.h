// Searches the files of a project that a unit does not read, for callers that
// it cannot see.

#ifndef WARPTIDY_FRONTEND_OTHERFILES_H
#define WARPTIDY_FRONTEND_OTHERFILES_H

#include "project/SourceTree.h"
#include "clang/Basic/SourceManager.h"
#include <functional>
#include <list>

namespace warptidy {

struct SearchesOfUnit {
  std::string Main;
  /// The files that the parse read.
  std::set<std::string> Read;
  /// By the name and the file that were asked about.
  std::map<std::pair<std::string, std::string>, bool> Answers;

  static auto fields(auto &Self) {
    return std::tie(Self.Main, Self.Read, Self.Answers);
  }
};

/// One for each parse that searched.
using Searches = std::list<SearchesOfUnit>;

/// Serves any number of units, and keeps what it has read.
class OtherFiles {
public:
  /// Whether \p Name stands in a file that \p Unit did not read: in any of its
  /// project, or in one that is compiled together with the file \p With.
  bool hold(const SearchesOfUnit &Unit, llvm::StringRef Name,
            const std::string &With);

private:
  struct Root {
    SourceTree Tree{{}, {}};
    /// By the file that they are compiled with.
    std::map<std::string, std::vector<std::string>> Scopes;
  };

  bool holdsWord(const std::string &File, llvm::StringRef Word);

  std::map<std::string, Root> Roots;
  llvm::StringMap<std::string> Texts;
  size_t RoomForTexts = 32 << 20;
};

/// For UnitFacts::IsInOtherFiles. It reads nothing until it is called, which
/// must be after the parse.
std::function<bool(llvm::StringRef, llvm::StringRef)>
searchOfOtherFiles(const clang::SourceManager &Sources);

} // namespace warptidy

#endif
