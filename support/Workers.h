// Runs each job in a process of its own, so that a crash or a hang, Clang's own
// included, costs that job only.

#ifndef WARPTIDY_SUPPORT_WORKERS_H
#define WARPTIDY_SUPPORT_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>

namespace warptidy {

struct WorkerLimits {
  unsigned Processes = 1;
  unsigned Seconds = 0;
};

/// Why a job has no answer, if it ran out of time.
struct TimeLimitError : llvm::ErrorInfo<TimeLimitError, llvm::StringError> {
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

/// Calls \p Work with each number below \p Jobs in a forked process, and then
/// \p Done in this one, in any order, with its answer or with why there is
/// none.
void runInWorkers(
    size_t Jobs, WorkerLimits Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace warptidy

#endif
