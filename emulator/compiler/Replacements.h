// Copies that Clang compiles in place of the user's files: repaired ones, and
// those with spellings that only nvcc takes.

#ifndef WARPTIDY_EMULATOR_COMPILER_REPLACEMENTS_H
#define WARPTIDY_EMULATOR_COMPILER_REPLACEMENTS_H

#include "support/TemporaryFolder.h"
#include "llvm/ADT/StringSet.h"

namespace warptidy {

class Replacements {
public:
  explicit Replacements(TemporaryFolder &Folder) : Folder(Folder) {}

  /// \p Text, in Clang's spelling, stands for \p File from now on.
  llvm::Error add(llvm::StringRef File, std::string Text);
  /// Replaces each file that has an error in Clang's \p Log and a spelling to
  /// change. Returns whether there was any.
  bool respellRejected(llvm::StringRef Log);

  const std::vector<std::string> &clangFlags() const { return Flags; }

private:
  TemporaryFolder &Folder;
  llvm::StringSet<> Replaced;
  std::vector<std::string> Flags;
};

} // namespace warptidy

#endif
