// Where Clang finds its own headers, and those of the C and C++ libraries.

#ifndef WARPTIDY_FRONTEND_TOOLCHAIN_H
#define WARPTIDY_FRONTEND_TOOLCHAIN_H

#include "frontend/Invocation.h"

namespace warptidy {

/// One of `clang`, `clang++`, `ld.lld` and `llvm-symbolizer`: warptidy itself,
/// under that name. Clang finds its own headers from the place of its driver.
std::string toolPath(llvm::StringRef Name);

/// For every command of Clang's. They choose the machine's C and C++ libraries
/// where those will do, and otherwise the ones that an archive carries.
const Arguments &systemFlags();

/// Where a program finds those libraries, if the loader does not know.
const std::vector<std::string> &systemRunPath();

/// Those of the C and C++ libraries, and Clang's own.
const std::vector<std::string> &systemIncludeFolders();

} // namespace warptidy

#endif
