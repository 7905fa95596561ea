// Finds where a Makefile has the C compiler link CUDA code. Since CUDA 13 the
// code of a launch needs the C++ runtime, which that compiler leaves out.

#ifndef WARPTIDY_PROJECT_BUILD_LINKSBYC_H
#define WARPTIDY_PROJECT_BUILD_LINKSBYC_H

#include "llvm/ADT/StringRef.h"
#include <set>

namespace warptidy {

/// The offsets of the `-lcudart` options that such links get.
std::set<unsigned> findLinksByC(llvm::StringRef Text);

} // namespace warptidy

#endif
