// An access outside a shared or local array, or outside dynamic shared memory.

#include "analysis/Syntax.h"
#include "checkers/common/KernelCheck.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

class OutOfBoundsCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName =
      describe(Fault::OutOfBounds).Name;
  using KernelCheck::KernelCheck;

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    // One array that is too small may fail each launch in another place.
    llvm::DenseSet<std::pair<SourceLocation, SourceLocation>> Seen;
    for (const KernelRun &Run : Unit.runs())
      for (const Overrun &Fault : Run.Overruns)
        if (Seen.insert({Fault.Array->getLocation(),
                         writtenAt(*Fault.Access->At.Stack->Callee)})
                .second)
          report(word(Run, Fault), AST);
  }

  static Finding word(const KernelRun &Run, const Overrun &Fault) {
    const MemoryAccess &Access = *Fault.Access;
    const bool IsDynamic = Access.Object->IsDynamic;
    Finding Found = beginFinding(
        Run, Access, Fault.By,
        formatv("{0} {1} {2}, outside the {3} bytes of {4}",
                threadName(Run, Fault.By.Thread), verb(Access),
                elementName(Fault.Array, Fault.Offset, Access), Fault.Extent,
                IsDynamic ? "dynamic shared memory that the launch gives"
                          : "the array"),
        Access.Kind == MemoryAccess::Read && !IsDynamic ? Severity::Medium
                                                        : Severity::High);
    if (!IsDynamic)
      Found.Notes.push_back(
          {Fault.Array->getLocation(), "it is declared here"});
    endFinding(Found, Run, Access);
    addClaim(Found, Run, Fault);
    Found.Fix = Repair::none(
        "the code does not say whether the index or the size is wrong");
    return Found;
  }
};

const Registration<OutOfBoundsCheck> OutOfBoundsRegistration;

} // namespace
} // namespace warptidy
