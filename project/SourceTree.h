// The files of a project and the includes between them, as far as they can be
// told without a build. Folders are listed and files read only on demand.

#ifndef WARPTIDY_PROJECT_SOURCETREE_H
#define WARPTIDY_PROJECT_SOURCETREE_H

#include "cuda/SourceScan.h"
#include "support/FileKind.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <optional>
#include <set>

namespace warptidy {

/// Where includes are found without the project's help.
struct LibraryFolders {
  std::vector<std::string> Cuda, System;
};

struct ResolvedInclude {
  IncludeLine Line;
  std::string File;
  /// The folder that a compiler must be told to search; empty if none.
  std::string Folder;
};

/// The checkout that holds \p Path; else the working folder, if that does; else
/// the nearest folder.
std::string projectAround(llvm::StringRef Path);

class SourceTree {
public:
  /// \p Given are the include folders that the user named.
  SourceTree(LibraryFolders Libraries, std::vector<std::string> Given)
      : Libraries(std::move(Libraries)), Given(std::move(Given)) {}

  /// Makes the project around \p Path the limit of searches that start in it.
  void addProjectOf(llvm::StringRef Path) { Roots.insert(projectAround(Path)); }

  /// The sources and headers in and below \p Folder, in order. A folder that
  /// cannot be listed stands for its files.
  std::vector<std::string> sourcesIn(const std::string &Folder);

  /// The same for the whole project that holds \p File.
  std::vector<std::string> sourcesAround(const std::string &File) {
    return sourcesIn(foldersAround(File).back());
  }

  /// The folders that hold \p File, innermost first, up to its project's root.
  std::vector<std::string> foldersAround(llvm::StringRef File) const;
  /// Whether that project has a file whose name passes \p Test.
  bool holdsFile(const std::string &File,
                 llvm::function_ref<bool(llvm::StringRef)> Test);
  /// Whether a symbolic link in that project leads to \p File. A compiler then
  /// looks for its includes beside the link.
  bool isLinkedTo(const std::string &File);
  /// Whether the toolkit or the system has the header \p Spelling.
  bool isInLibrary(llvm::StringRef Spelling) const;

  const SourceScan &scan(const std::string &File);
  const std::vector<ResolvedInclude> &includesOf(const std::string &File);
  /// \p File and every file of the project that it includes, however deeply.
  std::set<std::string> closureOf(const std::string &File);
  /// The files that include \p File directly.
  std::vector<std::string> includersOf(const std::string &File);
  /// Whether the text of \p File holds one of \p Words.
  static bool mentions(const std::string &File,
                       llvm::ArrayRef<std::string> Words);

private:
  struct Listing {
    std::vector<std::string> Files, Folders;
    /// Everything below is listed too.
    bool Deep = false;
  };

  Listing &list(const std::string &Folder);
  void listDeeply(const std::string &Folder);
  std::optional<ResolvedInclude> resolve(const IncludeLine &Line,
                                         const std::string &From);
  std::optional<ResolvedInclude> findNearest(const IncludeLine &Line,
                                             const std::string &From);

  LibraryFolders Libraries;
  std::vector<std::string> Given;
  std::set<std::string> Roots, LinkTargets;
  std::map<std::string, Listing> Listings;
  llvm::StringMap<std::set<std::string>> FilesByName;
  std::map<std::string, SourceScan> Scans;
  std::map<std::string, std::vector<ResolvedInclude>> Includes;
};

/// The number of steps up and down between two folders.
unsigned distanceBetween(llvm::StringRef From, llvm::StringRef To);

} // namespace warptidy

#endif
