// Cuts the code of one thread at its pauses. The code from one pause to the
// next becomes a function that loops over neighbouring threads, as Abi.h
// describes, which LLVM can then vectorise. A value that lives across a pause
// is computed again if that is cheap, and is otherwise kept in an array with a
// slot for each thread.

#ifndef WARPTIDY_EMULATOR_RETARGET_STRETCHES_H
#define WARPTIDY_EMULATOR_RETARGET_STRETCHES_H

#include "emulator/retarget/Stages.h"

namespace warptidy::emulator {

/// The parameters of a thread's function, which has no allocas. It takes
/// `threadIdx.x` from ThreadX, and the other registers from FirstLane.
enum ThreadParameter : unsigned { KernelArguments, FirstLane, ThreadX, Locals };

/// The thread's function starts with a call of this, and has one at each pause.
/// The arguments are the ThreadState, whether the lanes are independent in the
/// stretch that follows, and the site.
constexpr llvm::StringLiteral PauseName = "pause";

/// Fills in the stretches and the slots of \p Kernel, and leaves \p Thread
/// useless. Returns false if the code would grow too much.
bool cutIntoStretches(llvm::Function &Thread, StacklessKernel &Kernel);

} // namespace warptidy::emulator

#endif
