#include "checkers/common/Checks.h"
#include "clang-tidy/ClangTidyModule.h"

using namespace clang::tidy;
using namespace llvm;

namespace warptidy {

const std::vector<std::string> &allChecks() {
  static const std::vector<std::string> Checks = [] {
    ClangTidyCheckFactories Factories;
    for (const auto &Module : ClangTidyModuleRegistry::entries())
      Module.instantiate()->addCheckFactories(Factories);
    std::vector<std::string> Names;
    for (const auto &Factory : Factories)
      Names.push_back(Factory.getKey().str());
    sort(Names);
    return Names;
  }();
  return Checks;
}

bool isHostCheck(StringRef Check) {
  return Check.starts_with("cuda-unchecked-") || Check == BuildCheck;
}

} // namespace warptidy
