#include "confirm/Cases.h"
#include "checkers/common/Checks.h"
#include "confirm/Digest.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {

static bool hasExperiment(const ReportedFinding &Found) {
  const auto Kind = traitsOf(Found.Check).Experiment;
  return Kind == CheckTraits::FailedCall ||
         Kind == CheckTraits::DetectedInRun ||
         (Kind == CheckTraits::ByClaim && Found.Claims.Kind != Question::None);
}

std::vector<Case> casesOf(const Run &Current, const Report &Outcome) {
  std::map<std::pair<FindingKey, std::string>, size_t> Units;
  for (const auto &[Index, Result] : enumerate(Current.Results))
    for (const ReportedFinding &Found : Result.Findings)
      Units.try_emplace({Found.key(), Found.Claims.Symbol}, Index);
  std::map<size_t, std::string> Digests;
  std::vector<Case> Cases;
  for (const auto &[Number, Found] : enumerate(Outcome.Findings)) {
    const auto Unit = Units.find({Found.key(), Found.Claims.Symbol});
    if (!hasExperiment(Found) || Unit == Units.end())
      continue;
    std::string &Digest = Digests[Unit->second];
    if (Digest.empty())
      Digest =
          digestOf(Current.Units[Unit->second], Current.Results[Unit->second]);
    Cases.push_back({Number,
                     &Found,
                     &Current.Units[Unit->second].Command,
                     &Current.Results[Unit->second].Files,
                     {Found.Check, displayPath(Found.At.File), Found.At.Line,
                      Found.At.Column, Digest}});
  }
  return Cases;
}

static bool isNear(StringRef File, StringRef Main) {
  return isWithin(File, sys::path::parent_path(Main));
}

std::vector<Group> groupByProgram(const Run &Current,
                                  ArrayRef<BuildCommand> Plain,
                                  ArrayRef<Case> Cases) {
  const auto DefinesMain = [&](const BuildCommand &Command) {
    return Current.Sources.tree().scan(Command.File).DefinesMain;
  };
  std::map<std::string, const BuildCommand *> Commands;
  std::vector<std::string> Mains;
  for (const Unit &Each : Current.Units)
    if (Commands.try_emplace(Each.Command.File, &Each.Command).second &&
        DefinesMain(Each.Command))
      Mains.push_back(Each.Command.File);
  // Beside a `main` that uses CUDA, a plain one is some other tool's.
  const std::vector<std::string> CudaMains = Mains;
  for (const BuildCommand &Each : Plain)
    if (DefinesMain(Each) &&
        none_of(CudaMains,
                [&](StringRef Main) {
                  return isNear(Main, Each.File) || isNear(Each.File, Main);
                }) &&
        Commands.try_emplace(Each.File, &Each).second)
      Mains.push_back(Each.File);

  std::map<std::string, Group> Groups;
  std::map<std::string, std::string> MainOf;
  for (const std::string &Main : Mains) {
    const auto IsNear = [&](StringRef File) { return isNear(File, Main); };
    const bool IsAlone = count_if(Mains, IsNear) > 1;
    for (const auto &[File, Command] : Commands)
      if (IsAlone ? File == Main
                  : IsNear(File) && kindOf(File) != FileKind::Header) {
        Groups[Main].Program.push_back(Command);
        MainOf[File] = Main;
      }
    for (const BuildCommand &Each : Plain)
      if (IsNear(Each.File) && Each.File != Main)
        Groups[Main].Spare.push_back(&Each);
  }
  for (Case Each : Cases) {
    const std::string &File = Each.Unit->File;
    // The host's pass over a file is the same unit of the program.
    if (Each.isOnHost())
      Each.Unit = Commands.at(File);
    Groups[MainOf.try_emplace(File, File).first->second].Cases.push_back(Each);
  }
  std::vector<Group> Wanted;
  for (Group &Each : make_second_range(Groups))
    if (!Each.Cases.empty())
      Wanted.push_back(std::move(Each));
  return Wanted;
}

} // namespace warptidy
