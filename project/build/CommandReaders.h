// The three records of what a build really runs: a compile database, a log,
// and the log that `make -n` prints.

#ifndef WARPTIDY_PROJECT_BUILD_COMMANDREADERS_H
#define WARPTIDY_PROJECT_BUILD_COMMANDREADERS_H

#include "project/build/Compilation.h"

namespace warptidy {

llvm::Expected<std::vector<Compilation>> readDatabase(llvm::StringRef Path);

/// A log seldom says where it starts: that is the first of \p Folders in which
/// one of its sources exists.
llvm::Expected<std::vector<Compilation>>
readLog(llvm::StringRef Path, llvm::ArrayRef<std::string> Folders);

/// make takes the files \p Changed, named from \p Folder, to be new.
llvm::Expected<std::vector<Compilation>>
askMake(llvm::StringRef Folder, llvm::ArrayRef<std::string> Changed = {});

/// Fails if \p Commands name sources and none exists, as when \p Path was
/// written in a container or before the tree moved.
llvm::Error requireSource(llvm::StringRef Path,
                          llvm::ArrayRef<Compilation> Commands);

} // namespace warptidy

#endif
