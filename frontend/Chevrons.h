// nvcc takes a launch that an editor has spaced out as `f<< <1, 2>> >()`, and
// Clang does not. Sources are read with such chevrons joined.

#ifndef WARPTIDY_FRONTEND_CHEVRONS_H
#define WARPTIDY_FRONTEND_CHEVRONS_H

#include "llvm/Support/VirtualFileSystem.h"

namespace warptidy {

/// Only spaces move, so every other token keeps its offset.
std::string joinChevrons(llvm::StringRef Text);

/// The real file system, with joinChevrons() applied to sources.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> chevronJoiningFileSystem();

} // namespace warptidy

#endif
