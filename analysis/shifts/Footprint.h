// What an operand reads and writes, to tell whether it may be evaluated twice
// or in another order.

#ifndef WARPTIDY_ANALYSIS_SHIFTS_FOOTPRINT_H
#define WARPTIDY_ANALYSIS_SHIFTS_FOOTPRINT_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace warptidy {

/// A local number or pointer that only its own name can reach.
bool isPrivate(const clang::VarDecl &Variable);

class Footprint {
public:
  explicit Footprint(const clang::Stmt &Code) { add(&Code, 0); }

  /// Counts \p Place as read, as the target of a compound assignment is.
  void read(const clang::Expr &Place);
  bool writes() const { return !Writes.empty(); }
  bool commutesWith(const Footprint &Other) const;

private:
  void add(const clang::Stmt *Code, unsigned Depth);
  void addCall(const clang::FunctionDecl *Callee, unsigned Depth);

  /// Private variables; null stands for all other memory.
  llvm::SmallPtrSet<const clang::VarDecl *, 4> Reads, Writes;
};

} // namespace warptidy

#endif
