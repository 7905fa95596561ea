#include "checkers/common/Checks.h"
#include "pipeline/check/Architectures.h"
#include "pipeline/check/Run.h"
#include "pipeline/check/Targets.h"
#include "pipeline/check/Variants.h"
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
    for (ReportedFinding &Found : oldArchitecturesIn(Current))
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

} // namespace

Report mergeResults(const Run &Current) { return Merger(Current).merge(); }

} // namespace warptidy
