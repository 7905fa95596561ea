#include "confirm/Jobs.h"
#include "support/Drafts.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace warptidy {

static std::string gpuRunner() { return dataPath("device/run"); }

/// Gives what a runner prints.
static Expected<std::string> execute(const std::string &Runner,
                                     ArrayRef<StringRef> Options,
                                     const std::string &Log) {
  SmallVector<StringRef> Command = {Runner};
  append_range(Command, Options);
  std::string Cause;
  const int Status = sys::ExecuteAndWait(Runner, Command, std::nullopt,
                                         {StringRef(), Log, Log}, 0, 0, &Cause);
  Expected<std::string> Printed = readText(Log);
  if (!Printed || Status == 0)
    return Printed;
  StringRef Last = StringRef(*Printed).rtrim();
  Last = Last.substr(Last.rfind('\n') + 1);
  Last.consume_front("run: ");
  return createStringError(Cause.empty() ? Last : Cause);
}

Expected<JobFolder> JobFolder::create() {
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  return JobFolder(std::move(*Folder));
}

Error JobFolder::add(const device::Job &Work) {
  return guarded([&] { writeJob(pathOf(device::jobName(Count++)), Work); });
}

Error JobFolder::adopt(const Twine &Name) {
  return guarded(
      [&] { fs::rename(pathOf(Name), pathOf(device::jobName(Count++))); });
}

Expected<std::vector<device::Result>>
JobFolder::run(bool UntilConfirmed) const {
  SmallVector<StringRef> Options;
  if (UntilConfirmed)
    Options.push_back("--until-confirmed");
  if (Error Failure = execute(runner(), Options, pathOf("log")).takeError())
    return Failure;
  return readResults(pathOf(device::ResultsName));
}

Expected<std::vector<device::Result>> JobFolder::runOnGpu() const {
  if (Error Failure = guarded([&] { fs::copy_file(gpuRunner(), runner()); }))
    return Failure;
  return run(/*UntilConfirmed=*/false);
}

Error requireRoomForBundle(const std::string &Folder) {
  return guarded([&] {
    if (!fs::exists(Folder))
      return;
    static const Regex Ours(R"(^(run|[0-9]+\.job)$)");
    const bool IsBundle = fs::exists(joinPath(Folder, "run")) &&
                          fs::exists(joinPath(Folder, device::jobName(0)));
    for (const fs::path &Entry : fs::directory_iterator(Folder))
      if (!IsBundle || !Ours.match(Entry.filename().string()))
        throw std::runtime_error("'" + Folder + "' holds '" +
                                 Entry.filename().string() +
                                 "'; a bundle needs a folder of its own");
  });
}

Error JobFolder::copyTo(const std::string &Target) const {
  Drafts Together;
  for (size_t Number = 0; Number < Count; ++Number)
    if (Error Failure =
            Together.addCopy(joinPath(Target, device::jobName(Number)),
                             pathOf(device::jobName(Number))))
      return Failure;
  if (Error Failure = Together.addCopy(joinPath(Target, "run"), gpuRunner()))
    return Failure;
  if (Error Failure = Together.commit())
    return Failure;
  // The bundle that was there may have had more jobs.
  return guarded([&] {
    size_t Number = Count;
    while (fs::remove(joinPath(Target, device::jobName(Number))))
      ++Number;
  });
}

Error JobFolder::writeBundle(const std::string &Target) const {
  if (!Count) {
    errs() << "warptidy: there is nothing to run on a GPU, so no bundle was "
              "written\n";
    return Error::success();
  }
  std::error_code Cause;
  const bool IsNew = fs::create_directories(Target, Cause);
  if (Error Failure =
          Cause ? cannotWrite(Target, Cause.message()) : copyTo(Target)) {
    if (IsNew)
      fs::remove(Target, Cause);
    return Failure;
  }
  errs() << "warptidy: wrote the bundle '" << Target
         << "'; start its './run' on a machine with a GPU, and pass the "
         << device::ResultsName << " that it writes to --results\n";
  return Error::success();
}

Expected<unsigned> askGpuArchitecture() {
  Expected<TemporaryFolder> Scratch = TemporaryFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  Expected<std::string> Printed =
      execute(gpuRunner(), {"--architecture"}, Scratch->pathOf("log"));
  if (!Printed)
    return Printed.takeError();
  // The driver may have printed warnings first.
  const StringRef Lines = StringRef(*Printed).rtrim();
  unsigned Architecture = 0;
  if (!to_integer(Lines.substr(Lines.rfind('\n') + 1), Architecture, 10))
    return createStringError("its architecture could not be told");
  return Architecture;
}

Expected<std::vector<device::Result>> readResults(const std::string &Path) {
  std::vector<device::Result> Results;
  if (Error Failure = guarded([&] { Results = device::readResults(Path); }))
    return createStringError("cannot read the results in '" + Path +
                             "': " + toString(std::move(Failure)));
  return Results;
}

} // namespace warptidy
