// Compiles an isolated kernel for NVIDIA's driver.

#include "confirm/ir/Kernel.h"
#include "emulator/retarget/Ir.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace warptidy::device {

static void defineAsCall(Function &Declared, Intrinsic::ID Callee,
                         ArrayRef<Value *> Arguments) {
  IRBuilder<> B(BasicBlock::Create(Declared.getContext(), "", &Declared));
  Type *Result = Declared.getReturnType();
  CallInst *Call = B.CreateIntrinsic(Result, Callee, Arguments);
  B.Insert(
      ReturnInst::Create(B.getContext(), Result->isVoidTy() ? nullptr : Call));
}

/// Defines what needs no toolkit: the probes' pause, and the functions of
/// libdevice that are one instruction.
static void defineSimple(Function &Declared) {
  static const StringMap<Intrinsic::ID> Exact = {
      {"sqrt", Intrinsic::sqrt},   {"fabs", Intrinsic::fabs},
      {"floor", Intrinsic::floor}, {"ceil", Intrinsic::ceil},
      {"trunc", Intrinsic::trunc}, {"rint", Intrinsic::rint},
      {"fma", Intrinsic::fma},     {"copysign", Intrinsic::copysign}};
  constexpr unsigned PauseNanoseconds = 200;
  StringRef Name = Declared.getName();
  if (Name == "__warptidy_pause") {
    defineAsCall(Declared, Intrinsic::nvvm_nanosleep,
                 {ConstantInt::get(Type::getInt32Ty(Declared.getContext()),
                                   PauseNanoseconds)});
  } else if (Name.consume_front("__nv_")) {
    Name.consume_back("f");
    if (const Intrinsic::ID Callee = Exact.lookup(Name))
      defineAsCall(Declared, Callee,
                   SmallVector<Value *>(make_pointer_range(Declared.args())));
    else
      emulator::defineFromPtx(Declared);
  }
  if (!Declared.isDeclaration()) {
    Declared.setLinkage(GlobalValue::InternalLinkage);
    Declared.addFnAttr(Attribute::AlwaysInline);
  }
}

static Error requireDefinitions(const Module &Code, bool HasLibdevice) {
  for (const Function &Each : Code) {
    if (!Each.isDeclaration() || Each.isIntrinsic() || Each.use_empty() ||
        is_contained({"vprintf", "malloc", "free", "__assertfail"},
                     Each.getName()))
      continue;
    const bool IsMath = Each.getName().starts_with("__nv_") && !HasLibdevice;
    return createStringError(
        "it calls '" + demangle(Each.getName()) +
        (IsMath ? "', for which a CUDA toolkit must be installed here"
                : "', which has no definition for a GPU"));
  }
  return Error::success();
}

Expected<std::string> emitPtx(const Module &Isolated, unsigned Architecture,
                              StringRef Libdevice) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  const std::unique_ptr<Module> Code = CloneModule(Isolated);
  StripDebugInfo(*Code);
  if (!Libdevice.empty())
    if (Error Failure = linkLibrary(*Code, Libdevice))
      return Failure;
  for (Function *Each : to_vector(make_pointer_range(*Code)))
    if (Each->isDeclaration())
      defineSimple(*Each);

  std::string Cause;
  const Triple &Gpu = Code->getTargetTriple();
  const llvm::Target *Backend = TargetRegistry::lookupTarget(Gpu, Cause);
  if (!Backend)
    return createStringError(Cause);
  // PTX 8.0 is what drivers since CUDA 12.0 read.
  const std::unique_ptr<TargetMachine> Machine(
      Backend->createTargetMachine(Gpu, "sm_" + utostr(Architecture), "+ptx80",
                                   TargetOptions(), std::nullopt));
  emulator::runPasses(*Code, "default<O2>", Machine.get());
  if (Error Failure = requireDefinitions(*Code, !Libdevice.empty()))
    return Failure;
  return std::string(
      emulator::emitCode(*Code, *Machine, CodeGenFileType::AssemblyFile));
}

} // namespace warptidy::device
