// An access that meets an asynchronous copy which nobody has waited for.

#include "checkers/common/KernelCheck.h"
#include "checkers/common/RaceList.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"
#include "rewriters/CopyRepair.h"

using namespace clang;

namespace warptidy {
namespace {

class AsyncCopyCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName = describe(Fault::AsyncCopy).Name;
  using KernelCheck::KernelCheck;

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    const std::vector<RaceGroup> Groups =
        groupByBarrier(Unit.runs(), Race::InFlight);
    for (const RaceGroup &Group : Groups) {
      if (isReported(locationOf(*Group.Races.front()->Later), AST))
        continue;
      Finding Found = raceFinding(*Group.Run, Group.Races, "", Severity::High);
      listRaces(Found, Group, Groups, Unit.runs());
      Found.Fix = repairCopy(Unit, Group);
      report(Found, AST);
    }
  }
};

const Registration<AsyncCopyCheck> AsyncCopyRegistration;

} // namespace
} // namespace warptidy
