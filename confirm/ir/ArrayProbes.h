// The probes that watch one array: for accesses outside it, or for reads of
// bytes that nothing has written.

#ifndef WARPTIDY_CONFIRM_IR_ARRAYPROBES_H
#define WARPTIDY_CONFIRM_IR_ARRAYPROBES_H

#include "confirm/ir/Kernel.h"
#include "confirm/ir/PtxCall.h"

namespace warptidy::device {

/// \p AddSite gives the code of a site that the finding is about.
llvm::Error watchArray(llvm::Instruction &Step, const PtxCall &Ptx,
                       const Target &Wanted,
                       llvm::function_ref<llvm::Value *(ProbeSite)> AddSite);

/// The generic address, in 64 bits.
llvm::Value *asNumber(llvm::IRBuilderBase &B, llvm::Value *Address);

} // namespace warptidy::device

#endif
