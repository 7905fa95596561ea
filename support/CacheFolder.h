// The folder of the user's own in which things are kept between runs.

#ifndef WARPTIDY_SUPPORT_CACHEFOLDER_H
#define WARPTIDY_SUPPORT_CACHEFOLDER_H

#include "llvm/ADT/StringRef.h"
#include <chrono>
#include <string>

namespace warptidy {

/// Nobody else can write to it. Empty if there is no such folder to be had.
std::string findCacheFolder();

/// The file in \p Folder that stands for \p Key.
std::string cacheEntry(llvm::StringRef Folder, llvm::StringRef Key);

void markUsed(const std::string &Entry);

/// Drops the entries of \p Folder that have lain unused the longest, unless
/// that was done within \p Interval.
void pruneEntries(llvm::StringRef Folder, uint64_t MaxBytes,
                  std::chrono::seconds Interval);

} // namespace warptidy

#endif
