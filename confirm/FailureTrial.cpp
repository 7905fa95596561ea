// The experiment on an unchecked call or launch: it is made to fail, to see
// whether the program notices.

#include "confirm/Trials.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {

static std::string endingOf(const ProgramRun &Run) {
  return Run.Status < 0 ? "does not end well (" + Run.Ending + ")"
                        : "ends with status " + itostr(Run.Status);
}

/// Times, addresses and results differ between runs that say the same.
static std::string withoutNumbers(StringRef Line) {
  SmallVector<StringRef> Words;
  SplitString(Line, Words);
  erase_if(Words, [](StringRef Word) { return any_of(Word, llvm::isDigit); });
  return join(Words, " ");
}

/// The first line on standard error that only the failure brings; or empty.
static std::string complaintOf(const ProgramRun &Failed,
                               const ProgramRun &Usual) {
  constexpr size_t MostQuoted = 100;
  const std::string Errors = Failed.errors(), UsualErrors = Usual.errors();
  StringSet<> Known;
  for (const StringRef Line : split(UsualErrors, '\n'))
    if (!Line.trim().empty())
      Known.insert(withoutNumbers(Line));
  for (const StringRef Line : split(Errors, '\n'))
    if (!Line.trim().empty() && !Known.contains(withoutNumbers(Line)))
      return Line.trim().take_front(MostQuoted).str();
  return "";
}

static std::string outputOf(const ProgramRun &Failed, const ProgramRun &Usual) {
  if (Failed.output() != Usual.output())
    return "different output";
  return Failed.errors() == Usual.errors()
             ? "the same output"
             : "different output on standard error";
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
      cantFail(EmulationOptions::create()).Settings.Target.emulatedName();
  if (Failed->Status != 0)
    return {Subject.Number,
            {{Subject.About, device::Outcome::NotSeen, Device,
              "when it fails, the program " + endingOf(*Failed)}}};
  if (const std::string Complaint = complaintOf(*Failed, Usual);
      !Complaint.empty()) {
    // Other output may be a fallback's or a wrong result.
    const bool Recovers = Failed->output() == Usual.output();
    return {Subject.Number,
            {{Subject.About,
              Recovers ? device::Outcome::NotSeen : device::Outcome::Unknown,
              Device,
              formatv("when it fails, the program writes '{0}' to standard "
                      "error, and ends with status 0 and {1} standard output",
                      Complaint, Recovers ? "the same" : "different")}}};
  }
  return {
      Subject.Number,
      {{Subject.About, device::Outcome::Seen, Device,
        "it was made to fail, and the program still ended with status 0 and " +
            outputOf(*Failed, Usual)}}};
}

} // namespace warptidy
