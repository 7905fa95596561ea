// One run of a compiler, nvcc or another, reduced to what warptidy asks of it.
// The compiler is never run, and of its flags only harmless ones are kept.

#ifndef WARPTIDY_PROJECT_BUILD_COMPILATION_H
#define WARPTIDY_PROJECT_BUILD_COMPILATION_H

#include "project/build/Build.h"

namespace warptidy {

/// Stands in a command for text that cannot be known without running the build.
constexpr llvm::StringLiteral UnknownText = "\x01";

struct Compilation {
  /// What the sources share; File is empty, and IsCuda is set by -x alone.
  BuildCommand Shared;
  /// Absolute.
  std::vector<std::string> Sources;
  bool ByNvcc = false;
  /// By a wrapper of nvcc, which keeps the host compiler's flags.
  bool IsCxxCuda = false;
  /// What the host compiler receives of the flags that shape its code and its
  /// warnings.
  std::vector<std::string> HostFlags;
  /// nvcc is given flags for the host compiler.
  bool ForwardsFlags = false;
  bool IsDebug = false;
  /// Some of the flags are unknown.
  bool IsPartial = false;
  /// The line of a log or build file that holds the command, if any.
  std::optional<BuildNote> Origin;

  BuildCommand commandFor(llvm::StringRef Source) const;
};

/// \p Words start with the compiler, with a launcher such as ccache, or with
/// assignments to variables of its environment.
llvm::Expected<Compilation> readCompilation(llvm::ArrayRef<std::string> Words,
                                            llvm::StringRef Directory);

/// The compilations among the commands of one line of shell, which may `cd`.
/// \p Exported holds assignments to the environment, and gains the line's own.
llvm::Expected<std::vector<Compilation>>
readShellLine(llvm::StringRef Line, std::string Directory,
              std::vector<std::string> &Exported);

/// The variables from which nvcc takes flags before and after its arguments.
constexpr llvm::StringLiteral FlagsBefore = "NVCC_PREPEND_FLAGS",
                              FlagsAfter = "NVCC_APPEND_FLAGS";

bool isNvcc(llvm::StringRef Program);

/// Those of \p Flags that belong in Compilation::HostFlags.
std::vector<std::string> hostCodeFlags(llvm::ArrayRef<std::string> Flags);

} // namespace warptidy

#endif
