#include "frontend/PlainCommand.h"
#include "frontend/Toolchain.h"

namespace warptidy {

Arguments plainCommand(const CudaHeaders &Headers,
                       const BuildCommand &Command) {
  const Unit Source{Command};
  Arguments Words = {toolPath("clang")};
  if (const std::string Prelude = Headers.preludeFor(Source); !Prelude.empty())
    llvm::append_values(Words, "-include", Prelude);
  llvm::append_range(Words, Headers.argumentsFor(Source));
  llvm::append_values(Words, "-c", Command.File);
  return Words;
}

} // namespace warptidy
