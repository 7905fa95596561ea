// The link between the checks and warptidy's own programs. Under stock
// clang-tidy there is none, and the checks only emit diagnostics.

#ifndef WARPTIDY_CHECKERS_COMMON_RUNOBSERVER_H
#define WARPTIDY_CHECKERS_COMMON_RUNOBSERVER_H

#include "analysis/UnitFacts.h"
#include "checkers/common/Finding.h"
#include "clang/AST/ASTContext.h"

namespace warptidy {

/// While it lives, an observer hears the checks that run on its thread.
class RunObserver {
public:
  RunObserver();
  RunObserver(const RunObserver &) = delete;
  RunObserver &operator=(const RunObserver &) = delete;
  virtual ~RunObserver();

  static RunObserver *current();

  /// Asked after the unit is parsed.
  virtual const UnitFacts &facts() = 0;
  /// Not called for a finding that NOLINT silences.
  virtual void found(llvm::StringRef Check, const Finding &Found,
                     const clang::ASTContext &AST) = 0;
  virtual void covered(const KernelSummary &Kernel,
                       const clang::ASTContext &AST) = 0;
  /// Launches of kernels that this unit declares but does not define.
  virtual void launched(const LaunchShapes &Shapes) = 0;
};

} // namespace warptidy

#endif
