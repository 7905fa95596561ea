// Marks the host's calls that an experiment is to make fail.

#ifndef WARPTIDY_CONFIRM_IR_MARKCALLS_H
#define WARPTIDY_CONFIRM_IR_MARKCALLS_H

#include "confirm/ir/Kernel.h"

namespace warptidy::device {

struct CallPlace {
  Span Line;
  unsigned Column;
  int64_t Number;
};

/// Brackets the calls at each of \p Places with marks for the recorder, which
/// carry the place's number.
void markCalls(llvm::Module &Host, llvm::ArrayRef<CallPlace> Places);

} // namespace warptidy::device

#endif
