#include "driver/cli/Commands.h"
#include "driver/cli/OpenProject.h"
#include "driver/fix/Fixer.h"
#include "driver/fix/Output.h"
#include "driver/report/Baseline.h"
#include "driver/report/Combiner.h"
#include "driver/report/Formats.h"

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
    if (Given.Style == Format::Sarif)
      writeSarif(Outcome, programVersion(), Out);
    else
      (Given.Style == Format::Json ? writeJson : writeText)(Outcome, Out);
    return Error::success();
  };
  if (!Given.Output.empty())
    return writeToOutput(Given.Output, Write);
  // With --diff, standard output is a patch.
  return Write(Given.Diff ? errs() : outs());
}

Expected<ExitStatus> conclude(const Options &Given, const Report &Outcome) {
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
  if (!Given.UpdateBaseline || sys::fs::exists(Given.BaselineFile))
    if (Error Failure = Accepted.read())
      return Failure;
  return Accepted;
}

/// An entry goes only where this run would have found its finding again.
Error updateBaseline(const Options &Given, Run &Current, Baseline &Accepted) {
  const Report Outcome = mergeResults(Current);
  std::set<std::string> Doubtful;
  for (const ReportedKernel &Kernel : Outcome.Kernels)
    if (Kernel.Status == Coverage::Skipped)
      Doubtful.insert(Kernel.At.File);
  for (const ReportedFile &Source : Outcome.Files)
    if (Source.Status != Coverage::Analysed)
      Doubtful.merge(Current.Sources.tree().closureOf(Source.File));
  Accepted.update(Outcome, [&](const std::string &File,
                               const std::string &Check) {
    if (none_of(Given.Paths,
                [&](StringRef Path) { return isWithin(File, Path); }) ||
        Current.Sources.isExcluded(File) || Doubtful.contains(File))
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
  Expected<Report> Outcome = mergeReports(Given.Paths);
  if (!Outcome)
    return Outcome.takeError();
  if (Accepted)
    Accepted->apply(*Outcome);
  return conclude(Given, *Outcome);
}

Expected<ExitStatus> runCheck(const Options &Given) {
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
  Run Current{Opened->Sources, Workers};
  Current.Part = Given.Part;
  if (Error Failure = addBuildFaults(Current, Opened->BuildFaults))
    return Failure;
  if (Error Failure = analyseProject(Current))
    return Failure;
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
  if (Given.Action == Command::Confirm)
    if (Error Failure = confirmFindings(Given.Confirming, Current, *Outcome))
      return Failure;
  return conclude(Given, *Outcome);
}

} // namespace warptidy
