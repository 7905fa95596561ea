#include "emulator/retarget/Stretches.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace warptidy::emulator {
namespace {

struct Stretch {
  ThreadState State;
  bool IsIndependent;
  Constant *Pause;
  /// Those that it reaches without another pause, from its first.
  SetVector<BasicBlock *> Blocks = {};
  /// The values from earlier stretches that it, or a later one, needs.
  SmallVector<Instruction *> Inputs = {};
};

/// Whether \p Load gives the same whenever its thread makes it: it reads a
/// register, an argument of the kernel, or a record of the module.
bool readsConstant(const LoadInst &Load) {
  const auto BaseOf = [](const LoadInst &Each) {
    APInt Offset(64, 0);
    return Each.getPointerOperand()->stripAndAccumulateConstantOffsets(
        Each.getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  };
  const Function &Thread = *Load.getFunction();
  const Value *Base = BaseOf(Load), *Arguments = Thread.getArg(KernelArguments);
  if (const auto *Address = dyn_cast<LoadInst>(Base))
    return BaseOf(*Address) == Arguments;
  return Base == Arguments || Base == Thread.getArg(FirstLane) ||
         (isa<GlobalVariable>(Base) && Base->getName().starts_with(HookPrefix));
}

/// What the stretches of a kernel have in common.
class StretchPlan {
public:
  explicit StretchPlan(Function &Thread);
  bool isAffordable() const;
  /// Finds the inputs of each stretch, and gives slots to those that need one.
  void findInputs();

  Function &Thread;
  /// By their first blocks.
  MapVector<BasicBlock *, Stretch> Stretches;
  /// A value's slots begin at this multiple of the stride.
  DenseMap<const Instruction *, uint64_t> Slots;
  uint64_t SlotBytes = 0;

private:
  static constexpr unsigned TooCostly = 12;
  /// The instructions that each thread needs to compute \p V again.
  unsigned costOf(const Value *V);

  DenseMap<const Value *, unsigned> Costs;
};

/// LLVM vectorises no access to single bits.
Type *slotTypeOf(const Value &Kept) {
  Type *T = Kept.getType();
  return T->isIntegerTy(1) ? Type::getInt8Ty(T->getContext()) : T;
}

StretchPlan::StretchPlan(Function &Thread) : Thread(Thread) {
  for (Instruction *I : to_vector(make_pointer_range(instructions(Thread)))) {
    if (auto *Load = dyn_cast<LoadInst>(I); Load && readsConstant(*Load))
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(I->getContext(), {}));
    if (runtimeName(*I) != PauseName)
      continue;
    Stretches.insert(
        {I->getParent()->splitBasicBlock(I),
         {ThreadState(cast<ConstantInt>(I->getOperand(0))->getZExtValue()),
          cast<ConstantInt>(I->getOperand(1))->isOne(),
          cast<Constant>(I->getOperand(2))}});
    I->eraseFromParent();
  }
  for (auto &[First, Each] : Stretches) {
    Each.Blocks.insert(First);
    for (size_t Next = 0; Next < Each.Blocks.size(); ++Next)
      for (BasicBlock *After : successors(Each.Blocks[Next]))
        if (!Stretches.contains(After))
          Each.Blocks.insert(After);
  }
}

bool StretchPlan::isAffordable() const {
  // Each of a series of pauses under conditions leads to all the later code.
  size_t Size = 0;
  for (const auto &[First, Each] : Stretches)
    for (const BasicBlock *Block : Each.Blocks)
      Size += Block->size();
  return Size <= 4 * size_t(Thread.getInstructionCount()) + 4000;
}

unsigned StretchPlan::costOf(const Value *V) {
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getArgNo() >= ThreadX;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return 0;
  if (const auto Known = Costs.find(I); Known != Costs.end())
    return Known->second;
  if (isa<PHINode, FreezeInst>(I) ||
      (isa<CallInst>(I) && !isa<IntrinsicInst>(I)) ||
      (I->mayReadOrWriteMemory() &&
       !I->hasMetadata(LLVMContext::MD_invariant_load)))
    return TooCostly;
  unsigned Cost = 0;
  for (const Value *Operand : I->operands())
    Cost += costOf(Operand);
  // What is the same for all threads moves out of their loop.
  if (Cost && !isa<CastInst>(I))
    Cost += I->isIntDivRem() ? TooCostly / 2 : 1;
  return Costs[I] = std::min(Cost, TooCostly);
}

void StretchPlan::findInputs() {
  for (Instruction &I : instructions(Thread)) {
    const bool IsKept = costOf(&I) == TooCostly;
    SmallSetVector<BasicBlock *, 16> LiveIn;
    const auto Need = [&](BasicBlock *Block) {
      if (Block != I.getParent())
        LiveIn.insert(Block);
    };
    for (const Use &Each : I.uses()) {
      const auto *Phi = dyn_cast<PHINode>(Each.getUser());
      Need(Phi ? Phi->getIncomingBlock(Each)
               : cast<Instruction>(Each.getUser())->getParent());
    }
    for (size_t Next = 0; Next < LiveIn.size();) {
      BasicBlock *Block = LiveIn[Next++];
      for_each(predecessors(Block), Need);
      auto *Found = Stretches.find(Block);
      if (Found == Stretches.end())
        continue;
      Found->second.Inputs.push_back(&I);
      if (IsKept && Slots.try_emplace(&I, SlotBytes).second)
        SlotBytes += I.getDataLayout().getTypeAllocSize(slotTypeOf(I));
    }
  }
}

class StretchBuilder {
public:
  StretchBuilder(const StretchPlan &Plan, const Stretch &Own)
      : Plan(Plan), Own(Own), B(Plan.Thread.getContext()) {}
  Function *build(uint64_t LocalBytes);

private:
  /// As in StretchFunction.
  enum Parameter : unsigned {
    Arguments,
    Lane,
    Count,
    States,
    AllSlots,
    Stride,
    AllLocals
  };

  BasicBlock *newBlock() { return BasicBlock::Create(B.getContext(), "", F); }
  void declare();
  void openLoop(uint64_t LocalBytes);
  Value *slotOf(const Instruction &Kept);
  Value *restore(Value *Input);
  void copyBlocks();
  void leave(BasicBlock &Block, const Stretch *Next);
  void joinDefinitions();
  void annotateLoop();

  const StretchPlan &Plan;
  const Stretch &Own;
  IRBuilder<> B;
  Function *F = nullptr;
  BasicBlock *Header = nullptr, *Latch = nullptr;
  PHINode *NextState = nullptr;
  Value *Thread = nullptr;
  ValueToValueMapTy Copies;
  /// The values as they are at the start of the stretch.
  DenseMap<const Value *, Value *> Restored;
};

void StretchBuilder::declare() {
  Type *Pointer = B.getPtrTy();
  F = Function::Create(
      FunctionType::get(B.getVoidTy(),
                        {Pointer, Pointer, B.getInt8Ty(), Pointer, Pointer,
                         B.getInt64Ty(), Pointer},
                        /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Plan.Thread.getName(),
      Plan.Thread.getParent());
  F->addParamAttr(States, Attribute::NoAlias);
  F->addParamAttr(AllSlots, Attribute::NoAlias);
}

void StretchBuilder::openLoop(uint64_t LocalBytes) {
  BasicBlock *Start = newBlock();
  Header = newBlock();
  Latch = newBlock();
  BasicBlock *End = newBlock();
  Type *Number = B.getInt64Ty();
  B.SetInsertPoint(Start);
  // From a narrow type, LLVM knows that no index wraps.
  const auto Register = [&](uint64_t Offset) {
    return B.CreateZExt(
        B.CreateLoad(
            B.getInt16Ty(),
            B.CreateConstGEP1_64(B.getInt8Ty(), F->getArg(Lane), Offset)),
        Number);
  };
  Value *FirstThread = Register(offsetof(Registers, Index));
  Value *FirstX = Register(offsetof(Registers, ThreadIdx));
  Value *Limit = B.CreateZExt(F->getArg(Count), Number);
  B.CreateBr(Header);

  B.SetInsertPoint(Header);
  PHINode *Turn = B.CreatePHI(Number, 2);
  Thread = B.CreateNUWAdd(FirstThread, Turn);
  const Function &Old = Plan.Thread;
  Restored[Old.getArg(KernelArguments)] = F->getArg(Arguments);
  Restored[Old.getArg(FirstLane)] = F->getArg(Lane);
  Restored[Old.getArg(ThreadX)] =
      B.CreateTrunc(B.CreateNUWAdd(FirstX, Turn), B.getInt32Ty());
  Restored[Old.getArg(Locals)] = B.CreatePtrAdd(
      F->getArg(AllLocals), B.CreateMul(Thread, B.getInt64(LocalBytes)));
  for (const Argument &Each : Old.args())
    Copies[&Each] = Restored[&Each];

  B.SetInsertPoint(Latch);
  NextState = B.CreatePHI(B.getInt16Ty(), 2);
  B.CreateStore(NextState,
                B.CreateGEP(B.getInt16Ty(), F->getArg(States), Turn));
  Value *Following = B.CreateNUWAdd(Turn, B.getInt64(1));
  B.CreateCondBr(B.CreateICmpULT(Following, Limit), Header, End);
  Turn->addIncoming(B.getInt64(0), Start);
  Turn->addIncoming(Following, Latch);
  B.SetInsertPoint(End);
  B.CreateRetVoid();
  B.SetInsertPoint(Header);
}

Value *StretchBuilder::slotOf(const Instruction &Kept) {
  Value *First = B.CreatePtrAdd(
      F->getArg(AllSlots),
      B.CreateMul(F->getArg(Stride), B.getInt64(Plan.Slots.at(&Kept))));
  return B.CreateInBoundsGEP(slotTypeOf(Kept), First, Thread);
}

Value *StretchBuilder::restore(Value *Input) {
  if (Value *Known = Restored.lookup(Input))
    return Known;
  auto *I = dyn_cast<Instruction>(Input);
  if (!I)
    return Input;
  if (Plan.Slots.contains(I))
    return Restored[I] = B.CreateTrunc(
               B.CreateAlignedLoad(slotTypeOf(*I), slotOf(*I), Align()),
               I->getType());
  Instruction *Again = I->clone();
  for (Use &Operand : Again->operands())
    Operand = restore(Operand);
  return Restored[I] = B.Insert(Again);
}

/// Ends \p Block with a pause before \p Next, or else with the thread's end.
void StretchBuilder::leave(BasicBlock &Block, const Stretch *Next) {
  Block.getTerminator()->eraseFromParent();
  B.SetInsertPoint(&Block);
  for (Instruction *Kept : Next ? Next->Inputs : ArrayRef<Instruction *>())
    if (Plan.Slots.contains(Kept) && Own.Blocks.contains(Kept->getParent()))
      B.CreateAlignedStore(B.CreateZExt(Copies[Kept], slotTypeOf(*Kept)),
                           slotOf(*Kept), Align());
  NextState->addIncoming(B.getInt16(Next ? Next->State : HasEnded), &Block);
  B.CreateBr(Latch);
}

void StretchBuilder::copyBlocks() {
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Old : Own.Blocks) {
    BasicBlock *New = Blocks.emplace_back(CloneBasicBlock(Old, Copies, "", F));
    Copies[Old] = New;
    for (PHINode &Phi : New->phis())
      Phi.removeIncomingValueIf([&](unsigned Edge) {
        return !Own.Blocks.contains(Phi.getIncomingBlock(Edge));
      });
  }
  remapInstructionsInBlocks(Blocks, Copies);
  B.CreateBr(Blocks.front());
  for (const auto [Old, New] : zip_equal(Own.Blocks, Blocks)) {
    const auto *Next = Plan.Stretches.find(Old->getSingleSuccessor());
    if (Next != Plan.Stretches.end())
      leave(*New, &Next->second);
    // Lanes that meet undefined behaviour must not take the others with them.
    else if (succ_empty(Old))
      leave(*New, nullptr);
  }
}

/// In a loop around a pause, a stretch may define one of its inputs anew.
void StretchBuilder::joinDefinitions() {
  for (Instruction *Input : Own.Inputs) {
    if (!Own.Blocks.contains(Input->getParent()))
      continue;
    auto *Anew = cast<Instruction>(Copies[Input]);
    SSAUpdater Versions;
    Versions.Initialize(Input->getType(), "");
    Versions.AddAvailableValue(Header, Restored.lookup(Input));
    Versions.AddAvailableValue(Anew->getParent(), Anew);
    for (Use *Each : to_vector(make_pointer_range(Anew->uses())))
      if (const auto *User = cast<Instruction>(Each->getUser());
          isa<PHINode>(User) || User->getParent() != Anew->getParent())
        Versions.RewriteUse(*Each);
  }
}

void StretchBuilder::annotateLoop() {
  LLVMContext &Context = B.getContext();
  const auto Property = [&](StringRef Name, Metadata *Value) {
    return MDNode::get(Context, {MDString::get(Context, Name), Value});
  };
  // A row of a block is too short for several vectors at a time.
  SmallVector<Metadata *> Properties = {
      nullptr,
      Property("llvm.loop.interleave.count",
               ConstantAsMetadata::get(B.getInt32(1))),
      MDNode::get(Context, MDString::get(Context, "llvm.loop.unroll.disable"))};
  if (Own.IsIndependent) {
    MDNode *Group = MDNode::getDistinct(Context, {});
    for (Instruction &I : instructions(*F))
      if (I.mayReadOrWriteMemory())
        I.setMetadata(LLVMContext::MD_access_group, Group);
    Properties.push_back(Property("llvm.loop.parallel_accesses", Group));
  }
  MDNode *Id = MDNode::getDistinct(Context, Properties);
  Id->replaceOperandWith(0, Id);
  Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, Id);
}

Function *StretchBuilder::build(uint64_t LocalBytes) {
  declare();
  openLoop(LocalBytes);
  if (any_of(Own.Blocks, [](const BasicBlock *Block) {
        return any_of(*Block, [](const Instruction &I) {
          return !runtimeName(I).empty();
        });
      }))
    callRuntime(B, "take_turn", B.getVoidTy(), {Thread});
  for (Instruction *Input : Own.Inputs)
    Copies[Input] = restore(Input);
  copyBlocks();
  joinDefinitions();
  annotateLoop();
  return F;
}

} // namespace

bool cutIntoStretches(Function &Thread, StacklessKernel &Kernel) {
  StretchPlan Plan(Thread);
  if (!Plan.isAffordable())
    return false;
  Plan.findInputs();
  Kernel.SlotBytes = Plan.SlotBytes;
  for (const auto &[First, Each] : Plan.Stretches) {
    const size_t Number = Each.State & StretchNumber;
    Kernel.Stretches.resize(std::max(Kernel.Stretches.size(), Number + 1));
    Kernel.Stretches[Number] = {
        StretchBuilder(Plan, Each).build(Kernel.LocalBytes), Each.Pause};
  }
  return true;
}

} // namespace warptidy::emulator
