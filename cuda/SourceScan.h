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
  /// The macros that turn on the enclosing `#if`s, where one is enough.
  std::vector<std::string> Switches;
  /// It is under an `#if` other than an include guard; and under one for HIP.
  bool IsConditional = false, IsForAmd = false;

  bool isOfRuntime() const;
};

/// A definition that is spelled with `__global__`, outside any macro.
struct KernelText {
  std::string Name;
  /// Of the name.
  unsigned Offset = 0, Line = 0, Column = 0;
  /// The offsets of `__global__` and of the body's opening brace.
  unsigned Begin = 0, Body = 0;
  /// It is under an `#if` that only a build for HIP passes.
  bool IsForAmd = false;
};

struct SourceScan {
  std::vector<IncludeLine> Includes;
  std::vector<KernelText> Kernels;
  std::vector<std::string> DefinedMacros, TestedMacros;
  /// The switches such as `WITH_GPU` that enclose all of its device code.
  std::vector<std::string> DeviceSwitches;
  /// The first name outside any `#if` that only AMD's platform has; or empty.
  std::string AmdName;
  /// Functions declared to return the status of a CUDA library.
  std::vector<std::string> StatusFunctions;
  /// It has a kernel, a device function or a launch.
  bool HasDeviceCode = false;
  /// It has one that is not for HIP alone.
  bool HasCudaDeviceCode = false;
  /// It has that, or names a memory space, a thread index or `__CUDA_ARCH__`.
  bool NeedsNvcc = false;
  bool CallsCuda = false, DefinesMain = false;
  /// The line of the first `#pragma omp`; or 0.
  unsigned OpenMPLine = 0;
  bool IsUnreadable = false;
};

/// \p Text ends in a null byte, as a MemoryBuffer does.
SourceScan scanTokens(llvm::StringRef Text);
/// The tokens of such a text, less directives and the code of optional
/// features.
std::vector<llvm::StringRef> codeWords(llvm::StringRef Text);

/// `USE_ROCM`, `__HIPCC__`, `__gfx942__` and the like.
bool namesAmdPlatform(llvm::StringRef Macro);

} // namespace warptidy

#endif
