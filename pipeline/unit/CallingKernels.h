// The kernels from which calls lead to a finding.

#ifndef WARPTIDY_PIPELINE_UNIT_CALLINGKERNELS_H
#define WARPTIDY_PIPELINE_UNIT_CALLINGKERNELS_H

#include "analysis/CallerMap.h"
#include "checkers/common/Finding.h"

namespace warptidy {

class CallingKernels {
public:
  explicit CallingKernels(clang::ASTContext &AST);

  /// None unless \p Found lies in a device function. A template may be listed
  /// once for each instantiation.
  std::vector<const clang::FunctionDecl *> of(const Finding &Found);

private:
  clang::ASTContext &AST;
  /// The device functions, by the names that findings give them.
  llvm::StringMap<std::vector<const clang::FunctionDecl *>> Helpers;
  /// Made when a helper first has a finding.
  std::optional<CallerMap> Uses;
};

} // namespace warptidy

#endif
