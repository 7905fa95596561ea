// Which wait completes an asynchronous copy of a commit group.
//
// A copy belongs to the group that its thread commits next, and a wait that
// leaves N groups pending completes it once N newer ones are committed. So the
// answer counts the thread's commits and waits from the copy on.

#ifndef WARPTIDY_ANALYSIS_QUERIES_COPIES_H
#define WARPTIDY_ANALYSIS_QUERIES_COPIES_H

#include "analysis/execution/Trace.h"

namespace warptidy {

/// Follows one copy through the steps of its thread.
class GroupCounter {
public:
  explicit GroupCounter(const MemoryAccess &Copy) : Groups(Copy.Completes) {}

  /// Whether \p Step, with \p Pending as its count, completes the copy.
  bool pass(const ProtocolStep &Step, int64_t Pending);

private:
  Completion Groups;
  /// Its own group is the first.
  int64_t Commits = 0;
};

/// What to take of a commit or a wait that only some runs have.
enum class IfOptional : uint8_t { Ignore, Pass, Avoid };

struct CopyEnd {
  /// Null if the copy is still in flight.
  const ProtocolStep *Wait = nullptr;
  /// What must hold in the copy's thread for that to be so.
  llvm::SmallVector<Value> Conditions;
};

/// The state of the copies that \p Threads start with \p Copy, at the position
/// \p Until of a run that also has \p Later.
CopyEnd endOfCopy(const KernelTrace &Trace, const MemoryAccess &Copy,
                  const ThreadSet &Threads, const MemoryAccess &Later,
                  unsigned Until, IfOptional Choice);

} // namespace warptidy

#endif
