// Keeps an option that names a file to write, such as -o, from naming one that
// the user cannot do without.

#ifndef WARPTIDY_SUPPORT_INPUTS_H
#define WARPTIDY_SUPPORT_INPUTS_H

#include "llvm/Support/Error.h"

namespace warptidy {

/// Fails if \p File is named like a source, or links to one. With the report's
/// name forgotten, `-o *.cu` names a source that is no input of the run.
llvm::Error requireNoSource(llvm::StringRef Option, llvm::StringRef File);

/// Also fails for a build's or a tool's own file, and for one that this process
/// has read more often than \p OwnReadings.
llvm::Error requireNoInput(llvm::StringRef Option, llvm::StringRef File,
                           unsigned OwnReadings = 0);

/// Fails if \p File exists, is no earlier report, and is code of any language
/// by its name or its text.
llvm::Error requireNoCode(llvm::StringRef Option, llvm::StringRef File);

} // namespace warptidy

#endif
