#include "confirm/Observed.h"
#include "confirm/ProgramFolder.h"
#include "support/Files.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace warptidy {

static constexpr llvm::StringLiteral OutputName = "output",
                                     ErrorsName = "errors";

Error linkWithRecorder(Builder &Tools, Arguments Objects, StringRef Program) {
  append_values(Objects, "-Wl,--undefined=warptidyMarkCall",
                dataPath("device/libwarptidyRecorder.a"));
  return Tools.link(std::move(Objects), Program);
}

device::WantedKernel wantedKernel(const Function &Kernel,
                                  const device::Signature &Takes,
                                  StringRef Source) {
  device::WantedKernel Wanted{
      canonicalPath(Source), Kernel.getName().str(), {}, {}};
  for (const device::Input &Each : Takes.Parameters)
    Wanted.ArgumentSizes.push_back(Each.Size);
  for (const device::Input &Each : Takes.Variables)
    Wanted.Variables.push_back(Each.Symbol);
  return Wanted;
}

bool ProgramRun::reached(int64_t Call) const {
  return sys::fs::exists(Folder.pathOf(device::ReachedPrefix + Twine(Call)));
}

std::string ProgramRun::output() const {
  return expectedToOptional(readText(Folder.pathOf(OutputName))).value_or("");
}

std::string ProgramRun::errors() const {
  return expectedToOptional(readText(Folder.pathOf(ErrorsName))).value_or("");
}

Expected<std::optional<device::Job>> ProgramRun::launch(size_t Number) const {
  const std::string Path = Folder.pathOf(device::jobName(Number));
  std::optional<device::Job> Recorded;
  if (sys::fs::exists(Path))
    if (Error Failure = guarded([&] { Recorded = device::readJob(Path); }))
      return Failure;
  return Recorded;
}

Error ProgramRun::forEachLaunch(function_ref<Error(device::Job &)> Use) const {
  for (size_t Number = 0;; ++Number) {
    Expected<std::optional<device::Job>> Recorded = launch(Number);
    if (!Recorded || !*Recorded)
      return Recorded.takeError();
    if (Error Failure = Use(**Recorded))
      return Failure;
  }
}

Expected<ProgramRun> runRecorded(const Arguments &Command,
                                 const device::Request &Wanted,
                                 std::optional<unsigned> Seconds,
                                 std::string Home) {
  Expected<JobFolder> Folder = JobFolder::create();
  if (!Folder)
    return Folder.takeError();
  const std::string Output = Folder->pathOf(OutputName),
                    Errors = Folder->pathOf(ErrorsName);
  if (Error Failure = guarded(
          [&] { writeRequest(Folder->pathOf(device::RequestName), Wanted); }))
    return Failure;

  Arguments Whole = {"/usr/bin/env"};
  SmallVector<std::optional<StringRef>, 3> Streams;
  if (Seconds)
    if (Error Failure = makeProgramFolder(Folder->pathOf("home"),
                                          ArrayRef(Command).drop_front())
                            .moveInto(Home))
      return Failure;
  if (!Home.empty()) {
    Whole.push_back("--chdir=" + Home);
    Streams = {StringRef(), Output, Errors};
  }
  Whole.push_back(device::RecordingVariable + ("=" + Folder->pathOf("")));
  append_range(Whole, Command);
  std::string Ending;
  const int Status = sys::ExecuteAndWait(
      Whole[0], to_vector_of<StringRef>(Whole), std::nullopt, Streams,
      Seconds.value_or(0), 0, &Ending);
  return ProgramRun{Status, StringRef(Ending).lower(), std::move(*Folder)};
}

Error linkEmulatedRunner(Builder &Tools, const llvm::Module &Isolated,
                         const JobFolder &Folder) {
  const std::unique_ptr<llvm::Module> Code = CloneModule(Isolated);
  StripDebugInfo(*Code);
  const std::string Object = Folder.pathOf("kernel.o");
  if (Error Failure = Tools.writeDeviceObject(*Code, Object))
    return Failure;
  return Tools.link({Object, dataPath("device/libwarptidyEmulatedRunner.a")},
                    Folder.runner());
}

std::string findLibdevice(StringRef CudaPath) {
  const auto Headers = expectedToOptional(CudaHeaders::find(CudaPath));
  if (!Headers)
    return "";
  const std::string Path =
      joinPath(sys::path::parent_path(Headers->includeFolders().front()),
               "nvvm/libdevice/libdevice.10.bc");
  return sys::fs::exists(Path) ? Path : "";
}

} // namespace warptidy
