// The program of a group, built for the emulator with the recorder, and with
// marks at the calls that are to fail.

#ifndef WARPTIDY_CONFIRM_MARKEDPROGRAM_H
#define WARPTIDY_CONFIRM_MARKEDPROGRAM_H

#include "confirm/Trials.h"

namespace warptidy {

class MarkedProgram {
public:
  explicit MarkedProgram(bool Detects) : Detects(Detects) {}
  llvm::Error build(const Group &Together, llvm::StringRef CudaPath);

  /// It is removed with this object.
  std::string Path;

private:
  llvm::Error link(const Arguments &Objects);
  Arguments libraryOf(llvm::ArrayRef<const BuildCommand *> Units,
                      llvm::StringRef CudaPath);

  bool Detects;
  std::vector<std::unique_ptr<UnitCompiler>> Shops;
};

} // namespace warptidy

#endif
