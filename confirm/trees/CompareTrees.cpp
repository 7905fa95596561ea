#include "confirm/trees/CompareTrees.h"
#include "confirm/RecordedProgram.h"
#include "confirm/trees/Differences.h"
#include "confirm/trees/TreeSources.h"
#include "emulator/compiler/FoundIncludes.h"
#include "emulator/retarget/Ir.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {
namespace {

bool storesToSurface(const Function &Kernel) {
  const auto Stores = [](const Instruction &Step) {
    return device::isImageAccess(Step) &&
           cast<InlineAsm>(cast<CallInst>(Step).getCalledOperand())
               ->getAsmString()
               .contains("sust.");
  };
  return any_of(emulator::reachableFrom(Kernel), [&](const GlobalObject *Each) {
    const auto *Callee = dyn_cast<Function>(Each);
    return Callee && any_of(instructions(Callee), Stores);
  });
}

/// One tree's program, and its run.
class Version {
public:
  Version(StringRef Age, const ComparedTree &Tree, const TreeOptions &Given)
      : Age(Age), Folder(canonicalPath(Tree.Folder)), Choices(Tree.Choices),
        Given(Given) {}

  Error build(std::vector<BuildCommand> Sources) {
    if (Error Wrong = chooseProgram(Sources, Folder, Given.Main))
      return Wrong;
    Arguments Words = Given.NvccWords;
    for (const BuildCommand &Each : Sources) {
      Words.push_back(Each.File);
      if (is_contained(Each.ParseFlags, "-D__CUDACC_RDC__"))
        Words.emplace_back("-rdc=true");
    }
    if (Error Wrong =
            EmulationOptions::create(Choices, Words).moveInto(Options))
      return Wrong;
    Options.IsObserved = true;
    if (Error Failure = findIncludes(Options))
      return Failure;
    for (const BuildCommand &Each : Sources) {
      Arguments &Flags = Options.FoundIncludes[Each.File];
      Flags.insert(Flags.begin(), Each.ParseFlags.begin(),
                   Each.ParseFlags.end());
    }
    if (Error Failure = Builder::create(Options).moveInto(Tools))
      return Failure;
    Program.emplace(Options, *Tools).Wanted.StaysInEmulator = true;
    Path = absolutePath(Tools->temporary("program"));
    if (Error Failure = Program->build(Path))
      return createStringError("the " + Age + " program does not build: " +
                               toString(std::move(Failure)));
    return Error::success();
  }

  Error run() {
    Arguments Command = {Path};
    // A file that the user named from here is not in the tree's folder.
    for (const std::string &Word : Given.ProgramArguments)
      Command.push_back(sys::fs::exists(Word) &&
                                !sys::fs::exists(absolutePath(Word, Folder))
                            ? absolutePath(Word)
                            : Word);
    Expected<ProgramRun> Done =
        runRecorded(Command, Program->Wanted, std::nullopt, Folder);
    if (Done)
      Ran.emplace(std::move(*Done));
    return Done.takeError();
  }

  /// With its names and views.
  Expected<std::optional<device::Job>> launch(size_t Number) {
    Expected<std::optional<device::Job>> Found = Ran->launch(Number);
    if (!Found || !*Found)
      return Found;
    device::Job &Launch = **Found;
    if (const RecordedProgram::Kernel *Code = Program->kernelOf(Launch)) {
      Code->name(Launch.About);
      if (Code->Takes.UsesImages && storesToSurface(*Code->Body))
        SurfaceWriters.insert(Launch.About.Name);
      if (!Code->Obstacle.empty())
        Launch.Obstacle = Code->Obstacle;
      if (Launch.Obstacle.empty())
        addViews(Code->Takes, Launch.Launch);
    }
    return Found;
  }

  /// The emulator turns a status of 0 into 66 if it has findings.
  std::string ending() const {
    return Ran->Status < 0
               ? Ran->Ending
               : "status " + itostr(Ran->Status == 66 ? 0 : Ran->Status);
  }

  /// Those of the detectors, and the emulator's own errors.
  void printMessages(bool IsLockstep) const {
    const std::string Errors = Ran->errors();
    for (const StringRef Line : split(Errors, '\n'))
      for (const StringRef Level : {": warning: ", ": error: "})
        if (const auto [Where, What] = Line.split(Level);
            !What.empty() &&
            !(IsLockstep && What.ends_with("[cuda-warp-synchronous]")))
          outs() << formatv("{0}: note: in the {1} program, {2}\n",
                            displayPath(Where), Age, What);
  }

  std::string lastWords() const {
    const std::string Errors = Ran->errors(), Output = Ran->output();
    const StringRef Said = StringRef(Errors.empty() ? Output : Errors).rtrim();
    return Said.substr(Said.rfind('\n') + 1).str();
  }

  bool writesSurface(const device::Job &Launch) const {
    return SurfaceWriters.contains(Launch.About.Name);
  }
  bool succeeded() const { return ending() == "status 0"; }
  const std::string &folder() const { return Folder; }
  std::string device() const { return Options.Settings.Target.Name; }

private:
  StringRef Age;
  std::string Folder, Path;
  const EmulatorChoices &Choices;
  const TreeOptions &Given;
  EmulationOptions Options;
  std::unique_ptr<Builder> Tools;
  std::optional<RecordedProgram> Program;
  std::optional<ProgramRun> Ran;
  std::set<std::string> SurfaceWriters;
};

class TreeComparison {
public:
  explicit TreeComparison(const TreeOptions &Given)
      : Given(Given), Old("old", Given.Old, Given),
        New("new", Given.New, Given) {}

  Error run() {
    // Both are built in the same way, or a flag could make the difference.
    std::vector<BuildCommand> OldSources = sourcesByMakefile(Old.folder()),
                              NewSources = sourcesByMakefile(New.folder());
    if (OldSources.empty() || NewSources.empty()) {
      OldSources = sourcesByListing(Old.folder());
      NewSources = sourcesByListing(New.folder());
    }
    if (Error Failure = Old.build(std::move(OldSources)))
      return Failure;
    if (Error Failure = New.build(std::move(NewSources)))
      return Failure;
    if (Error Failure = Old.run())
      return Failure;
    return New.run();
  }

  Expected<ExitStatus> report() {
    Old.printMessages(/*IsLockstep=*/true);
    New.printMessages(/*IsLockstep=*/false);
    for (size_t Number = 0; !Differs; ++Number) {
      std::optional<device::Job> Before, After;
      if (Error Failure = joinErrors(Old.launch(Number).moveInto(Before),
                                     New.launch(Number).moveInto(After)))
        return Failure;
      if (!Before && !After)
        break;
      if (Before && !Before->Launch.Race.empty() && !FirstRace)
        FirstRace.emplace(Before->About, Before->Launch.Race);
      if (Before && After)
        compare(*Before, *After);
      else
        warn((Before ? Before : After)->About,
             formatv("the {0} program ends before it", Before ? "new" : "old"));
    }
    reportEndings();
    if (FirstRace)
      say(FirstRace->first, "note",
          formatv("has a race in the old program [{0}], so the old result is "
                  "only one of several{1}",
                  FirstRace->second,
                  Differs ? ", and the difference may be the repair's" : ""));
    outs() << formatv(
        "launches: {0} the same, {1} different, {2} not compared; "
        "the old program ran on an emulated {3}, the new on an "
        "emulated {4}\n",
        Same, Differs ? 1 : 0, Omitted, Old.device(), New.device());
    if (Differs || Old.ending() != New.ending())
      return ExitStatus::Findings;
    return Omitted || !Same || !Old.succeeded() ? ExitStatus::Skipped
                                                : ExitStatus::Clean;
  }

private:
  static void say(const device::Subject &About, StringRef Level,
                  const Twine &What) {
    outs() << formatv("{0}:{1}: {2}: launch {3}, of '{4}', {5}\n", About.File,
                      About.Line, Level, About.Column, About.Name, What.str());
  }

  /// Later launches work on what this one left, so the comparison ends.
  void warn(const device::Subject &About, const Twine &Evidence) {
    Differs = true;
    say(About, "warning", "is the first that differs: " + Evidence);
  }

  void omit(const device::Subject &About, const std::string &Why) {
    ++Omitted;
    if (Explained.emplace(About.Name, Why).second)
      say(About, "note", "was not compared: " + Why);
  }

  void compare(const device::Job &Before, const device::Job &After) {
    if (Before.About.Name != After.About.Name)
      return warn(After.About,
                  "the old program launches '" + Before.About.Name + "' here");
    if (!Before.Obstacle.empty())
      return omit(After.About, "in the old program " + Before.Obstacle);
    if (!After.Obstacle.empty())
      return omit(After.About, "in the new program " + After.Obstacle);
    const LaunchDifference Found =
        compareLaunches(Before.Launch, After.Launch, Given.Tolerance);
    if (Found.Evidence.empty()) {
      if (!Found.Omission.empty())
        omit(After.About, Found.Omission);
      else if (Old.writesSurface(Before) || New.writesSurface(After))
        omit(After.About, "it writes to a surface");
      else
        ++Same;
      return;
    }
    warn(After.About, formatv("{0} (relative tolerance {1:e1})", Found.Evidence,
                              Given.Tolerance));
    if (Found.WasInInput)
      say(After.About, "note", "was already given different values there");
    if (Before.Launch.Grid != After.Launch.Grid ||
        Before.Launch.Block != After.Launch.Block)
      say(After.About, "note",
          "has another shape than in the old program, perhaps for the device");
  }

  void reportEndings() const {
    if (Old.succeeded() && New.succeeded())
      return;
    outs() << formatv("{0}: the old program ends with {1} and the new with {2}",
                      Old.ending() == New.ending() ? "note" : "warning",
                      Old.ending(), New.ending());
    if (const std::string Said = (New.succeeded() ? Old : New).lastWords();
        !Said.empty())
      outs() << ", after '" << Said << "'";
    outs() << '\n';
  }

  const TreeOptions &Given;
  Version Old, New;
  size_t Same = 0, Omitted = 0;
  bool Differs = false;
  /// The launch, and the check.
  std::optional<std::pair<device::Subject, std::string>> FirstRace;
  std::set<std::pair<std::string, std::string>> Explained;
};

} // namespace

Expected<ExitStatus> compareTrees(const TreeOptions &Given) {
  TreeComparison Both(Given);
  if (Error Failure = Both.run())
    return Failure;
  return Both.report();
}

} // namespace warptidy
