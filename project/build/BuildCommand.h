// One compilation of one source file, as the user's build does it.

#ifndef WARPTIDY_PROJECT_BUILD_BUILDCOMMAND_H
#define WARPTIDY_PROJECT_BUILD_BUILDCOMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace warptidy {

struct BuildCommand {
  /// Both absolute.
  std::string Directory, File;
  /// The file is compiled as CUDA, whatever its extension.
  bool IsCuda = false;
  /// The flags that change how the file parses, as Clang spells them, with
  /// absolute paths. None of them loads or runs anything.
  std::vector<std::string> ParseFlags;
  /// The newest architecture that the command targets, 90 for sm_90; or 0.
  unsigned Architecture = 0;
};

/// The folders that \p Flags tell the compiler to search.
std::vector<std::string> includeFoldersIn(llvm::ArrayRef<std::string> Flags);
/// The files that they make it read before the source.
std::vector<std::string> forcedIncludesIn(llvm::ArrayRef<std::string> Flags);

/// One command may compile C and C++, and each rejects the other's `-std`.
std::vector<std::string> flagsForLanguage(llvm::ArrayRef<std::string> Flags,
                                          bool IsC);

} // namespace warptidy

#endif
