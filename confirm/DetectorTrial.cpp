// The experiment on a fault of host code that the emulator detects too: the
// program runs, and a detector of that name must speak of the same place.

#include "confirm/Trials.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {

Trial tryDetection(const Case &Subject, const ProgramRun &Watched) {
  static const Regex Diagnostic("^(.*):([0-9]+):[0-9]+: (warning|note): "
                                "(.*)$");
  const ReportedFinding &Found = *Subject.Found;
  const std::string Errors = Watched.errors();
  StringRef Check, Message;
  for (const StringRef Line : split(Errors, '\n')) {
    SmallVector<StringRef> Parts;
    if (!Diagnostic.match(Line, &Parts))
      continue;
    // A note belongs to the last line that names a check.
    if (auto [Text, Name] = Parts[4].rsplit(" ["); Name.consume_back("]"))
      std::tie(Check, Message) = std::pair(Name, Text);
    if (Check == Found.Check && Parts[2] == utostr(Found.At.Line) &&
        sys::fs::equivalent(Parts[1], Found.At.File))
      return {
          Subject.Number,
          {{Subject.About, device::Outcome::Seen,
            cantFail(EmulationOptions::create()).Settings.Target.emulatedName(),
            "in the program's run, " + Message.str()}}};
  }
  // The run may not have come there, or not with the witness's numbers.
  return inconclusive(Subject,
                      "the program's run in the emulator does not show it");
}

} // namespace warptidy
