// Fills in the records of Abi.h. Each of their fields is 64 bits wide, so a
// record is emitted as an array of pointers.

#include "emulator/retarget/Stages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace warptidy::emulator {
namespace {

class Fields {
public:
  explicit Fields(Module &IR) : IR(IR), B(IR.getContext()) {}

  template <class... Ts> void add(const Ts &...Each) {
    (Values.push_back(field(Each)), ...);
  }
  Constant *array() {
    return ConstantArray::get(ArrayType::get(B.getPtrTy(), Values.size()),
                              Values);
  }
  Constant *table() {
    Constant *All = array();
    return new GlobalVariable(IR, All->getType(), /*isConstant=*/true,
                              GlobalValue::InternalLinkage, All);
  }
  uint64_t size() const { return Values.size(); }

private:
  Constant *field(uint64_t Number) {
    return ConstantExpr::getIntToPtr(B.getInt64(Number), B.getPtrTy());
  }
  Constant *field(StringRef Text) {
    return B.CreateGlobalString(Text, "", 0, &IR);
  }
  Constant *field(Constant *Address) {
    return Address ? ConstantExpr::getPointerBitCastOrAddrSpaceCast(
                         Address, B.getPtrTy())
                   : ConstantPointerNull::get(B.getPtrTy());
  }

  Module &IR;
  IRBuilder<> B;
  SmallVector<Constant *> Values;
};

Function *procedure(IRBuilder<> &B, Module &IR, ArrayRef<Type *> Parameters,
                    const Twine &Name) {
  Function *F =
      Function::Create(FunctionType::get(B.getVoidTy(), Parameters, false),
                       GlobalValue::InternalLinkage, Name, IR);
  B.SetInsertPoint(BasicBlock::Create(IR.getContext(), "", F));
  B.SetInsertPoint(B.CreateRetVoid());
  return F;
}

/// A function that takes the array of addresses that cudaLaunchKernel does.
Function *entryOf(Function &Kernel) {
  IRBuilder<> B(Kernel.getContext());
  Function *Entry = procedure(B, *Kernel.getParent(), {B.getPtrTy()},
                              "entry." + Kernel.getName());
  SmallVector<Value *> Arguments;
  for (const Argument &Parameter : Kernel.args()) {
    Value *Address = B.CreateLoad(
        B.getPtrTy(), B.CreateConstGEP1_64(B.getPtrTy(), Entry->getArg(0),
                                           Parameter.getArgNo()));
    Arguments.push_back(Parameter.hasByValAttr()
                            ? Address
                            : B.CreateLoad(Parameter.getType(), Address));
  }
  CallInst *Call = B.CreateCall(&Kernel, Arguments);
  Call->setAttributes(
      Kernel.getAttributes().removeFnAttributes(B.getContext()));
  return Entry;
}

} // namespace

void addRegistration(DeviceModule &Code, StringRef Id) {
  Module &IR = Code.IR;
  Fields Kernels(IR), Variables(IR), Functions(IR), Record(IR);
  for (Function &F : IR)
    if (F.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                          /*IgnoreAssumeLikeCalls=*/true,
                          /*IngoreLLVMUsed=*/true))
      Functions.add(&F);
  for (const DeviceKernel &Each : Code.Kernels) {
    const DISubprogram *Info = Each.Body->getSubprogram();
    Fields Sizes(IR);
    for (const Argument &Parameter : Each.Body->args())
      Sizes.add(IR.getDataLayout()
                    .getTypeAllocSize(Parameter.hasByValAttr()
                                          ? Parameter.getParamByValType()
                                          : Parameter.getType())
                    .getFixedValue());
    Function *Entry = entryOf(*Each.Body);
    const StacklessKernel Cut = makeStackless(*Entry, *Each.Body, Code.Chosen);
    Fields Stretches(IR);
    for (const auto &[Run, Pause] : Cut.Stretches)
      Stretches.add(Run, Pause);
    Kernels.add(Each.Symbol, Info ? Info->getName() : StringRef(Each.Symbol),
                Stretches.size() ? nullptr : Entry,
                Stretches.size() ? Stretches.table() : nullptr, Cut.SlotBytes,
                Cut.LocalBytes, Each.SharedBytes, Each.LocalBytes,
                Each.MaxThreads, Sizes.table(), Sizes.size());
    for (const uint64_t Blocks : Each.ClusterShape)
      Kernels.add(Blocks);
  }
  for (const DeviceVariable &Each : Code.Variables)
    Variables.add(Each.Symbol, sourceNameOf(Each.Symbol),
                  Each.Kind == Storage::Shared ? nullptr : Each.Global,
                  Each.Size, uint64_t(Each.Kind), Each.Offset);
  Code.VariableTable->setInitializer(Variables.array());

  const Settings &Chosen = Code.Chosen;
  Record.add(AbiVersion, uint64_t(0), Code.SharedBytes, Id, Chosen.Profiles,
             Chosen.Target.WarpSize, uint64_t(Chosen.Order), Chosen.Seed,
             Chosen.Detects, Chosen.Debugs, Code.Sites,
             Code.Sites->getValueType()->getArrayNumElements(), Kernels.table(),
             Code.Kernels.size(), Code.VariableTable, Code.Variables.size(),
             Functions.table(), Functions.size(),
             join(Chosen.LibraryFolders, "\n"), Chosen.Symbolizer);
  Code.Record->setInitializer(Record.array());

  // The first priority that is not the C library's.
  constexpr int BeforeTheUsers = 101;
  IRBuilder<> B(IR.getContext());
  appendToGlobalCtors(IR, procedure(B, IR, {}, "register"), BeforeTheUsers);
  callRuntime(B, "register_module", B.getVoidTy(), {Code.Record});
}

} // namespace warptidy::emulator
