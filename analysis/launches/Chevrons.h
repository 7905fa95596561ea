// What stands between the chevrons of a launch.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_CHEVRONS_H
#define WARPTIDY_ANALYSIS_LAUNCHES_CHEVRONS_H

#include "clang/AST/ExprCXX.h"

namespace warptidy {

/// The grid, the block and the rest; empty if \p Launch lacks the first two.
inline llvm::ArrayRef<const clang::Expr *>
chevronsOf(const clang::CUDAKernelCallExpr &Launch) {
  const clang::CallExpr *Config = Launch.getConfig();
  if (!Config)
    return {};
  // For Clang, a launch in a lambda may be the device's. The call for those
  // begins with the kernel and its parameters.
  const auto Given = llvm::ArrayRef(Config->getArgs(), Config->getNumArgs())
                         .drop_while([](const clang::Expr *Each) {
                           return Each->getType()->isPointerType() ||
                                  Each->getType()->isNullPtrType();
                         });
  return Given.size() < 2 ? Given.take_front(0) : Given;
}

} // namespace warptidy

#endif
