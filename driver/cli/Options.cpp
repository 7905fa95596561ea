#include "driver/cli/Options.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"
#include <unistd.h>

using namespace llvm;

namespace warptidy {
namespace {

constexpr unsigned DefaultTimeLimit = 300;

Error readPaths(const CommandLine &Given, Options &Parsed) {
  for (const std::string &Path : Given.otherWords()) {
    if (access(Path.c_str(), R_OK) != 0)
      return createStringError("cannot read '" + Path +
                               "': " + errnoAsErrorCode().message());
    if (!sys::fs::is_directory(Path) && !sys::fs::is_regular_file(Path))
      return createStringError("'" + Path + "' is not a file or a folder");
    Parsed.Paths.push_back(canonicalPath(Path));
  }
  if (!Parsed.Paths.empty())
    return Error::success();
  return createStringError(Parsed.Action == Command::Merge
                               ? "no report given"
                               : "no file or folder given");
}

Error readAnalysis(const CommandLine &Given, Options &Parsed) {
  Parsed.Repeatable =
      Given.spell({OPT_database, OPT_build_log, OPT_make, OPT_cuda_path,
                   OPT_block, OPT_checks, OPT_exclude, OPT_time_limit});
  Parsed.DatabaseFolder = Given.text(OPT_database);
  Parsed.BuildLog = Given.text(OPT_build_log);
  Parsed.RunMake = Given.has(OPT_make);
  Parsed.CudaPath = Given.text(OPT_cuda_path);
  Parsed.Checks = Given.text(OPT_checks);
  Parsed.Excluded = Given.all(OPT_exclude);
  Parsed.KeepsResults = !Given.has(OPT_no_cache);
  Parsed.Diff = Given.has(OPT_diff);
  Parsed.Unsafe = Given.has(OPT_unsafe);
  if (Given.has(OPT_block))
    if (Error Wrong =
            parseBlockShape(Given.text(OPT_block)).moveInto(Parsed.Block))
      return Wrong;
  unsigned Jobs = 0, Seconds = DefaultTimeLimit;
  if (Error Wrong = joinErrors(Given.read(OPT_jobs, Jobs),
                               Given.read(OPT_time_limit, Seconds)))
    return Wrong;
  Parsed.Limits = {hardware_concurrency(Jobs).compute_thread_count(), Seconds};
  return Error::success();
}

Error readReporting(const CommandLine &Given, Options &Parsed) {
  Parsed.Output = Given.text(OPT_output);
  Parsed.AllowSkipped = Given.has(OPT_allow_skipped);
  if (Error Wrong = Given.rejectEmpty({OPT_baseline, OPT_write_baseline}))
    return Wrong;
  Parsed.UpdateBaseline = Given.has(OPT_write_baseline);
  Parsed.BaselineFile =
      Given.text(Parsed.UpdateBaseline ? OPT_write_baseline : OPT_baseline);
  if (Parsed.UpdateBaseline &&
      (Given.has(OPT_baseline) || Given.has(OPT_shard)))
    return createStringError(
        "--write-baseline goes with neither --baseline nor --shard");
  const std::string Part = Given.text(OPT_shard);
  const auto [Index, Count] = StringRef(Part).split('/');
  if (Given.has(OPT_shard) &&
      !(to_integer(Index, Parsed.Part.Index, 10) &&
        to_integer(Count, Parsed.Part.Count, 10) && Parsed.Part.isValid()))
    return createStringError(
        "'" + Part + "' is not a shard: expected I/N, with I from 1 to N");
  return Given.read(OPT_format, Parsed.Style,
                    {{"text", Format::Text},
                     {"json", Format::Json},
                     {"sarif", Format::Sarif},
                     {"html", Format::Html}});
}

Error readConfirming(const CommandLine &Given, Options &Parsed) {
  Parsed.Confirming = {{},
                       Given.text(OPT_bundle),
                       Given.text(OPT_results),
                       Given.text(OPT_launch),
                       Parsed.CudaPath,
                       Parsed.Limits};
  return Given.read(OPT_on, Parsed.Confirming.On,
                    {{"gpu", Venue::Gpu}, {"emulator", Venue::Emulator}});
}

/// Of the words after `confirm`'s first `--`. The rest are the program's: those
/// after a second `--`, or all if the first is no flag, as with `run`.
ArrayRef<const char *> compilerFlagsIn(ArrayRef<const char *> Words) {
  if (!Words.empty() && !is_contained({'-', '@'}, Words.front()[0]))
    return {};
  return Words.take_until(isSeparator);
}

} // namespace

StringRef programVersion() { return WARPTIDY_VERSION; }

Expected<Options> readOptions(Command Action, const CommandLine &Given,
                              ArrayRef<const char *> Rest) {
  Options Parsed;
  Parsed.Action = Action;
  for (const auto Read :
       {readPaths, readAnalysis, readReporting, readConfirming})
    if (Error Wrong = Read(Given, Parsed))
      return Wrong;
  const ArrayRef<const char *> Flags =
      Action == Command::Confirm ? compilerFlagsIn(Rest) : Rest;
  append_range(Parsed.CompilerFlags, Flags);
  if (Flags.size() < Rest.size())
    append_range(
        Parsed.Confirming.ProgramArguments,
        Rest.drop_front(Flags.size() + isSeparator(Rest[Flags.size()])));
  return Parsed;
}

} // namespace warptidy
