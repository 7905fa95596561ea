// The program's commands. Each gives its exit status, or an error that stands
// for wrong usage or for input that cannot be read.

#ifndef WARPTIDY_DRIVER_CLI_COMMANDS_H
#define WARPTIDY_DRIVER_CLI_COMMANDS_H

#include "driver/cli/Options.h"
#include "support/ExitStatus.h"

namespace warptidy {

/// `check`, `fix` and `confirm`.
llvm::Expected<ExitStatus> runCheck(const Options &Given);
llvm::Expected<ExitStatus> runDatabase(const Options &Given);
llvm::Expected<ExitStatus> runMerge(const Options &Given);
llvm::Expected<ExitStatus> runExplain(llvm::StringRef Check);

} // namespace warptidy

#endif
