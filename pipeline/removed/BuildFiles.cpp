#include "pipeline/removed/BuildFiles.h"
#include "checkers/common/Checks.h"
#include "cuda/Removed.h"
#include "pipeline/check/RunTexts.h"
#include "pipeline/removed/Includes.h"
#include "project/build/LinksByC.h"
#include "project/build/OtherCommands.h"
#include "project/build/RemovedOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {

Error addBuildFiles(Run &Current, ArrayRef<std::string> Files) {
  for (const std::string &File : Files)
    if (Error Failure =
            noteTargetVersion(Current, canonicalPath(File), Current.BuildFiles))
      return Failure;
  return Error::success();
}

/// The description spells the change out, for a file that cannot be edited.
static ReportedRepair repairOf(ArrayRef<BuildFileChange> Changes,
                               const std::string &File, StringRef Text,
                               const Twine &Assumption) {
  ReportedRepair Fix;
  SmallVector<std::string> Steps;
  for (const BuildFileChange &Each : Changes) {
    Fix.Edits.push_back({File, Each.Offset, Each.Length, Each.Text});
    const StringRef Old = Text.substr(Each.Offset, Each.Length).trim();
    Steps.push_back(
        Each.Text.empty()
            ? formatv("remove '{0}'", Old).str()
            : formatv("write '{0}' for '{1}'", Each.Text, Old).str());
  }
  Fix.Description =
      (join(Steps, " and ") + ", assuming that " + Assumption).str();
  Fix.Safe = false;
  return Fix;
}

std::vector<ReportedFinding> removedFromBuildFiles(const Run &Current) {
  std::vector<ReportedFinding> Findings;
  for (const auto &[File, Version] : Current.BuildFiles) {
    const std::string Text = currentText(Current, File);
    const auto Add = [&](unsigned Offset, std::string Message,
                         ReportedRepair Fix) {
      Findings.push_back({RemovedCheck.str(),
                          Severity::Medium,
                          placeIn(File, Text, Offset),
                          "",
                          std::move(Message),
                          {},
                          std::move(Fix)});
    };
    const bool IsCMake =
        File.ends_with("CMakeLists.txt") || File.ends_with(".cmake");
    const std::string ForNvcc =
        IsCMake ? Text : withoutOtherCommands(Text, Version);
    const Architecture Oldest{oldestArchitectureOf(Version)};
    for (const OldArchitectureLine &Line :
         findOldArchitectures(ForNvcc, Oldest.Number))
      Add(Line.Offset,
          formatv("CUDA {0} no longer compiles for {1}; its oldest "
                  "architecture is {2}",
                  Version, Line.Named.str(), Oldest.str()),
          repairOf(Line.Changes, File, Text,
                   "no older GPU has to run the program"));
    if (Version >= 13)
      for (const unsigned Offset : findLinksByC(Text)) {
        const std::string Runtime = "-lcudart";
        Add(Offset,
            formatv("CUDA {0} no longer launches a kernel without the C++ "
                    "runtime, which the C compiler does not link",
                    Version),
            repairOf(BuildFileChange{Offset,
                                     static_cast<unsigned>(Runtime.size()),
                                     Runtime + " -lstdc++"},
                     File, Text, "the C++ library is GNU's"));
      }
    for (const RemovedOption &Each : findRemovedOptions(Text)) {
      const unsigned Offset = Each.Words.data() - Text.data();
      if (!Each.IsLibrary && ForNvcc[Offset] != Text[Offset])
        continue;
      if (!Each.IsLibrary)
        Add(Offset,
            formatv("CUDA {0} no longer takes '{1}'", Version, Each.Words),
            repairOf(Each.Change, File, Text, "no build uses an older CUDA"));
      else if (!hasCutilLibrary(Current, File))
        Add(Offset,
            formatv("CUDA {0} no longer comes with the library cutil, and the "
                    "project has no copy",
                    Version),
            repairOf(Each.Change, File, Text,
                     "the sources no longer include the SDK's cutil.h"));
    }
  }
  return Findings;
}

} // namespace warptidy
