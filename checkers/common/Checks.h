// The checks, as the driver knows them: by name.

#ifndef WARPTIDY_CHECKERS_COMMON_CHECKS_H
#define WARPTIDY_CHECKERS_COMMON_CHECKS_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace warptidy {

/// Every check that is linked in, in order.
const std::vector<std::string> &allChecks();
/// Host checks read host code and the build; the rest read kernels. The name
/// tells which.
bool isHostCheck(llvm::StringRef Check);
inline constexpr llvm::StringLiteral BuildCheck = "cuda-host-code-in-nvcc";

} // namespace warptidy

#endif
