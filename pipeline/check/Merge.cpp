#include "checkers/common/Checks.h"
#include "pipeline/check/Run.h"
#include "pipeline/check/Targets.h"
#include "pipeline/check/Variants.h"
#include "pipeline/removed/BuildFiles.h"
#include "pipeline/removed/Includes.h"
#include "report/Baseline.h"
#include "report/Combiner.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {
namespace {

class Merger {
public:
  explicit Merger(const Run &Current) : Current(Current) {}

  Report merge() && {
    for (const auto &[Source, Result] : zip(Current.Units, Current.Results))
      if (Source.IsHostPass && Result.Failure.empty())
        HasHostPass.insert(Source.Command.File);
    const BuiltCode Built(Current);
    std::vector<UnitResult> Folded = Current.Results;
    for (const auto &[Source, Result] : zip(Current.Units, Current.Results))
      if (Source.IsOtherTarget)
        foldTarget(Source, Result, Folded[Source.Original]);
    for (const auto &[Source, Result] : zip(Current.Units, Folded))
      if (Source.isVariant())
        addUnit(Source, Built.newsOf(Source, Result));
      else if (!Source.IsOtherTarget)
        addUnit(Source, Result);
    for (const BuildCommand &Command : Current.HipOnly)
      addHipOnly(Command);
    for (const auto &[Header, Key] : Filtered)
      if (!Shown.contains(Header))
        Whole.add(ReportedFile{
            Header, Coverage::Partial,
            "'" + Key.str() +
                "' in .clang-tidy leaves its kernels out of the report"});
    for (const ReportedFinding &Found : Current.BuildFindings)
      add(Found);
    for (ReportedFinding &Found : removedFromBuildFiles(Current))
      add(std::move(Found));
    for (ReportedFinding &Found : removedIncludesIn(Current))
      add(std::move(Found));
    for (const auto &[Folder, Why] : Current.Sources.barrenFolders())
      Whole.add(ReportedFile{Folder, Coverage::Skipped, Why});

    Report Merged = Whole.combined();
    // A finding may come from a build with other switches than the proof's.
    for (const ReportedFinding &Found : Merged.Findings)
      for (ReportedKernel &Kernel : Merged.Kernels)
        if (Kernel.IsProved && Kernel.Name == Found.Function &&
            Kernel.At.File == Found.At.File && !isHostCheck(Found.Check)) {
          Kernel.IsProved = false;
          Kernel.Open.emplace(nameOf(Undecided::Finding));
        }
    Merged.Part = Current.Part;
    Merged.Texts = Current.Texts;
    if (Current.Accepted)
      Current.Accepted->apply(Merged);
    return Merged;
  }

private:
  void addUnit(const Unit &Source, const UnitResult &Result) {
    const std::string &Main = Source.Command.File;
    const Settings &Config = cantFail(Current.Workers.settingsFor(Main));
    const auto IsShown = [&](const Place &At) {
      return Current.Sources.isWanted(At.File, Main) &&
             (Current.Sources.isNamed(At.File) ||
              Config.keyHiding(At.File).empty());
    };
    // The device side shows host code as no compiler runs it.
    const bool HasWrongHostCode =
        !Source.IsHostPass && HasHostPass.contains(Main);
    for (ReportedFinding Found : Result.Findings) {
      if (Source.Command.isHipForNvidia())
        Found.Fix.withdraw(
            "the code is HIP, and must still build for AMD's GPUs");
      if (!(HasWrongHostCode &&
            traitsOf(Found.Check).Side == CheckTraits::Host) &&
          (IsShown(Found.At) || any_of(Found.Notes, [&](const auto &Detail) {
             return IsShown(Detail.At);
           })))
        add(std::move(Found));
    }
    for (const std::string &File : make_first_range(Result.Files))
      Parsed.insert(File);
    for (ReportedKernel Kernel : Result.Kernels)
      if (IsShown(Kernel.At)) {
        // A kernel shares its unit's need only if an error is what stopped it.
        if (Kernel.Needs.Kind == Need::Nothing &&
            (Kernel.Status == Coverage::Skipped || Kernel.HasUnreadCode))
          Kernel.Needs = Result.Needs;
        Whole.add(Kernel);
        Shown.insert(Kernel.At.File);
      } else if (Current.Sources.isWanted(Kernel.At.File, Main)) {
        Filtered.emplace(Kernel.At.File, Config.keyHiding(Kernel.At.File));
      }
    for (const PlacedMessage &Function : Result.Functions)
      if (IsShown(Function.At))
        Whole.addFunction(Function);

    if (Source.isVariant())
      return;
    Whole.add(summarise(Main, Result));
    if (Result.Failure.empty() || !Source.isDeviceSide() ||
        all_of(Config.Checks, isHostCheck))
      return;
    SourceTree &Tree = Current.Sources.tree();
    for (const std::string &File : Tree.closureOf(Main))
      for (const KernelText &Text : Tree.scan(File).Kernels)
        if (const Place At{File, Text.Line, Text.Column, Text.Offset};
            IsShown(At))
          Whole.add(ReportedKernel{Text.Name, At, Coverage::Skipped,
                                   Result.Failure, Result.Needs});
  }

  /// Such a file is no gap that a flag could close, so it is not `skipped`.
  void addHipOnly(const BuildCommand &Command) {
    const std::string &Main = Command.File;
    if (Parsed.contains(Main))
      return;
    const std::string Why = "HIP-only code is not checked";
    Whole.add(ReportedFile{Main, Coverage::Partial,
                           Why + ", and " + Command.WhyHipOnly});
    SourceTree &Tree = Current.Sources.tree();
    for (const std::string &File : Tree.closureOf(Main))
      if (!Parsed.contains(File) && Current.Sources.isWanted(File, Main))
        for (const KernelText &Text : Tree.scan(File).Kernels)
          Whole.add(ReportedKernel{Text.Name,
                                   {File, Text.Line, Text.Column, Text.Offset},
                                   Coverage::Partial,
                                   Why});
  }

  static ReportedFile summarise(const std::string &Main,
                                const UnitResult &Result) {
    if (!Result.Failure.empty())
      return {Main, Coverage::Skipped, Result.Failure, Result.Needs};
    if (Result.Errors.empty())
      return {Main, Coverage::Analysed, ""};
    const PlacedMessage &First = Result.Errors.front();
    return {Main, Coverage::Partial,
            formatv("{0}, from {1}: {2}",
                    counted(Result.Errors.size(), "error"), First.At.str(),
                    First.Message),
            Result.Needs};
  }

  void add(ReportedFinding Found) {
    const auto IsExcluded = [&](const auto &Item) {
      return Current.Sources.isExcluded(Item.File);
    };
    if (IsExcluded(Found.At))
      return;
    if (any_of(concat<Edit>(Found.Fix.Edits, Found.Fix.Support), IsExcluded))
      Found.Fix.withdraw("it would change an excluded file");
    Whole.add(Found);
  }

  const Run &Current;
  std::set<std::string> HasHostPass, Parsed;
  /// The files with kernels that are reported; and those with kernels that a
  /// key of `.clang-tidy` hides.
  std::set<std::string> Shown;
  std::map<std::string, StringRef> Filtered;
  Combiner Whole;
};

/// Makes one finding of a file's many calls that only free or time.
void groupRoutineCalls(std::vector<ReportedFinding> &Findings) {
  constexpr size_t LeastInGroup = 5, MostShown = 3;
  std::map<std::string, std::vector<ReportedFinding *>> ByFile;
  for (ReportedFinding &Found : Findings)
    if (Found.IsRoutine)
      ByFile[Found.At.File].push_back(&Found);
  std::set<FindingKey> Absorbed;
  for (const ArrayRef<ReportedFinding *> Group : make_second_range(ByFile)) {
    if (Group.size() < LeastInGroup)
      continue;
    ReportedFinding &First = *Group.front();
    First.Message += formatv(", like those of {0} more calls in this file that "
                             "only free, time or give hints",
                             Group.size() - 1);
    First.Fix.withdraw(
        "so many checks would bury those that matter; the option "
        "GroupCleanupCalls turns this off");
    for (const ReportedFinding *Other :
         Group.drop_front().take_front(MostShown))
      First.Notes.push_back({Other->At, Other->Message});
    for (const ReportedFinding *Other : Group.drop_front())
      Absorbed.insert(Other->key());
  }
  erase_if(Findings, [&](const ReportedFinding &Found) {
    return Absorbed.contains(Found.key());
  });
}

} // namespace

Report mergeResults(const Run &Current, bool Groups) {
  Report Merged = Merger(Current).merge();
  if (Groups)
    groupRoutineCalls(Merged.Findings);
  return Merged;
}

} // namespace warptidy
