// A read of shared memory in a loop is where tiled kernels spend their time. So
// its hook is called only if the read cannot go into the block's ReadLog.

#include "emulator/ReadLog.h"
#include "emulator/retarget/Stages.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace warptidy::emulator {
namespace {

class ReadLogger {
public:
  explicit ReadLogger(Function &Kernel);
  void bypass(const LoggableRead &Read);

private:
  Value *field(Value *Record, uint64_t Offset) {
    return B.CreateConstGEP1_64(B.getInt8Ty(), Record, Offset);
  }
  Value *load(Type *T, Value *Record, uint64_t Offset) {
    return B.CreateLoad(T, field(Record, Offset));
  }
  void require(Value *Condition, BasicBlock *Otherwise);
  void addEntry(Value *At, Value *Offset, uint64_t Size, BasicBlock *IfFull);

  IRBuilder<> B;
  Value *Shared, *Thread, *Log, *States, *Bytes, *LastSeen;
};

/// Calls the hook, but keeps the registers, so that the loop around it can have
/// them all.
Function *sparingCallerOf(Function &Hook) {
  const std::string Name = ("sparing." + Hook.getName()).str();
  if (Function *Known = Hook.getParent()->getFunction(Name))
    return Known;
  IRBuilder<> B(Hook.getContext());
  Function *Caller =
      Function::Create(Hook.getFunctionType(), GlobalValue::InternalLinkage,
                       Name, Hook.getParent());
  Caller->setCallingConv(CallingConv::PreserveMost);
  Caller->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Caller));
  B.CreateRet(B.CreateCall(
      &Hook, SmallVector<Value *>(make_pointer_range(Caller->args()))));
  return Caller;
}

ReadLogger::ReadLogger(Function &Kernel)
    : B(&Kernel.front(), Kernel.front().getFirstNonPHIOrDbgOrAlloca()) {
  Type *Pointer = B.getPtrTy(), *Number = B.getInt64Ty();
  Value *Lane = callRuntime(B, "lane", Pointer);
  Shared = load(Number, Lane, offsetof(Registers, Shared));
  Thread = B.CreateZExt(load(B.getInt16Ty(), Lane, offsetof(Registers, Index)),
                        Number);
  Log = load(Pointer, Lane, offsetof(Registers, Reads));
  States = load(Pointer, Log, offsetof(ReadLog, States));
  Bytes = load(Number, Log, offsetof(ReadLog, Bytes));
  LastSeen = B.CreateGEP(
      Pointer, load(Pointer, Log, offsetof(ReadLog, LastSeen)), Thread);
}

void ReadLogger::require(Value *Condition, BasicBlock *Otherwise) {
  BasicBlock *Then =
      BasicBlock::Create(B.getContext(), "", Otherwise->getParent(), Otherwise);
  B.CreateCondBr(Condition, Then, Otherwise,
                 MDBuilder(B.getContext()).createLikelyBranchWeights());
  B.SetInsertPoint(Then);
}

void ReadLogger::addEntry(Value *At, Value *Offset, uint64_t Size,
                          BasicBlock *IfFull) {
  Value *Next = load(B.getPtrTy(), Log, offsetof(ReadLog, Next));
  require(
      B.CreateICmpULT(Next, load(B.getPtrTy(), Log, offsetof(ReadLog, End))),
      IfFull);
  // The fields after the site are stored as one.
  const auto Placed = [&](Value *Field, size_t Position) {
    return B.CreateShl(Field, 8 * (Position - offsetof(LoggedRead, Offset)));
  };
  Value *Tag = B.CreateOr(Placed(Thread, offsetof(LoggedRead, Thread)),
                          Placed(B.getInt64(Size), offsetof(LoggedRead, Size)));
  B.CreateStore(At, field(Next, offsetof(LoggedRead, At)));
  B.CreateStore(B.CreateAdd(Tag, Offset),
                field(Next, offsetof(LoggedRead, Offset)));
  B.CreateStore(field(Next, sizeof(LoggedRead)),
                field(Log, offsetof(ReadLog, Next)));
}

void ReadLogger::bypass(const LoggableRead &Read) {
  CallInst &Hook = *Read.Hook;
  Hook.setCalledFunction(sparingCallerOf(*Hook.getCalledFunction()));
  Hook.setCallingConv(CallingConv::PreserveMost);
  Value *At = Hook.getArgOperand(0), *Address = Hook.getArgOperand(1);
  const uint64_t Size =
      cast<ConstantInt>(Hook.getArgOperand(2))->getZExtValue();
  BasicBlock *Before = Hook.getParent();
  BasicBlock *Slow = Before->splitBasicBlock(&Hook);
  BasicBlock *After = Slow->splitBasicBlock(Hook.getNextNode());
  Before->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Before);
  B.SetCurrentDebugLocation(Hook.getDebugLoc());

  // The rotation makes a misaligned offset huge.
  Type *Number = B.getInt64Ty();
  Value *Offset = B.CreateSub(B.CreatePtrToInt(Address, Number), Shared);
  Value *Shift = B.getInt64(Log2_64(Size));
  Value *Element =
      B.CreateIntrinsic(Number, Intrinsic::fshr, {Offset, Offset, Shift});
  require(B.CreateICmpULT(Element, B.CreateLShr(Bytes, Shift)), Slow);

  const unsigned StateBits = 8 * divideCeil(Size, 4);
  Type *StateType = B.getIntNTy(StateBits);
  Value *Own = Size < 4 ? B.CreatePtrAdd(States, B.CreateLShr(Offset, 2))
                        : B.CreateGEP(StateType, States, Element);
  Value *Settled =
      B.getInt(APInt::getSplat(StateBits, APInt(8, ReadLog::Settled)));
  require(B.CreateICmpEQ(B.CreateAnd(B.CreateLoad(StateType, Own), Settled),
                         Settled),
          Slow);

  if (Read.NeedsEntry) {
    addEntry(At, Offset, Size, Slow);
    B.CreateStore(load(StateType, Log, offsetof(ReadLog, Stamp)), Own);
  }
  B.CreateStore(At, LastSeen);
  BasicBlock *Fast = B.CreateBr(After)->getParent();

  B.SetInsertPoint(After, After->begin());
  PHINode *Loaded = B.CreatePHI(Hook.getType(), 2);
  Hook.replaceAllUsesWith(Loaded);
  Loaded->addIncoming(&Hook, Slow);
  Loaded->addIncoming(B.getInt32(0), Fast);
}

} // namespace

void logReadsInline(Function &Kernel, ArrayRef<LoggableRead> Reads) {
  ReadLogger Logger(Kernel);
  for (const LoggableRead &Each : Reads)
    Logger.bypass(Each);
}

} // namespace warptidy::emulator
