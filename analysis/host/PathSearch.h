// One question about what can run after a place in a function, asked for many
// places. A search goes no further than to where an earlier one has been, so
// together they take about as long as one pass over the function.

#ifndef WARPTIDY_ANALYSIS_HOST_PATHSEARCH_H
#define WARPTIDY_ANALYSIS_HOST_PATHSEARCH_H

#include "clang/Analysis/CFG.h"
#include <map>

namespace warptidy {

class PathSearch {
public:
  enum class Step : uint8_t { Continue, EndPath, Found };
  using Visitor = llvm::function_ref<Step(const clang::Stmt *)>;
  using Position = std::pair<const clang::CFGBlock *, size_t>;

  /// Some of a function's statements.
  class Selection {
  public:
    /// \p Reach is what highestReach() gives, and outlives this.
    Selection(llvm::ArrayRef<Position> Members, llvm::ArrayRef<unsigned> Reach);

    /// The index of the first one at \p From or behind it in its block, or the
    /// size of the block.
    size_t next(Position From) const;
    bool mayFollow(const clang::CFGBlock &Block) const;

  private:
    /// Numbers of blocks, with indices; in order.
    std::vector<std::pair<unsigned, size_t>> Sorted;
    llvm::ArrayRef<unsigned> Reach;
  };
  /// For each block, the highest number among the blocks that it can reach.
  static std::vector<unsigned> highestReach(const clang::CFG &Flow);

  /// Only the statements of \p Visited are visited; all if it is null.
  explicit PathSearch(const Selection *Visited = nullptr) : Visited(Visited) {}

  /// A statement that \p Visit finds on a path from \p Start on, or null.
  /// \p Visit must give the same answers in every call.
  const clang::Stmt *find(Position Start, Visitor Visit);

private:
  /// Where a walk through a block ends, and why.
  struct Stop {
    Step Why = Step::Continue;
    const clang::Stmt *At = nullptr;
  };
  /// All walks that begin from Begin up to its key's index end at Outcome.
  struct Stretch {
    size_t Begin;
    Stop Outcome;
  };

  Stop walk(Position From, Visitor Visit);
  /// Most questions are asked only a few times, and are not worth the memory.
  bool remembers() const { return Searches > 8; }

  const Selection *Visited;
  unsigned Searches = 0;
  std::map<Position, Stretch> Stretches;
  /// What a search from the start of a block finds, which may be null.
  llvm::DenseMap<const clang::CFGBlock *, const clang::Stmt *> Answers;
};

} // namespace warptidy

#endif
