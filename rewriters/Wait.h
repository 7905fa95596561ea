// A wait that a repair would add, and its effect on a trace.

#ifndef WARPTIDY_REWRITERS_WAIT_H
#define WARPTIDY_REWRITERS_WAIT_H

#include "rewriters/Executions.h"

namespace warptidy {

struct Wait {
  enum KindTy : uint8_t {
    Before,
    /// Between the right side of an assignment and the rest of it, or between
    /// the condition of an `if` and its arms.
    Inside,
    After,
  };
  Spot At;
  KindTy Kind;

  using Key = std::pair<Spot::Key, KindTy>;
  Key key() const { return {At.key(), Kind}; }
};

/// Whether \p S is a statement that only waits for the whole block.
bool isPlainBarrier(const clang::Stmt &S, const clang::FunctionDecl &Function);

/// The right side of an assignment of any kind, or the condition of an `if`.
const clang::Expr *assignedValue(const clang::Stmt &S);

llvm::ArrayRef<MemoryAccess> accessesIn(const KernelTrace &Trace,
                                        const Statement &Executed);

/// Whether \p Read would move ahead of a wait inside \p Assignment.
bool isHoisted(const KernelTrace &Trace, const Statement &Assignment,
               const MemoryAccess &Read);

/// Changes \p Trace to what it would be with \p New in the source.
void insertWaits(KernelTrace &Trace, llvm::ArrayRef<Wait> New, bool WholeBlock);

} // namespace warptidy

#endif
