// For findings and repairs that come from the text of files and not from a
// parse: the texts, places in them, and the headers that `fix` writes.

#ifndef WARPTIDY_PIPELINE_CHECK_RUNTEXTS_H
#define WARPTIDY_PIPELINE_CHECK_RUNTEXTS_H

#include "pipeline/check/Run.h"

namespace warptidy {

/// With the repairs so far; empty if it cannot be read.
std::string currentText(const Run &Current, const std::string &File);
Place placeIn(const std::string &File, llvm::StringRef Text, unsigned Offset);
llvm::StringRef lineEndOf(llvm::StringRef Text);

/// Enters \p File in \p Versions with its target CUDA version, if
/// cuda-removed-feature is on for it and this is the first shard.
llvm::Error noteTargetVersion(Run &Current, const std::string &File,
                              std::map<std::string, unsigned> &Versions);

/// The header that each of \p Files is to share with the others: the nearest
/// one above it that is called \p Name and opens with the line \p Opening, or
/// else a new one in the deepest folder that holds them all.
std::map<std::string, std::set<std::string>>
shareHeader(const Run &Current, const std::set<std::string> &Files,
            llvm::StringRef Name, llvm::StringRef Opening);

/// `"../name.h"`, which needs no flag of the build.
std::string quotedPath(llvm::StringRef Header, llvm::StringRef From);

} // namespace warptidy

#endif
