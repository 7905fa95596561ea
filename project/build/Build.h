// Reads how the user's project is built: the command for each source file, and
// the host code that the build sends through nvcc.

#ifndef WARPTIDY_PROJECT_BUILD_BUILD_H
#define WARPTIDY_PROJECT_BUILD_BUILD_H

#include "cuda/Severity.h"
#include "project/build/BuildCommand.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace warptidy {

struct BuildSources {
  /// The files and folders being checked.
  std::vector<std::string> Paths;
  /// A compile_commands.json or its folder. If this and Log are empty and
  /// RunMake is not set, one is sought in and above the paths, and in build/.
  std::string DatabaseFolder;
  /// The output of a verbose build.
  std::string Log;
  /// Runs `make -n`, which runs the Makefile's $(shell ...) calls.
  bool RunMake = false;
};

struct BuildNote {
  /// Absolute.
  std::string File;
  unsigned Line = 1, Column = 1;
  std::string Message;
};

/// A finding of cuda-host-code-in-nvcc that lies in the build.
struct BuildFault {
  /// Absolute.
  std::string File;
  unsigned Line = 1, Column = 1;
  std::string Message;
  Severity Level = Severity::Medium;
  std::vector<BuildNote> Notes;
};

struct Build {
  /// In the build's order, for files outside the paths too. A file that is
  /// compiled twice has two.
  std::vector<BuildCommand> Commands;
  /// Only for sources and build files under the paths.
  std::vector<BuildFault> Faults;
  /// The build files under the paths that may name architectures.
  std::vector<std::string> Files;
};

llvm::Expected<Build> readBuild(const BuildSources &Sources);

/// Whether the same build would be read if \p File were the only path.
bool leadsToSameBuild(const std::string &File, const BuildSources &Sources);

/// Reads loose compiler flags, nvcc's or Clang's. The result has no File.
llvm::Expected<BuildCommand> translateFlags(llvm::ArrayRef<std::string> Flags,
                                            llvm::StringRef Directory);

} // namespace warptidy

#endif
