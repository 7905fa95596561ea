#include "emulator/compiler/Builder.h"
#include "emulator/compiler/CarriedRuntime.h"
#include "emulator/compiler/Processes.h"
#include "emulator/compiler/Verbose.h"
#include "frontend/Toolchain.h"
#include "support/Drafts.h"
#include "support/Files.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warptidy {

Expected<std::unique_ptr<Builder>>
Builder::create(const EmulationOptions &Given) {
  Expected<CudaHeaders> Headers =
      CudaHeaders::find(Given.CudaPath.empty() ? "none" : Given.CudaPath);
  if (!Headers)
    return Headers.takeError();
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  return std::unique_ptr<Builder>(
      new Builder(Given, std::move(*Headers), std::move(*Folder)));
}

Arguments Builder::clangCommand(const CudaHeaders &Headers, StringRef Source,
                                CudaPass Pass) const {
  Arguments Command = cudaCommand(Given, Headers, Source, Pass);
  Command.insert(Command.end() - 1, Copies.clangFlags().begin(),
                 Copies.clangFlags().end());
  return Command;
}

Arguments Builder::deviceArguments(const CudaHeaders &Headers,
                                   StringRef Source) const {
  const Arguments Command = clangCommand(Headers, Source, CudaPass::Device);
  return ArrayRef(Command).drop_front().drop_back();
}

Expected<std::unique_ptr<llvm::Module>> Builder::readBitcode(StringRef Path) {
  SMDiagnostic Complaint;
  if (std::unique_ptr<llvm::Module> IR = parseIRFile(Path, Complaint, Context))
    return IR;
  return createStringError(Complaint.getMessage());
}

Expected<DeviceCode> Builder::compileDeviceSide(StringRef Source) {
  const std::string Bitcode = temporary("device.bc");
  const auto Compile = [&](const CudaHeaders &Headers,
                           std::optional<StringRef> Log) {
    Arguments Command = clangCommand(Headers, Source, CudaPass::Device);
    append_values(Command, "-c", "-emit-llvm", "-Xclang",
                  "-disable-llvm-passes", "-o", Bitcode);
    // A header that only declares its functions fails then.
    if (Log && Given.CudaPath.empty())
      Command.emplace_back("-D__WARPTIDY_MAY_TRY_TOOLKIT");
    return runTool(Command, Log);
  };
  DeviceCode Code{nullptr, Source.str(), Preferred};
  const std::string Log = temporary("log");
  bool Failed = errorToBool(Compile(Code.Headers, Log));
  while (Failed && Copies.respellRejected(Log))
    Failed = errorToBool(Compile(Code.Headers, Log));
  // The bundled headers are much quicker, but only a toolkit has everything.
  if (Failed) {
    if (Error Failure =
            CudaHeaders::find(Given.CudaPath).moveInto(Code.Headers))
      return Failure;
    if (Error Failure = Compile(Code.Headers, std::nullopt))
      return Failure;
  }
  if (Error Failure = readBitcode(Bitcode).moveInto(Code.IR))
    return Failure;
  return Code;
}

Error Builder::writeDeviceObject(llvm::Module &IR, StringRef Id,
                                 const CudaHeaders &Headers,
                                 StringRef Object) const {
  emulator::Settings Chosen = Given.Settings;
  Chosen.Symbolizer = toolPath("llvm-symbolizer");
  const LibraryFolders Folders = Headers.libraryFolders();
  Chosen.LibraryFolders = {dataPath("headers")};
  for (const std::string &Each :
       concat<const std::string>(Folders.Cuda, Folders.System)) {
    SmallString<256> Plain(Each);
    sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
    append_values(Chosen.LibraryFolders, std::string(Plain),
                  canonicalPath(Each));
  }
  if (Error Failure = emulator::retarget(IR, Id, Chosen))
    return Failure;
  return emulator::writeObject(IR, Chosen, Object);
}

Error Builder::finishObject(DeviceCode Code, StringRef Object,
                            function_ref<void(llvm::Module &)> EditHost) {
  // One source may be compiled twice with different macros.
  const std::string Id = canonicalPath(Code.Source) + ":" +
                         utohexstr(xxh3_64bits(join(Given.ParseFlags, " ")));
  const std::string Binary = temporary("id"), Host = temporary("host.o"),
                    Device = temporary("device.o");
  if (Error Failure = writeFile(Binary, Id + '\0'))
    return Failure;
  Arguments Command = clangCommand(Code.Headers, Code.Source, CudaPass::Host);
  append_values(Command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                Binary, "-c", "-o", Host);
  append_range(Command, dependencyFlags(Given, Object));
  if (EditHost)
    append_values(Command, "-emit-llvm", "-Xclang", "-disable-llvm-passes");
  if (Error Failure = runTool(Command))
    return Failure;
  if (EditHost) {
    Expected<std::unique_ptr<llvm::Module>> IR = readBitcode(Host);
    if (!IR)
      return IR.takeError();
    EditHost(**IR);
    if (Error Failure = emulator::writeObject(**IR, Given.Settings, Host))
      return Failure;
  }
  if (Error Failure = writeDeviceObject(*Code.IR, Id, Code.Headers, Device))
    return Failure;
  return runTool(joinCommand({Host, Device}, Object));
}

Error Builder::compile(StringRef Source, StringRef Object) {
  if (Given.isCuda(Source)) {
    Expected<DeviceCode> Code = compileDeviceSide(Source);
    return Code ? finishObject(std::move(*Code), Object) : Code.takeError();
  }
  const auto Compile = [&](const CudaHeaders &Headers,
                           std::optional<StringRef> Log) {
    Arguments Command = hostCommand(Given, Headers, Source);
    append_values(Command, "-c", "-o", Object.str());
    append_range(Command, dependencyFlags(Given, Object));
    return runTool(Command, Log);
  };
  const std::string Log = temporary("log");
  if (errorToBool(Compile(Preferred, Log))) {
    Expected<CudaHeaders> Others = CudaHeaders::find(Given.CudaPath);
    return Others ? Compile(*Others, std::nullopt) : Others.takeError();
  }
  if (const auto Warnings = expectedToOptional(readBuffer(Log)))
    errs() << (*Warnings)->getBuffer();
  return Error::success();
}

Error Builder::compileAlone(StringRef Source, StringRef Object) {
  if (Error Failure = compile(Source, Object))
    return Failure;
  if (!Given.isCuda(Source) || !sys::fs::is_regular_file(Object))
    return Error::success();
  const std::string Runtime = temporary("runtime.o");
  if (Error Failure = writeCarriedRuntime(Runtime))
    return Failure;
  // The linker replaces its output only when it is done.
  return runTool(joinCommand({Object.str(), Runtime}, Object));
}

Error Builder::preprocess(StringRef Source) {
  Expected<CudaHeaders> Headers = CudaHeaders::find(Given.CudaPath);
  if (!Headers)
    return Headers.takeError();
  Arguments Command = Given.isCuda(Source)
                          ? clangCommand(*Headers, Source, CudaPass::Preprocess)
                          : hostCommand(Given, *Headers, Source);
  for (const auto &[Name, Value] : Given.Nvcc.Options) {
    if (is_contained({"E", "M", "MM", "MP"}, Name))
      Command.push_back(("-" + Name).str());
    if (is_contained({"MT", "MF", "o"}, Name))
      append_values(Command, ("-" + Name).str(), Value);
  }
  return runTool(Command);
}

Expected<Arguments> Builder::compileInputs() {
  Arguments Objects = Given.Inputs;
  for (std::string &Each : Objects)
    if (Given.isSource(Each)) {
      const std::string Source =
          std::exchange(Each, temporary(sys::path::stem(Each) + ".o"));
      if (Error Failure = Given.has("lib") ? compileAlone(Source, Each)
                                           : compile(Source, Each))
        return Failure;
    }
  return Objects;
}

Error Builder::link(Arguments Objects, StringRef Program) {
  // A program without a CUDA source needs its devices all the same.
  if (!Given.IsObserved && all_of(Given.Inputs, [&](StringRef Input) {
        return Given.isSource(Input) && !Given.isCuda(Input);
      })) {
    llvm::Module Empty("settings", Context);
    Objects.push_back(temporary("settings.o"));
    if (Error Failure = writeDeviceObject(Empty, Objects.back()))
      return Failure;
  }
  const Arguments Command = linkCommand(Given, Objects, Program);
  if (Given.has("v"))
    printCommand(Command);
  return runTool(Command);
}

} // namespace warptidy
