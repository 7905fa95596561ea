#include "confirm/Compare.h"
#include "checkers/common/Checks.h"
#include "confirm/Digest.h"
#include "confirm/GpuTargets.h"
#include "confirm/RecordedProgram.h"
#include "confirm/ir/Kernel.h"
#include "report/Report.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {
namespace {

using device::Outcome;
using device::Result;

class Comparison {
public:
  Comparison(const CompareOptions &Given, Builder &Tools,
             ArrayRef<unsigned> Architectures)
      : Given(Given), Tools(Tools), Architectures(Architectures),
        Digest(digestOfProgram(Given.Emulation)) {}

  /// Puts a job for each launch into \p Jobs, or has the emulator do it at
  /// once.
  Error record(JobFolder &Jobs) {
    Arguments Command = {Tools.temporary("program")};
    if (Error Failure = Program.build(Command[0]))
      return Failure;
    append_range(Command, Given.ProgramArguments);
    Expected<ProgramRun> Run =
        runRecorded(Command, Program.Wanted, std::nullopt);
    if (!Run)
      return Run.takeError();
    uint32_t Last = 0;
    if (Error Failure = Run->forEachLaunch([&](device::Job &Launch) -> Error {
          Last = Launch.About.Column;
          const Kernel *Code = Program.kernelOf(Launch);
          if (!Code)
            return omit(Launch.About.Name, Last, Launch.Obstacle, Jobs);
          complete(Launch, *Code);
          return Given.OnEmulator ? emulate(Launch, *Code) : Jobs.add(Launch);
        }))
      return Failure;
    if (Run->Status >= 0)
      return Error::success();
    return omit("any kernel", Last + 1,
                "the program ended before it: " + Run->Ending, Jobs);
  }

  std::vector<Result> Emulated;

private:
  using Kernel = RecordedProgram::Kernel;

  Error omit(const std::string &Name, uint32_t Number, const std::string &Why,
             JobFolder &Jobs) {
    const device::Subject About{Name, Given.Emulation.Inputs.front(), 1, Number,
                                Digest};
    Emulated.push_back({About, Outcome::Unknown, "", Why});
    return Jobs.add({About, Question::Replay, Why});
  }

  void complete(device::Job &Launch, const Kernel &Code) {
    Code.name(Launch.About);
    Launch.About.Digest = Digest;
    Launch.Tolerance = Given.Tolerance;
    const std::string Obstacle = Code.Takes.UsesImages
                                     ? "it uses a texture or a surface"
                                     : Code.Obstacle;
    std::vector<device::GpuCode> &ForGpus = Compiled[&Code];
    if (Obstacle.empty() && ForGpus.empty())
      for (const unsigned Each : Architectures)
        ForGpus.push_back(compileApart(Each, [&](device::GpuCode &Result) {
          return device::emitPtx(*device::isolate(*Code.Body), Each, Libdevice)
              .moveInto(Result.Ptx);
        }));
    if (!Obstacle.empty())
      Launch.Obstacle = Obstacle;
    if (!Launch.Obstacle.empty()) {
      Launch.Launch = {};
      return;
    }
    Launch.ForGpus = ForGpus;
    Launch.Launch.Origin =
        formatv("relative tolerance {0:e1}", Given.Tolerance);
    addViews(Code.Takes, Launch.Launch);
  }

  Error emulate(const device::Job &Launch, const Kernel &Code) {
    EmulationOptions Plain = cantFail(EmulationOptions::create());
    Plain.IsObserved = true;
    Expected<std::unique_ptr<Builder>> Other = Builder::create(Plain);
    if (!Other)
      return Other.takeError();
    Expected<JobFolder> Folder = JobFolder::create();
    if (!Folder)
      return Folder.takeError();
    if (Error Failure = Folder->add(Launch))
      return Failure;
    if (Error Failure =
            linkEmulatedRunner(**Other, *device::isolate(*Code.Body), *Folder))
      return Failure;
    Expected<std::vector<Result>> Results =
        Folder->run(/*UntilConfirmed=*/false);
    if (Results)
      append_range(Emulated, *Results);
    return Results.takeError();
  }

  const CompareOptions &Given;
  Builder &Tools;
  ArrayRef<unsigned> Architectures;
  const std::string Digest;
  const std::string Libdevice = findLibdevice(Given.Emulation.CudaPath);
  RecordedProgram Program{Given.Emulation, Tools};
  std::map<const Kernel *, std::vector<device::GpuCode>> Compiled;
};

ExitStatus report(ArrayRef<Result> Results) {
  const auto Count = [&](Outcome Was) {
    return count_if(Results,
                    [&](const Result &Each) { return Each.Was == Was; });
  };
  std::string Device;
  std::set<std::pair<std::string, std::string>> Explained;
  for (const Result &Each : Results) {
    const device::Subject &About = Each.About;
    if (!Each.Device.empty())
      Device = Each.Device;
    // Later launches start from the recorded state, but are seldom a new cause.
    if (Each.Was == Outcome::NotSeen ||
        !Explained
             .emplace(Each.Was == Outcome::Seen
                          ? std::pair<std::string, std::string>()
                          : std::pair(About.Name, Each.Evidence))
             .second)
      continue;
    outs() << formatv("{0}:{1}: {2}: launch {3}, of '{4}', {5}: {6}\n",
                      About.File, About.Line,
                      Each.Was == Outcome::Seen ? "warning" : "note",
                      About.Column, About.Name,
                      Each.Was == Outcome::Seen
                          ? "is the first that differs on " + Each.Device
                          : "was not compared",
                      Each.Evidence);
  }
  outs() << formatv(
      "launches: {0} the same, {1} different, {2} not compared{3}\n",
      Count(Outcome::NotSeen), Count(Outcome::Seen), Count(Outcome::Unknown),
      Device.empty() ? "" : "; replayed on " + Device);
  if (Count(Outcome::Seen))
    return ExitStatus::Findings;
  return Results.empty() || Count(Outcome::Unknown) ? ExitStatus::Skipped
                                                    : ExitStatus::Clean;
}

Expected<ExitStatus> mergeResults(const CompareOptions &Given) {
  Expected<std::vector<Result>> Results = readResults(Given.Results);
  if (!Results)
    return Results.takeError();
  const std::string Digest = digestOfProgram(Given.Emulation);
  if (any_of(*Results, [&](const Result &Each) {
        return Each.About.Digest != Digest ||
               is_contained(allChecks(), Each.About.Name);
      }))
    return createStringError("'" + Given.Results +
                             "' does not compare this "
                             "source, or the source has changed since");
  return report(*Results);
}

} // namespace

Expected<ExitStatus> compare(CompareOptions Given) {
  if (Given.OnEmulator + !Given.Bundle.empty() + !Given.Results.empty() > 1)
    return createStringError(
        "only one of --bundle, --results and '--on emulator' can be given");
  if (!Given.Emulation.Settings.Detects)
    return createStringError("'compare' needs the detectors, to keep a kernel "
                             "that could hang from the GPU");
  Given.Emulation.IsObserved = true;
  if (Given.Emulation.Inputs.empty())
    return createStringError("no file given");
  if (!Given.Results.empty())
    return mergeResults(Given);
  std::vector<unsigned> Architectures;
  if (!Given.Bundle.empty()) {
    if (Error Failure = requireRoomForBundle(Given.Bundle))
      return Failure;
    append_range(Architectures, GpuArchitectures);
  } else if (!Given.OnEmulator) {
    if (Error Absent = findGpu().moveInto(Architectures.emplace_back()))
      return createStringError(
          "there is no GPU to compare with: " + toString(std::move(Absent)) +
          "; --bundle takes the launches to one");
  }
  Expected<std::unique_ptr<Builder>> Tools = Builder::create(Given.Emulation);
  if (!Tools)
    return Tools.takeError();
  Expected<JobFolder> Jobs = JobFolder::create();
  if (!Jobs)
    return Jobs.takeError();
  Comparison Both(Given, **Tools, Architectures);
  if (Error Failure = Both.record(*Jobs))
    return Failure;
  if (Given.OnEmulator)
    return report(Both.Emulated);
  if (!Given.Bundle.empty()) {
    if (Error Failure = Jobs->writeBundle(Given.Bundle))
      return Failure;
    return Jobs->size() ? ExitStatus::Clean : ExitStatus::Skipped;
  }
  Expected<std::vector<Result>> Results = Jobs->runOnGpu();
  if (!Results)
    return Results.takeError();
  return report(*Results);
}

} // namespace warptidy
