// The compiled calls of each function of the user's, and whether there are
// more.

#ifndef WARPTIDY_ANALYSIS_CONVERGENCE_CALLGRAPH_H
#define WARPTIDY_ANALYSIS_CONVERGENCE_CALLGRAPH_H

#include "analysis/UnitFacts.h"
#include "analysis/convergence/Spot.h"

namespace warptidy {

enum class Callers : uint8_t {
  /// callsOf() lists them all.
  Seen,
  /// There may be more, in code that could not be searched.
  Unknown,
  /// Its name stands in another file, or in text that was not compiled.
  Elsewhere,
  /// It is virtual, or its address is taken.
  Indirect,
};

/// All instantiations of a template count as one function, since they share
/// their text.
class CallGraph {
public:
  CallGraph(clang::ASTContext &AST, const UnitFacts &Facts);

  /// Each is a CallExpr; for a kernel, a launch.
  llvm::ArrayRef<Spot> callsOf(const clang::FunctionDecl &Function) const;
  Callers callersOf(const clang::FunctionDecl &Function);
  /// \p Function and the device code that leads to it, in each instantiation.
  std::vector<const clang::FunctionDecl *>
  withCallers(const clang::FunctionDecl &Function) const;
  /// \p Statement as each instantiation of its function has it.
  llvm::SmallVector<Spot> instancesOf(Spot Statement) const;
  /// Whether \p Name stands in text of the unit that was not compiled.
  bool hasUnexplainedMention(llvm::StringRef Name) const;

private:
  struct Node {
    llvm::SmallVector<const clang::FunctionDecl *, 1> Instances;
    std::vector<Spot> Calls;
    std::optional<Callers> Known;
  };

  const Node &nodeOf(const clang::FunctionDecl &Function) const;
  /// A lambda in a variable that serves only to call it.
  bool isLocalLambda(const clang::FunctionDecl &Function) const;
  Callers searchOtherFiles(const clang::FunctionDecl &Function) const;

  clang::ASTContext &AST;
  const UnitFacts &Facts;
  std::map<clang::SourceLocation, Node> Nodes;
  /// Where the names that the compiler has resolved are spelled.
  llvm::DenseSet<clang::SourceLocation> Explained;
};

} // namespace warptidy

#endif
