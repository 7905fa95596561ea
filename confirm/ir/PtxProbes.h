// The probes for what only PTX has: its accesses, asynchronous copies,
// mbarriers and barriers with a count.

#ifndef WARPTIDY_CONFIRM_IR_PTXPROBES_H
#define WARPTIDY_CONFIRM_IR_PTXPROBES_H

#include "confirm/ir/PtxCall.h"
#include "confirm/job/Job.h"
#include "llvm/Support/Error.h"

namespace warptidy::device {

/// The first and third argument of the probe for an access.
struct WatchedSite {
  llvm::Value *Code, *Base;
};

/// Gives nothing if the finding is not about that access. The object may be
/// null.
using AccessChooser = llvm::function_ref<std::optional<WatchedSite>(
    ProbeSite::KindTy Kind, llvm::Value *Object)>;

/// Puts probes around the accesses that \p Choose picks.
void watchPtxAccesses(const PtxCall &Ptx, AccessChooser Choose);

/// Bounds its waits, and tells the probes which copies they end. \p AddBarrier
/// gives the code of a new site. It may erase the call, and fails if an
/// experiment cannot run it safely.
llvm::Error guardPtxWaits(const PtxCall &Ptx,
                          llvm::function_ref<llvm::Value *()> AddBarrier);

} // namespace warptidy::device

#endif
