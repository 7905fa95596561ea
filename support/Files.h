// Paths and file contents as the whole driver uses them. Inside the driver a
// file has one name: its absolute path with every link resolved.

#ifndef WARPTIDY_SUPPORT_FILES_H
#define WARPTIDY_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>
#include <string>

namespace warptidy {

/// Text that stands in for what is on disk, by file.
using FileTexts = std::map<std::string, std::string>;

std::string joinPath(llvm::StringRef Folder, const llvm::Twine &Name);
/// By its text alone: links are not followed. \p Directory is absolute, or
/// relative to the working folder.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory = "");
/// Only made absolute if \p Path does not exist.
std::string canonicalPath(llvm::StringRef Path);
/// Relative to the working folder if it lies in it.
std::string displayPath(llvm::StringRef Path);
/// Whether \p Path is \p Folder or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);
/// The top of the git checkout that holds \p Folder, if any.
std::optional<std::string> checkoutAround(llvm::StringRef Folder);
std::string programPath();

/// A path under share/warptidy, beside the running program.
std::string dataPath(const llvm::Twine &Name);

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readBuffer(llvm::StringRef Path);
/// Without its byte-order mark, so not for a file that may be edited.
llvm::Expected<std::string> readText(llvm::StringRef Path,
                                     bool MayBePipe = false);

/// Counts a reading that readBuffer did not do.
void noteRead(llvm::StringRef Path);
/// How often this process has read the regular file \p Path, by any name.
unsigned timesRead(llvm::StringRef Path);

llvm::StringRef withoutByteOrderMark(llvm::StringRef Text);

} // namespace warptidy

#endif
