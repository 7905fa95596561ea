// Turns unoptimised NVPTX device IR into CPU code that calls the emulator's
// runtime and registers itself with it.

#ifndef WARPTIDY_EMULATOR_RETARGET_RETARGET_H
#define WARPTIDY_EMULATOR_RETARGET_RETARGET_H

#include "emulator/Abi.h"
#include "emulator/Profile.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace warptidy::emulator {

struct Settings {
  /// The devices, as packProfiles writes them.
  std::string Profiles;
  /// The oldest of them, which the code is compiled for.
  Profile Target;
  Schedule Order = Schedule::Lockstep;
  uint64_t Seed = 0;
  bool Detects = true, Debugs = false;
  /// Device functions and variables link across files, as with nvcc's -rdc.
  bool Relocatable = false;
  /// Code under these is shown at the line of the user's that calls it.
  std::vector<std::string> LibraryFolders;
  /// The program that names the lines of host code.
  std::string Symbolizer;
};

/// \p Id is the text that the host side was given as its GPU binary. What the
/// emulator lacks is no error here; it stops the program if it is reached.
llvm::Error retarget(llvm::Module &Device, llvm::StringRef Id,
                     const Settings &Chosen);

/// Optimises a retargeted module, and writes it as an object for this machine.
llvm::Error writeObject(llvm::Module &Code, const Settings &Chosen,
                        llvm::StringRef Path);

} // namespace warptidy::emulator

#endif
