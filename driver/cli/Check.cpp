#include "analysis/Debugging.h"
#include "driver/cli/Commands.h"
#include "driver/cli/OpenProject.h"
#include "pipeline/fix/FixCommands.h"
#include "pipeline/fix/Fixer.h"
#include "pipeline/fix/Output.h"
#include "pipeline/removed/BuildFiles.h"
#include "pipeline/removed/Includes.h"
#include "report/Baseline.h"
#include "report/Combiner.h"
#include "report/Formats.h"
#include "support/Drafts.h"
#include "support/Inputs.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warptidy {
namespace {

/// Refuses a run that could only say "clean" because it looked for nothing.
Error requireChecks(const Options &Given, Run &Current) {
  std::vector<std::string> Paths = Given.Paths;
  for (const Unit &Source : Current.Units)
    Paths.push_back(Source.Command.File);
  for (const std::string &Path : Paths) {
    Expected<const Settings &> Config = Current.Workers.settingsFor(Path);
    if (!Config)
      return Config.takeError();
    if (!Config->Checks.empty())
      return Error::success();
  }
  return createStringError("every check is turned off");
}

/// Gives what is left.
Expected<Report> fix(const Options &Given, Run &Current) {
  const size_t Found = mergeResults(Current).Findings.size();
  Expected<Repaired> Outcome = repair(Current, Given.Unsafe);
  if (!Outcome)
    return Outcome.takeError();
  if (Error Failure = Given.Diff
                          ? printDiff(Current.Texts)
                          : replaceFiles(Outcome->Originals, Current.Texts))
    return Failure;
  errs() << (Given.Diff ? "would repair " : "repaired ")
         << Found - std::min(Found, Outcome->Left.Findings.size()) << " of "
         << counted(Found, "finding") << " by changing "
         << counted(Current.Texts.size(), "file") << '\n';
  return std::move(Outcome->Left);
}

Error writeReport(const Options &Given, const Report &Outcome) {
  const auto Write = [&](raw_ostream &Out) -> Error {
    if (Given.Style == Format::Html)
      return writeHtml(Outcome, Out);
    if (Given.Style != Format::Sarif)
      (Given.Style == Format::Json ? writeJson : writeText)(Outcome, Out);
    else if (const std::string LeftOut =
                 writeSarif(Outcome, programVersion(), Out);
             !LeftOut.empty())
      WithColor::warning(errs(), "warptidy") << LeftOut << '\n';
    return Error::success();
  };
  // With --diff, standard output is a patch.
  if (Given.Output.empty())
    return Write(Given.Diff ? errs() : outs());
  std::string Text;
  raw_string_ostream Out(Text);
  if (Error Failure = Write(Out))
    return Failure;
  return writeFile(Given.Output, Text);
}

/// Before any is read, so that a mistake costs no analysis.
void noteNamedInputs(const Options &Given) {
  for_each(Given.Paths, noteRead);
  for_each(std::array{Given.Confirming.LaunchFile, Given.Confirming.Results,
                      Given.BuildLog},
           noteRead);
}

/// Each step of a run may read more files, so this follows each.
Error requireSafeOutputs(const Options &Given) {
  if (Given.UpdateBaseline) {
    if (Error Wrong = requireNoInput("--write-baseline", Given.BaselineFile,
                                     /*OwnReadings=*/1))
      return Wrong;
    if (Error Wrong = requireWritable(Given.BaselineFile))
      return Wrong;
  }
  if (Given.Output.empty())
    return Error::success();
  // A new baseline has not been read.
  if (Given.UpdateBaseline &&
      targetOfLinks(Given.Output) == targetOfLinks(Given.BaselineFile))
    return createStringError("-o and --write-baseline name the same file");
  if (Error Wrong = requireNoInput("-o", Given.Output))
    return Wrong;
  if (Error Wrong = requireNoCode("-o", Given.Output))
    return Wrong;
  return requireWritable(Given.Output);
}

/// So that a report's commands leave accepted findings alone.
void passOnBaseline(const std::string &File, Report &Outcome) {
  const std::string Option = "--baseline=" + File;
  for (ReportedFinding &Found : Outcome.Findings)
    if (!is_contained(Found.Command.Options, Option))
      Found.Command.Options.push_back(Option);
}

Expected<ExitStatus> conclude(const Options &Given, Report &Outcome) {
  if (!Given.BaselineFile.empty())
    passOnBaseline(Given.BaselineFile, Outcome);
  if (Error Failure = writeReport(Given, Outcome))
    return Failure;
  if (!Outcome.Findings.empty())
    return ExitStatus::Findings;
  return Outcome.skippedAnything() && !Given.AllowSkipped ? ExitStatus::Skipped
                                                          : ExitStatus::Clean;
}

Expected<std::optional<Baseline>> openBaseline(const Options &Given) {
  if (Given.BaselineFile.empty())
    return std::nullopt;
  Baseline Accepted(Given.BaselineFile);
  if (!Given.UpdateBaseline || sys::fs::is_regular_file(Given.BaselineFile))
    if (Error Failure = Accepted.read(Given.UpdateBaseline))
      return Failure;
  return Accepted;
}

/// An entry goes only where this run would have found its finding again.
Error updateBaseline(const Options &Given, Run &Current, Baseline &Accepted) {
  const Report Outcome = mergeResults(Current, /*Groups=*/false);
  std::set<std::string> Doubtful;
  for (const ReportedKernel &Kernel : Outcome.Kernels)
    if (Kernel.Status == Coverage::Skipped)
      Doubtful.insert(Kernel.At.File);
  for (const ReportedFile &Source : Outcome.Files)
    if (Source.Status != Coverage::Analysed)
      Doubtful.merge(Current.Sources.tree().closureOf(Source.File));
  Accepted.update(Outcome, [&](const std::string &File,
                               const std::string &Check) {
    const auto Holds = [&](StringRef Path) { return isWithin(File, Path); };
    if (none_of(Given.Paths, Holds) || Current.Sources.isExcluded(File) ||
        any_of(Doubtful, Holds))
      return false;
    Expected<const Settings &> Config = Current.Workers.settingsFor(File);
    return !errorToBool(Config.takeError()) && Config->Checks.contains(Check);
  });
  return Accepted.write();
}

} // namespace

Expected<ExitStatus> runMerge(const Options &Given) {
  std::optional<Baseline> Accepted;
  if (Error Failure = openBaseline(Given).moveInto(Accepted))
    return Failure;
  noteNamedInputs(Given);
  if (Error Wrong = requireSafeOutputs(Given))
    return Wrong;
  Expected<Report> Outcome = mergeReports(Given.Paths);
  if (!Outcome)
    return Outcome.takeError();
  if (Accepted)
    Accepted->apply(*Outcome);
  return conclude(Given, *Outcome);
}

Expected<ExitStatus> runCheck(const Options &Given) {
  noteNamedInputs(Given);
  if (Error Wrong = requireSafeOutputs(Given))
    return Wrong;
  std::optional<Baseline> Accepted;
  if (Error Failure = openBaseline(Given).moveInto(Accepted))
    return Failure;
  Expected<Configuration> Config = Configuration::create(Given.Checks);
  if (!Config)
    return Config.takeError();
  Expected<OpenedProject> Opened = openProject(Given);
  if (!Opened)
    return Opened.takeError();

  Analyser Workers(std::move(Opened->Headers), std::move(*Config), Given.Block,
                   Given.Limits);
  if (Given.KeepsResults && !isDebugging())
    Workers.keepResults(programVersion());
  Run Current{Opened->Sources, Workers};
  Current.Part = Given.Part;
  if (Error Failure = addBuildFaults(Current, Opened->BuildFaults))
    return Failure;
  if (Error Failure = addBuildFiles(Current, Opened->BuildFiles))
    return Failure;
  if (Error Failure = addOldIncluders(Current))
    return Failure;
  // Finding the units reads what they include.
  if (!Given.Output.empty() || Given.UpdateBaseline)
    Current.Sources.units();
  if (Error Wrong = requireSafeOutputs(Given))
    return Wrong;
  if (Error Failure = analyseProject(Current))
    return Failure;
  for (const UnitResult &Result : Current.Results)
    for_each(make_first_range(Result.Files), noteRead);
  if (Error Wrong = requireSafeOutputs(Given))
    return Wrong;
  if (Error Failure = requireChecks(Given, Current))
    return Failure;
  if (Given.UpdateBaseline)
    if (Error Failure = updateBaseline(Given, Current, *Accepted))
      return Failure;
  if (Accepted)
    Current.Accepted = &*Accepted;

  Expected<Report> Outcome = Given.Action == Command::Fix
                                 ? fix(Given, Current)
                                 : mergeResults(Current);
  if (!Outcome)
    return Outcome.takeError();
  if (Given.Action == Command::Confirm) {
    if (Error Failure = confirmFindings(Given.Confirming, Current, *Outcome))
      return Failure;
    if (Error Wrong = requireSafeOutputs(Given))
      return Wrong;
  }
  if (Given.Style == Format::Json || Given.Style == Format::Html)
    addFixCommands(Current, Given.buildSources(),
                   {Given.Repeatable,
                    Given.CompilerFlags,
                    {Given.Paths.begin(), Given.Paths.end()}},
                   *Outcome);
  return conclude(Given, *Outcome);
}

} // namespace warptidy
