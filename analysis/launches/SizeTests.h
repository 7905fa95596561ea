// The places where host code may refuse a size for its form: a remainder, a
// mask, an equality or a `switch`. They can lie anywhere that the size goes, so
// all numbers that flow into each other count as one, in whatever order.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_SIZETESTS_H
#define WARPTIDY_ANALYSIS_LAUNCHES_SIZETESTS_H

#include "analysis/launches/HostValues.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace warptidy {

class SizeTests {
public:
  struct Test {
    const clang::Stmt *Where;
    const clang::FunctionDecl *Function;
  };

  SizeTests(clang::ASTContext &AST, const HostValues &Host);

  /// Whether \p Matters holds for a test of a number that \p Size is made of.
  bool any(const clang::Expr *Size,
           llvm::function_ref<bool(const Test &)> Matters) const;

private:
  class Collector;
  /// Variables, fields, and functions for their results.
  using Holders = llvm::SmallVector<const clang::Decl *, 4>;

  Holders holdersOf(const clang::Expr *E) const;
  void addHolders(const clang::Expr &E, Holders &All) const;

  const HostValues &Host;
  llvm::DenseSet<const clang::Decl *> Counters;
  llvm::EquivalenceClasses<const clang::Decl *> Flows;
  /// By the leader of their class.
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<Test, 1>> Tests;
};

} // namespace warptidy

#endif
