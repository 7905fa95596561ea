#include "emulator/retarget/Rounding.h"
#include "emulator/retarget/Stages.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace warptidy::emulator {

static constexpr StringLiteral SiteAttribute = "warptidy-site";
static constexpr StringLiteral NativeAttribute = "warptidy-native";
static constexpr StringLiteral FlagsMetadata = "warptidy.flags";

std::string absolutePathOf(const DIScope &Scope) {
  SmallString<256> Path = Scope.getFilename();
  sys::path::make_absolute(Scope.getDirectory(), Path);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

bool DeviceModule::isLibrary(const DIScope *Scope) const {
  if (!Scope)
    return true;
  const std::string Path = absolutePathOf(*Scope);
  return any_of(Chosen.LibraryFolders, [&](const std::string &Folder) {
    return Path.starts_with(Folder + "/");
  });
}

CallInst *callExternal(IRBuilderBase &B, const Twine &Name, Type *Result,
                       ArrayRef<Value *> Arguments) {
  const auto Types =
      map_to_vector(Arguments, [](Value *Each) { return Each->getType(); });
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name.str(), FunctionType::get(Result, Types, /*isVarArg=*/false));
  auto *Declared = cast<Function>(Callee.getCallee());
  Declared->addFnAttr(NativeAttribute);
  Declared->setDoesNotThrow();
  return B.CreateCall(Callee, Arguments);
}

CallInst *callRuntime(IRBuilderBase &B, StringRef Name, Type *Result,
                      ArrayRef<Value *> Arguments) {
  return callExternal(B, HookPrefix + Name, Result, Arguments);
}

CallInst *callHook(IRBuilderBase &B, StringRef Name, Type *Result,
                   ArrayRef<Value *> Arguments) {
  SmallVector<Value *> All = {ConstantPointerNull::get(B.getPtrTy())};
  append_range(All, Arguments);
  CallInst *Call = callRuntime(B, Name, Result, All);
  Call->getCalledFunction()->addFnAttr(SiteAttribute);
  return Call;
}

void addSiteFlags(Instruction &I, uint32_t Flags) {
  Constant *All = IRBuilder<>(I.getContext()).getInt32(siteFlagsOf(I) | Flags);
  I.setMetadata(FlagsMetadata,
                MDNode::get(I.getContext(), ConstantAsMetadata::get(All)));
}

uint32_t siteFlagsOf(const Instruction &I) {
  const MDNode *Node = I.getMetadata(FlagsMetadata);
  return Node ? mdconst::extract<ConstantInt>(Node->getOperand(0))
                    ->getZExtValue()
              : 0;
}

bool takesSite(const Instruction &Call) {
  return isa<CallInst>(Call) && cast<CallInst>(Call).hasFnAttr(SiteAttribute);
}

StringRef runtimeName(const Instruction &Call) {
  if (!isa<CallInst>(Call))
    return "";
  StringRef Name = cast<CallInst>(Call).getCalledOperand()->getName();
  return Name.consume_front(HookPrefix) ? Name : "";
}

bool callsDeviceCode(const Instruction &Call) {
  const auto *Direct = dyn_cast<CallInst>(&Call);
  return Direct && !Direct->getIntrinsicID() &&
         !Direct->hasFnAttr(NativeAttribute);
}

static void findKernels(DeviceModule &Code) {
  for (Function &F : Code.IR) {
    if (F.getCallingConv() != CallingConv::PTX_Kernel || F.isDeclaration())
      continue;
    DeviceKernel Kernel{&F, F.getName().str(),
                        F.hasFnAttribute("nvvm.maxntid")};
    for (const StringRef Bound :
         split(F.getFnAttribute("nvvm.maxntid").getValueAsString(), ',')) {
      uint64_t Threads = 0;
      Kernel.MaxThreads *= to_integer(Bound, Threads) ? Threads : 0;
    }
    Code.Kernels.push_back(Kernel);
  }
}

static void readClusterShape(DeviceKernel &Kernel, const Constant &Annotation) {
  const auto *Arguments = dyn_cast<GlobalVariable>(
      Annotation.getOperand(Annotation.getNumOperands() - 1)
          ->stripPointerCasts());
  if (!Arguments)
    return;
  for (const auto [Axis, Blocks] : enumerate(Kernel.ClusterShape)) {
    const auto *Given = dyn_cast_or_null<ConstantInt>(
        Arguments->getInitializer()->getAggregateElement(Axis));
    Blocks = Given ? Given->getZExtValue() : 1;
  }
}

/// The emulation prelude marks managed variables and the kernels' clusters, as
/// Clang passes those on only for HIP.
static void readAnnotations(DeviceModule &Code) {
  GlobalVariable *All = Code.IR.getNamedGlobal("llvm.global.annotations");
  if (!All)
    return;
  for (const Use &Entry : All->getInitializer()->operands()) {
    const auto *Fields = cast<Constant>(Entry);
    const Value *Marked = Fields->getOperand(0)->stripPointerCasts();
    StringRef Text;
    getConstantStringInfo(Fields->getOperand(1), Text);
    if (Text == "warptidy.managed")
      Code.Managed.insert(Marked->getName());
    for (DeviceKernel &Kernel : Code.Kernels)
      if (Text == "warptidy.cluster" && Kernel.Body == Marked)
        readClusterShape(Kernel, *Fields);
  }
  All->eraseFromParent();
}

/// Drops what the attributes promise, which other lanes and the hooks break.
template <class T> static void dropPromises(T &Callable, unsigned Parameters) {
  LLVMContext &Context = Callable.getContext();
  AttributeMask Promises;
  Promises.addAttribute(Attribute::NoAlias).addAttribute(Attribute::NoUndef);
  AttributeList List =
      Callable.getAttributes().removeFnAttributes(Context).removeRetAttributes(
          Context, Promises);
  for (unsigned I = 0; I < Parameters; ++I)
    List = List.removeParamAttributes(Context, I, Promises);
  Callable.setAttributes(List);
  Callable.setCallingConv(CallingConv::C);
}

/// Keeps device symbols apart from those of the host side, and keeps alive what
/// the host may ask for.
static void isolateSymbols(DeviceModule &Code) {
  SmallVector<GlobalValue *> Wanted;
  for (const DeviceKernel &Kernel : Code.Kernels) {
    Kernel.Body->setLinkage(GlobalValue::InternalLinkage);
    Wanted.push_back(Kernel.Body);
  }
  for (GlobalVariable &Global : Code.IR.globals())
    if (Global.isExternallyInitialized() && !Global.isDeclaration() &&
        Global.getAddressSpace() != SharedSpace)
      Wanted.push_back(&Global);
  for (GlobalValue &Global : Code.IR.global_values()) {
    if (Global.getName().starts_with("llvm."))
      continue;
    if (auto *Object = dyn_cast<GlobalObject>(&Global))
      Object->setComdat(nullptr);
    if (!Global.isDeclaration() && !Code.Chosen.Relocatable)
      Global.setLinkage(GlobalValue::InternalLinkage);
    Global.setDSOLocal(Global.hasLocalLinkage());
  }
  appendToCompilerUsed(Code.IR, Wanted);
  runPasses(Code.IR, "globaldce");

  for (Function &F : Code.IR) {
    if (!F.isIntrinsic())
      dropPromises(F, F.arg_size());
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        dropPromises(*Call, Call->arg_size());
  }
}

static void renameSymbols(Module &IR) {
  for (GlobalValue &Global : IR.global_values()) {
    const auto *F = dyn_cast<Function>(&Global);
    if (!Global.getName().starts_with("llvm.") &&
        !Global.getName().starts_with(HookPrefix) &&
        !(F && F->hasFnAttribute(NativeAttribute)))
      Global.setName("device." + Global.getName());
  }
}

void flatten(DeviceModule &Code) {
  // Larger functions stay calls, which bounds the growth of the code.
  constexpr size_t LargestInlined = 20000;
  CallGraph Calls(Code.IR);
  DenseMap<const Function *, size_t> InlinedSizes;
  for (auto Cycle = scc_begin(&Calls); !Cycle.isAtEnd(); ++Cycle)
    for (const CallGraphNode *Node : *Cycle) {
      Function *F = Node->getFunction();
      if (!F || F->isDeclaration())
        continue;
      const bool IsLibrary = Code.isLibrary(F->getSubprogram());
      size_t Size = F->getInstructionCount();
      for (const CallGraphNode::CallRecord &Call : *Node)
        Size += InlinedSizes.lookup(Call.second->getFunction());
      if (Code.Chosen.Debugs && !IsLibrary) {
        F->addFnAttr(Attribute::NoInline);
        F->addFnAttr(Attribute::OptimizeNone);
        F->addFnAttr("frame-pointer", "all");
      } else if (!Cycle.hasCycle() &&
                 (Size <= LargestInlined || IsLibrary || F->hasOneUse())) {
        F->addFnAttr(Attribute::AlwaysInline);
        InlinedSizes[F] = Size;
      }
    }
  runPasses(Code.IR, "function(sroa<preserve-cfg>),always-inline,globaldce,"
                     "function(sroa<preserve-cfg>)");
}

/// Code copies local arrays as vectors, and nvcc aligns them to suit.
static void alignLocals(Module &IR) {
  constexpr Align WidestVector = Align::Constant<16>();
  for (Function &F : IR)
    for (Instruction &I : instructions(F))
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && Local->getAllocatedType()->isAggregateType())
        Local->setAlignment(std::max(Local->getAlign(), WidestVector));
}

Error retarget(Module &Device, StringRef Id, const Settings &Chosen) {
  DeviceModule Code{Device, Chosen};
  if (Error Failure = setHostTarget(Device))
    return Failure;
  findKernels(Code);
  readAnnotations(Code);
  isolateSymbols(Code);
  alignLocals(Device);
  lowerArithmetic(Code);
  lowerBuiltins(Code);
  if (Chosen.Detects)
    markAssignments(Code);
  flatten(Code);
  settleRounding(Device);
  insertHooks(Code);
  markIndependence(Code);
  lowerStorage(Code);
  addRegistration(Code, Id);
  renameSymbols(Device);

  std::string Complaints;
  raw_string_ostream Out(Complaints);
  if (verifyModule(Device, &Out))
    return createStringError("the device code could not be retargeted: " +
                             Complaints);
  return Error::success();
}

} // namespace warptidy::emulator
