// A value from shared memory that nothing wrote, and that is used.

#include "checkers/common/KernelCheck.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

class UnwrittenSharedCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName =
      describe(Fault::UnwrittenShared).Name;
  using KernelCheck::KernelCheck;

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    for (const KernelRun &Run : Unit.runs())
      for (const UnwrittenRead &Fault : Run.Unwritten)
        report(word(Run, Fault), AST);
  }

  static Finding word(const KernelRun &Run, const UnwrittenRead &Fault) {
    static constexpr const char *Uses[] = {
        "stores a result of the value", "uses the value in an address",
        "comes here, or not, by the value", "updates the value"};
    const MemoryAccess &Read = *Fault.Read;
    Finding Found = beginFinding(
        Run, Read, Fault.By,
        formatv("{0} {1} {2}, which no thread of the block has written",
                threadName(Run, Fault.By.Thread), verb(Read),
                elementName(Read.Object->Decl, Fault.Offset, Read)),
        Severity::High);
    if (Fault.Use != &Read)
      addNote(Found, *Fault.Use,
              threadName(Run, Fault.By.Other) + " " + Uses[Fault.Kind] +
                  (Fault.Kind == UnwrittenRead::Decides ? "" : " here"));
    endFinding(Found, Run, Read);
    addClaim(Found, Run, Fault);
    Found.Fix = Repair::none(
        "which value the cells should hold is the program's choice");
    return Found;
  }
};

const Registration<UnwrittenSharedCheck> UnwrittenSharedRegistration;

} // namespace
} // namespace warptidy
