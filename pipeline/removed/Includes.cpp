#include "pipeline/removed/Includes.h"
#include "checkers/common/Checks.h"
#include "cuda/Removed.h"
#include "pipeline/check/RunTexts.h"
#include "pipeline/removed/SdkHeader.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {
namespace {

const RemovedHeader *headerNamed(StringRef Path) {
  return findRemovedHeader(sys::path::filename(Path));
}

/// Whether an include folder of the build, outside the project, has the header.
bool isFoundOutside(const Run &Current, const std::string &File,
                    StringRef Spelling) {
  SourceTree &Tree = Current.Sources.tree();
  const std::string Root = Tree.foldersAround(File).back();
  return Tree.isInLibrary(Spelling) ||
         any_of(Current.Units, [&](const Unit &Source) {
           return any_of(includeFoldersIn(Source.Command.ParseFlags),
                         [&](StringRef Folder) {
                           return !isWithin(canonicalPath(Folder), Root) &&
                                  sys::fs::exists(joinPath(Folder, Spelling));
                         });
         });
}

struct LostInclude {
  const Directive *Line;
  const RemovedHeader *Header;
  /// Why the project's copy does not build; empty if it has none.
  std::string Flaw;
};

class IncludeFinder {
public:
  explicit IncludeFinder(const Run &Current)
      : Current(Current), Tree(Current.Sources.tree()) {}

  std::vector<ReportedFinding> find() && {
    findFlawedCopies();
    for (const auto &[File, Version] : Current.OldIncluders)
      if (!headerNamed(File))
        findLost(File, Version);
    if (Lost.empty())
      return {};
    findPrograms();
    for (const auto &[File, Includes] : Lost)
      word(File, Includes);
    for (const StringRef Name : {"sdk_helpers.h", "sdk_math.h"})
      useOwnHeader(Name);
    for (const std::vector<std::string> &Group : sharersOfTimers())
      repairTogether(Group);
    const auto All = make_second_range(Findings);
    return {All.begin(), All.end()};
  }

private:
  struct Source {
    std::string Text;
    FileOutline Outline{Text};
    NameSet Used = namesUsedIn(Outline);
    std::vector<StringRef> Defined = namesDefinedIn(Outline);

    explicit Source(std::string Text) : Text(std::move(Text)) {}
  };

  const Source &read(const std::string &File) {
    if (const auto Known = Sources.find(File); Known != Sources.end())
      return Known->second;
    return Sources.try_emplace(File, currentText(Current, File)).first->second;
  }

  /// `cutil.h` only declares its functions. Errors in a copy are certain only
  /// with a toolkit's headers.
  void findFlawedCopies() {
    for (const auto &[Parse, Result] : zip(Current.Units, Current.Results))
      for (const PlacedMessage &Problem : Result.Errors)
        if (Current.Workers.hasToolkit() && !Parse.isVariant() &&
            isSourceFile(Parse.Command.File) && headerNamed(Problem.At.File))
          Flaws.try_emplace(Problem.At.File,
                            "the project's copy does not build: " +
                                Problem.Message);
    for (const std::string &File : make_first_range(Current.OldIncluders))
      for (const std::string &Part : Tree.closureOf(File))
        if (sys::path::filename(Part) == "cutil.h" && !headerNamed(File) &&
            !Flaws.contains(Part) && !hasCutilLibrary(Current, File) &&
            any_of(read(File).Used, [&](StringRef Name) {
              return isSdkFunction(Name) && read(Part).Used.contains(Name) &&
                     !isDefinedSomewhere(Name, File);
            }))
          Flaws[Part] = "the project's copy lacks its library";
  }

  static bool isSdkFunction(StringRef Name) {
    static const Regex Pattern(
        "^(cutil|sdk)[A-Z][a-z]|^cut(Check|Compare|Create|Find|Free|Get|Load|"
        "Read|Save|Write)[A-Za-z]");
    return (Name.starts_with("cut") || Name.starts_with("sdk")) &&
           Pattern.match(Name);
  }

  bool isDefinedSomewhere(StringRef Name, const std::string &File) {
    const auto [Entry, IsNew] = Everywhere.try_emplace(Name);
    if (IsNew)
      Entry->second =
          any_of(Tree.sourcesAround(File), [&](const std::string &Other) {
            return !Flaws.contains(Other) &&
                   SourceTree::mentions(Other, Name.str()) &&
                   is_contained(read(Other).Defined, Name);
          });
    return Entry->second;
  }

  std::string flawOf(const std::string &Copy) {
    if (headerNamed(Copy))
      for (const std::string &Part : Tree.closureOf(Copy))
        if (const auto Flaw = Flaws.find(Part); Flaw != Flaws.end())
          return Flaw->second;
    return "";
  }

  /// A search of the project also finds the copy that another program keeps
  /// beside its `main`, which the build of \p File does not look at.
  bool isOthersCopy(const std::string &File, const ResolvedInclude &Include) {
    const std::string Folder = sys::path::parent_path(Include.File).str();
    if (!headerNamed(Include.File) || Include.Folder != Folder ||
        isWithin(File, Folder))
      return false;
    return none_of(Current.Units,
                   [&](const Unit &Parse) {
                     return !isWithin(Parse.Command.File, Folder) &&
                            is_contained(Parse.Command.ParseFlags,
                                         "-I" + Folder);
                   }) &&
           any_of(Tree.sourcesIn(Folder), [&](const std::string &Other) {
             return sys::path::parent_path(Other) == Folder &&
                    Tree.scan(Other).DefinesMain;
           });
  }

  /// Such code knows that the header may be missing, or is not used at all.
  static bool isPrecaution(const FileOutline &Outline, const Directive &Line) {
    return any_of(Outline.conditionsAt(Line.Begin), [&](const Directive *Test) {
      // An #else stands for the last test before it.
      const auto Before = Outline.conditionsAt(Test->Begin);
      const Words Operands =
          (Test->Name == "else" && !Before.empty() ? Before.back() : Test)
              ->Operands;
      return Words(Test->Operands) == Words{"0"} ||
             any_of(Operands, namesCudaVersion) ||
             is_contained(Operands, "__has_include");
    });
  }

  void findLost(const std::string &File, unsigned Version) {
    const FileOutline &Outline = read(File).Outline;
    for (const Directive &Line : Outline.directives()) {
      const StringRef Spelling = Line.includedName();
      const RemovedHeader *Header = headerNamed(Spelling);
      if (!Header || Header->Since > Version || isPrecaution(Outline, Line))
        continue;
      const std::vector<ResolvedInclude> &Resolved = Tree.includesOf(File);
      const auto Copy = find_if(Resolved, [&](const ResolvedInclude &Each) {
        return Each.Line.Spelling == Spelling;
      });
      if (Copy != Resolved.end()) {
        if (std::string Flaw = isOthersCopy(File, *Copy)
                                   ? "the nearest copy is another program's"
                                   : flawOf(Copy->File);
            Header->IsOfSdk && !Flaw.empty())
          Lost[File].push_back({&Line, Header, std::move(Flaw)});
      } else if (Header->IsOfSdk ? !isFoundOutside(Current, File, Spelling)
                                 : Spelling == Header->Name) {
        Lost[File].push_back({&Line, Header, ""});
      }
    }
  }

  /// What \p File includes once the flawed copies are replaced.
  void addClosure(const std::string &File, std::set<std::string> &Closure) {
    if (flawOf(File).empty() && Closure.insert(File).second)
      for (const ResolvedInclude &Each : Tree.includesOf(File))
        if (!isOthersCopy(File, Each))
          addClosure(Each.File, Closure);
  }

  /// The names that each outermost file uses and does not define.
  void findPrograms() {
    std::map<std::string, std::set<std::string>> Closures;
    std::set<std::string> Included;
    for (const std::string &File : Current.Sources.reachedFiles()) {
      addClosure(File, Closures[File]);
      if (isSourceFile(File))
        copy_if(Closures[File], std::inserter(Included, Included.end()),
                [&](StringRef Part) { return Part != File; });
    }
    for (const auto &[File, Closure] : Closures) {
      const auto IsLost = [&](const std::string &Part) {
        return Lost.contains(Part);
      };
      if (Included.contains(File) || none_of(Closure, IsLost))
        continue;
      NameSet Open;
      for (const std::string &Part : Closure)
        Open.insert(read(Part).Used.begin(), read(Part).Used.end());
      for (const std::string &Part : Closure)
        for (const FileOutline &Outline = read(Part).Outline;
             const StringRef Name : read(Part).Defined)
          if (all_of(Outline.conditionsAt(Outline.offsetOf(Name)),
                     [&](const Directive *Test) {
                       return is_contained(Test->Operands, Name);
                     }))
            Open.erase(Name);
      for (const std::string &Part : make_filter_range(Closure, IsLost))
        Wanted[Part].insert(Open.begin(), Open.end());
    }
  }

  void word(const std::string &File, ArrayRef<LostInclude> Includes) {
    const LostInclude &First = Includes.front();
    ReportedFinding &Found = Findings[File];
    Found.Check = RemovedCheck;
    Found.At = placeIn(File, read(File).Text, First.Line->Begin);
    Found.Message = formatv("CUDA {0} no longer comes with '{1}'",
                            Current.OldIncluders.at(File), First.Header->Name);
    if (First.Header->IsOfSdk)
      Found.Message +=
          ", and " +
          (First.Flaw.empty() ? "the project has no copy" : First.Flaw);
    for (const LostInclude &Other : Includes.drop_front())
      Found.Notes.push_back({placeIn(File, read(File).Text, Other.Line->Begin),
                             "nor with '" + Other.Header->Name.str() + "'"});
    for (const LostInclude &Each : Includes)
      if (Each.Header->Successor.empty())
        Refused.try_emplace(File, "nothing takes the place of '" +
                                      Each.Header->Name.str() + "'");
    replace(File, "cuda_runtime.h", "<cuda_runtime.h>");
  }

  /// Includes \p Spelling for the lost headers that have this \p Successor.
  void replace(const std::string &File, StringRef Successor,
               const std::string &Spelling) {
    const FileOutline &Outline = read(File).Outline;
    ReportedRepair &Fix = Findings.at(File).Fix;
    if (const auto Why = Refused.find(File); Why != Refused.end())
      return Fix.withdraw(Why->second);
    const size_t Before = Fix.Edits.size();
    bool IsIncluded = false;
    for (const auto &[Line, Header, Flaw] : Lost.at(File)) {
      if (Header->Successor != Successor)
        continue;
      const StringRef Name = Line->includedName();
      const unsigned End = Outline.offsetOf(Name) + Name.size() + 1;
      if (IsIncluded &&
          StringRef(read(File).Text).slice(End, Line->End).trim().empty())
        Fix.Edits.push_back({File, Line->Begin, Line->End - Line->Begin, ""});
      else
        Fix.Edits.push_back({File, Outline.offsetOf(Name) - 1,
                             static_cast<unsigned>(Name.size() + 2), Spelling});
      IsIncluded |= Outline.conditionsAt(Line->Begin).empty();
    }
    if (Fix.Edits.size() > Before)
      Fix.Description =
          "include " + Spelling + (Before ? ", and " + Fix.Description : "");
  }

  /// Why the header that `fix` writes cannot serve \p File; or empty.
  std::string obstacleTo(const SdkHeader &Own, const std::string &File) {
    if (Own.opening().empty())
      return "warptidy's own headers are not installed";
    if (Tree.isLinkedTo(File))
      return "a symbolic link leads to the file, so no path suits every build";
    for (const StringRef Name : Wanted[File])
      if (Own.provides("CUTTrue") && isSdkFunction(Name) &&
          !Own.provides(Name) && !isDefinedSomewhere(Name, File))
        return "warptidy has nothing to put in the place of '" + Name.str() +
               "'";
    return "";
  }

  void useOwnHeader(StringRef Name) {
    const SdkHeader Own(Name);
    std::set<std::string> Files;
    for (const auto &[File, Includes] : Lost)
      for (const LostInclude &Each : Includes)
        if (Each.Header->Successor == Name && !Refused.contains(File)) {
          Wanted[File].insert(sys::path::stem(Each.Header->Name));
          if (std::string Why = obstacleTo(Own, File); Why.empty())
            Files.insert(File);
          else
            Findings.at(File).Fix.withdraw(Refused[File] = std::move(Why));
        }
    for (const auto &[Header, Users] :
         shareHeader(Current, Files, Name, Own.opening())) {
      NameSet All;
      for (const std::string &File : Users)
        All.insert(Wanted[File].begin(), Wanted[File].end());
      const std::string Existing = currentText(Current, Header),
                        Missing = Own.missingFrom(Existing, All);
      for (const std::string &File : Users) {
        replace(File, Name, quotedPath(Header, File));
        ReportedRepair &Fix = Findings.at(File).Fix;
        if (std::exchange(Fix.Safe, false))
          Fix.Description += ", which the repair writes, assuming that the "
                             "program should stop where a check fails";
        if (!Missing.empty())
          Fix.Support.push_back(
              {Header, static_cast<unsigned>(Existing.size()), 0, Missing});
      }
    }
  }

  bool usesTimers(const std::string &File) {
    return any_of(
               Lost.at(File),
               [](const LostInclude &Each) { return Each.Header->IsOfSdk; }) &&
           any_of(Wanted[File], [](StringRef Name) {
             return Name.starts_with("cut") && Name.contains("Timer");
           });
  }

  /// The innermost folder around \p File that has a `main` in or below it.
  std::string programFolderOf(const std::string &File) {
    const std::vector<std::string> Folders = Tree.foldersAround(File);
    for (const std::string &Folder : Folders)
      if (any_of(Tree.sourcesIn(Folder), [&](const std::string &Other) {
            return Tree.scan(Other).DefinesMain;
          }))
        return Folder;
    return Folders.back();
  }

  /// A timer of cutil is a number that means something only to the code that
  /// gave it out, and a file without a `main` may be linked to any near it.
  std::vector<std::vector<std::string>> sharersOfTimers() {
    std::vector<std::string> Users;
    copy_if(make_first_range(Lost), std::back_inserter(Users),
            [&](const std::string &File) { return usesTimers(File); });
    IntEqClasses Linked(Users.size());
    for (const auto [Index, File] : enumerate(Users))
      if (!Tree.scan(File).DefinesMain)
        for (const std::string Folder = programFolderOf(File);
             const auto [OtherIndex, Other] : enumerate(Users))
          if (isWithin(Other, Folder))
            Linked.join(Index, OtherIndex);
    Linked.compress();
    std::vector<std::vector<std::string>> Groups(Linked.getNumClasses());
    for (const auto [Index, File] : enumerate(Users))
      Groups[Linked[Index]].push_back(File);
    return Groups;
  }

  /// Findings with the same edits stand or fall together.
  void repairTogether(ArrayRef<std::string> Files) {
    std::vector<Edit> Edits, Support;
    for (const std::string &File : Files) {
      const ReportedRepair &Fix = Findings.at(File).Fix;
      append_range(Edits, Fix.Edits);
      for (const Edit &Each : Fix.Support)
        if (!is_contained(Support, Each))
          Support.push_back(Each);
    }
    const auto *Unrepaired = find_if(
        Files, [&](const std::string &File) { return Refused.contains(File); });
    for (const std::string &File : Files) {
      ReportedRepair &Fix = Findings.at(File).Fix;
      if (Unrepaired == Files.end())
        std::tie(Fix.Edits, Fix.Support) = std::tie(Edits, Support);
      else if (Fix.exists())
        Fix.withdraw("it may share timers with '" + displayPath(*Unrepaired) +
                     "', which has no repair");
    }
  }

  const Run &Current;
  SourceTree &Tree;
  std::map<std::string, Source> Sources;
  StringMap<bool> Everywhere;
  /// These are by file.
  std::map<std::string, std::string> Flaws, Refused;
  std::map<std::string, std::vector<LostInclude>> Lost;
  std::map<std::string, NameSet> Wanted;
  std::map<std::string, ReportedFinding> Findings;
};

} // namespace

Error addOldIncluders(Run &Current) {
  for (const std::string &File : Current.Sources.reachedFiles())
    if (any_of(
            Current.Sources.tree().scan(File).Includes,
            [](const IncludeLine &Line) { return headerNamed(Line.Spelling); }))
      if (Error Failure =
              noteTargetVersion(Current, File, Current.OldIncluders))
        return Failure;
  return Error::success();
}

std::vector<ReportedFinding> removedIncludesIn(const Run &Current) {
  if (Current.OldIncluders.empty())
    return {};
  return IncludeFinder(Current).find();
}

bool hasCutilLibrary(const Run &Current, const std::string &File) {
  return isFoundOutside(Current, File, "cutil.h") ||
         Current.Sources.tree().holdsFile(File, [](StringRef Name) {
           return Name == "cutil.cpp" || Name.starts_with("libcutil");
         });
}

} // namespace warptidy
