// The command line, read and validated. docs/usage.md describes it.

#ifndef WARPTIDY_DRIVER_CLI_OPTIONS_H
#define WARPTIDY_DRIVER_CLI_OPTIONS_H

#include "confirm/Confirm.h"
#include "cuda/Dim3.h"
#include "report/Report.h"
#include "support/Workers.h"
#include <optional>
#include <vector>

namespace warptidy {

enum class Command { Check, Fix, Confirm, Merge, Database, Explain };
enum class Format { Text, Json, Sarif, Html };

struct Options {
  Command Action = Command::Check;
  /// Canonical, and there.
  std::vector<std::string> Paths;
  std::vector<std::string> CompilerFlags, Excluded;
  std::string DatabaseFolder, BuildLog, Checks, CudaPath;
  bool RunMake = false, AllowSkipped = false;
  std::optional<Dim3> Block;
  Format Style = Format::Text;
  /// Empty for the standard stream.
  std::string Output;
  /// Empty for none. With UpdateBaseline it may be new, and is written.
  std::string BaselineFile;
  bool UpdateBaseline = false;
  Shard Part;
  WorkerLimits Limits;
  bool Diff = false, Unsafe = false;
  ConfirmOptions Confirming;
  /// The check to explain; empty for a list.
  std::string Topic;
};

llvm::StringRef programVersion();

/// For `--help` and `--version` it prints the answer and exits.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Argv);

} // namespace warptidy

#endif
