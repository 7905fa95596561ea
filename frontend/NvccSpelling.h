// nvcc takes some text that Clang does not: a launch that an editor has spaced
// out as `f<< <1, 2>> >()`, inline PTX with `%laneid` or without a comma, and
// a macro that stands for `#pragma unroll`.

#ifndef WARPTIDY_FRONTEND_NVCCSPELLING_H
#define WARPTIDY_FRONTEND_NVCCSPELLING_H

#include "llvm/Support/VirtualFileSystem.h"

namespace warptidy {

/// Only spaces give way, so every token outside those keeps its offset.
std::string respellForClang(llvm::StringRef Text);

/// The real file system, with respellForClang() applied to sources.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> respellingFileSystem();

} // namespace warptidy

#endif
