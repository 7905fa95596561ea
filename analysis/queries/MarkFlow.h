// Follows undefined values through the arithmetic and the shuffles of a block.

#ifndef WARPTIDY_ANALYSIS_QUERIES_MARKFLOW_H
#define WARPTIDY_ANALYSIS_QUERIES_MARKFLOW_H

#include "analysis/queries/Scenario.h"

namespace warptidy {

/// Says where a value became undefined. It is 0 for any other value.
using Mark = int32_t;
/// For each thread; empty if all are 0.
using Marks = llvm::SmallVector<Mark, 0>;

class MarkFlow {
public:
  MarkFlow(const KernelTrace &Trace, Scenario &Block);

  /// Must precede the questions about what is made from \p Subject.
  void mark(Value Subject, unsigned Thread, Mark Own);
  /// A thread has a mark only if its value is surely undefined.
  Marks marksOf(Value Subject);
  Marks storedBy(const MemoryAccess &Store);
  /// The threads that surely make \p Store, and do not then replace its value.
  ThreadSet keptFrom(const MemoryAccess &Store);

  /// Counts a pass over the block against the budget.
  void spend() { Work += Trace.threads(); }
  bool isSpent() const;

private:
  bool isOpen(Value Subject) const;
  Marks follow(Value Subject, llvm::SmallVectorImpl<Value> &Missing);

  const KernelTrace &Trace;
  Scenario &Block;
  llvm::DenseMap<Value, Marks> Known;
  llvm::DenseMap<Value, const WarpCall *> Shuffles;
  uint64_t Work = 0;
};

} // namespace warptidy

#endif
