// The lines of a Makefile's text, and the commands in them that do not run the
// target's nvcc.

#ifndef WARPTIDY_PROJECT_BUILD_OTHERCOMMANDS_H
#define WARPTIDY_PROJECT_BUILD_OTHERCOMMANDS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace warptidy {

/// Takes the first line from \p Text, with the lines that continue it.
llvm::StringRef takeLogicalLine(llvm::StringRef &Text);

/// \p Text with dots in the place of the commands that run another program, or
/// the nvcc of another CUDA than \p Version. All offsets stay.
std::string withoutOtherCommands(llvm::StringRef Text, unsigned Version);

} // namespace warptidy

#endif
