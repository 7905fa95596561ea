#include "confirm/Verdicts.h"
#include "confirm/Digest.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {

void enter(const device::Result &Done, ReportedFinding &Found) {
  static constexpr Verdict Verdicts[] = {
      Verdict::Confirmed, Verdict::NotReproduced, Verdict::Inconclusive};
  const Verdict Reached = Verdicts[static_cast<size_t>(Done.Was)];
  if (!Done.About.IsRepaired) {
    Found.Tried = {Reached, Done.Device, Done.Evidence, std::nullopt, ""};
  } else if (Found.Tried && Found.Tried->Reached == Verdict::Confirmed) {
    Found.Tried->Repaired = Reached;
    Found.Tried->RepairedEvidence = Done.Evidence;
  }
}

void enterAll(ArrayRef<device::Result> Results, ArrayRef<Case> Cases,
              Report &Outcome) {
  const auto KeyOf = [](const device::Subject &About) {
    return std::tuple(About.Digest, About.Line, About.Column, About.Name,
                      sys::path::filename(About.File).str());
  };
  for (const Case &Each : Cases)
    for (const device::Result &Done : Results)
      if (KeyOf(Done.About) == KeyOf(Each.About))
        enter(Done, Outcome.Findings[Each.Number]);
}

Error requireSameSource(ArrayRef<device::Result> Results, const Run &Current,
                        const std::string &Path) {
  std::set<std::string> Digests, Files, Names;
  for (const auto &[Source, Each] : zip(Current.Units, Current.Results)) {
    Digests.insert(digestOf(Source, Each));
    for (const std::string &File : make_first_range(Each.Files)) {
      Files.insert(displayPath(File));
      Names.insert(sys::path::filename(File).str());
    }
  }
  const auto Fits = [&](const device::Result &Done) {
    return Digests.contains(Done.About.Digest);
  };
  const bool AnyFits = any_of(Results, Fits);
  for (const device::Result &Done : Results)
    if (!Fits(Done) &&
        (AnyFits ? Files.contains(Done.About.File)
                 : Names.contains(sys::path::filename(Done.About.File).str())))
      return createStringError("'" + Done.About.File +
                               "', or what it is compiled with, has changed "
                               "since the bundle for '" +
                               Path + "' was written");
  if (!AnyFits)
    return createStringError("'" + Path + "' has no result for these files");
  return Error::success();
}

} // namespace warptidy
