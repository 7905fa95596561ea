// Threads that write different values to one place in one statement.

#include "checkers/common/KernelCheck.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"
#include "rewriters/AtomicRepair.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

class WriteCollisionCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName =
      describe(Fault::WriteCollision).Name;
  using KernelCheck::KernelCheck;

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    for (const KernelRun &Run : Unit.runs())
      for (const Race &Fault : Run.Races)
        if (Fault.Kind == Race::Collision &&
            !isReported(locationOf(*Fault.Later), AST))
          report(word(Unit, Run, Fault), AST);
  }

  static Finding word(const UnitAnalysis &Unit, const KernelRun &Run,
                      const Race &Fault) {
    const std::string Threads = threadName(Run, Fault.By.Thread) + " and " +
                                threadName(Run, Fault.By.Other);
    Finding Found =
        Fault.Updates
            ? beginFinding(Run, *Fault.Later, Fault.By,
                           formatv("{0} can both update {1}, and one update is "
                                   "lost; it needs an atomic",
                                   Threads, elementName(Fault)),
                           Severity::High)
            : beginFinding(Run, *Fault.Later, Fault.By,
                           formatv("{0} write different values to {1}, and "
                                   "either may remain",
                                   Threads, elementName(Fault)),
                           Severity::Medium);
    endFinding(Found, Run, *Fault.Later);
    addClaim(Found, Run, Fault);
    Found.Fix = repairCollision(Unit, Fault);
    return Found;
  }
};

const Registration<WriteCollisionCheck> WriteCollisionRegistration;

} // namespace
} // namespace warptidy
