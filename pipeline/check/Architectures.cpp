#include "pipeline/check/Architectures.h"
#include "checkers/common/Checks.h"
#include "cuda/Removed.h"
#include "project/build/OldArchitectures.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {

Error addBuildFiles(Run &Current, ArrayRef<std::string> Files) {
  if (Current.Part.Index != 1)
    return Error::success();
  for (const std::string &Name : Files) {
    const std::string File = canonicalPath(Name);
    Expected<const Settings &> Config = Current.Workers.settingsFor(File);
    if (!Config)
      return Config.takeError();
    if (Config->Checks.contains(RemovedCheck.str()))
      Current.BuildFiles[File] =
          Config->TargetVersion.value_or(Current.Workers.toolkitVersion());
  }
  return Error::success();
}

static ReportedFinding word(const OldArchitectureLine &Line,
                            const std::string &File, StringRef Text,
                            unsigned Version) {
  const StringRef Before = Text.take_front(Line.Offset);
  const std::string Oldest = Architecture{oldestArchitectureOf(Version)}.str();
  ReportedFinding Found;
  Found.Check = RemovedCheck;
  Found.At = {File, static_cast<unsigned>(Before.count('\n') + 1),
              static_cast<unsigned>(Line.Offset - Before.rfind('\n')),
              Line.Offset};
  Found.Message = formatv(
      "CUDA {0} no longer compiles for {1}; its oldest architecture is {2}",
      Version, Line.Named.str(), Oldest);
  for (const OldArchitectureLine::Change &Each : Line.Changes)
    Found.Fix.Edits.push_back({File, Each.Offset, Each.Length, Each.Text});
  Found.Fix.Description =
      "build for " + Oldest +
      " and newer, assuming that no older GPU has to run the program";
  Found.Fix.Safe = false;
  return Found;
}

std::vector<ReportedFinding> oldArchitecturesIn(const Run &Current) {
  std::vector<ReportedFinding> Findings;
  for (const auto &[File, Version] : Current.BuildFiles) {
    std::string Text;
    if (const auto Repaired = Current.Texts.find(File);
        Repaired != Current.Texts.end())
      Text = Repaired->second;
    else if (const auto OnDisk = expectedToOptional(readBuffer(File)))
      Text = (*OnDisk)->getBuffer();
    for (const OldArchitectureLine &Line :
         findOldArchitectures(Text, oldestArchitectureOf(Version)))
      Findings.push_back(word(Line, File, Text, Version));
  }
  return Findings;
}

} // namespace warptidy
