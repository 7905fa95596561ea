// What a shell does to a command before it runs it: splitting into words, and
// wildcards. No shell is run.

#ifndef WARPTIDY_PROJECT_BUILD_SHELL_H
#define WARPTIDY_PROJECT_BUILD_SHELL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace warptidy {

/// Splits \p Command as a shell would, with no expansion.
std::vector<std::string> shellWords(llvm::StringRef Command);

/// Drops what stands before the program: ccache, variables, a log's prefix.
llvm::ArrayRef<std::string> skipLaunchers(llvm::ArrayRef<std::string> Words);

struct SimpleCommand {
  /// With its launchers.
  std::vector<std::string> Words;
  std::string Directory;
};

/// The commands of a line that starts in \p Directory, with its `cd` followed.
std::vector<SimpleCommand> simpleCommands(llvm::StringRef Line,
                                          std::string Directory);

/// The files that \p Pattern matches, with wildcards in its last part only.
std::vector<std::string> matchingFiles(llvm::StringRef Pattern,
                                       llvm::StringRef Directory);

} // namespace warptidy

#endif
