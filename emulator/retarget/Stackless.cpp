// A kernel whose threads wait only at plain barriers, at collectives of a warp
// and at the steps of lockstep needs no fibers. This brings the code of one
// thread into the form in which Stretches.h cuts it at those pauses.

#include "emulator/retarget/Communication.h"
#include "emulator/retarget/Stretches.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace warptidy::emulator {

static constexpr StringLiteral IndependentAttribute = "warptidy-independent";

static bool isPause(const Instruction &I) {
  return isPlainBarrier(I) ||
         is_contained({"step", "collective"}, runtimeName(I));
}

static bool takesSteps(const Settings &Chosen) {
  return Chosen.Order == Schedule::Lockstep && Chosen.Target.WarpSize > 1;
}

static bool canBeStackless(const Function &Kernel, const Settings &Chosen) {
  if (Chosen.Detects || Chosen.Debugs || Chosen.Order == Schedule::Random)
    return false;
  for (const Instruction &I : instructions(Kernel)) {
    if (const auto *Local = dyn_cast<AllocaInst>(&I);
        Local && !Local->isStaticAlloca())
      return false;
    if (takesSite(I) && !isPause(I) &&
        !is_contained({"texture", "surface", "printf", "assert", "trap",
                       "fence", "malloc", "free", "unsupported"},
                      runtimeName(I)))
      return false;
  }
  return count_if(instructions(Kernel), isPause) < StretchNumber;
}

void markIndependence(DeviceModule &Code) {
  for (const DeviceKernel &Kernel : Code.Kernels) {
    Function &F = *Kernel.Body;
    if (!takesSteps(Code.Chosen) || !canBeStackless(F, Code.Chosen))
      continue;
    for (Instruction *Start : conflictFreeStarts(F, isPause))
      if (Start)
        cast<CallInst>(Start)->addFnAttr(
            Attribute::get(F.getContext(), IndependentAttribute));
      else
        F.addFnAttr(IndependentAttribute);
  }
}

/// A copy of \p Entry with the kernel inlined, and with a ThreadParameter each.
static Function *threadOf(Function &Entry, const Function &Kernel) {
  IRBuilder<> B(Entry.getContext());
  Type *Pointer = B.getPtrTy();
  Function *Thread = Function::Create(
      FunctionType::get(B.getVoidTy(),
                        {Pointer, Pointer, B.getInt32Ty(), Pointer},
                        /*isVarArg=*/false),
      GlobalValue::InternalLinkage, "stretch." + Kernel.getName(),
      Entry.getParent());
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Thread));
  CallBase *Call = B.CreateCall(&Entry, Thread->getArg(KernelArguments));
  B.CreateRetVoid();
  InlineFunctionInfo Inlined;
  if (!InlineFunction(*Call, Inlined).isSuccess() ||
      !InlineFunction(*Inlined.InlinedCallSites.front(), Inlined).isSuccess()) {
    Thread->eraseFromParent();
    return nullptr;
  }
  stripDebugInfo(*Thread);
  return Thread;
}

static void useParameters(Function &Thread) {
  Value *Lane = Thread.getArg(FirstLane);
  for (Instruction &I : make_early_inc_range(instructions(Thread))) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load)
      continue;
    const Value *Address = Load->getPointerOperand()->stripPointerCasts();
    static_assert(offsetof(Registers, ThreadIdx) == 0);
    if (Address == Lane)
      Load->replaceAllUsesWith(Thread.getArg(ThreadX));
    else if (const auto *Own = dyn_cast<IntrinsicInst>(Address);
             Own && Own->getIntrinsicID() == Intrinsic::threadlocal_address)
      Load->replaceAllUsesWith(Lane);
  }
}

/// The numbers follow the source, as those of the sites do.
static void numberPauses(Function &Thread, bool StartsIndependent,
                         const Settings &Chosen) {
  SmallVector<CallInst *> Hooks;
  for (Instruction &I : instructions(Thread))
    if (isPause(I))
      Hooks.push_back(cast<CallInst>(&I));
  IRBuilder<> B(&Thread.front(), Thread.front().getFirstNonPHIOrDbgOrAlloca());
  ThreadState Number = 0;
  const auto Pause = [&](ThreadState Wait, bool IsIndependent, Value *At) {
    CallInst *Call = callRuntime(
        B, PauseName, B.getVoidTy(),
        {B.getInt16(Number++ | Wait), B.getInt1(IsIndependent), At});
    // Lanes at one place in the source must stay at one place in the code.
    Call->setCannotDuplicate();
    Call->setCannotMerge();
  };
  Pause(0, StartsIndependent, ConstantPointerNull::get(B.getPtrTy()));
  for (CallInst *Hook : Hooks) {
    B.SetInsertPoint(Hook);
    const bool IsIndependent = Hook->hasFnAttr(IndependentAttribute);
    Value *At = Hook->getArgOperand(0);
    if (isPlainBarrier(*Hook)) {
      Pause(WaitsAtBarrier, IsIndependent, At);
      Hook->replaceAllUsesWith(B.getInt32(0));
    } else if (runtimeName(*Hook) == "collective") {
      callRuntime(B, "offer", B.getVoidTy(),
                  SmallVector<Value *>(drop_begin(Hook->args())));
      Pause(WaitsForLanes, IsIndependent, At);
      if (!Hook->use_empty())
        Hook->replaceAllUsesWith(callRuntime(B, "collected", Hook->getType()));
    } else if (takesSteps(Chosen)) {
      Pause(0, IsIndependent, At);
    }
    Hook->eraseFromParent();
  }
}

/// LLVM vectorises the loop over the threads only if it has no other inside,
/// and a local array becomes registers only if its indices are constants.
static void unrollShortLoops(Function &Thread) {
  constexpr size_t LargestUnrolled = 1024;
  runPasses(Thread, "sroa,early-cse,simplifycfg,loop(loop-rotate)");
  {
    DominatorTree Dominators(Thread);
    LoopInfo Loops(Dominators);
    const TargetLibraryInfoImpl Functions(
        Thread.getParent()->getTargetTriple());
    TargetLibraryInfo Library(Functions);
    AssumptionCache Assumptions(Thread);
    ScalarEvolution Counts(Thread, Library, Assumptions, Dominators, Loops);
    for (Loop *Each : Loops.getLoopsInPreorder()) {
      size_t Size = 0;
      for (const BasicBlock *Block : Each->blocks())
        Size += Block->size();
      Size *= Counts.getSmallConstantTripCount(Each);
      if (Each->isInnermost() && Size && Size <= LargestUnrolled)
        addStringMetadataToLoop(Each, "llvm.loop.unroll.full");
    }
  }
  runPasses(Thread, "loop(loop-unroll-full),sroa,early-cse,simplifycfg,adce");
  // A loop around a pause is none in the stretches.
  for (BasicBlock &Block : Thread)
    Block.getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
}

/// Returns the bytes that the allocas take, behind the parameter Locals.
static uint64_t gatherLocals(Function &Thread) {
  uint64_t Bytes = 0;
  Align Strictest;
  for (Instruction &I : make_early_inc_range(instructions(Thread)))
    if (I.isLifetimeStartOrEnd())
      I.eraseFromParent();
  for (Instruction &I : make_early_inc_range(Thread.front())) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    if (!Local)
      continue;
    Strictest = std::max(Strictest, Local->getAlign());
    Bytes = alignTo(Bytes, Local->getAlign());
    IRBuilder<> B(Local);
    Local->replaceAllUsesWith(
        B.CreatePtrAdd(Thread.getArg(Locals), B.getInt64(Bytes)));
    Bytes += *Local->getAllocationSize(Thread.getDataLayout());
    Local->eraseFromParent();
  }
  return alignTo(Bytes, Strictest);
}

StacklessKernel makeStackless(Function &Entry, const Function &Kernel,
                              const Settings &Chosen) {
  Function *Thread =
      canBeStackless(Kernel, Chosen) ? threadOf(Entry, Kernel) : nullptr;
  if (!Thread)
    return {};
  useParameters(*Thread);
  numberPauses(*Thread, Kernel.hasFnAttribute(IndependentAttribute), Chosen);
  unrollShortLoops(*Thread);
  StacklessKernel Result{.LocalBytes = gatherLocals(*Thread)};
  const bool IsCut = cutIntoStretches(*Thread, Result);
  Thread->eraseFromParent();
  return IsCut ? Result : StacklessKernel();
}

} // namespace warptidy::emulator
