#include "rewriters/Repair.h"

namespace warptidy {

bool Territory::conflictsWith(const Territory &Other) const {
  return (IsRewritten || Other.IsRewritten) &&
         llvm::any_of(Functions, [&](const std::string &Function) {
           return Other.Functions.contains(Function);
         });
}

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
