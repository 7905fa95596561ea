// Finds the accesses through which the lanes of a warp may communicate between
// two barriers. Lockstep needs to hold lanes back only at those.

#ifndef WARPTIDY_EMULATOR_RETARGET_COMMUNICATION_H
#define WARPTIDY_EMULATOR_RETARGET_COMMUNICATION_H

#include "emulator/retarget/Stages.h"
#include "llvm/Analysis/LoopInfo.h"

namespace warptidy::emulator {

struct MemoryAccess {
  llvm::Instruction *At;
  llvm::Value *Address, *Size;
  llvm::Align Alignment;
  /// Of Site::Flag.
  uint32_t Flags;
  /// Null unless it is a plain store.
  llvm::Value *Stored = nullptr;
};

/// The accesses of \p F that may reach memory other than the thread's own, in
/// the order of its blocks.
std::vector<MemoryAccess> accessesOf(llvm::Function &F);

/// Whether every lane of the warp that gets here waits for all the others.
bool isBlockBarrier(const llvm::Instruction &I);
/// Whether it is a `__syncthreads`, with no vote and no number.
bool isPlainBarrier(const llvm::Instruction &I);

/// Adds Site::Steps to each access that can follow, with no barrier or step
/// between, another that it may conflict with. If every lane waits there for
/// those behind it, all that came before is complete in the whole warp, as in
/// lockstep.
///
/// A loop with no conflict of its own takes one step before it instead. Returns
/// the blocks that must end with such a step.
llvm::SmallSetVector<llvm::BasicBlock *, 4>
markCommunication(llvm::Function &F, bool IsKernel, const llvm::LoopInfo &Loops,
                  llvm::MutableArrayRef<MemoryAccess> Accesses);

/// The pauses of \p Kernel, and null for its start, from which up to the next
/// pauses no two accesses may conflict, even on different paths. So it makes no
/// difference there how the lanes interleave.
llvm::SmallVector<llvm::Instruction *>
conflictFreeStarts(llvm::Function &Kernel,
                   llvm::function_ref<bool(const llvm::Instruction &)> IsPause);

/// The instructions that follow a plain barrier, or the start, from which any
/// path may write shared memory before it comes to the next one.
llvm::DenseSet<const llvm::Instruction *>
besideSharedWrites(llvm::Function &Kernel);

} // namespace warptidy::emulator

#endif
