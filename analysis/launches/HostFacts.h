// What the host code guarantees at a launch, as formulas over the kernel's
// parameters: the conditions around it, the assertions and refusals before it,
// and how its grid and its block follow from its arguments.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_HOSTFACTS_H
#define WARPTIDY_ANALYSIS_LAUNCHES_HOSTFACTS_H

#include "analysis/launches/HostValues.h"
#include "analysis/launches/Launch.h"

namespace warptidy {

/// A condition that had a known outcome on the way to a launch.
struct HostGuard {
  /// Null once a label lets control come by another way.
  const clang::Expr *Test;
  bool Outcome;
  /// From here on.
  clang::SourceLocation Since;
  /// In a list of guards: the number of those up to the last that compares with
  /// a size, from this one back. Set when a launch first needs it.
  mutable std::optional<unsigned> UpToLastBound = {};
};

/// Whether control cannot come out at the end of \p S.
bool leaves(const clang::Stmt *S);
/// What holds after \p S, if it is an assertion or an `if` that leaves.
void addGuardsAfter(const clang::Stmt &S,
                    llvm::SmallVectorImpl<HostGuard> &Guards);

class HostFacts {
public:
  HostFacts(const HostValues &Host, const HostValues::Assumptions &Known,
            clang::SourceLocation Where,
            llvm::ArrayRef<const clang::Expr *> Arguments)
      : Host(Host), Known(Known), Where(Where), Arguments(Arguments) {}

  std::set<Formula> collect(llvm::ArrayRef<HostGuard> Guards,
                            const clang::Expr *Grid, const clang::Expr *Block);
  /// Empty if \p Bytes is null, or cannot be expressed.
  Formula sharedBytes(const clang::Expr *Bytes, const clang::Expr *Block);
  /// The `cap` of a block whose width is `min(argument, cap)`, where nothing
  /// rounds the argument.
  std::optional<int64_t> capOfWidth(const clang::Expr *Block);
  /// Whether the formulas so far say what \p Operation computes.
  bool expresses(const clang::Stmt *Operation) const {
    return llvm::is_contained(Expressed, Operation);
  }

private:
  /// The parameters of the helper, such as `divUp`, whose body is being read.
  using Bindings = llvm::SmallDenseMap<const clang::VarDecl *, Formula, 2>;
  struct Context {
    /// Where the expression is evaluated.
    clang::SourceLocation At;
    const Bindings *Bound = nullptr;
  };

  // Each gives an empty formula for what it cannot express.
  Formula of(const clang::Expr *E, Context In,
             std::optional<unsigned> Axis = std::nullopt);
  /// The same for all of a fact. If that is lost, its parts express nothing.
  Formula ofWhole(const clang::Expr *E, Context In,
                  std::optional<unsigned> Axis = std::nullopt);
  Formula ofVariable(const clang::VarDecl &Variable, Context In,
                     std::optional<unsigned> Axis);
  Formula ofOperator(const clang::BinaryOperator &Binary, Context In);
  Formula ofCall(const clang::CallExpr &Call, Context In);
  void addGuard(const HostGuard &Guard, std::set<Formula> &Facts);

  const HostValues &Host;
  const HostValues::Assumptions &Known;
  clang::SourceLocation Where;
  llvm::ArrayRef<const clang::Expr *> Arguments;
  unsigned Effort = 0;
  llvm::SmallVector<const clang::Stmt *> Expressed;
  /// While it is set, the variables that give its extents stand for those.
  const clang::Expr *Shape = nullptr;
};

} // namespace warptidy

#endif
