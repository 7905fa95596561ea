// Rewrites guarded code so that its barriers stand outside the guard: the code
// between them is guarded piece by piece.

#ifndef WARPTIDY_REWRITERS_BRANCHSPLIT_H
#define WARPTIDY_REWRITERS_BRANCHSPLIT_H

#include "rewriters/Presence.h"

namespace warptidy {

/// Each method edits nothing if it fails, and its error says why.
class BranchSplit {
public:
  BranchSplit(Presence &Threads, SourceEditor &Editor,
              const clang::FunctionDecl &Function);

  /// Asks for a new barrier before a statement of the guarded block.
  void addBarrier(const clang::Stmt &Before, std::string Text);

  llvm::Error splitBranch(const clang::IfStmt &If);
  /// Keeps all threads in the loop until the last is done.
  llvm::Error evenOutLoop(const clang::ForStmt &For);
  /// \p If returns from the kernel, and stands directly in its body.
  llvm::Error guardAfterReturn(const clang::IfStmt &If);

private:
  struct Layout {
    /// Of the guards and barriers, and of the statements as they are now.
    std::string Outer, Present;
    /// The text before the first statement begins here.
    clang::SourceLocation Start;
  };

  bool isBarrier(const clang::Stmt &S) const;
  /// A barrier, or a statement that gets one before it.
  bool cuts(const clang::Stmt &S) const;
  bool holdsBarrier(const clang::Stmt &S) const;
  llvm::Error checkSplittable(const clang::Stmt &Whole,
                              llvm::ArrayRef<clang::Stmt *> Statements);
  llvm::Expected<std::string> declareOutside(const clang::DeclStmt &Declaration,
                                             llvm::StringRef Guard,
                                             const clang::Stmt &Scope) const;
  /// Lines that each begin with a line break.
  llvm::Expected<std::string> guard(llvm::ArrayRef<clang::Stmt *> Statements,
                                    llvm::StringRef Guard, const Layout &At,
                                    const clang::Stmt &Scope) const;
  llvm::StringRef between(clang::SourceLocation Begin,
                          clang::SourceLocation End) const;
  /// Past the statement, and past a comment that ends its line.
  clang::SourceLocation lineEndOf(const clang::Stmt &S) const;

  Presence &Threads;
  SourceEditor &Editor;
  const clang::FunctionDecl &Function;
  const clang::SourceManager &Sources;
  /// Of barriers written in the function, and of all calls that lead to one.
  std::set<clang::SourceLocation> Direct, Waiting;
  std::map<clang::SourceLocation, std::string> Added;
};

} // namespace warptidy

#endif
