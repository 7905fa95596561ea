#include "driver/cli/Commands.h"
#include "driver/cli/OpenProject.h"
#include "frontend/PlainCommand.h"
#include "support/Drafts.h"
#include "support/Files.h"
#include "support/Inputs.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {
namespace {

/// The units of `warptidy check`, as far as they can be told without a parse.
Expected<std::vector<BuildCommand>> findUnits(Project &Sources) {
  std::vector<BuildCommand> Units = Sources.units();
  std::set<std::string> Reached;
  for (const BuildCommand &Command : Units)
    Reached.merge(Sources.tree().closureOf(Command.File));
  append_range(Units, Sources.unitsForTheRest([&](const std::string &File) {
    return Reached.contains(File);
  }));
  if (Units.empty())
    return createStringError("found no CUDA code in these paths");
  return Units;
}

bool isEmpty(StringRef File) {
  uint64_t Size = 0;
  return !sys::fs::file_size(File, Size) && Size == 0;
}

/// The build's own database has the same name, and must not be lost.
Error prepareOutput(const std::string &Output) {
  if (Output == "-")
    return Error::success();
  if (Error Wrong = requireNoSource("-o", Output))
    return Wrong;
  if (sys::fs::is_regular_file(Output) && !isEmpty(Output) &&
      !SourceTree::mentions(Output, {"share/warptidy/headers/overlay"}))
    return createStringError("'" + Output +
                             "' was not written by 'warptidy database'; give "
                             "another file, or remove it");
  if (const std::error_code Cause = sys::fs::create_directories(
          sys::path::parent_path(canonicalPath(Output))))
    return createFileError(Output, Cause);
  return Error::success();
}

} // namespace

Expected<ExitStatus> runDatabase(const Options &Given) {
  Expected<OpenedProject> Opened = openProject(Given);
  if (!Opened)
    return Opened.takeError();
  Expected<std::vector<BuildCommand>> Units = findUnits(Opened->Sources);
  if (!Units)
    return Units.takeError();
  json::Array Entries;
  for (const BuildCommand &Command : *Units)
    Entries.push_back(
        json::Object{{"directory", Command.Directory},
                     {"file", Command.File},
                     {"arguments", plainCommand(Opened->Headers, Command)}});
  const std::string Output = Given.Output.empty() ? "-" : Given.Output;
  if (Error Failure = prepareOutput(Output))
    return Failure;
  if (Error Failure = writeFile(
          Output, formatv("{0:2}\n", json::Value(std::move(Entries))).str()))
    return Failure;
  return ExitStatus::Clean;
}

} // namespace warptidy
