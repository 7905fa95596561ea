// `compare` with two folders: the program of each runs in the emulator, and
// their launches are compared in order.

#ifndef WARPTIDY_CONFIRM_TREES_COMPARETREES_H
#define WARPTIDY_CONFIRM_TREES_COMPARETREES_H

#include "emulator/compiler/EmulationOptions.h"
#include "support/ExitStatus.h"

namespace warptidy {

struct ComparedTree {
  std::string Folder;
  EmulatorChoices Choices;
};

struct TreeOptions {
  ComparedTree Old, New;
  /// The source with `main`, named from either folder; or empty.
  std::string Main;
  double Tolerance = 0;
  /// These go to both programs.
  std::vector<std::string> NvccWords, ProgramArguments;
};

llvm::Expected<ExitStatus> compareTrees(const TreeOptions &Given);

} // namespace warptidy

#endif
