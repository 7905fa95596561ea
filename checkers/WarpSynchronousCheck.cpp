// Lanes of a warp that exchange data as if they still ran in lockstep.

#include "analysis/RaceGroups.h"
#include "analysis/queries/MasklessCalls.h"
#include "checkers/common/KernelCheck.h"
#include "checkers/common/RaceList.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"
#include "rewriters/MaskRepair.h"
#include "rewriters/SyncRepair.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

/// HIP is written in `.cu` files too, and its shuffles and votes take no mask.
class HipWatcher : public PPCallbacks {
public:
  explicit HipWatcher(bool &IsHip) : IsHip(IsHip) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    IsHip |= Name.starts_with("hip/");
  }

private:
  bool &IsHip;
};

class WarpSynchronousCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName =
      describe(Fault::WarpSynchronous).Name;
  using KernelCheck::KernelCheck;

  void registerPPCallbacks(const SourceManager &Sources, Preprocessor *PP,
                           Preprocessor *Expander) override {
    KernelCheck::registerPPCallbacks(Sources, PP, Expander);
    PP->addPPCallbacks(std::make_unique<HipWatcher>(IsHip));
  }

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    const std::vector<RaceGroup> Groups = groupLockstep(Unit.runs());
    for (const RaceGroup &Group : Groups) {
      const auto &[Run, Races] = Group;
      // Without `volatile` the compiler already keeps the values in registers.
      const bool Latent = all_of(Races, [](const Race *Each) {
        return Each->Earlier->Volatile && Each->Later->Volatile;
      });
      Finding Found = raceFinding(*Run, Races, " of the same warp",
                                  Latent ? Severity::Medium : Severity::High);
      listRaces(Found, Group, Groups, Unit.runs());
      Found.Fix = repairLockstep(Unit, Group);
      report(Found, AST);
    }
    if (!IsHip)
      for (const std::vector<MasklessCall> &Calls : findMasklessCalls(AST))
        for (const auto &[Call, Fix] :
             llvm::zip(Calls, repairMaskless(Unit, Calls)))
          report(word(Call, Fix), AST);
  }

  static Finding word(const MasklessCall &Call, const Repair &Fix) {
    Finding Found;
    Found.Loc = Call.Where->getBeginLoc();
    Found.Message = formatv("'{0}' does not wait for the other lanes, and is "
                            "gone from sm_70 on; its successor is '{1}'",
                            Call.Name, Call.Successor);
    Found.Level = Severity::High;
    Found.Claims.Kind = Question::Convergence;
    Found.Sites = {Call.Where->getSourceRange()};
    Found.Function = Call.Function->getNameAsString();
    Found.Fix = Fix;
    return Found;
  }

  bool IsHip = false;
};

const Registration<WarpSynchronousCheck> WarpSynchronousRegistration;

} // namespace
} // namespace warptidy
