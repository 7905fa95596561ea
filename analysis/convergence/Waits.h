// Where code may wait for other threads, through any depth of calls.

#ifndef WARPTIDY_ANALYSIS_CONVERGENCE_WAITS_H
#define WARPTIDY_ANALYSIS_CONVERGENCE_WAITS_H

#include "analysis/convergence/SourceIndex.h"
#include "analysis/convergence/Uniformity.h"

namespace warptidy {

struct WaitKinds {
  /// For the whole block.
  bool Barrier = false;
  /// For the lanes of a mask.
  bool Warp = false;
  /// For threads that the code picks: a named barrier, a lock, a polled flag.
  bool Protocol = false;

  WaitKinds &operator|=(WaitKinds Other) {
    Barrier |= Other.Barrier;
    Warp |= Other.Warp;
    Protocol |= Other.Protocol;
    return *this;
  }
};

/// A call that cannot be followed may wait for the block or for a warp.
class Waits {
public:
  explicit Waits(Uniformity &Levels) : Levels(Levels) {}

  /// Of \p S itself, such as a call and its callee, less its operands.
  WaitKinds at(const clang::Stmt &S);
  WaitKinds in(const clang::Stmt *S);
  WaitKinds inBodyOf(const clang::FunctionDecl &Function);
  /// Who may differ in reaching the barriers of \p Function and its callees,
  /// leaving out what lies in \p Ignored or behind it.
  Divergent ofBarriers(const clang::FunctionDecl &Function,
                       clang::SourceLocation Ignored = {});

private:
  WaitKinds ofCallee(const clang::FunctionDecl *Callee);

  Uniformity &Levels;
  llvm::DenseMap<const clang::FunctionDecl *, WaitKinds> Callees, Bodies;
  llvm::DenseMap<const clang::FunctionDecl *, Divergent> Barriers;
};

/// The analyses that hold for every run, of one translation unit.
struct Convergence {
  Convergence(clang::ASTContext &AST, const UnitFacts &Facts)
      : Calls(AST, Facts), Macros(AST), Index(AST) {}

  CallGraph Calls;
  MacroVariants Macros;
  SourceIndex Index;
  Uniformity Levels{Calls, Macros};
  Waits Waiting{Levels};
};

} // namespace warptidy

#endif
