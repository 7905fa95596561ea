#include "confirm/UnitCompiler.h"
#include "confirm/ir/Signature.h"
#include "support/Drafts.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace warptidy {

Expected<std::unique_ptr<UnitCompiler>>
UnitCompiler::create(const BuildCommand &Command, StringRef CudaPath) {

  // The probes choose the order, so the quickest schedule will do for them.
  Expected<EmulationOptions> Options =
      EmulationOptions::create({.Order = emulator::Schedule::Serial}, {"-w"});
  if (!Options)
    return Options.takeError();
  Options->setParseFlags(Command.ParseFlags);
  Options->CudaPath = CudaPath;
  Options->IsObserved = true;
  std::unique_ptr<UnitCompiler> Created(
      new UnitCompiler(Command, std::move(*Options)));
  if (Error Failure =
          Builder::create(Created->Options).moveInto(Created->Tools))
    return Failure;

  return Created;
}

Error UnitCompiler::quietly(function_ref<Error()> Step) {
  const std::string Log = Tools->temporary("complaints");
  const int Terminal = dup(STDERR_FILENO), File = creat(Log.c_str(), 0600);
  dup2(File, STDERR_FILENO);
  close(File);
  Error Failure = Step();
  dup2(Terminal, STDERR_FILENO);
  close(Terminal);
  if (!Failure)
    return Failure;
  const std::string Printed = expectedToOptional(readText(Log)).value_or("");
  for (const StringRef Line : split(Printed, '\n'))
    if (Line.contains("error: ")) {
      consumeError(std::move(Failure));
      // So that it does not read as an error of this run.
      const auto [Place, Message] = Line.split("error: ");
      return createStringError(displayPath(Place.split(": ").first) + ": " +
                               Message);
    }
  return Failure;
}

Expected<WholeFunctions>
UnitCompiler::compileKernels(ArrayRef<const Claim *> Claims,
                             const FileTexts &Texts, unsigned Architecture) {
  Options.Settings.Target.CudaArch = Architecture * 10;
  const std::string Wrapper = Tools->temporary("instances.cu");
  std::string Uses;
  raw_string_ostream Out(Uses);
  Out << "#include \"" << Command.File << "\"\n";
  // Nothing may launch a template, or call a function, in this unit.
  for (const auto &[Index, Each] : enumerate(Claims))
    if (!Each->Instance.empty())
      Out << "__device__ void warptidyUse" << Index
          << "() { auto volatile Use = " << Each->Instance << "; }\n";
  if (Error Failure = writeFile(Wrapper, Uses))
    return Failure;
  for (const auto &[File, Text] : Texts)
    if (Error Failure = Tools->replace(File, Text))
      return Failure;

  const auto Compile = [&](StringRef CudaPath) -> Expected<WholeFunctions> {
    Expected<CudaHeaders> Headers = CudaHeaders::find(CudaPath);
    if (!Headers)
      return Headers.takeError();
    return compileWholeFunctions(Tools->deviceArguments(*Headers, Wrapper),
                                 Wrapper, Context);
  };
  // The bundled headers are much quicker, but only a toolkit has everything.
  Expected<WholeFunctions> Code = Compile("none");
  if (Code && all_of(Claims, [&](const Claim *Each) {
        const Function *Root = Code->IR->getFunction(Each->Symbol);
        return Code->FirstError.empty() ||
               (Root && !device::findUndefined(*Root));
      }))
    return Code;
  consumeError(Code.takeError());
  return Compile(Options.CudaPath);
}

Expected<std::string>
UnitCompiler::compileObject(function_ref<void(llvm::Module &)> EditHost,
                            bool Detects) {
  // It must run as its author saw it run.
  Options.Settings.Order = emulator::Schedule::Lockstep;
  Options.Settings.Detects = Detects;
  const std::string Object = Tools->temporary("unit.o");
  if (Error Failure = quietly([&]() -> Error {
        if (!Command.IsCuda && !EditHost)
          return Tools->compile(Command.File, Object);
        Expected<DeviceCode> Code = Tools->compileDeviceSide(Command.File);
        return Code ? Tools->finishObject(std::move(*Code), Object, EditHost)
                    : Code.takeError();
      }))
    return Failure;
  return Object;
}

} // namespace warptidy
