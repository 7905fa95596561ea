#include "emulator/compiler/EmulationOptions.h"
#include "emulator/compiler/Devices.h"
#include "project/build/Compilation.h"
#include "support/FileKind.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {

static constexpr StringLiteral DefaultDevice = "h100";

static Error chooseDevices(ArrayRef<StringRef> Names,
                           emulator::Settings &Chosen) {
  std::vector<emulator::Profile> All;
  for (const StringRef Name : Names) {
    Expected<DeviceFile> File = readDevice(Name);
    if (!File)
      return File.takeError();
    Chosen.Profiles += "\n---\n" + File->Text;
    append_range(All, File->Profiles);
  }
  Chosen.Target =
      *std::ranges::min_element(All, {}, &emulator::Profile::CudaArch);
  if (any_of(All, [&](const emulator::Profile &Each) {
        return Each.WarpSize != Chosen.Target.WarpSize ||
               Each.DeviceEmulation != Chosen.Target.DeviceEmulation;
      }))
    return createStringError("the devices of one run must agree in 'warp-size' "
                             "and 'device-emulation'");
  return Error::success();
}

/// Reads the emulator's options, and returns the other words.
static Expected<std::vector<std::string>>
takeOwnOptions(ArrayRef<std::string> Words, EmulationOptions &Parsed) {
  emulator::Settings &Chosen = Parsed.Settings;
  std::vector<std::string> Others;
  SmallVector<StringRef> Devices;
  unsigned WarpSize = 0;
  while (!Words.empty()) {
    const StringRef Word = Words.consume_front();
    auto [Name, Value] = Word.split('=');
    if (is_contained(
            {"--device", "--warp-size", "--schedule", "--seed", "--cuda-path"},
            Word)) {
      if (Words.empty())
        return createStringError("option '" + Word + "' needs a value");
      Value = Words.consume_front();
    }
    if (Name == "--device") {
      append_range(Devices, split(Value, ','));
    } else if (Name == "--warp-size") {
      if (!to_integer(Value, WarpSize) || !emulator::isWarpSize(WarpSize))
        return createStringError("--warp-size must be 1, 2, 4, 8, 16 or 32");
    } else if (Name == "--schedule") {
      const auto Order = emulator::scheduleNamed(Value);
      if (!Order)
        return createStringError(
            "--schedule must be lockstep, serial or random");
      Chosen.Order = *Order;
    } else if (Name == "--seed") {
      if (!to_integer(Value, Chosen.Seed, 10))
        return createStringError("--seed must be a number");
    } else if (Name == "--cuda-path") {
      Parsed.CudaPath = Value;
    } else if (Word == "--no-detect") {
      Chosen.Detects = false;
    } else if (Word == "--gdb") {
      Chosen.Debugs = true;
    } else if (Word == "-deviceemu" || Word == "--device-emulation") {
      Devices.push_back("deviceemu");
    } else {
      Others.push_back(Word.str());
    }
  }
  if (Devices.empty())
    Devices.push_back(DefaultDevice);
  if (Error Wrong = chooseDevices(Devices, Chosen))
    return Wrong;
  if (WarpSize)
    Chosen.Target.WarpSize = WarpSize;
  return Others;
}

/// A build names the toolkit's headers, which would hide the chosen ones.
static std::vector<std::string> withoutToolkit(ArrayRef<std::string> Flags) {
  std::vector<std::string> Kept;
  for (const std::string &Flag : Flags) {
    StringRef Folder = Flag;
    const bool IsJoined = Folder.consume_front("-I");
    const bool IsSeparate = !Kept.empty() && Kept.back() == "-isystem";
    if (!(IsJoined || IsSeparate) ||
        !sys::fs::exists(joinPath(Folder, "cuda_runtime_api.h")))
      Kept.push_back(Flag);
    else if (IsSeparate)
      Kept.pop_back();
  }
  return Kept;
}

Expected<EmulationOptions>
EmulationOptions::parse(ArrayRef<std::string> Words) {
  EmulationOptions Parsed;
  Expected<std::vector<std::string>> Others = takeOwnOptions(Words, Parsed);
  if (!Others)
    return Others.takeError();
  if (Error Wrong = NvccCommand::parse(*Others, "").moveInto(Parsed.Nvcc))
    return Wrong;
  Others->insert(Others->begin(), "nvcc");
  Expected<Compilation> Read = readCompilation(*Others, "");
  if (!Read)
    return Read.takeError();
  Parsed.setParseFlags(Read->Shared.ParseFlags);

  Parsed.HostFlags = withoutToolkit(Parsed.Nvcc.hostFlags());
  for (const std::string &Word : Parsed.Nvcc.Rest) {
    if (Word.starts_with("--"))
      return createStringError("unknown option '" + Word + "'");
    if (!Word.starts_with("-") && !sys::fs::is_regular_file(Word))
      return createStringError("cannot read '" + Word + "': no such file");
    (Word.starts_with("-") ? Parsed.HostFlags : Parsed.Inputs).push_back(Word);
  }
  return Parsed;
}

void EmulationOptions::setParseFlags(ArrayRef<std::string> Flags) {
  ParseFlags = withoutToolkit(Flags);
  Settings.Relocatable = is_contained(ParseFlags, "-D__CUDACC_RDC__");
}

bool EmulationOptions::isSource(StringRef Input) const {
  const StringRef Extension = sys::path::extension(Input);
  if (has("x"))
    return !is_contained({".o", ".a", ".so"}, Extension);
  return isSourceFile(Input);
}

bool EmulationOptions::isCuda(StringRef Input) const {
  return has("x") ? Nvcc.last("x") == "cu" : kindOf(Input) == FileKind::Cuda;
}

} // namespace warptidy
