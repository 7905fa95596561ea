// The launches in a translation unit.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_FINDLAUNCHES_H
#define WARPTIDY_ANALYSIS_LAUNCHES_FINDLAUNCHES_H

#include "analysis/launches/HostFacts.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/MapVector.h"

namespace warptidy {

/// By the kernel's first declaration. Launches with one block shape, and the
/// same buffers passed twice, are merged and keep what they agree on.
using Launches =
    llvm::MapVector<const clang::FunctionDecl *, std::vector<Launch>>;

Launches findLaunches(clang::ASTContext &AST);

/// A launch as it is written. A part that is not plain to see is null.
struct WrittenLaunch {
  const clang::Expr &Where;
  const clang::FunctionDecl &Kernel;
  const clang::Expr *Grid, *Block, *SharedBytes;
};

/// Hears of each call that is not in a dead branch, and of what guards it.
struct LaunchObserver {
  virtual ~LaunchObserver() = default;
  virtual void launched(const WrittenLaunch &Start,
                        const clang::FunctionDecl *Enclosing,
                        llvm::ArrayRef<HostGuard> Guards) = 0;
  virtual void called(const clang::CallExpr &Call,
                      llvm::ArrayRef<HostGuard> Guards) = 0;
};

void observeLaunches(clang::ASTContext &AST, const HostValues &Host,
                     LaunchObserver &Observer);

/// Appends \p Start, or merges it into a launch that is like it.
void addLaunch(std::vector<Launch> &List, const Launch &Start);
/// Merges \p Other into \p Into, less their block shapes.
void keepCommon(Launch &Into, const Launch &Other);

} // namespace warptidy

#endif
