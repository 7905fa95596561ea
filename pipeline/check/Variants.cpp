#include "pipeline/check/Variants.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {

static bool parsesAsWell(const UnitResult &Variant,
                         const UnitResult &Original) {
  const std::set Known(Original.Errors.begin(), Original.Errors.end());
  return Variant.Failure.empty() &&
         all_of(Variant.Errors, [&](const PlacedMessage &Problem) {
           return Known.contains(Problem);
         });
}

Error addVariants(Run &Current) {
  // That shape is the one of this build, and says nothing about another.
  if (Current.Workers.isBlockGiven())
    return Error::success();
  std::vector<Unit> Variants;
  for (const auto [Index, Source, Result] :
       enumerate(Current.Units, Current.Results)) {
    const Settings &Config =
        cantFail(Current.Workers.settingsFor(Source.Command.File));
    for (const Switches &Flags :
         ArrayRef(Result.Untried).take_front(Config.MaxVariants)) {
      if (Source.IsOtherTarget &&
          is_contained(Current.Results[Source.Original].Untried, Flags))
        continue;
      Unit &Variant = Variants.emplace_back(Source);
      append_range(Variant.Command.ParseFlags,
                   make_filter_range(Flags, definesMacro));
      if (!definesMacro(Flags.back()))
        Variant.Command.Targets = architecturesIn(Flags.back());
      Variant.IsOtherTarget = false;
      Variant.Flipped = Flags;
      Variant.Original = Index;
    }
  }
  Expected<std::vector<UnitResult>> Results =
      Current.Workers.analyse(Variants, Current.Texts);
  if (!Results)
    return Results.takeError();
  for (auto [Variant, Result] : zip(Variants, *Results))
    if (parsesAsWell(Result, Current.Results[Variant.Original])) {
      Current.Units.push_back(std::move(Variant));
      Current.Results.push_back(std::move(Result));
    }
  return Error::success();
}

static std::pair<Place, Place> placesOf(const ReportedRace &Race) {
  return std::minmax(Race.first.At, Race.second.At);
}

BuiltCode::BuiltCode(const Run &Current) {
  for (const auto &[Source, Result] : zip(Current.Units, Current.Results)) {
    if (Source.isVariant())
      continue;
    for (const ReportedFinding &Found : Result.Findings) {
      Findings.insert(Found.key());
      for (const ReportedRace &Race : Found.Races)
        Races.insert(placesOf(Race));
    }
    for (const ReportedKernel &Kernel : Result.Kernels)
      (Kernel.Status == Coverage::Skipped ? Skipped : Seen).insert(Kernel.At);
  }
}

/// Other code around them may move the same races to another line's finding.
bool BuiltCode::isKnown(const ReportedFinding &Found) const {
  return Findings.contains(Found.key()) ||
         (!Found.Races.empty() &&
          all_of(Found.Races, [&](const ReportedRace &Race) {
            return Races.contains(placesOf(Race));
          }));
}

UnitResult BuiltCode::newsOf(const Unit &Variant,
                             const UnitResult &Result) const {
  const std::string Flags = join(Variant.Flipped, " ");
  UnitResult News;
  for (ReportedFinding Found : Result.Findings) {
    if (isKnown(Found))
      continue;
    Found.Message += " (with " + Flags + ")";
    // Its proof would cover one build, which nobody has asked for.
    Found.Fix.withdraw(
        "this build leaves the code out; to repair it, add '-- " + Flags + "'");
    News.Findings.push_back(std::move(Found));
  }
  for (ReportedKernel Kernel : Result.Kernels) {
    if (Seen.contains(Kernel.At) || Kernel.Status == Coverage::Skipped ||
        Kernel.HasUnreadCode)
      continue;
    Kernel.Reason +=
        (Kernel.Reason.empty() ? "only with " : "; only with ") + Flags;
    // The command lacks a flag, so the code around the kernel is still unread.
    if (Skipped.contains(Kernel.At) && definesMacro(Flags)) {
      Kernel.Status = Coverage::Partial;
      Kernel.HasUnreadCode = true;
      Kernel.Reason += ", which the command lacks";
      Kernel.Needs = {Need::Macro, Flags.substr(StringRef("-D").size())};
    }
    News.Kernels.push_back(std::move(Kernel));
  }
  return News;
}

} // namespace warptidy
