#include "pipeline/check/Sharding.h"

using namespace llvm;

namespace warptidy {

/// The files that some unit read, or would have read had it been parsed.
static std::set<std::string> filesSeen(const Run &Current) {
  std::set<std::string> Seen;
  for (const auto &[Source, Result] : zip(Current.Units, Current.Results)) {
    Seen.insert(Source.Command.File);
    for (const std::string &File : make_first_range(Result.Files))
      Seen.insert(File);
    if (!Result.Failure.empty())
      Seen.merge(Current.Sources.tree().closureOf(Source.Command.File));
  }
  for (const BuildCommand &Command : Current.HipOnly)
    Seen.merge(Current.Sources.tree().closureOf(Command.File));
  return Seen;
}

Sharding::Sharding(Run &Current)
    : Current(Current), Consulted{Current.Sources, Current.Workers} {
  std::map<std::string, unsigned> Dealt;
  for (BuildCommand &Command : Current.Sources.units()) {
    const unsigned Next = Dealt.size() % Current.Part.Count + 1;
    const unsigned Owner = Dealt.try_emplace(Command.File, Next).first->second;
    if (!Current.Part.isWhole())
      for (const std::string &File : closureOf(Command))
        Owners.try_emplace(File, Owner);
    (Owner == Current.Part.Index ? Own : Foreign).push_back(std::move(Command));
  }
  for (const auto &[File, Owner] : Dealt)
    Owners[File] = Owner;
}

Expected<std::vector<BuildCommand>> Sharding::unitsForTheRest() {
  while (true) {
    std::set<std::string> Seen = filesSeen(Current);
    Seen.merge(filesSeen(Consulted));
    std::vector<BuildCommand> Rest =
        Current.Sources.unitsForTheRest([&](const std::string &File) {
          const auto Owner = Owners.find(File);
          return Seen.contains(File) ||
                 (Owner == Owners.end() ? 1 : Owner->second) !=
                     Current.Part.Index;
        });
    const size_t Unread = Foreign.size();
    if (Error Failure = consult([&](const std::string &File) {
          return std::ranges::count(Rest, File, &BuildCommand::File) > 0;
        }))
      return Failure;
    if (Foreign.size() == Unread)
      return Rest;
  }
}

Expected<LaunchShapes> Sharding::launches() {
  std::vector<std::string> Unlaunched;
  for (const UnitResult &Result : Current.Results)
    append_range(Unlaunched, make_second_range(Result.WantedLaunches));
  if (!Unlaunched.empty())
    if (Error Failure = consult([&](const std::string &File) {
          return SourceTree::mentions(File, Unlaunched);
        }))
      return Failure;
  LaunchShapes Launches;
  for (const Run *Part : {&Current, &Consulted})
    for (const auto &[Source, Result] : zip(Part->Units, Part->Results))
      for (const auto &[Kernel, Blocks] : Result.Launches) {
        Launches[Kernel].insert(Blocks.begin(), Blocks.end());
        Current.Launchers[Kernel].insert(Source.Command.File);
      }
  return Launches;
}

std::set<std::string> Sharding::closureOf(const BuildCommand &Command) {
  return Current.Sources.tree().closureOf(Command.File);
}

Error Sharding::consult(function_ref<bool(const std::string &)> Matters) {
  std::vector<BuildCommand> Wanted;
  for (BuildCommand &Command : std::exchange(Foreign, {}))
    (any_of(closureOf(Command), Matters) ? Wanted : Foreign)
        .push_back(std::move(Command));
  return Wanted.empty() ? Error::success() : analyseCommands(Consulted, Wanted);
}

} // namespace warptidy
