#include "project/Project.h"
#include "project/Hip.h"
#include "support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Flags that let a compiler find the includes in \p Files, nearest first.
std::vector<std::string> includeFlags(SourceTree &Tree, StringRef Main,
                                      const std::set<std::string> &Files) {
  std::set<std::pair<unsigned, std::string>> Flags;
  for (const std::string &File : Files)
    for (const ResolvedInclude &Include : Tree.includesOf(File)) {
      if (Include.Folder.empty())
        continue;
      const unsigned Distance =
          distanceBetween(sys::path::parent_path(Main), Include.Folder);
      // Under -I, the folder's own cuda.h or math.h would hide the library's.
      Flags.emplace(Distance, (Include.Line.Angled ? "-idirafter" : "-iquote") +
                                  Include.Folder);
      if (Include.Line.Angled)
        Flags.emplace(0, "--no-system-header-prefix=" + Include.Line.Spelling);
    }
  const auto InOrder = make_second_range(Flags);
  return {InOrder.begin(), InOrder.end()};
}

/// `USE_CUDA`, `PADDLE_WITH_CUDA` and `CUDA_ENABLED`, but not `USE_CUDA_GRAPH`.
bool turnsOnCuda(StringRef Macro) {
  static const Regex Switch("(^|_)((USE|WITH|HAVE|HAS|ENABLE|GOOGLE)_CUDA|CUDA_"
                            "(ENABLED|FOUND|AVAILABLE))$");
  static const Regex Negation("(^|_)(NO|NOT|DONT)_");
  return Macro.contains("CUDA") && Switch.match(Macro) &&
         !Negation.match(Macro);
}

/// The macros with which a project's build turns CUDA on for \p Command, unless
/// one of \p Files defines them.
std::vector<std::string> switchFlags(SourceTree &Tree,
                                     const BuildCommand &Command,
                                     const std::set<std::string> &Files) {
  const bool IsHip = Command.isHipForNvidia();
  std::set<std::string> Switches;
  const auto Add = std::inserter(Switches, Switches.end());
  for (const std::string &File : Files) {
    for (const IncludeLine &Line : Tree.scan(File).Includes)
      if (Line.isOfRuntime() ? IsHip || !Line.IsForAmd
                             : IsHip && Line.Spelling == "hip/hip_runtime.h")
        copy(Line.Switches, Add);
    if (Command.IsCuda)
      copy_if(Tree.scan(File).TestedMacros, Add, turnsOnCuda);
  }
  if (Command.IsCuda)
    copy(Tree.scan(Command.File).DeviceSwitches, Add);
  for (const std::string &File : Files)
    for (const std::string &Macro : Tree.scan(File).DefinedMacros)
      Switches.erase(Macro);

  std::vector<std::string> Flags;
  for (const StringRef Macro : Switches)
    if (!Macro.starts_with("_") && !Macro.starts_with("WIN"))
      Flags.push_back("-D" + Macro.str());
  return Flags;
}

} // namespace

Project::Project(ArrayRef<std::string> Paths, ArrayRef<BuildCommand> Commands,
                 BuildCommand Extra, LibraryFolders Libraries,
                 Exclusions Excluded)
    : Extra(std::move(Extra)), Excluded(std::move(Excluded)),
      Tree(std::move(Libraries), includeFoldersIn(this->Extra.ParseFlags)) {
  for (const std::string &Path : Paths) {
    Tree.addProjectOf(Path);
    if (sys::fs::is_directory(Path))
      for (std::string &File : Tree.sourcesIn(Path))
        Targets.insert(std::move(File));
    else
      Named.insert(Path);
  }
  Targets.insert(Named.begin(), Named.end());

  for (BuildCommand Command : Commands) {
    Command.File = canonicalPath(Command.File);
    if (any_of(Paths, [&](StringRef P) { return isWithin(Command.File, P); }))
      Targets.insert(Command.File);
    std::vector<BuildCommand> &Known = Built[Command.File];
    const auto Same = find_if(Known, [&](const BuildCommand &Other) {
      return Other.ParseFlags == Command.ParseFlags &&
             Other.IsCuda == Command.IsCuda &&
             Other.WhyHipOnly == Command.WhyHipOnly;
    });
    if (Same == Known.end())
      Known.push_back(std::move(Command));
    else
      Same->Targets.merge(Command.Targets);
  }
  const std::set<std::string> Found = Targets;
  for (std::set<std::string> *Files : {&Named, &Targets})
    std::erase_if(*Files, [&](StringRef File) { return isExcluded(File); });

  for (const std::string &Path : Paths) {
    if (!sys::fs::is_directory(Path) || isExcluded(Path))
      continue;
    if (Tree.sourcesIn(Path).empty() &&
        none_of(Found, [&](StringRef File) { return isWithin(File, Path); }))
      Barren[Path] = "the folder holds no C, C++ or CUDA source";
    else if (Targets.empty())
      Barren[Path] = "every source in the folder is excluded";
  }
}

/// A file that cannot be read may hold anything, and so has to be reported.
bool Project::showsCuda(const std::string &File) {
  const SourceScan &Scan = Tree.scan(File);
  return kindOf(File) == FileKind::Cuda || Scan.HasDeviceCode ||
         Scan.CallsCuda || Scan.IsUnreadable;
}

bool Project::usesCuda(const std::string &File) {
  if (showsCuda(File))
    return true;
  if (const auto Known = Built.find(File);
      Known != Built.end() && Known->second.front().IsCuda)
    return true;
  std::vector<std::string> Wrappers;
  for (const std::string &Part : Tree.closureOf(File)) {
    const SourceScan &Scan = Tree.scan(Part);
    if (!Scan.Kernels.empty())
      return true;
    append_range(Wrappers, Scan.StatusFunctions);
  }
  return !Wrappers.empty() && SourceTree::mentions(File, Wrappers);
}

void Project::addOutermostIncluders(const std::string &File,
                                    std::set<std::string> &Visited,
                                    std::set<std::string> &Sources) {
  if (!Visited.insert(File).second)
    return;
  const std::vector<std::string> Includers = Built.contains(File)
                                                 ? std::vector<std::string>()
                                                 : Tree.includersOf(File);
  if (Includers.empty() && isSourceFile(File))
    Sources.insert(File);
  for (const std::string &Includer : Includers)
    addOutermostIncluders(Includer, Visited, Sources);
}

std::set<std::string> Project::outermostSources() {
  std::set<std::string> Sources, Included, Visited;
  for (const std::string &File : Targets)
    if (isSourceFile(File))
      for (const std::string &Part : Tree.closureOf(File))
        if (Part != File)
          Included.insert(Part);
  for (const std::string &File : Targets) {
    if (isNamed(File))
      addOutermostIncluders(File, Visited, Sources);
    else if (Built.contains(File) ||
             (isSourceFile(File) && !Included.contains(File)))
      Sources.insert(File);
  }
  return Sources;
}

std::vector<BuildCommand> Project::units() {
  std::set<std::string> Sources = outermostSources();
  std::erase_if(Sources,
                [&](const std::string &File) { return !needsAnalysis(File); });
  return commandsFor(Sources);
}

std::vector<BuildCommand> Project::plainSources() {
  std::set<std::string> Sources = outermostSources();
  std::erase_if(Sources,
                [&](const std::string &File) { return needsAnalysis(File); });
  return commandsFor(Sources);
}

std::vector<BuildCommand>
Project::unitsForTheRest(function_ref<bool(const std::string &)> IsSeen) {
  std::set<std::string> Rest;
  for (const std::string &File : Targets)
    if (!IsSeen(File) &&
        (showsCuda(File) || (isNamed(File) && kindOf(File) != FileKind::Other)))
      Rest.insert(File);
  // Of files that include each other, the first stays.
  for (auto File = Rest.begin(); File != Rest.end(); ++File)
    for (const std::string &Part : Tree.closureOf(*File))
      if (Part != *File)
        Rest.erase(Part);
  return commandsFor(Rest);
}

bool Project::isWanted(const std::string &File, const std::string &Main) {
  if (isExcluded(File))
    return false;
  return Targets.contains(Main) || reachedFiles().contains(File);
}

const std::set<std::string> &Project::reachedFiles() {
  if (Reached.empty())
    for (const std::string &Target : Targets)
      Reached.merge(Tree.closureOf(Target));
  return Reached;
}

std::vector<BuildCommand>
Project::commandsFor(const std::set<std::string> &Files) {
  std::vector<BuildCommand> Commands;
  for (const std::string &File : Files) {
    if (const auto Known = Built.find(File); Known != Built.end())
      append_range(Commands, Known->second);
    else
      Commands.push_back(inferCommand(File));
  }
  for (BuildCommand &Command : Commands) {
    append_range(Command.ParseFlags, Extra.ParseFlags);
    Command.IsCuda |= Extra.IsCuda;
    if (!Extra.Targets.empty())
      Command.Targets = Extra.Targets;
    if (Extra.IsCuda || Extra.isHipForNvidia())
      Command.WhyHipOnly.clear();
  }
  return Commands;
}

BuildCommand Project::inferCommand(const std::string &File) {
  const std::set<std::string> Closure = Tree.closureOf(File);
  BuildCommand Command;
  Command.Directory = sys::path::parent_path(File);
  Command.File = File;
  Command.IsCuda = kindOf(File) == FileKind::Cuda || !isSourceFile(File) ||
                   Tree.scan(File).HasDeviceCode ||
                   any_of(Closure, [&](const std::string &Part) {
                     return !Tree.scan(Part).Kernels.empty();
                   });
  Command.ParseFlags = includeFlags(Tree, File, Closure);
  if (isPortableHip(Tree, File))
    Command.ParseFlags.emplace_back("-D__HIP_PLATFORM_NVIDIA__");
  Command.WhyHipOnly = whyHipOnly(Tree, File);
  append_range(Command.ParseFlags, switchFlags(Tree, Command, Closure));
  return Command;
}

} // namespace warptidy
