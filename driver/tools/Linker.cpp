#include "driver/tools/Tools.h"
#include "lld/Common/Driver.h"
#include "lld/Common/ErrorHandler.h"

LLD_HAS_DRIVER(elf)

namespace warptidy {

int linkerMain(llvm::ArrayRef<const char *> Argv) {
  // As lld itself does, this leaves without freeing anything.
  lld::exitLld(lld::elf::link(Argv, llvm::outs(), llvm::errs(),
                              /*exitEarly=*/true, /*disableOutput=*/false)
                   ? 0
                   : 1);
}

} // namespace warptidy
