#include "emulator/compiler/ToolCommands.h"
#include "frontend/PreludeCache.h"
#include "frontend/Toolchain.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warptidy {

Arguments clangProgram() {
  Arguments Command = {toolPath("clang++")};
  append_range(Command, systemFlags());
  return Command;
}

Arguments hostCompiler(const EmulationOptions &Given) {
  const StringRef Chosen = Given.Nvcc.last("ccbin").value_or("");
  if (!Chosen.empty() && !sys::fs::is_directory(Chosen))
    return {Chosen.str()};
  return sys::findProgramByName("g++") ? Arguments{"g++"} : clangProgram();
}

/// What nvcc's own options ask of the host compiler.
static Arguments codeFlags(const EmulationOptions &Given) {
  Arguments Flags;
  if (Given.has("O") && !Given.Settings.Debugs)
    Flags.push_back(("-O" + *Given.Nvcc.last("O")).str());
  if (Given.has("g") || Given.Settings.Debugs)
    Flags.emplace_back("-g");
  // A finding names the line that calls the runtime, from the call stack.
  if (Given.Settings.Detects)
    Flags.emplace_back("-fno-optimize-sibling-calls");
  if (Given.has("w"))
    Flags.emplace_back("-w");
  return Flags;
}

Arguments dependencyFlags(const EmulationOptions &Given, StringRef Object) {
  if (!Given.has("MD") && !Given.has("MMD"))
    return {};
  // In a step that links too, the object is a temporary file.
  const StringRef Target = Given.Nvcc.last("o").value_or(Object);
  SmallString<128> Dependencies = Target;
  sys::path::replace_extension(Dependencies, ".d");
  Arguments Flags = {Given.has("MD") ? "-MD" : "-MMD", "-MF",
                     Given.Nvcc.last("MF").value_or(Dependencies).str(), "-MT",
                     Given.Nvcc.last("MT").value_or(Target).str()};
  if (Given.has("MP"))
    Flags.emplace_back("-MP");
  return Flags;
}

/// With it, the host side would register itself through NVIDIA's linker.
static Arguments withoutRdc(Arguments Flags) {
  erase(Flags, "-Xclang=-fgpu-rdc");
  if (const auto Found = find(Flags, "-fgpu-rdc"); Found != Flags.end())
    Flags.erase(Found - 1, Found + 1);
  return Flags;
}

Arguments cudaCommand(const EmulationOptions &Given, const CudaHeaders &Headers,
                      StringRef Source, CudaPass Pass) {
  const bool IsHostSide = Pass != CudaPass::Device,
             MayPrecompile = Pass != CudaPass::Preprocess;
  const emulator::Profile &Target = Given.Settings.Target;
  // Clang knows no device as old as some profiles, so the prelude sets the
  // macro.
  const Unit Side{{"", Source.str(), true, Given.parseFlagsFor(Source)},
                  IsHostSide};
  Arguments Extra = {"-D__WARPTIDY_PRELUDE=\"" + Headers.preludeFor(Side) +
                         "\"",
                     "-D__WARPTIDY_ARCH=" + itostr(Target.CudaArch),
                     "-D__WARPTIDY_WARP_SIZE=" + itostr(Target.WarpSize),
                     "--cuda-feature=+ptx87",
                     "--no-offload-new-driver",
                     "-fno-strict-aliasing",
                     "-fno-strict-return",
                     "-fno-finite-loops",
                     "-fPIC",
                     "-fcaret-diagnostics",
                     "-ferror-limit=20"};
  if (Target.DeviceEmulation)
    Extra.emplace_back("-D__DEVICE_EMULATION__");
  // A launch names its entry point without the headers' help.
  if (any_of(Given.ParseFlags, [](StringRef Flag) {
        return Flag.split('=').first == "-DCUDA_API_PER_THREAD_DEFAULT_STREAM";
      }))
    Extra.emplace_back("-Xclang=-fgpu-default-stream=per-thread");
  if (IsHostSide) {
    append_range(Extra, codeFlags(Given));
    append_range(Extra, Given.ClangHostFlags);
  } else if (Given.Nvcc.last("fmad") == "false") {
    Extra.emplace_back("-ffp-contract=off");
  }

  Prelude Wanted{dataPath("headers/warptidy_emulation.h"),
                 withoutRdc(Headers.preludeArgumentsFor(Side))};
  append_range(Wanted.Args, Extra);
  const PreludeCache Preludes;
  std::string Precompiled = MayPrecompile ? Preludes.lookUp(Wanted) : "";
  if (MayPrecompile && Precompiled.empty() &&
      !errorToBool(Preludes.store(Wanted)))
    Precompiled = Preludes.lookUp(Wanted);
  Arguments Command = {toolPath("clang++")};
  if (Precompiled.empty())
    append_values(Command, "-include", Wanted.Header);
  else
    append_values(Command, "-include-pch", Precompiled, "-Xclang",
                  "-fno-validate-pch");
  append_range(Command, withoutRdc(Headers.argumentsFor(Side)));
  append_range(Command, Extra);
  // So that the linker can name the line that calls what the runtime lacks.
  if (!is_contained(Extra, "-g"))
    Command.emplace_back(Given.Settings.Debugs ||
                                 (Given.IsObserved && !IsHostSide)
                             ? "-g"
                             : "-gline-tables-only");
  if (Given.IsObserved && !IsHostSide)
    Command.emplace_back("-fstandalone-debug");
  Command.push_back(Source.str());
  return Command;
}

Arguments hostCommand(const EmulationOptions &Given, const CudaHeaders &Headers,
                      StringRef Source) {
  const bool IsC = Given.has("x") ? Given.Nvcc.last("x") == "c"
                                  : kindOf(Source) == FileKind::C;
  Arguments Command = hostCompiler(Given);
  append_values(Command, IsC ? "-xc" : "-xc++", "-D__NVCC__");
  if (Given.Settings.Target.DeviceEmulation)
    Command.emplace_back("-D__DEVICE_EMULATION__");
  append_range(Command, flagsForLanguage(Given.parseFlagsFor(Source), IsC));
  for (const std::string &Each : Headers.includeFolders())
    Command.push_back("-isystem" + Each);
  Command.push_back("-idirafter" + dataPath("headers/overlay"));
  if (Given.Settings.Detects && !is_contained(codeFlags(Given), "-g"))
    Command.emplace_back("-g1");
  append_range(Command, codeFlags(Given));
  append_range(Command, Given.HostFlags);
  Command.push_back(Source.str());
  return Command;
}

/// Whether the runtime or the headers stand in for the library \p Name.
static bool isProvided(StringRef Name, const NvccCommand &Command) {
  if (is_contained({"cuda", "cudart", "cudart_static", "cudadevrt"}, Name))
    return true;
  // A project may bring its own build of the old SDK's helpers.
  return Name.starts_with("cutil") &&
         none_of(Command.Options, [&](const NvccCommand::Option &Each) {
           return Each.Name == "L" &&
                  sys::fs::exists(joinPath(Each.Value, "lib" + Name + ".a"));
         });
}

Arguments linkCommand(const EmulationOptions &Given, const Arguments &Objects,
                      StringRef Program) {
  Arguments Command = clangProgram();
  // With -no-pie any object will do, however it was compiled. But the recorder
  // could not tell such a program's addresses from small numbers.
  append_values(Command, "--ld-path=" + toolPath("ld.lld"), "-w",
                Given.has("shared") ? "-shared"
                : Given.IsObserved  ? "-pie"
                                    : "-no-pie",
                "-o", Program.str(), "-L" + dataPath("toolkit/lib64"));
  std::vector<std::string> RunPath = systemRunPath();
  if (is_contained(Given.HostFlags, "-fopenmp"))
    RunPath.push_back(canonicalPath(dataPath("llvm/lib")));
  for (const std::string &Folder : RunPath)
    append_values(Command, "-Xlinker", "-rpath", "-Xlinker", Folder);
  append_range(Command, Objects);
  for (const auto &[Name, Value] : Given.Nvcc.Options) {
    if (Name == "L" || (Name == "l" && !isProvided(Value, Given.Nvcc)))
      Command.push_back(("-" + Name + Value).str());
    if (Name == "Xlinker")
      append_values(Command, "-Xlinker", Value);
  }
  copy_if(Given.HostFlags, std::back_inserter(Command), [](StringRef Flag) {
    return Flag.starts_with("-Wl,") || Flag.starts_with("-fsanitize") ||
           Flag.starts_with("-l") || Flag.starts_with("-L") ||
           Flag.starts_with("-static-lib") ||
           is_contained({"-fopenmp", "-pthread", "-rdynamic", "-shared"}, Flag);
  });
  Command.emplace_back("-lcudart");
  return Command;
}

Arguments joinCommand(const Arguments &Objects, StringRef Joined) {
  Arguments Command = {toolPath("ld.lld"), "-r", "-o", Joined.str()};
  append_range(Command, Objects);
  return Command;
}

} // namespace warptidy
