#include "checkers/common/Checks.h"
#include "driver/cli/Commands.h"
#include "support/Files.h"

using namespace llvm;

namespace warptidy {

Expected<ExitStatus> runExplain(StringRef Check) {
  if (Check.empty()) {
    outs() << join(allChecks(), "\n") << '\n';
    return ExitStatus::Clean;
  }
  if (!is_contained(allChecks(), Check))
    return createStringError("there is no check '" + Check +
                             "'; 'warptidy explain' lists them");
  Expected<std::unique_ptr<MemoryBuffer>> Page =
      readBuffer(dataPath("checks/" + Check + ".md"));
  if (!Page)
    return Page.takeError();
  outs() << (*Page)->getBuffer();
  return ExitStatus::Clean;
}

} // namespace warptidy
