// A shuffle, vote or `__syncwarp` whose mask does not match the lanes there.

#include "checkers/common/KernelCheck.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"
#include "rewriters/MaskRepair.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

class WarpMaskCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName = describe(Fault::WarpMask).Name;
  using KernelCheck::KernelCheck;

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    for (const KernelRun &Run : Unit.runs())
      for (const BadMask &Fault : Run.Masks)
        if (!isReported(locationOf(*Fault.Call), AST))
          report(word(Unit, Run, Fault), AST);
  }

  static Finding word(const UnitAnalysis &Unit, const KernelRun &Run,
                      const BadMask &Fault) {
    struct Words {
      /// Of the call, the caller, the mask and the other lane.
      const char *Message, *Related;
      Severity Level;
    };
    static constexpr Words ByKind[] = {
        {"the first argument of '{0}' is its mask, but here it is data that "
         "differs from lane to lane",
         "", Severity::High},
        {"{1} calls '{0}' but is not in its mask {2:x8}", "", Severity::Medium},
        {"{1} waits in '{0}' for lane {3}, which the mask {2:x8} names but "
         "which "
         "never arrives",
         "that lane waits here instead", Severity::High},
        {"the mask {2:x8} of '{0}' names lane {3}, which goes past the call "
         "that {1} makes",
         "that lane carries on here", Severity::Medium},
        {"{1} reads from lane {3} in '{0}', but that lane takes no part, so "
         "the "
         "value is undefined",
         "a result made from it is stored here", Severity::Medium},
        {"'{0}' reads from fixed lanes, but '__activemask()' names only those "
         "that happen to run together; take a ballot before the branch",
         "", Severity::Medium}};
    static_assert(std::size(ByKind) == BadMask::TrustsActiveMask + 1);
    const Words &Kind = ByKind[Fault.Kind];
    const WarpCall &Call = *Fault.Call;
    Finding Found = beginFinding(
        Run, Call, Fault.By,
        formatv(/*Validate=*/false, Kind.Message, Call.Name,
                threadName(Run, Fault.By.Thread),
                static_cast<uint32_t>(Call.Mask->at(Fault.By.Thread)),
                laneOf(Fault.By.Other)),
        Kind.Level);
    if (Fault.Related)
      addNote(Found, *Fault.Related, Kind.Related);
    endFinding(Found, Run, Call);
    addClaim(Found, Run, Fault);
    Found.Fix = repairMask(Unit, Fault);
    return Found;
  }
};

const Registration<WarpMaskCheck> WarpMaskRegistration;

} // namespace
} // namespace warptidy
