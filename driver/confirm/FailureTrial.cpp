// The experiment on an unchecked call or launch: it is made to fail, to see
// whether the program notices.

#include "driver/confirm/Trials.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {

static std::string endingOf(const ProgramRun &Run) {
  return Run.Status < 0 ? "does not end well (" + Run.Ending + ")"
                        : "ends with status " + itostr(Run.Status);
}

static std::string outputOf(const ProgramRun &Failed, const ProgramRun &Usual) {
  const std::string Errors = Failed.errors(), UsualErrors = Usual.errors();
  if (Errors == UsualErrors)
    return Failed.output() == Usual.output() ? "the same output"
                                             : "different output";
  // The reader can tell from it whether the program noticed.
  constexpr size_t MostQuoted = 100;
  const StringSet<> Known(from_range, split(UsualErrors, '\n'));
  for (const StringRef Line : split(Errors, '\n'))
    if (!Line.trim().empty() && !Known.contains(Line))
      return formatv("different output; it wrote '{0}' to standard error",
                     Line.trim().take_front(MostQuoted));
  return "different output on standard error";
}

Trial tryFailure(const Case &Subject, const Arguments &Command,
                 const ProgramRun &Usual) {
  if (Usual.Status != 0)
    return inconclusive(Subject,
                        "even with no failure the program " + endingOf(Usual));
  if (!Usual.reached(Subject.Number))
    return inconclusive(Subject, "the program's run in the emulator makes no "
                                 "call of the CUDA runtime there");
  Expected<ProgramRun> Failed =
      runRecorded(Command, {{}, false, static_cast<int64_t>(Subject.Number)},
                  ProgramSeconds);
  if (!Failed)
    return inconclusive(Subject, toString(Failed.takeError()));
  const std::string Device =
      cantFail(EmulationOptions::parse({})).Settings.Target.emulatedName();
  if (Failed->Status != 0)
    return {Subject.Number,
            {{Subject.About, device::Outcome::NotSeen, Device,
              "when it fails, the program " + endingOf(*Failed)}}};
  return {
      Subject.Number,
      {{Subject.About, device::Outcome::Seen, Device,
        "it was made to fail, and the program still ended with status 0 and " +
            outputOf(*Failed, Usual)}}};
}

} // namespace warptidy
