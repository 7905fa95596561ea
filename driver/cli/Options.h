// The options of the commands that read sources or reports, validated.

#ifndef WARPTIDY_DRIVER_CLI_OPTIONS_H
#define WARPTIDY_DRIVER_CLI_OPTIONS_H

#include "confirm/Confirm.h"
#include "cuda/Dim3.h"
#include "driver/options/CommandLine.h"
#include "project/build/Build.h"
#include "report/Report.h"
#include "support/Workers.h"
#include <optional>
#include <vector>

namespace warptidy {

enum class Command {
  None,
  Check,
  Fix,
  Confirm,
  Merge,
  Database,
  Explain,
  Run,
  Nvcc,
  Build,
  Compare,
  Devices
};
enum class Format { Text, Json, Sarif, Html };

struct Options {
  Command Action = Command::Check;
  /// Canonical, and there.
  std::vector<std::string> Paths;
  std::vector<std::string> CompilerFlags, Excluded;
  std::string DatabaseFolder, BuildLog, Checks, CudaPath;
  bool RunMake = false, AllowSkipped = false, KeepsResults = true;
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
  /// The options that decide what is found, as `fix` takes them.
  std::vector<std::string> Repeatable;

  BuildSources buildSources() const {
    return {Paths, DatabaseFolder, BuildLog, RunMake};
  }
};

llvm::StringRef programVersion();

inline bool isSeparator(llvm::StringRef Word) { return Word == "--"; }

/// \p Rest are the words after the first `--`.
llvm::Expected<Options> readOptions(Command Action, const CommandLine &Given,
                                    llvm::ArrayRef<const char *> Rest);

} // namespace warptidy

#endif
