// Threads of different warps that race where a barrier would order them.

#include "analysis/RaceGroups.h"
#include "checkers/common/KernelCheck.h"
#include "checkers/common/RaceList.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"
#include "rewriters/SyncRepair.h"

using namespace clang;

namespace warptidy {
namespace {

class MissingBarrierCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName =
      describe(Fault::MissingBarrier).Name;
  using KernelCheck::KernelCheck;

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    const std::vector<RaceGroup> Groups = groupByBarrier(Unit.runs());
    for (const RaceGroup &Group : Groups) {
      if (isReported(locationOf(*Group.Races.front()->Later), AST))
        continue;
      Finding Found = raceFinding(*Group.Run, Group.Races, " of another warp",
                                  Severity::High);
      listRaces(Found, Group, Groups, Unit.runs());
      Found.Fix = repairMissingBarrier(Unit, Group);
      report(Found, AST);
    }
    const std::vector<RaceGroup> InCluster =
        groupByBarrier(Unit.runs(), Race::AcrossBlocks);
    for (const RaceGroup &Group : InCluster) {
      if (isReported(locationOf(*Group.Races.front()->Later), AST))
        continue;
      Finding Found =
          raceFinding(*Group.Run, Group.Races,
                      " of another block of the cluster", Severity::High);
      listRaces(Found, Group, InCluster, Unit.runs());
      Found.Fix = Repair::none("it takes the cluster's barrier, which every "
                               "thread of every block must reach");
      report(Found, AST);
    }
  }
};

const Registration<MissingBarrierCheck> MissingBarrierRegistration;

} // namespace
} // namespace warptidy
