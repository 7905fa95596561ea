#include "pipeline/fix/FixCommands.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace warptidy {
namespace {

/// The files whose launches gave the kernels around \p Found their blocks.
std::set<std::string> launchersOf(const ReportedFinding &Found,
                                  const UnitResult &Result,
                                  const Run &Current) {
  std::set<std::string> Files;
  for (const auto &[Key, Kernel] : Result.WantedLaunches)
    if (const auto Known = Current.Launchers.find(Key);
        Known != Current.Launchers.end() &&
        (Kernel == Found.Function ||
         std::ranges::count(Found.CalledFrom, Kernel, &PlacedMessage::Message)))
      Files.insert(Known->second.begin(), Known->second.end());
  return Files;
}

std::map<FindingKey, std::set<std::string>>
sourcesOfFindings(const Run &Current) {
  std::map<FindingKey, std::set<std::string>> Sources;
  for (const auto &[Source, Result] : zip(Current.Units, Current.Results)) {
    if (Source.isVariant() || Result.Findings.empty())
      continue;
    const std::string &Main = Source.Command.File;
    const std::set<std::string> Included =
        Current.Sources.tree().closureOf(Main);
    for (const ReportedFinding &Found : Result.Findings) {
      std::set<std::string> &Files = Sources[Found.key()];
      Files.merge(launchersOf(Found, Result, Current));
      // A header leads `fix` to its units, unless only flags include it.
      if (kindOf(Found.At.File) != FileKind::Header ||
          !Included.contains(Found.At.File))
        Files.insert(Main);
    }
  }
  return Sources;
}

bool canBeNamedAlone(const std::string &File, const Run &Current,
                     const BuildSources &Build) {
  SourceTree Alone({}, {});
  Alone.addProjectOf(File);
  // A report would spoil any other name.
  return json::isUTF8(displayPath(File)) && leadsToSameBuild(File, Build) &&
         Alone.foldersAround(File) ==
             Current.Sources.tree().foldersAround(File);
}

} // namespace

void addFixCommands(const Run &Current, const BuildSources &Build,
                    const FixCommand &Whole, Report &Outcome) {
  std::map<FindingKey, std::set<std::string>> Sources =
      sourcesOfFindings(Current);
  StringMap<bool> Judged;
  const auto Serves = [&](const std::string &File) {
    const auto [Entry, IsNew] = Judged.try_emplace(File);
    if (IsNew)
      Entry->second = canBeNamedAlone(File, Current, Build);
    return Entry->second;
  };
  for (ReportedFinding &Found : Outcome.Findings) {
    if (!Found.Fix.exists())
      continue;
    std::set<std::string> Files = std::move(Sources[Found.key()]);
    Files.insert(Found.At.File);
    for (const Edit &Change : Found.Fix.Edits)
      Files.insert(Change.File);
    Found.Command = Whole;
    if (all_of(Files, Serves))
      Found.Command.Paths = std::move(Files);
  }
}

} // namespace warptidy
