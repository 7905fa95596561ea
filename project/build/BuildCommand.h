// One compilation of one source file, as the user's build does it.

#ifndef WARPTIDY_PROJECT_BUILD_BUILDCOMMAND_H
#define WARPTIDY_PROJECT_BUILD_BUILDCOMMAND_H

#include "project/build/Architecture.h"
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
  /// Those that `__CUDA_ARCH__` follows. A parse is for the first.
  Architectures Targets = {};
  /// What shows that the file is HIP for AMD's GPUs alone; or empty.
  std::string WhyHipOnly = {};

  /// It is HIP, and its flags make that a layer over CUDA.
  bool isHipForNvidia() const;
};

/// `__HIP_PLATFORM_NVIDIA__` and its older name.
bool choosesHipForNvidia(llvm::StringRef Macro);

/// The folders that \p Flags tell the compiler to search.
std::vector<std::string> includeFoldersIn(llvm::ArrayRef<std::string> Flags);
/// The files that they make it read before the source.
std::vector<std::string> forcedIncludesIn(llvm::ArrayRef<std::string> Flags);

/// One command may compile C and C++, and each rejects the other's `-std`.
std::vector<std::string> flagsForLanguage(llvm::ArrayRef<std::string> Flags,
                                          bool IsC);

} // namespace warptidy

#endif
