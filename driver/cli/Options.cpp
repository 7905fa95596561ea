#include "driver/cli/Options.h"
#include "support/Files.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"
#include <unistd.h>

using namespace llvm;

namespace warptidy {
namespace {

cl::SubCommand Check("check", "Report faults in CUDA code");
cl::SubCommand Fix("fix", "Repair faults, and report those that are left");
cl::SubCommand Confirm("confirm",
                       "Show on a device that the findings are real");
cl::SubCommand Merge("merge", "Make one report of several JSON reports");
cl::SubCommand Database("database",
                        "Write a compile database that clang-tidy can read");
cl::SubCommand Explain("explain", "Print a check's page, or list the checks");
// Only for the help: these read their own words.
cl::SubCommand Run("run", "Compile a CUDA program and run it in the emulator");
cl::SubCommand Compare(
    "compare",
    "Find the first launch that differs between the emulator and a GPU");
cl::SubCommand Devices("devices", "List the devices that can be emulated");
cl::SubCommandGroup Reading{&Check, &Fix, &Confirm, &Database};
cl::SubCommandGroup Analysing{&Check, &Fix, &Confirm};
cl::SubCommandGroup Reporting{&Check, &Fix, &Confirm, &Merge};

cl::list<std::string> Paths(cl::Positional, cl::sub(Check), cl::sub(Fix),
                            cl::sub(Database),
                            cl::desc("PATH... [-- COMPILER_FLAGS]"));
cl::list<std::string>
    Programs(cl::Positional, cl::sub(Confirm),
             cl::desc("PATH... [-- COMPILER_FLAGS [-- PROGRAM_ARGUMENTS]]"));
cl::list<std::string> Reports(cl::Positional, cl::sub(Merge),
                              cl::desc("REPORT..."));
cl::opt<std::string>
    DatabaseFolder("p", cl::sub(Reading), cl::value_desc("folder"),
                   cl::desc("The folder of compile_commands.json"));
cl::opt<std::string> BuildLog("build-log", cl::sub(Reading),
                              cl::value_desc("file"),
                              cl::desc("Take the commands from a build's log"));
cl::opt<bool> RunMake("make", cl::sub(Reading),
                      cl::desc("Take the commands from running 'make -n'"));
cl::opt<std::string> Block("block", cl::sub(Analysing),
                           cl::value_desc("X[,Y[,Z]]"),
                           cl::desc("The block shape of every kernel"));
cl::opt<std::string> Checks("checks", cl::sub(Analysing),
                            cl::value_desc("globs"),
                            cl::desc("Turn checks on, or off with '-'"));
cl::opt<std::string>
    CudaPath("cuda-path", cl::sub(Reading), cl::value_desc("folder|none"),
             cl::desc("The CUDA toolkit; 'none' uses the bundled headers"));
cl::opt<Format> Style(
    "format", cl::sub(Reporting), cl::desc("The form of the report"),
    cl::values(clEnumValN(Format::Text, "text", "Like a compiler's"),
               clEnumValN(Format::Json, "json", "For programs"),
               clEnumValN(Format::Sarif, "sarif", "For code scanning"),
               clEnumValN(Format::Html, "html", "One page, for a browser")));
cl::opt<std::string> Output("o", cl::sub(Reporting), cl::sub(Database),
                            cl::value_desc("file"),
                            cl::desc("Write to a file"));
cl::opt<std::string>
    BaselineFile("baseline", cl::sub(Reporting), cl::value_desc("file"),
                 cl::desc("Leave out the findings that this file accepts"));
cl::opt<std::string>
    NewBaseline("write-baseline", cl::sub(Check), cl::value_desc("file"),
                cl::desc("Accept today's findings in this file"));
cl::list<std::string> Excluded("exclude", cl::sub(Analysing),
                               cl::value_desc("glob"),
                               cl::desc("Leave out these files or folders"));
cl::opt<std::string> Part("shard", cl::sub(Analysing), cl::value_desc("I/N"),
                          cl::desc("Take part I of N of the files"));
cl::opt<unsigned> Jobs("j", cl::sub(Analysing), cl::Prefix, cl::value_desc("N"),
                       cl::desc("Files at a time (default: one a core)"));
cl::opt<unsigned>
    TimeLimit("time-limit", cl::sub(Analysing), cl::init(300),
              cl::value_desc("seconds"),
              cl::desc("Skip a file that takes longer (default: 300)"));
cl::opt<bool>
    AllowSkipped("allow-skipped", cl::sub(Reporting),
                 cl::desc("Exit with 0, not 3, if code was not read"));
cl::opt<bool> Diff("diff", cl::sub(Fix),
                   cl::desc("Print the repairs as a patch and change nothing"));
cl::opt<bool> Unsafe("unsafe", cl::sub(Fix),
                     cl::desc("Also apply repairs that rest on an assumption"));
cl::opt<Venue>
    On("on", cl::sub(Confirm),
       cl::desc("Where to run (default: a GPU if there is one)"),
       cl::values(clEnumValN(Venue::Gpu, "gpu", "The first GPU"),
                  clEnumValN(Venue::Emulator, "emulator", "The emulator")));
cl::opt<std::string>
    Bundle("bundle", cl::sub(Confirm), cl::value_desc("folder"),
           cl::desc("Write the experiments for another machine's GPU"));
cl::opt<std::string>
    Results("results", cl::sub(Confirm), cl::value_desc("file"),
            cl::desc("Merge the results.json that a bundle wrote"));
cl::opt<std::string>
    LaunchFile("launch", cl::sub(Confirm), cl::value_desc("file"),
               cl::desc("Take the kernels' launches from a YAML file"));
cl::opt<std::string> Topic(cl::Positional, cl::sub(Explain),
                           cl::desc("[CHECK]"));

Error parseWords(ArrayRef<const char *> Argv) {
  // LLVM's own options are no business of the user's.
  for (const auto &Entry : cl::getRegisteredOptions())
    if (!is_contained({"help", "version"}, Entry.second->ArgStr))
      Entry.second->setHiddenFlag(cl::ReallyHidden);
  cl::SetVersionPrinter(
      [](raw_ostream &Out) { Out << "warptidy " WARPTIDY_VERSION "\n"; });

  std::string Complaints;
  raw_string_ostream Out(Complaints);
  if (cl::ParseCommandLineOptions(Argv.size(), Argv.data(),
                                  "finds and repairs faults in CUDA code",
                                  &Out))
    return Error::success();
  // A bad value has been reported already, and leaves this empty.
  return createStringError(
      StringRef(Complaints).split('\n').first.split(": ").second);
}

Error requireReadable(const std::string &Path) {
  if (access(Path.c_str(), R_OK) != 0)
    return createStringError("cannot read '" + Path +
                             "': " + errnoAsErrorCode().message());
  if (!sys::fs::is_directory(Path) && !sys::fs::is_regular_file(Path))
    return createStringError("'" + Path + "' is not a file or a folder");
  return Error::success();
}

Error parseAudit(Options &Parsed) {
  for (const auto *File : {&BaselineFile, &NewBaseline})
    if (File->getNumOccurrences() && File->empty())
      return createStringError("--" + File->ArgStr + " needs a file");
  append_range(Parsed.Excluded, Excluded);
  Parsed.UpdateBaseline = !NewBaseline.empty();
  Parsed.BaselineFile = Parsed.UpdateBaseline ? NewBaseline : BaselineFile;
  if (Parsed.UpdateBaseline && !(BaselineFile.empty() && Part.empty()))
    return createStringError(
        "--write-baseline goes with neither --baseline nor --shard");
  const auto [Index, Count] = StringRef(Part).split('/');
  if (Part.getNumOccurrences() &&
      !(to_integer(Index, Parsed.Part.Index, 10) &&
        to_integer(Count, Parsed.Part.Count, 10) && Parsed.Part.isValid()))
    return createStringError(
        "'" + Part + "' is not a shard: expected I/N, with I from 1 to N");
  return Error::success();
}

bool isSeparator(StringRef Word) { return Word == "--"; }

/// Of the words after `confirm`'s first `--`. The rest are the program's: those
/// after a second `--`, or all if the first is no flag, as with `run`.
ArrayRef<const char *> compilerFlagsIn(ArrayRef<const char *> Words) {
  if (!Words.empty() && !is_contained({'-', '@'}, Words.front()[0]))
    return {};
  return Words.take_until(isSeparator);
}

} // namespace

StringRef programVersion() { return WARPTIDY_VERSION; }

Expected<Options> parseOptions(ArrayRef<const char *> Argv) {
  const ArrayRef<const char *> Own = Argv.take_until(isSeparator);
  if (Error Wrong = parseWords(Own))
    return Wrong;

  Options Parsed;
  if (Explain) {
    Parsed.Action = Command::Explain;
    Parsed.Topic = Topic;
    return Parsed;
  }
  if (!Check && !Fix && !Confirm && !Merge && !Database)
    return createStringError("no command given; 'warptidy --help' lists them");
  const cl::list<std::string> &Inputs = Merge     ? Reports
                                        : Confirm ? Programs
                                                  : Paths;
  if (Inputs.empty())
    return createStringError(Merge ? "no report given"
                                   : "no file or folder given");
  for (const std::string &Path : Inputs) {
    if (Error Wrong = requireReadable(Path))
      return Wrong;
    Parsed.Paths.push_back(canonicalPath(Path));
  }
  if (Block.getNumOccurrences())
    if (Error Wrong = parseBlockShape(Block).moveInto(Parsed.Block))
      return Wrong;
  if (Error Wrong = parseAudit(Parsed))
    return Wrong;

  Parsed.Action = Fix        ? Command::Fix
                  : Confirm  ? Command::Confirm
                  : Merge    ? Command::Merge
                  : Database ? Command::Database
                             : Command::Check;

  const ArrayRef<const char *> Rest = Argv.drop_front(
                                   std::min(Own.size() + 1, Argv.size())),
                               Flags = Confirm ? compilerFlagsIn(Rest) : Rest;
  append_range(Parsed.CompilerFlags, Flags);
  Parsed.DatabaseFolder = DatabaseFolder;
  Parsed.BuildLog = BuildLog;
  Parsed.Checks = Checks;
  Parsed.CudaPath = CudaPath;
  Parsed.RunMake = RunMake;
  Parsed.AllowSkipped = AllowSkipped;
  Parsed.Style = Style;
  Parsed.Output = Output;
  Parsed.Limits = {hardware_concurrency(Jobs).compute_thread_count(),
                   TimeLimit};
  Parsed.Confirming = {On,         Bundle,   Results,
                       LaunchFile, CudaPath, Parsed.Limits};
  if (Flags.size() < Rest.size())
    append_range(
        Parsed.Confirming.ProgramArguments,
        Rest.drop_front(Flags.size() + isSeparator(Rest[Flags.size()])));
  Parsed.Diff = Diff;
  Parsed.Unsafe = Unsafe;
  return Parsed;
}

} // namespace warptidy
