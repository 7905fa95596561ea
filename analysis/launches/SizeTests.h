// The places where host code may refuse a size for its form: a remainder, a
// mask, an equality, a computed bound, a `switch`, or code that is not
// followed. They can lie anywhere that the size goes, so all numbers that flow
// into each other count as one.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_SIZETESTS_H
#define WARPTIDY_ANALYSIS_LAUNCHES_SIZETESTS_H

#include "analysis/launches/HostFacts.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace warptidy {

class SizeTests {
public:
  struct Place {
    const clang::Stmt *Where;
    /// Null outside any function.
    const clang::FunctionDecl *Function;
  };

  SizeTests(clang::ASTContext &AST, const HostValues &Host);

  /// Whether a number that \p Size is made of may be tested before \p Launched,
  /// in a way that \p Facts lack.
  bool mayRefuse(const clang::Expr *Size, const Place &Launched,
                 const HostFacts &Facts) const;

private:
  class Collector;
  class Order;
  /// Variables, fields, and functions for their results.
  using Holders = llvm::SmallVector<const clang::Decl *, 4>;
  using Places =
      llvm::DenseMap<const clang::Decl *, llvm::SmallVector<Place, 1>>;

  Holders holdersOf(const clang::Expr *E) const;
  void addHolders(const clang::Expr &E, Holders &All) const;

  const clang::SourceManager &Sources;
  const HostValues &Host;
  llvm::DenseSet<const clang::Decl *> Counters;
  llvm::EquivalenceClasses<const clang::Decl *> Flows;
  /// By the leader of their class.
  Places Tests;
  /// By their callee.
  Places Calls;
};

} // namespace warptidy

#endif
