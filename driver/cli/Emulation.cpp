// The commands that take nvcc's flags beside their own options.

#include "confirm/Compare.h"
#include "confirm/trees/CompareTrees.h"
#include "driver/cli/Commands.h"
#include "emulator/compiler/Devices.h"
#include "emulator/compiler/Emulate.h"
#include "emulator/compiler/RedirectedBuild.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace warptidy {

static Expected<EmulatorChoices> readChoices(const CommandLine &Given) {
  EmulatorChoices Own;
  for (const std::string &List : Given.all(OPT_device))
    for (const StringRef Name : split(List, ','))
      Own.Devices.emplace_back(Name);
  if (Given.has(OPT_warp_size) &&
      !(to_integer(Given.text(OPT_warp_size), Own.WarpSize) &&
        emulator::isWarpSize(Own.WarpSize)))
    return Given.mustBe(OPT_warp_size, "1, 2, 4, 8, 16 or 32");
  if (Given.has(OPT_schedule)) {
    const auto Order = emulator::scheduleNamed(Given.text(OPT_schedule));
    if (!Order)
      return Given.mustBe(OPT_schedule, "lockstep, serial or random");
    Own.Order = *Order;
  }
  if (Error Wrong = Given.read(OPT_seed, Own.Seed))
    return Wrong;
  Own.Detects = !Given.has(OPT_no_detect);
  Own.Debugs = Given.has(OPT_gdb);
  Own.CudaPath = Given.text(OPT_cuda_path);
  return Own;
}

Expected<EmulationOptions> readEmulation(const CommandLine &Given) {
  Expected<EmulatorChoices> Own = readChoices(Given);
  if (!Own)
    return Own.takeError();
  return EmulationOptions::create(*Own, Given.otherWords());
}

/// The emulator's options, in a form that holds in any working folder.
static std::vector<std::string> portableOptions(const CommandLine &Given) {
  std::vector<std::string> Words;
  for (const std::string &List : Given.all(OPT_device))
    for (const StringRef Name : split(List, ','))
      Words.push_back("--device=" +
                      (isShipped(Name) ? Name.str() : absolutePath(Name)));
  if (const std::string Path = Given.text(OPT_cuda_path); !Path.empty())
    Words.push_back("--cuda-path=" +
                    (Path == "none" ? Path : absolutePath(Path)));
  for (const auto &[Id, Name] : {std::pair(OPT_warp_size, "--warp-size="),
                                 {OPT_schedule, "--schedule="},
                                 {OPT_seed, "--seed="},
                                 {OPT_no_detect, "--no-detect"},
                                 {OPT_gdb, "--gdb"}})
    if (Given.has(Id))
      Words.push_back(Name +
                      (StringRef(Name).ends_with("=") ? Given.text(Id) : ""));
  return Words;
}

Expected<int> runBuild(const CommandLine &Given, ArrayRef<const char *> Rest) {
  if (Error Wrong = Given.rejectUnknown())
    return Wrong;
  if (Rest.empty() || Given.has(OPT_INPUT))
    return createStringError("'build' takes its command after '--', as in "
                             "'warptidy build -- make'");
  // A wrong option is better told once than by every compiler of the build.
  if (Error Wrong = readEmulation(Given).takeError())
    return Wrong;
  return redirectBuild(portableOptions(Given),
                       std::vector<std::string>(Rest.begin(), Rest.end()));
}

/// Takes out of \p Words the folders that are no values of nvcc's options.
static std::vector<std::string> takeFolders(std::vector<std::string> &Words) {
  std::vector<std::string> Folders, Kept;
  for (const std::string &Word : Words) {
    Kept.push_back(Word);
    if (!sys::fs::is_directory(Word))
      continue;
    if (const auto Read = expectedToOptional(NvccCommand::parse(Kept, ""));
        Read && is_contained(Read->Rest, Word)) {
      Folders.push_back(Word);
      Kept.pop_back();
    }
  }
  Words = std::move(Kept);
  return Folders;
}

static Expected<ExitStatus> runCompareTrees(const CommandLine &Given,
                                            ArrayRef<std::string> Folders,
                                            TreeOptions Parsed) {
  if (Folders.size() != 2)
    return createStringError(
        "'compare' takes files, or two folders: the old tree and the new");
  if (Given.has(OPT_bundle) || Given.has(OPT_results) ||
      Given.text(OPT_on) == "gpu" || Given.has(OPT_gdb) ||
      Given.has(OPT_no_detect))
    return createStringError(
        "two folders are compared in the emulator, with its detectors, so "
        "--bundle, --results, '--on gpu', --gdb and --no-detect do not apply");
  if (Error Wrong = joinErrors(Given.rejectEmpty({OPT_old_device, OPT_main}),
                               readChoices(Given).moveInto(Parsed.New.Choices)))
    return Wrong;
  Parsed.Old.Folder = Folders[0];
  Parsed.New.Folder = Folders[1];
  Parsed.Main = Given.text(OPT_main);
  if (!Given.has(OPT_schedule))
    Parsed.New.Choices.Order = emulator::Schedule::Random;
  Parsed.Old.Choices.CudaPath = Parsed.New.Choices.CudaPath;
  Parsed.Old.Choices.Devices = {
      Given.has(OPT_old_device) ? Given.text(OPT_old_device) : "c2050"};
  return compareTrees(Parsed);
}

Expected<ExitStatus> runCompare(const CommandLine &Given,
                                ArrayRef<const char *> Rest) {
  CompareOptions Parsed;
  if (Error Wrong =
          joinErrors(Given.rejectEmpty({OPT_bundle, OPT_results}),
                     Given.read(OPT_on, Parsed.OnEmulator,
                                {{"gpu", false}, {"emulator", true}})))
    return Wrong;
  if (Given.has(OPT_tolerance) &&
      !(to_float(Given.text(OPT_tolerance), Parsed.Tolerance) &&
        Parsed.Tolerance >= 0))
    return Given.mustBe(OPT_tolerance, "a number, at least 0");
  append_range(Parsed.ProgramArguments, Rest);
  std::vector<std::string> Words = Given.otherWords();
  if (const std::vector<std::string> Folders = takeFolders(Words);
      !Folders.empty() || Given.has(OPT_old_device) || Given.has(OPT_main))
    return runCompareTrees(
        Given, Folders,
        {{}, {}, "", Parsed.Tolerance, Words, Parsed.ProgramArguments});
  Parsed.Bundle = Given.text(OPT_bundle);
  Parsed.Results = Given.text(OPT_results);
  if (Error Wrong = readEmulation(Given).moveInto(Parsed.Emulation))
    return Wrong;
  return compare(std::move(Parsed));
}

} // namespace warptidy
