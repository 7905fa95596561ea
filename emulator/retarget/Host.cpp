// What needs LLVM's back end: the host's target, passes, and the object file.

#include "llvm/TargetParser/Host.h"
#include "emulator/retarget/Stages.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/SubtargetFeature.h"

using namespace llvm;

namespace warptidy::emulator {

static Expected<std::unique_ptr<TargetMachine>> hostMachine() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  const Triple Host(sys::getProcessTriple());
  std::string Cause;
  const Target *Backend = TargetRegistry::lookupTarget(Host, Cause);
  if (!Backend || Host.getArch() != Triple::x86_64)
    return createStringError("the emulator needs an x86-64 host");
  // With the host's own features, a fused multiply and add is no call.
  SubtargetFeatures Features;
  for (const auto &[Name, IsOn] : sys::getHostCPUFeatures())
    // That conversion flushes subnormal numbers.
    Features.AddFeature(Name, IsOn && !Name.contains("bf16") &&
                                  Name != "avxneconvert");
  TargetOptions Options;
  Options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(Backend->createTargetMachine(
      Host, sys::getHostCPUName(), Features.getString(), Options, Reloc::PIC_));
}

Error setHostTarget(Module &IR) {
  Expected<std::unique_ptr<TargetMachine>> Machine = hostMachine();
  if (!Machine)
    return Machine.takeError();
  IR.setTargetTriple((*Machine)->getTargetTriple());
  IR.setDataLayout((*Machine)->createDataLayout());
  IR.setModuleFlag(Module::Max, "Dwarf Version", 5);
  return Error::success();
}

template <class Unit>
static void runPassesOn(Unit &IR, StringRef Pipeline, TargetMachine *Machine) {
  PassInstrumentationCallbacks Callbacks;
  OptNoneInstrumentation SkipsOptNone(/*DebugLogging=*/false);
  SkipsOptNone.registerCallbacks(Callbacks);
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Cycles;
  ModuleAnalysisManager Modules;
  PassBuilder Builder(Machine, PipelineTuningOptions(), std::nullopt,
                      &Callbacks);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Cycles);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Cycles, Modules);
  PassManager<Unit> Passes;
  cantFail(Builder.parsePassPipeline(Passes, Pipeline));
  Passes.run(IR,
             std::get<AnalysisManager<Unit> &>(std::tie(Functions, Modules)));
}

void runPasses(Module &IR, StringRef Pipeline, TargetMachine *Machine) {
  runPassesOn(IR, Pipeline, Machine);
}

void runPasses(Function &F, StringRef Pipeline) {
  runPassesOn(F, Pipeline, nullptr);
}

Error writeObject(Module &Code, const Settings &Chosen, StringRef Path) {
  Expected<std::unique_ptr<TargetMachine>> Machine = hostMachine();
  if (!Machine)
    return Machine.takeError();
  // With detectors the time goes into the hooks, and more passes gain nothing.
  if (Chosen.Debugs)
    (*Machine)->setOptLevel(CodeGenOptLevel::None);
  else
    runPasses(Code,
              Chosen.Detects
                  ? "function(early-cse,instcombine<no-verify-fixpoint>,"
                    "simplifycfg,adce)"
                  : "default<O2>",
              Machine->get());
  std::error_code Cause;
  raw_fd_ostream Out(Path, Cause);
  if (!Cause) {
    Out << emitCode(Code, **Machine, CodeGenFileType::ObjectFile);
    Out.close();
    Cause = Out.error();
    Out.clear_error();
  }
  return Cause ? createFileError(Path, Cause) : Error::success();
}

} // namespace warptidy::emulator
