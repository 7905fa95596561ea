#include "pipeline/check/Run.h"
#include "checkers/common/Checks.h"
#include "pipeline/check/Sharding.h"
#include "pipeline/check/Targets.h"
#include "pipeline/check/Variants.h"

using namespace llvm;

namespace warptidy {
namespace {

Error addUnits(Run &Current, ArrayRef<Unit> Units) {
  Expected<std::vector<UnitResult>> Results =
      Current.Workers.analyse(Units, Current.Texts);
  if (!Results)
    return Results.takeError();
  append_range(Current.Units, Units);
  move(*Results, std::back_inserter(Current.Results));
  return Error::success();
}

Error addHostPasses(Run &Current) {
  std::vector<Unit> Passes;
  for (const auto &[Source, Result] : zip(Current.Units, Current.Results))
    if (Source.isDeviceSide() && Result.TestsArchitecture &&
        any_of(
            cantFail(Current.Workers.settingsFor(Source.Command.File)).Checks,
            isHostCheck))
      Passes.push_back({Source.Command, /*IsHostPass=*/true});
  return addUnits(Current, Passes);
}

/// Analyses again the kernels that had to assume a block shape which another
/// file's launch gives.
Error applyLaunchesElsewhere(Run &Current, const LaunchShapes &Launches) {
  std::vector<Unit> Again;
  std::vector<UnitResult *> Outdated;
  for (auto [Source, Result] : zip(Current.Units, Current.Results)) {
    for (const std::string &Kernel : make_first_range(Result.WantedLaunches))
      if (const auto Found = Launches.find(Kernel); Found != Launches.end())
        Source.LaunchesElsewhere.insert(*Found);
    if (!Source.LaunchesElsewhere.empty()) {
      Again.push_back(Source);
      Outdated.push_back(&Result);
    }
  }
  Expected<std::vector<UnitResult>> Results =
      Current.Workers.analyse(Again, Current.Texts);
  if (!Results)
    return Results.takeError();
  for (auto [Old, New] : zip(Outdated, *Results))
    *Old = std::move(New);
  return Error::success();
}

} // namespace

Error analyseCommands(Run &Current, ArrayRef<BuildCommand> Commands) {
  std::vector<Unit> Units;
  Units.reserve(Commands.size());
  for (const BuildCommand &Command : Commands)
    if (Command.WhyHipOnly.empty())
      Units.push_back({Command});
    else
      Current.HipOnly.push_back(Command);
  return addUnits(Current, Units);
}

Error addBuildFaults(Run &Current, ArrayRef<BuildFault> Faults) {
  const auto PlaceOf = [](const auto &Item) {
    return Place{canonicalPath(Item.File), Item.Line, Item.Column};
  };
  for (const BuildFault &Fault : Faults) {
    ReportedFinding Found{BuildCheck.str(),
                          Fault.Level,
                          PlaceOf(Fault),
                          "",
                          Fault.Message,
                          {},
                          {}};
    for (const BuildNote &Detail : Fault.Notes)
      Found.Notes.push_back({PlaceOf(Detail), Detail.Message});
    Expected<const Settings &> Config =
        Current.Workers.settingsFor(Found.At.File);
    if (!Config)
      return Config.takeError();
    if (Config->Checks.contains(Found.Check) && Current.Part.Index == 1)
      Current.BuildFindings.push_back(std::move(Found));
  }
  return Error::success();
}

Error analyseProject(Run &Current) {
  Sharding Share(Current);
  std::vector<BuildCommand> Commands = Share.units();
  do {
    if (Error Failure = analyseCommands(Current, Commands))
      return Failure;
    if (Error Failure = Share.unitsForTheRest().moveInto(Commands))
      return Failure;
  } while (!Commands.empty());

  if (Error Failure = addHostPasses(Current))
    return Failure;
  if (Error Failure = addUnits(Current, otherTargetsOf(Current)))
    return Failure;
  Expected<LaunchShapes> Launches = Share.launches();
  if (!Launches)
    return Launches.takeError();
  if (Error Failure = applyLaunchesElsewhere(Current, *Launches))
    return Failure;
  return addVariants(Current);
}

} // namespace warptidy
