// What the tokens of one file say before any preprocessing: enough to decide
// how to parse it, and to notice a kernel that the parser lost. Every branch of
// every #if counts; comments and strings do not.

#ifndef WARPTIDY_CUDA_SOURCESCAN_H
#define WARPTIDY_CUDA_SOURCESCAN_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace warptidy {

struct IncludeLine {
  std::string Spelling;
  bool Angled = false;
  /// The macro that turns on the enclosing `#if`, if that is all it asks for.
  std::string Switch;
};

/// A definition that is spelled with `__global__`, outside any macro.
struct KernelText {
  std::string Name;
  /// Of the name.
  unsigned Offset = 0, Line = 0, Column = 0;
  /// The offsets of `__global__` and of the body's opening brace.
  unsigned Begin = 0, Body = 0;
};

struct SourceScan {
  std::vector<IncludeLine> Includes;
  std::vector<KernelText> Kernels;
  std::vector<std::string> DefinedMacros;
  /// Functions declared to return the status of a CUDA library.
  std::vector<std::string> StatusFunctions;
  /// It has a kernel, a device function or a launch.
  bool HasDeviceCode = false;
  /// It has that, or names a memory space, a thread index or `__CUDA_ARCH__`.
  bool NeedsNvcc = false;
  bool CallsCuda = false, UsesOpenMP = false, DefinesMain = false;
  bool IsUnreadable = false;
};

/// \p Text ends in a null byte, as a MemoryBuffer does.
SourceScan scanTokens(llvm::StringRef Text);

} // namespace warptidy

#endif
