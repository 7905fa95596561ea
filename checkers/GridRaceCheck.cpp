// A data race between threads in different blocks of one launch.

#include "checkers/common/KernelCheck.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"
#include "rewriters/GridRepair.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

class GridRaceCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName = describe(Fault::GridRace).Name;
  using KernelCheck::KernelCheck;

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    for (const KernelRun &Run : Unit.runs())
      for (const GridRace &Fault : Run.GridRaces) {
        const MemoryAccess &Main = Fault.Signal ? *Fault.Signal : *Fault.Later;
        if (isReported(locationOf(Main), AST))
          continue;
        Finding Found = word(Run, Fault, Main);
        endFinding(Found, Run, Main);
        addClaim(Found, Run, Fault);
        Found.Fix = repairGridRace(Unit, Run, Fault);
        report(Found, AST);
      }
  }

  static std::string who(const KernelRun &Run, unsigned Thread,
                         const std::array<int64_t, 3> &Block) {
    return threadName(Run, Thread) + " of block " +
           (Block[1] || Block[2]
                ? formatv("({0}, {1}, {2})", Block[0], Block[1], Block[2]).str()
                : std::to_string(Block[0]));
  }

  static Finding word(const KernelRun &Run, const GridRace &Fault,
                      const MemoryAccess &Main) {
    const MemoryAccess &Earlier = *Fault.Earlier, &Later = *Fault.Later;
    const std::string First = who(Run, Fault.By.Thread, Fault.Block),
                      Second = who(Run, Fault.By.Other, Fault.OtherBlock);
    const auto [Variable, Offset] = placeIn(*Later.Object, Fault.Offset);
    const std::string Element = elementName(Variable, Offset, Later);
    std::string Message;
    if (Fault.Signal)
      Message = formatv(
          "{0} signals other blocks {1}, so {2} can read {3} too early",
          threadName(Run, Main.Path->Threads.front()),
          Fault.Kind == GridRace::EarlySignal
              ? "before " + threadName(Run, Fault.By.Thread) + " has written"
          : Fault.Kind == GridRace::NoFence
              ? "with no __threadfence after the write"
              : "after a fence that holds only within its block",
          Second, Element);
    else if (Fault.Kind == GridRace::NarrowAtomic)
      Message =
          formatv("{0} and {1} both update {2}, with an atomic that holds "
                  "only within a block",
                  First, Second, Element);
    else if (Fault.Updates)
      Message = formatv("{0} and {1} can both update {2}, and one update is "
                        "lost; it needs an atomic",
                        First, Second, Element);
    else
      Message = formatv("{0} {1} {2} while {3} may be {4} it", Second,
                        verb(Later), Element, First, gerund(Earlier));
    Finding Found = beginFinding(Run, Main, Fault.By, Message, Severity::High);
    if (Fault.Signal || (!Fault.Updates && Earlier.At.Where != Later.At.Where))
      addNote(Found, Earlier, First + " " + verb(Earlier) + " it here");
    if (Fault.Signal)
      addNote(Found, Later, Second + " reads it here");
    return Found;
  }
};

const Registration<GridRaceCheck> GridRaceRegistration;

} // namespace
} // namespace warptidy
