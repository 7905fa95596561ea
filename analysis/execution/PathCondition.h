// Which threads are at a place in the kernel: the conditions that led there.

#ifndef WARPTIDY_ANALYSIS_EXECUTION_PATHCONDITION_H
#define WARPTIDY_ANALYSIS_EXECUTION_PATHCONDITION_H

#include "analysis/values/Algebra.h"
#include "clang/AST/Stmt.h"
#include <deque>

namespace warptidy {

/// A node of the tree of conditions. The root, which has no condition, is the
/// whole block. A null path is one that no thread takes.
struct PathCondition {
  const PathCondition *Parent = nullptr;
  Value Condition = nullptr;
  /// The condition in the source.
  const clang::Stmt *Cause = nullptr;
  /// The threads that may be here.
  ThreadSet Threads;
  /// No condition has a symbol, so all of Threads are here.
  bool Exact = true;
  /// The condition is that of a loop's first iteration, or of a later one.
  bool EntersLoop = false, RepeatsLoop = false;
  unsigned Depth = 0;

  /// The nodes with a condition, outermost first.
  llvm::SmallVector<const PathCondition *> steps() const;
  bool includes(Value Truth) const;
  bool descendsFrom(const PathCondition *Ancestor) const;
};

class PathTree {
public:
  explicit PathTree(Algebra &Values);

  const PathCondition *root() const { return &Nodes.front(); }
  const PathCondition *assume(const PathCondition *From, Value Condition,
                              const clang::Stmt *Cause);
  const PathCondition *assumeIteration(const PathCondition *From,
                                       Value Condition,
                                       const clang::Stmt *Cause, bool First);
  /// What must hold for a thread at \p Ancestor to reach \p Place.
  Value condition(const PathCondition *Place,
                  const PathCondition *Ancestor) const;

private:
  Algebra &Values;
  std::deque<PathCondition> Nodes;
};

} // namespace warptidy

#endif
