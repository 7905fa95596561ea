// Shared variables become offsets in the block's shared memory, and threadIdx
// and its like become fields of the running lane. Each function finds these
// once, at its entry, where a debugger is told of them too.

#include "emulator/retarget/Stages.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace warptidy::emulator {
namespace {

const DIGlobalVariable *debugInfoOf(const GlobalVariable &Global) {
  SmallVector<DIGlobalVariableExpression *> Found;
  Global.getDebugInfo(Found);
  return Found.empty() ? nullptr : Found[0]->getVariable();
}

void measure(DeviceKernel &Kernel, const DataLayout &Layout) {
  for (const GlobalObject *Each : reachableFrom(*Kernel.Body, HookPrefix)) {
    if (const auto *Global = dyn_cast<GlobalVariable>(Each);
        Global && Global->getAddressSpace() == SharedSpace &&
        !Global->isDeclaration())
      Kernel.SharedBytes += Layout.getTypeAllocSize(Global->getValueType());
    if (const auto *F = dyn_cast<Function>(Each))
      for (const Instruction &I : instructions(F))
        if (const auto *Local = dyn_cast<AllocaInst>(&I))
          Kernel.LocalBytes +=
              Local->getAllocationSize(Layout).value_or(TypeSize::getZero());
  }
}

/// Replaces \p Old by a variable with padding after it, which the host may set.
GlobalVariable *padded(GlobalVariable &Old) {
  Constant *Value = Old.getInitializer();
  if (isa<UndefValue>(Value))
    Value = Constant::getNullValue(Value->getType());
  Constant *Whole = ConstantStruct::getAnon(
      {Value, Constant::getNullValue(ArrayType::get(
                  Type::getInt8Ty(Old.getContext()), VariablePadding))});
  auto *New = new GlobalVariable(
      *Old.getParent(), Whole->getType(),
      Old.isConstant() && !Old.isExternallyInitialized(), Old.getLinkage(),
      Whole, "", &Old, GlobalValue::NotThreadLocal, Old.getAddressSpace());
  // Code reads byte arrays as vectors, and a GPU happens to align them.
  New->setAlignment(std::max(Old.getAlign().valueOrOne(), Align(16)));
  New->takeName(&Old);
  if (const DIGlobalVariable *Info = debugInfoOf(Old))
    New->addDebugInfo(DIGlobalVariableExpression::get(
        Old.getContext(), const_cast<DIGlobalVariable *>(Info),
        DIExpression::get(Old.getContext(), {})));
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  return New;
}

void layOutVariables(DeviceModule &Code) {
  for (GlobalVariable &Global : make_early_inc_range(Code.IR.globals())) {
    if (Global.isDeclaration() || Global.getName().starts_with("llvm.") ||
        Global.getName().starts_with(HookPrefix))
      continue;
    DeviceVariable Variable{
        &Global, Global.getName().str(),
        Code.Managed.contains(Global.getName()) ? Storage::Managed
                                                : Storage::Global,
        Code.IR.getDataLayout().getTypeAllocSize(Global.getValueType())};
    if (Global.getAddressSpace() == SharedSpace) {
      // An overrun by as much as the variable's size still hits no other.
      const uint64_t Gap = alignTo(Variable.Size + 1, VariablePadding);
      Variable.Kind = Storage::Shared;
      Variable.Offset = Code.SharedBytes + Gap;
      Code.SharedBytes += 3 * Gap;
    } else {
      Variable.Global = padded(Global);
    }
    Code.Variables.push_back(Variable);
  }
}

/// The values that a function computes at its entry, each when first needed.
class Entry {
public:
  Entry(Function &F, DeviceModule &Code)
      : F(F), Code(Code),
        B(&F.front(), F.front().getFirstNonPHIOrDbgOrAlloca()) {
    B.SetCurrentDebugLocation({});
    Lane = B.CreateLoad(B.getPtrTy(),
                        B.CreateThreadLocalAddress(
                            Code.IR.getNamedGlobal("__warptidy_thread")));
    Shared =
        B.CreateLoad(B.getPtrTy(), field(Lane, offsetof(Registers, Shared)));
  }

  void rewrite(Instruction &I);
  void describeRegisters();

private:
  Value *field(Value *Record, uint64_t Offset) {
    return B.CreateConstGEP1_64(B.getInt8Ty(), Record, Offset);
  }
  Value *addressOf(GlobalVariable &Global);
  void describe(StringRef Name, DIType *Type, Value *Address);

  Function &F;
  DeviceModule &Code;
  IRBuilder<> B;
  Value *Lane, *Shared;
  DenseMap<const GlobalVariable *, Value *> Addresses;
};

void Entry::describe(StringRef Name, DIType *Type, Value *Address) {
  DISubprogram *Scope = F.getSubprogram();
  DIBuilder Info(Code.IR);
  AllocaInst *Slot =
      IRBuilder<>(&F.front(), F.front().begin()).CreateAlloca(B.getPtrTy());
  B.CreateStore(Address, Slot);
  Info.insertDeclare(
      Slot,
      Info.createAutoVariable(Scope, Name, Scope->getFile(), Scope->getLine(),
                              Type),
      Info.createExpression({dwarf::DW_OP_deref}),
      DILocation::get(F.getContext(), Scope->getLine(), 0, Scope),
      B.GetInsertPoint());
}

void Entry::describeRegisters() {
  DIBuilder Info(Code.IR);
  DIType *Number =
      Info.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata *> Axes;
  for (const StringRef Axis : {"x", "y", "z"})
    Axes.push_back(Info.createMemberType(nullptr, Axis, nullptr, 0, 32, 32,
                                         32 * Axes.size(), DINode::FlagZero,
                                         Number));
  DIType *Vector = Info.createStructType(nullptr, "uint3", nullptr, 0, 96, 32,
                                         DINode::FlagZero, nullptr,
                                         Info.getOrCreateArray(Axes));
  static constexpr StringRef Names[] = {"threadIdx", "blockIdx", "blockDim",
                                        "gridDim"};
  for (const auto [Index, Name] : enumerate(Names))
    describe(Name, Vector, field(Lane, Index * sizeof(Registers::ThreadIdx)));
}

/// Null for a variable that stays where it is.
Value *Entry::addressOf(GlobalVariable &Global) {
  const bool IsShared = Global.getAddressSpace() == SharedSpace;
  if (!IsShared && !Code.Managed.contains(Global.getName()))
    return nullptr;
  Value *&Address = Addresses[&Global];
  if (Address)
    return Address;
  const auto Variable =
      find_if(Code.Variables, [&](const DeviceVariable &Each) {
        return Each.Global == &Global;
      });
  Value *Generic = Shared;
  if (!IsShared)
    Generic = B.CreateLoad(
        B.getPtrTy(),
        field(Code.VariableTable,
              (Variable - Code.Variables.begin()) * sizeof(VariableRecord) +
                  offsetof(VariableRecord, Address)));
  else if (Variable != Code.Variables.end())
    Generic = field(
        B.CreatePtrAdd(
            Shared, B.CreateLoad(B.getInt64Ty(),
                                 field(Code.Record,
                                       offsetof(ModuleRecord, SharedOffset)))),
        Variable->Offset);
  if (const DIGlobalVariable *Info = debugInfoOf(Global);
      Info && F.hasOptNone())
    describe(Info->getName(), Info->getType(), Generic);
  return Address = B.CreateAddrSpaceCast(Generic, Global.getType());
}

void Entry::rewrite(Instruction &I) {
  for (Use &Operand : I.operands())
    if (auto *Global = dyn_cast<GlobalVariable>(Operand))
      if (Value *Address = addressOf(*Global))
        Operand = Address;

  // As a number, a shared address is an offset in the block's window. That of
  // another block of the cluster may be negative.
  const auto IsShared = [](const Value *V) {
    return V->getType()->isPointerTy() &&
           V->getType()->getPointerAddressSpace() == SharedSpace;
  };
  IRBuilder<> Here(&I);
  Value *Lowered = nullptr;
  if (runtimeName(I) == "register")
    Lowered = B.CreateLoad(I.getType(),
                           B.CreateGEP(I.getType(), Lane, I.getOperand(0)));
  else if (runtimeName(I) == "lane")
    Lowered = Lane;
  else if (isa<PtrToIntInst>(I) && IsShared(I.getOperand(0)))
    Lowered = Here.CreateZExtOrTrunc(
        Here.CreateSub(Here.CreatePtrToInt(I.getOperand(0), Here.getInt64Ty()),
                       Here.CreatePtrToInt(Shared, Here.getInt64Ty())),
        I.getType());
  else if (isa<IntToPtrInst>(I) && IsShared(&I))
    Lowered = Here.CreateAddrSpaceCast(
        Here.CreatePtrAdd(
            Shared, Here.CreateZExtOrTrunc(I.getOperand(0), Here.getInt32Ty())),
        I.getType());
  if (Lowered)
    I.replaceAllUsesWith(Lowered);
}

/// Clang's own entries name address spaces, which a CPU's debugger rejects.
void rewriteDebugGlobals(Module &IR) {
  SmallVector<DIGlobalVariableExpression *> Kept;
  for (const GlobalVariable &Global : IR.globals())
    Global.getDebugInfo(Kept);
  for (DICompileUnit *Unit : IR.debug_compile_units())
    Unit->replaceGlobalVariables(MDTuple::get(
        IR.getContext(), SmallVector<Metadata *>(Kept.begin(), Kept.end())));
}

} // namespace

void lowerStorage(DeviceModule &Code) {
  Module &IR = Code.IR;
  removeFromUsedLists(IR, [](Constant *) { return true; });
  for (DeviceKernel &Kernel : Code.Kernels)
    measure(Kernel, IR.getDataLayout());
  layOutVariables(Code);

  Type *Pointer = PointerType::getUnqual(IR.getContext());
  const auto Table = [&](size_t Bytes, StringRef Name) {
    return new GlobalVariable(
        IR, ArrayType::get(Pointer, Bytes / sizeof(void *)), false,
        GlobalValue::InternalLinkage, nullptr, HookPrefix + Name);
  };
  Code.Record = Table(sizeof(ModuleRecord), "module");
  Code.VariableTable =
      Table(Code.Variables.size() * sizeof(VariableRecord), "variables");
  new GlobalVariable(IR, Pointer, false, GlobalValue::ExternalLinkage, nullptr,
                     "__warptidy_thread", nullptr,
                     GlobalValue::InitialExecTLSModel);

  SmallVector<Constant *> Moved;
  for (GlobalVariable &Global : IR.globals())
    if (Global.getAddressSpace() == SharedSpace ||
        Code.Managed.contains(Global.getName()))
      Moved.push_back(&Global);
  convertUsersOfConstantsToInstructions(Moved);
  for (Function &F : IR) {
    if (F.isDeclaration())
      continue;
    const auto Original = to_vector(make_pointer_range(instructions(F)));
    Entry Values(F, Code);
    if (F.hasOptNone())
      Values.describeRegisters();
    for (Instruction *I : Original)
      Values.rewrite(*I);
    for (Instruction *I : Original)
      if (is_contained({"register", "lane"}, runtimeName(*I)))
        I->eraseFromParent();
  }
  for (Constant *Each : Moved)
    if (auto *Global = cast<GlobalVariable>(Each);
        Global->getAddressSpace() == SharedSpace) {
      Global->replaceAllUsesWith(PoisonValue::get(Global->getType()));
      Global->eraseFromParent();
    }
  rewriteDebugGlobals(IR);
}

} // namespace warptidy::emulator
