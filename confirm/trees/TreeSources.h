// Finds the sources of the program in a folder, and their flags.

#ifndef WARPTIDY_CONFIRM_TREES_TREESOURCES_H
#define WARPTIDY_CONFIRM_TREES_TREESOURCES_H

#include "project/build/BuildCommand.h"
#include "llvm/Support/Error.h"

namespace warptidy {

/// What the folder's Makefile compiles; empty if it has none that works.
std::vector<BuildCommand> sourcesByMakefile(const std::string &Folder);
/// All that nothing includes, without flags.
std::vector<BuildCommand> sourcesByListing(const std::string &Folder);

/// Keeps one source with a `main`: the one at \p Main below \p Folder, or else
/// the only one.
llvm::Error chooseProgram(std::vector<BuildCommand> &Sources,
                          const std::string &Folder, llvm::StringRef Main);

} // namespace warptidy

#endif
