// Which values and branches are the same for all threads of a block or a warp,
// whatever the block's shape, the input and the number of iterations.
//
// The engine follows a few runs exactly. This is the opposite: a coarse answer
// that holds for all of them, on which a repair can rest. Each local variable
// has one divergence, the greatest of the values assigned to it and of the
// conditions that lie between its declaration and those assignments. A walk of
// the body raises these until nothing changes. A parameter takes its callers'
// arguments if all callers are seen. A load is as uniform as its address if the
// memory is declared constant, or if barriers keep all writes away from it. No
// answer depends on the value of a macro or of a template argument.

#ifndef WARPTIDY_ANALYSIS_CONVERGENCE_UNIFORMITY_H
#define WARPTIDY_ANALYSIS_CONVERGENCE_UNIFORMITY_H

#include "analysis/convergence/CallGraph.h"
#include "analysis/convergence/MacroVariants.h"
#include "analysis/convergence/SourceWords.h"

namespace warptidy {

/// Which of the threads that are at one place may differ.
enum class Divergent : uint8_t { No, BetweenWarps, BetweenLanes };

/// For each kind of jump that leaves a statement, who may differ in taking it.
struct Jumps {
  std::optional<Divergent> Break, Continue, Return;
};

struct StatementFacts {
  /// Of an expression's value; for a loop, of its number of iterations.
  Divergent Value = Divergent::No;
  /// Of the branches and loops around it in its function, returns aside.
  Divergent Control = Divergent::No;
  /// Of the returns that may come before it.
  Divergent Returned = Divergent::No;
  Jumps Leaves;
};

class Uniformity {
public:
  Uniformity(CallGraph &Calls, const MacroVariants &Macros)
      : Calls(Calls), Macros(Macros) {}

  /// Everything diverges at a statement that lies outside the body.
  StatementFacts at(Spot Statement);
  /// Whether nothing but its initializer gives \p Local a value.
  bool isNeverChanged(const clang::VarDecl &Local,
                      const clang::FunctionDecl &Function);
  /// Whether the answers for \p Function leave out a `goto`, or branches that
  /// another build compiles.
  bool hasHiddenBranches(const clang::FunctionDecl &Function);
  /// Whether each execution of \p Statement is by all threads of the block.
  bool isReachedByWholeBlock(Spot Statement);

private:
  class Walker;
  struct FunctionFacts {
    FunctionFacts(const clang::FunctionDecl &Function,
                  const MacroVariants &Macros)
        : Conditional(Function, Macros) {}

    ConditionalText Conditional;
    llvm::DenseMap<const clang::Stmt *, StatementFacts> Statements;
    llvm::DenseSet<const clang::VarDecl *> Changed;
    bool HasGoto = false, IsComplete = false;
  };

  FunctionFacts &factsOf(const clang::FunctionDecl &Function);
  /// Whether all callers are seen, and \p Holds for each call.
  bool
  holdsAtCalls(const clang::FunctionDecl &Function,
               llvm::function_ref<bool(const clang::CallExpr &, Spot)> Holds);
  Divergent ofParameter(const clang::FunctionDecl &Function, unsigned Index);
  bool isThreadX(const clang::Expr &E, const clang::FunctionDecl &Function);
  bool hasOneRow(const clang::Expr &Block, const clang::FunctionDecl &Host);
  bool runsInOneRow(const clang::FunctionDecl &Function);
  /// Whether \p E, made from `threadIdx.x`, is the same in all lanes of a warp.
  bool numbersWarps(const clang::BinaryOperator &E,
                    const clang::FunctionDecl &Function);

  CallGraph &Calls;
  const MacroVariants &Macros;
  std::map<const clang::FunctionDecl *, FunctionFacts> Functions;
  /// The functions whose callers are being asked about, against recursion.
  llvm::DenseSet<const clang::FunctionDecl *> Asking;
  llvm::DenseMap<const clang::FunctionDecl *, bool> ThreadIndependent;
};

} // namespace warptidy

#endif
