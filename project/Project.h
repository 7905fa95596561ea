// Turns the paths on the command line into translation units, with the build's
// own commands where there are any and with inferred ones elsewhere.

#ifndef WARPTIDY_PROJECT_PROJECT_H
#define WARPTIDY_PROJECT_PROJECT_H

#include "project/Exclusions.h"
#include "project/SourceTree.h"
#include "project/build/BuildCommand.h"

namespace warptidy {

class Project {
public:
  /// \p Paths are canonical and exist. \p Extra holds the flags after `--`.
  Project(llvm::ArrayRef<std::string> Paths,
          llvm::ArrayRef<BuildCommand> Commands, BuildCommand Extra,
          LibraryFolders Libraries, Exclusions Excluded = {});

  /// The sources that hold or include the CUDA code that was asked for.
  std::vector<BuildCommand> units();
  /// The other sources that were asked for, which a program may need to link.
  std::vector<BuildCommand> plainSources();
  /// Units of their own for the outermost files with CUDA code that no unit
  /// has seen: headers that nothing includes, or only under a false `#if`.
  std::vector<BuildCommand>
  unitsForTheRest(llvm::function_ref<bool(const std::string &)> IsSeen);

  /// Whether the user asked about \p File, when it is part of the unit \p Main.
  /// A unit that only serves to reach a header is not itself of interest.
  bool isWanted(const std::string &File, const std::string &Main);
  bool isNamed(const std::string &File) const { return Named.contains(File); }
  bool isExcluded(llvm::StringRef File) const {
    return Excluded.contains(File);
  }
  /// The folders that were asked for and gave nothing to read, each with why.
  const std::map<std::string, std::string> &barrenFolders() const {
    return Barren;
  }
  /// The files that were asked for, and all that they include.
  const std::set<std::string> &reachedFiles();
  SourceTree &tree() { return Tree; }

private:
  /// By its own text; and also through what it includes.
  bool showsCuda(const std::string &File);
  bool usesCuda(const std::string &File);
  /// Those that no other source includes, with CUDA code or without.
  std::set<std::string> outermostSources();
  bool needsAnalysis(const std::string &File) {
    return isNamed(File) || usesCuda(File);
  }
  void addOutermostIncluders(const std::string &File,
                             std::set<std::string> &Visited,
                             std::set<std::string> &Sources);
  std::vector<BuildCommand> commandsFor(const std::set<std::string> &Files);
  BuildCommand inferCommand(const std::string &File);

  BuildCommand Extra;
  Exclusions Excluded;
  SourceTree Tree;
  std::map<std::string, std::vector<BuildCommand>> Built;
  /// The files on the command line; and those with the ones in its folders.
  std::set<std::string> Named, Targets;
  std::map<std::string, std::string> Barren;
  /// The targets and all that they include; filled on first use.
  std::set<std::string> Reached;
};

} // namespace warptidy

#endif
