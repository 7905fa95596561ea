#include "emulator/compiler/Emulate.h"
#include "emulator/compiler/Builder.h"
#include "emulator/compiler/FoundIncludes.h"
#include "emulator/compiler/Processes.h"
#include "frontend/Toolchain.h"
#include "support/Drafts.h"
#include "support/Files.h"
#include "support/Inputs.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {

static Error buildProgram(Builder &Tools, StringRef Program) {
  Expected<Arguments> Objects = Tools.compileInputs();
  return Objects ? Tools.link(*Objects, Program) : Objects.takeError();
}

static Expected<int> run(const EmulationOptions &Given, Builder &Tools,
                         ArrayRef<std::string> ProgramArguments) {
  std::string Program = Tools.temporary(sys::path::stem(Given.Inputs[0]));
  if (Error Failure = buildProgram(Tools, Program))
    return Failure;
  if (const std::optional<StringRef> Kept = Given.Nvcc.last("o")) {
    if (Error Failure = copyFile(*Kept, Program))
      return Failure;
    if (sys::fs::can_execute(*Kept))
      Program = canonicalPath(*Kept);
  }
  Arguments Command;
  if (Given.Settings.Debugs)
    Command = {"gdb", "-q", "--args"};
  Command.push_back(Program);
  append_range(Command, ProgramArguments);
  return runProgram(Command);
}

static bool preprocesses(const EmulationOptions &Given) {
  return Given.has("E") || Given.has("M") || Given.has("MM");
}

static Error requireSafeOutput(const EmulationOptions &Given) {
  const std::optional<StringRef> Output = Given.Nvcc.last("o");
  if (!Output)
    return Error::success();
  for_each(Given.Inputs, noteRead);
  // What the preprocessor writes may well be named like a source.
  if (preprocesses(Given) && !timesRead(*Output))
    return Error::success();
  if (Error Wrong = requireNoInput("-o", *Output))
    return Wrong;
  // A compiler's other outputs, such as PTX, are text that looks like code.
  return Given.Nvcc.last("ptx") || Given.Nvcc.last("cuda")
             ? Error::success()
             : requireNoCode("-o", *Output);
}

static Error compileEach(const EmulationOptions &Given, Builder &Tools) {
  const auto Sources = filter_to_vector(
      Given.Inputs, [&](StringRef Input) { return Given.isSource(Input); });
  if (Sources.empty() || (Given.has("o") && Sources.size() > 1))
    return createStringError(
        "this step needs a source file, and with -o just one");
  for (const StringRef Source : Sources) {
    const std::string Beside = joinPath(Given.Nvcc.last("odir").value_or("."),
                                        sys::path::stem(Source) + ".o");
    if (Error Failure =
            preprocesses(Given)
                ? Tools.preprocess(Source)
                : Tools.compileAlone(Source,
                                     Given.Nvcc.last("o").value_or(Beside)))
      return Failure;
  }
  return Error::success();
}

static Error build(const EmulationOptions &Given, Builder &Tools) {
  const auto Output = [&](StringRef Default) {
    return Given.Nvcc.last("o").value_or(Default);
  };
  for (const StringRef Step :
       {"ptx", "cubin", "fatbin", "cuda", "optix-ir", "ltoir", "m32"})
    if (Given.has(Step))
      return createStringError("the emulator does not support -" + Step);
  for (const StringRef Step : {"c", "dc", "dw", "E", "M", "MM"})
    if (Given.has(Step))
      return compileEach(Given, Tools);
  // The host's linker joins the device code as well.
  if (Given.has("dlink"))
    return runTool({toolPath("clang"), "-c", "-xc", "/dev/null", "-o",
                    Output("a_dlink.o").str()});
  if (!Given.has("lib"))
    return buildProgram(Tools, Output("a.out"));
  Expected<Arguments> Objects = Tools.compileInputs();
  if (!Objects)
    return Objects.takeError();
  const std::string Archive = Tools.temporary("library.a");
  Objects->insert(Objects->begin(), {"ar", "rcs", Archive});
  if (Error Failure = runTool(*Objects))
    return Failure;
  return copyFile(Output("a.a"), Archive);
}

Expected<int> emulate(EmulationOptions Given, bool Runs,
                      Arguments ProgramArguments) {
  if (Given.has("V")) {
    // CMake knows nvcc by the first line, and builds read the second.
    outs() << "warptidy-nvcc, the emulator's stand-in for nvcc: NVIDIA (R) "
              "Cuda compiler driver\n"
              "Cuda compilation tools, release 12.9, V12.9.0\n";
    return 0;
  }
  if (Given.Inputs.empty())
    return createStringError("no file given");
  if (Error Wrong = requireSafeOutput(Given))
    return Wrong;
  if ((Runs || Given.has("run")) && Given.has("shared"))
    return createStringError(
        "a shared library cannot be run; build it with warptidy-nvcc");
  if (Runs)
    if (Error Failure = findIncludes(Given))
      return Failure;
  Expected<std::unique_ptr<Builder>> Tools = Builder::create(Given);
  if (!Tools)
    return Tools.takeError();
  if (Runs || Given.has("run")) {
    for (const auto &[Name, Value] : Given.Nvcc.Options)
      if (Name == "run-args")
        ProgramArguments.push_back(Value);
    return run(Given, **Tools, ProgramArguments);
  }
  if (Error Failure = build(Given, **Tools))
    return Failure;
  return 0;
}

} // namespace warptidy
