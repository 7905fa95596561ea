#include "driver/cli/Commands.h"
#include "driver/editor/Server.h"
#include "driver/tools/Tools.h"
#include "emulator/compiler/Devices.h"
#include "emulator/compiler/Emulate.h"
#include "emulator/compiler/RedirectedBuild.h"
#include "project/build/Compilation.h"
#include "support/Drafts.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace warptidy;

namespace {

struct CommandRow {
  StringLiteral Name;
  Command Action;
  OptionSet Known;
  StringLiteral Operands, Purpose;

  /// nvcc's flags are no fault, and `@` in them means nothing.
  bool takesNvccFlags() const { return Known & (ForRun | ForCompare); }
};

constexpr StringLiteral Sources = "PATH... [-- COMPILER_FLAGS]";
constexpr StringLiteral Program = "FILE... [NVCC_FLAGS] [-- PROGRAM_ARGUMENTS]";

constexpr CommandRow Commands[] = {
    {"check", Command::Check, ForCheck, Sources, "Report faults in CUDA code"},
    {"fix", Command::Fix, ForFix, Sources,
     "Repair faults, and report those that are left"},
    {"run", Command::Run, ForRun, Program,
     "Compile a CUDA program and run it in the emulator"},
    {"build", Command::Build, ForRun, "-- COMMAND...",
     "Run a build, with the emulator in the place of nvcc"},
    {"confirm", Command::Confirm, ForConfirm,
     "PATH... [-- COMPILER_FLAGS [-- PROGRAM_ARGUMENTS]]",
     "Show on a device that the findings are real"},
    {"compare", Command::Compare, ForCompare,
     "FILE...|OLD NEW [NVCC_FLAGS] [-- PROGRAM_ARGUMENTS]",
     "Find the first launch that differs on a GPU, or between two trees"},
    {"merge", Command::Merge, ForMerge, "REPORT...",
     "Make one report of several JSON reports"},
    {"database", Command::Database, ForDatabase, Sources,
     "Write a compile database that clang-tidy can read"},
    {"explain", Command::Explain, ForExplain, "[CHECK]",
     "Print a check's page, or list the checks"},
    {"devices", Command::Devices, ForDevices, "",
     "List the devices that can be emulated"},
};
constexpr CommandRow Nvcc = {"", Command::Nvcc, ForRun, "NVCC_ARGUMENTS",
                             "Stand in for nvcc, and build for the emulator"};
constexpr CommandRow NoCommand = {"", Command::None, ForTop, "",
                                  "Finds and repairs faults in CUDA code"};

void printHelp(const CommandRow &Row) {
  const bool IsTop = Row.Action == Command::None;
  const std::string Invocation =
      Row.Action == Command::Nvcc
          ? "warptidy-nvcc"
          : "warptidy " + (IsTop ? "COMMAND" : Row.Name.str());
  CommandLine::printHelp(Row.Known,
                         Invocation + " [options] " + Row.Operands.str(),
                         Row.Purpose.str());
  if (!IsTop)
    return;
  outs() << "\nCOMMANDS:\n";
  for (const CommandRow &Each : Commands)
    outs() << formatv("  {0,-8} - {1}\n", Each.Name, Each.Purpose);
}

Expected<ExitStatus> carryOut(Command Action, const CommandLine &Given,
                              ArrayRef<const char *> Rest) {
  const std::vector<std::string> Operands = Given.all(OPT_INPUT);
  switch (Action) {
  case Command::None:
    return createStringError(
        (Operands.empty() ? "no command given"
                          : "there is no command '" + Operands[0] + "'") +
        "; 'warptidy --help' lists them");
  case Command::Devices:
    if (!Operands.empty())
      return createStringError("'devices' takes no arguments");
    return listDevices();
  case Command::Explain:
    if (Operands.size() > 1)
      return createStringError("'explain' takes one check");
    return runExplain(Given.text(OPT_INPUT));
  case Command::Compare:
    return runCompare(Given, Rest);
  default:
    break;
  }
  Expected<Options> Parsed = readOptions(Action, Given, Rest);
  if (!Parsed)
    return Parsed.takeError();
  return Action == Command::Merge      ? runMerge(*Parsed)
         : Action == Command::Database ? runDatabase(*Parsed)
                                       : runCheck(*Parsed);
}

const CommandRow &takeCommand(ArrayRef<const char *> &Words) {
  if (isNvcc(Words.consume_front()))
    return Nvcc;
  for (const CommandRow &Row : Commands)
    if (!Words.empty() && Words.front() == Row.Name) {
      Words.consume_front();
      return Row;
    }
  return NoCommand;
}

bool asksNvccForHelp(const CommandLine &Given) {
  const std::optional<NvccCommand> Flags =
      expectedToOptional(NvccCommand::parse(Given.otherWords(), ""));
  return Flags && Flags->last("h");
}

Expected<int> dispatch(ArrayRef<const char *> Words) {
  const CommandRow &Row = takeCommand(Words);
  SmallVector<const char *> Own(Words.take_until(isSeparator));
  const ArrayRef<const char *> Rest =
      Words.drop_front(std::min(Own.size() + 1, Words.size()));
  std::vector<std::string> Inherited;
  if (Row.Action == Command::Nvcc)
    if (Error Wrong = joinBuild().moveInto(Inherited))
      return Wrong;
  for (const std::string &Word : reverse(Inherited))
    Own.insert(Own.begin(), Word.c_str());
  BumpPtrAllocator Expanded;
  if (!Row.takesNvccFlags())
    if (Error Wrong = cl::ExpansionContext(Expanded, cl::TokenizeGNUCommandLine)
                          .expandResponseFiles(Own))
      return Wrong;
  Expected<CommandLine> Given = CommandLine::parse(Own, Row.Known);
  if (!Given)
    return Given.takeError();
  if (Given->has(OPT_help) ||
      (Row.takesNvccFlags() && asksNvccForHelp(*Given))) {
    printHelp(Row);
    return 0;
  }
  if (Given->has(OPT_version)) {
    outs() << "warptidy " << programVersion() << '\n';
    return 0;
  }
  if (!Row.takesNvccFlags())
    if (Error Wrong = Given->rejectUnknown())
      return Wrong;

  // These end with the status of the user's program.
  if (Row.Action == Command::Build)
    return runBuild(*Given, Rest);
  if (Row.Known == ForRun) {
    Expected<EmulationOptions> Parsed = readEmulation(*Given);
    if (!Parsed)
      return Parsed.takeError();
    return emulate(std::move(*Parsed), Row.Action == Command::Run,
                   {Rest.begin(), Rest.end()});
  }
  Expected<ExitStatus> Status = carryOut(Row.Action, *Given, Rest);
  if (!Status)
    return Status.takeError();
  return static_cast<int>(*Status);
}

Expected<int> run(ArrayRef<const char *> Argv) {
  Expected<int> Status = dispatch(Argv);
  outs().flush();
  const std::error_code Cause =
      outs().has_error() ? outs().error() : errs().error();
  outs().clear_error();
  if (Status && Cause)
    return createStringError("cannot write the output: " + Cause.message());
  return Status;
}

} // namespace

int main(int Argc, char **Argv) {
  const ArrayRef<const char *> Words(Argv, Argc);
  const StringRef Name = sys::path::filename(Words[0]);
  // An editor may know it by a link of another name.
  if (Name.contains("clangd"))
    return languageServerMain(Argc, Argv);
  if (Name == "clang" || Name == "clang++")
    return clangMain(Words);
  if (Name == "ld.lld")
    return linkerMain(Words);
  if (Name == "llvm-symbolizer")
    return symbolizerMain(Words);

  surviveSizeLimit();
  Expected<int> Status = run(Words);
  if (Status)
    return *Status;
  if (const std::string Cause = toString(Status.takeError()); !Cause.empty())
    WithColor::error(errs(), "warptidy") << Cause << '\n';
  // Standard error may lie on the full disk too.
  errs().clear_error();
  return static_cast<int>(ExitStatus::BadInput);
}
