// The whole command for a file, for tools that know nothing of warptidy's
// precompiled headers: clangd and clang-tidy.

#ifndef WARPTIDY_FRONTEND_PLAINCOMMAND_H
#define WARPTIDY_FRONTEND_PLAINCOMMAND_H

#include "frontend/CudaHeaders.h"

namespace warptidy {

/// Starts with the compiler and ends with the file.
Arguments plainCommand(const CudaHeaders &Headers, const BuildCommand &Command);

} // namespace warptidy

#endif
