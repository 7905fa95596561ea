// The launches that a device refuses, whatever the program's input.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_REFUSEDLAUNCHES_H
#define WARPTIDY_ANALYSIS_LAUNCHES_REFUSEDLAUNCHES_H

#include "analysis/UnitFacts.h"
#include "clang/AST/Expr.h"

namespace warptidy {

struct RefusedLaunch {
  enum KindTy : uint8_t {
    Threads,
    LaunchBounds,
    BlockExtent,
    GridExtent,
    SharedMemory,
    NoOptIn,
  };
  KindTy Kind;
  const clang::Expr *Where;
  const clang::FunctionDecl *Kernel, *Enclosing;
  int64_t Asked, Limit;
  unsigned Axis = 0;
};

std::vector<RefusedLaunch> findRefusedLaunches(clang::ASTContext &AST,
                                               const UnitFacts &Facts);

} // namespace warptidy

#endif
