// One analysis of a translation unit for all the checks that want it.

#ifndef WARPTIDY_CHECKERS_COMMON_SHAREDANALYSIS_H
#define WARPTIDY_CHECKERS_COMMON_SHAREDANALYSIS_H

#include "clang/AST/ASTContext.h"

namespace warptidy {

/// Calls \p Make unless another check still holds the result for \p AST. The
/// checks of one unit run in turn on one thread, and end together.
template <typename Analysis>
std::shared_ptr<Analysis>
shareAnalysis(const clang::ASTContext &AST,
              llvm::function_ref<std::shared_ptr<Analysis>()> Make) {
  static thread_local std::weak_ptr<Analysis> Shared;
  static thread_local const clang::ASTContext *SharedFor = nullptr;
  std::shared_ptr<Analysis> Result =
      SharedFor == &AST ? Shared.lock() : nullptr;
  if (!Result) {
    Shared = Result = Make();
    SharedFor = &AST;
  }
  return Result;
}

} // namespace warptidy

#endif
