#include "rewriters/Repair.h"

namespace warptidy {

void Repair::assume(const llvm::Twine &Fact) {
  Description +=
      (std::exchange(Safe, false) ? ", assuming that " : ", and that ") +
      Fact.str();
}

Repair Repair::none(std::string Why) {
  Repair Result;
  Result.Description = std::move(Why);
  return Result;
}

} // namespace warptidy
