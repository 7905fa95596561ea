// Rewrites code that only some threads run so that all of them reach its
// barriers. Each branch, loop and early exit on the way to a barrier becomes a
// flag, and the code between barriers is guarded piece by piece. Every thread
// still runs the statements that it ran, in the same order.

#ifndef WARPTIDY_REWRITERS_BRANCHSPLIT_H
#define WARPTIDY_REWRITERS_BRANCHSPLIT_H

#include "rewriters/Draft.h"
#include "rewriters/Jumps.h"
#include "rewriters/Pieces.h"
#include "rewriters/Wait.h"

namespace warptidy {

/// The statements that a split rewrites.
struct SplitRegion {
  /// A branch or a loop; or an early exit, and the rest of its block.
  llvm::SmallVector<const clang::Stmt *> Statements;
  /// The block that the exit leaves, if that is what it is.
  const clang::CompoundStmt *Left = nullptr;

  clang::SourceRange range() const {
    return {Statements.front()->getBeginLoc(), Statements.back()->getEndLoc()};
  }
};

/// What must be split for all threads to reach \p Inside, which the condition
/// of
/// \p Split keeps some of them from. Nothing if that is in another function.
std::optional<SplitRegion> regionOf(const PathCondition &Split, Spot Inside,
                                    SourceEditor &Editor);

class BranchSplit {
public:
  BranchSplit(Draft &Work, const clang::FunctionDecl &Function,
              SplitRegion Region);

  /// Asks for a new barrier in the region.
  void addBarrier(const Wait &New, std::string Text);
  /// The error says why the region cannot be split; the draft is then spoilt.
  llvm::Error apply();

private:
  /// How the statements of one block are guarded.
  struct Context {
    /// An expression; empty while all threads take part.
    std::string Guard;
    /// The jump that ends the block, if any may stand in it; and for a loop's
    /// body, the flag that keeps a thread in the loop.
    std::optional<clang::Stmt::StmtClass> Ends = {};
    std::string LoopFlag = {};
  };
  using Statements = llvm::ArrayRef<const clang::Stmt *>;

  bool isBarrier(const clang::Stmt &S) const;
  /// Whether a barrier, old or new, stands in \p S or in what it calls.
  bool holdsBarrier(const clang::Stmt &S) const;
  const std::string *added(const clang::Stmt &S, Wait::KindTy Kind) const;
  /// Whether \p S ends a piece.
  bool cuts(const clang::Stmt &S) const;

  llvm::Error checkText() const;
  llvm::Error checkWarpWaits();
  llvm::Error checkOrder();

  llvm::Expected<Pieces>
  splitBlock(Statements Body, clang::SourceLocation Start, Context Within);
  llvm::Expected<Pieces> splitArm(const clang::Stmt &Arm, Context Within);
  llvm::Expected<Pieces> splitStatement(const clang::Stmt &S,
                                        const std::string &Guard);
  llvm::Expected<Pieces> splitBranch(const clang::IfStmt &If,
                                     const std::string &Guard);
  llvm::Expected<Pieces> splitLoop(const clang::Stmt &Whole,
                                   const std::string &Guard);
  /// Narrows the guard of \p Within to the threads that stay.
  llvm::Expected<Pieces> splitExit(const clang::Stmt &S, Context &Within);
  llvm::Expected<Pieces> splitAssignment(const clang::Stmt &S,
                                         const std::string &Guard);
  bool mayRunInAllThreads(const clang::ForStmt &For);
  /// Whether a declaration of \p Arm would change a name's meaning outside it.
  bool needsOwnScope(const clang::Stmt &Arm) const;

  Draft &Work;
  SourceEditor &Editor;
  const clang::FunctionDecl &Function;
  SplitRegion Region;
  std::map<Wait::Key, std::string> Added;
  /// The declarations that have left their guard.
  llvm::DenseSet<const clang::Stmt *> Hoisted;
};

} // namespace warptidy

#endif
