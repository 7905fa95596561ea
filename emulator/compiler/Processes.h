// Starts the tools of a build, and the program that they made.

#ifndef WARPTIDY_EMULATOR_COMPILER_PROCESSES_H
#define WARPTIDY_EMULATOR_COMPILER_PROCESSES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace warptidy {

/// If it fails, it has said why: on standard error, or else in \p Log.
llvm::Error runTool(llvm::ArrayRef<std::string> Command,
                    std::optional<llvm::StringRef> Log = std::nullopt);

/// Runs it in the foreground, and gives the status as a shell does.
llvm::Expected<int> runProgram(llvm::ArrayRef<std::string> Command);

} // namespace warptidy

#endif
