#include "emulator/DefaultDevice.h"
#include "emulator/Abi.h"
#include "emulator/PackedProfiles.h"

namespace warptidy::emulator {

extern "C" void __warptidy_register_module(ModuleRecord *Module);

void registerDefaultDevice() {
  static ModuleRecord Empty = {};
  Empty.Version = AbiVersion;
  Empty.Id = Empty.LibraryFolders = Empty.Symbolizer = "";
  Empty.Profiles =
#include "DefaultProfile.inc"
      ;
  Empty.WarpSize = unpackProfiles(Empty.Profiles)[0].WarpSize;
  Empty.Detects = true;
  __warptidy_register_module(&Empty);
}

} // namespace warptidy::emulator
