#include "confirm/Trials.h"
#include "checkers/common/Checks.h"
#include "confirm/GpuTargets.h"
#include "confirm/MarkedProgram.h"
#include "pipeline/fix/Patch.h"
#include "support/Cbor.h"
#include "support/Workers.h"

using namespace llvm;

namespace warptidy {
namespace {

using CaseList = std::vector<const Case *>;

CompiledUnit compileFor(const CaseList &Cases, StringRef CudaPath,
                        FileTexts Texts, unsigned Architecture) {
  std::vector<const Claim *> Claims;
  for (const Case *Each : Cases)
    Claims.push_back(&Each->Found->Claims);
  for (const std::string &File : make_first_range(*Cases.front()->Files))
    if (const auto Buffer = expectedToOptional(readBuffer(File)))
      Texts.try_emplace(File, (*Buffer)->getBuffer());
  Expected<std::unique_ptr<UnitCompiler>> Shop =
      UnitCompiler::create(*Cases.front()->Unit, CudaPath);
  if (!Shop)
    return {nullptr, nullptr, toString(Shop.takeError())};
  Expected<WholeFunctions> Code =
      (*Shop)->compileKernels(Claims, Texts, Architecture);
  if (!Code)
    return {nullptr, nullptr, toString(Code.takeError())};
  return {std::move(*Shop), std::move(Code->IR), std::move(Code->FirstError)};
}

CompiledUnit compileFor(const CaseList &Cases, const TrialSettings &Given,
                        const FileTexts &Texts) {
  const unsigned Newest = GpuArchitectures.back();
  CompiledUnit Code = compileFor(Cases, Given.CudaPath, Texts, Newest);
  for (const unsigned Each : Given.Architectures)
    if (Code.IR && Each != Newest)
      Code.ForOlderGpus[Each] = std::make_unique<CompiledUnit>(
          compileFor(Cases, Given.CudaPath, Texts, Each));
  return Code;
}

/// A unit with the repairs of all its kernel findings, since one fault left in
/// would still change the output.
class RepairedUnit {
public:
  RepairedUnit(const CaseList &Cases, const TrialSettings &Given)
      : Cases(Cases) {
    for (const Case *Each : Cases)
      if (Each->Found->Fix.exists() && Changes.add(Each->Found->Fix))
        Applied.insert(Each);
    for (const std::string &File : Changes.files())
      if (const auto Buffer = expectedToOptional(readBuffer(File)))
        Texts[File] = Changes.apply(File, (*Buffer)->getBuffer());
    if (!Applied.empty())
      Code = compileFor(Cases, Given, Texts);
  }

  std::optional<RepairedKernel> of(const Case &Subject) const {
    if (!Applied.contains(&Subject))
      return std::nullopt;
    device::Target Wanted = targetOf(*Subject.Found);
    Wanted.Spans.clear();
    Wanted.Column = 0;
    Wanted.Elsewhere = Wanted.Asks == Question::Divergence;
    for (const Case *Each : Cases)
      if (Wanted.Elsewhere ? Each->Found->Claims.Kind == Question::Divergence &&
                                 !Applied.contains(Each)
                           : Each == &Subject)
        for (const auto &[First, Last] : Each->Found->Sites)
          Wanted.Spans.push_back(follow(First, Last));
    return RepairedKernel{Code, std::move(Wanted)};
  }

private:
  /// The lines that these became, with what was put before and after them.
  device::Span follow(Place First, Place Last) const {
    const auto Text = Texts.find(First.File);
    const auto Old = expectedToOptional(readBuffer(First.File));
    if (Text == Texts.end() || !Old || Last.File != First.File)
      return {First.File, First.Line, std::max(First.Line, Last.Line)};
    First.Offset -= First.Column - 1;
    Last.Offset = std::min((*Old)->getBuffer().find('\n', Last.Offset),
                           (*Old)->getBufferSize());
    const auto LineAt = [&](unsigned Offset) -> unsigned {
      return StringRef(Text->second).take_front(Offset).count('\n') + 1;
    };
    return {First.File, LineAt(Changes.follow(First).first),
            LineAt(Changes.follow(Last).second)};
  }

  const CaseList &Cases;
  Patch Changes;
  std::set<const Case *> Applied;
  FileTexts Texts;
  CompiledUnit Code;
};

class GroupTrials {
public:
  GroupTrials(const Group &Together, const TrialSettings &Given)
      : Together(Together), Given(Given) {}

  std::vector<Trial> run() && {
    for (const Case &Each : Together.Cases)
      (traitsOf(Each.Found->Check).Experiment == CheckTraits::DetectedInRun
           ? Detectable
       : Each.isOnHost() ? OnHost
                         : ByUnit[Each.Unit])
          .push_back(&Each);
    tryDetectors();
    if (OnHost.empty() && ByUnit.empty())
      return std::move(Trials);
    for (const auto &[Unit, Cases] : ByUnit)
      Compiled[Unit] = compileFor(Cases, Given, {});

    if (Error Obstacle = Program.build(Together, Given.CudaPath)) {
      NoLaunchSeen = toString(std::move(Obstacle));
      giveUpOnHost(NoLaunchSeen);
    } else {
      recordLaunches();
      tryHost();
    }
    for (const auto &[Unit, Cases] : ByUnit)
      tryKernels(Cases, Compiled[Unit]);
    return std::move(Trials);
  }

private:
  Arguments command(const MarkedProgram &Built) const {
    Arguments Words = {Built.Path};
    append_range(Words, Given.ProgramArguments);
    return Words;
  }

  void giveUpOnHost(const std::string &Why) {
    for (const Case *Each : OnHost)
      Trials.push_back(inconclusive(*Each, Why));
  }

  void tryDetectors() {
    if (Detectable.empty())
      return;
    MarkedProgram Watched(/*Detects=*/true);
    Error Obstacle = Watched.build(Together, Given.CudaPath);
    Expected<ProgramRun> Run =
        Obstacle ? Expected<ProgramRun>(std::move(Obstacle))
                 : runRecorded(command(Watched), {}, ProgramSeconds);
    const std::string Why = Run ? "" : toString(Run.takeError());
    for (const Case *Each : Detectable)
      Trials.push_back(Run ? tryDetection(*Each, *Run)
                           : inconclusive(*Each, Why));
  }

  void tryHost() {
    if (OnHost.empty())
      return;
    Expected<ProgramRun> Usual =
        runRecorded(command(Program), {}, ProgramSeconds);
    if (!Usual)
      return giveUpOnHost(toString(Usual.takeError()));
    for (const Case *Each : OnHost)
      Trials.push_back(tryFailure(*Each, command(Program), *Usual));
  }

  /// Whatever goes wrong here, there are still made-up launches.
  void recordLaunches() {
    device::Request Wanted;
    std::map<std::pair<std::string, std::string>, const Function *> Roots;
    for (const auto &[Unit, Cases] : ByUnit)
      for (const Case *Each : Cases)
        if (const auto Root =
                expectedToOptional(Compiled[Unit].rootOf(*Each->Found)))
          if (const auto Takes =
                  expectedToOptional(device::signatureOf(**Root))) {
            const device::WantedKernel Kernel =
                wantedKernel(**Root, *Takes, Unit->File);
            if (Roots.try_emplace({Kernel.File, Kernel.Symbol}, *Root).second)
              Wanted.Kernels.push_back(Kernel);
          }
    if (Roots.empty())
      return;
    if (const auto Run = expectedToOptional(
            runRecorded(command(Program), Wanted, ProgramSeconds)))
      consumeError(Run->forEachLaunch([&](device::Job &Seen) {
        Seen.Launch.Origin =
            "launch " + utostr(Seen.About.Column) + " of the program";
        OwnLaunches &Own =
            Recorded[Roots.at({Seen.About.File, Seen.About.Name})];
        if (Seen.Obstacle.empty()) {
          Own.Recorded.push_back(std::move(Seen.Launch));
        } else {
          Own.Obstacle =
              Seen.Launch.Origin + " cannot be tried: " + Seen.Obstacle;
          Own.Block = Seen.Launch.Block;
        }
        return Error::success();
      }));
  }

  bool mayBeLaunched(const Function &Root, const Case &Subject) const {
    const auto Takes = expectedToOptional(device::signatureOf(Root));
    return Takes &&
           mayCall(Given.ProgramUnits, Takes->Name, Subject.Found->At.File);
  }

  void tryKernels(const CaseList &Cases, const CompiledUnit &Code) {
    const RepairedUnit Repaired(Code.IR ? Cases : NoCases, Given);
    runInWorkers(
        Cases.size(), {1, Given.Seconds},
        [&](size_t Index) {
          const Case &Subject = *Cases[Index];
          const Function *Root =
              expectedToOptional(Code.rootOf(*Subject.Found)).value_or(nullptr);
          OwnLaunches &Own = Recorded[Root];
          if (Root && Own.Recorded.empty() && Own.Obstacle.empty() &&
              mayBeLaunched(*Root, Subject))
            Own.Obstacle = "a program may launch it, but " + NoLaunchSeen;
          return encode(
              tryKernel(Subject, Code, Own, Repaired.of(Subject), Given));
        },
        [&](size_t Index, Expected<std::string> Answer) {
          Trials.push_back(Answer ? decode<Trial>(*Answer)
                                  : inconclusive(*Cases[Index],
                                                 toString(Answer.takeError())));
        });
  }

  const Group &Together;
  const TrialSettings &Given;
  const CaseList NoCases;
  CaseList OnHost, Detectable;
  std::map<const BuildCommand *, CaseList> ByUnit;
  std::map<const BuildCommand *, CompiledUnit> Compiled;
  MarkedProgram Program{/*Detects=*/false};
  std::string NoLaunchSeen = "the run that was tried did not";
  std::map<const Function *, OwnLaunches> Recorded;
  std::vector<Trial> Trials;
};

} // namespace

Trial inconclusive(const Case &Subject, std::string Why) {
  return {Subject.Number,
          {{Subject.About, device::Outcome::Unknown, "", std::move(Why)}}};
}

std::vector<Trial> runTrials(const Group &Together,
                             const TrialSettings &Given) {
  return GroupTrials(Together, Given).run();
}

} // namespace warptidy
