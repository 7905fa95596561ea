// A barrier that only part of the block reaches.

#include "checkers/common/KernelCheck.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"
#include "rewriters/DivergenceRepair.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

/// A barrier in each arm of a branch that splits no warp.
bool pairsWholeWarps(const Divergence &Fault) {
  if (!Fault.WaitsAtBarrier)
    return false;
  const ThreadSet &Here = Fault.Barrier->Path->Threads,
                  &There = Fault.Related->Path->Threads;
  for (unsigned Warp = 0; Warp < ThreadSet::Warps; ++Warp)
    if (Here.lanes(Warp) && There.lanes(Warp))
      return false;
  return true;
}

class DivergentBarrierCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName =
      describe(Fault::DivergentBarrier).Name;
  using KernelCheck::KernelCheck;

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    for (const KernelRun &Run : Unit.runs())
      for (const Divergence &Fault : Run.Divergences)
        if (!isReported(locationOf(*Fault.Barrier), AST))
          report(word(Unit, Run, Fault), AST);
    // A barrier that some threads miss keeps others from theirs.
    for (const KernelRun &Run : Unit.runs())
      for (const Deadlock &Fault : Run.Deadlocks)
        if (Run.Divergences.empty() &&
            !isReported(locationOf(*Fault.Wait), AST))
          report(word(Run, Fault), AST);
  }

  static Finding word(const KernelRun &Run, const Deadlock &Fault) {
    const std::string Lack =
        Fault.Arrived < Fault.Needed
            ? formatv("{0} of the {1} arrivals that it needs never come",
                      Fault.Needed - Fault.Arrived, Fault.Needed)
                  .str()
            : formatv("it expects {0} bytes {1} than are copied",
                      std::abs(Fault.MissingBytes),
                      Fault.MissingBytes > 0 ? "more" : "fewer")
                  .str();
    Finding Found = beginFinding(
        Run, *Fault.Wait, Fault.By,
        formatv("{0} waits at this {1} for ever: {2}",
                threadName(Run, Fault.By.Thread),
                Fault.Wait->Kind == ProtocolStep::NamedSync ? "named barrier"
                                                            : "mbarrier",
                Lack),
        Severity::High);
    endFinding(Found, Run, *Fault.Wait);
    Found.Fix = Repair::none(
        "the code does not say whether the count or an arrival is wrong");
    return Found;
  }

  static Finding word(const UnitAnalysis &Unit, const KernelRun &Run,
                      const Divergence &Fault) {
    struct Words {
      StringRef Fate, Related;
      Severity Level;
    };
    // The hardware counts a thread that has exited as arrived.
    static constexpr Words ByKind[] = {
        {"has returned", "returns here", Severity::Low},
        {"goes past it", "", Severity::Medium},
        {"goes past it and waits elsewhere", "waits here", Severity::High}};
    static_assert(std::size(ByKind) == Divergence::WaitsElsewhere + 1);
    static constexpr Words Paired{
        "waits at another; whole warps get away with that today", "waits here",
        Severity::Low};
    const Words &Kind = pairsWholeWarps(Fault) ? Paired : ByKind[Fault.Kind];
    const std::string Absent = threadName(Run, Fault.By.Other);
    Finding Found = beginFinding(
        Run, *Fault.Barrier, Fault.By,
        formatv("{0} waits at this barrier while {1} {2}{3}",
                threadName(Run, Fault.By.Thread), Absent, Kind.Fate,
                Fault.Undone ? " with its share of the work undone" : ""),
        Fault.Undone ? Severity::High : Kind.Level);
    if (Fault.Split->Cause)
      Found.Notes.push_back({Fault.Split->Cause->getBeginLoc(),
                             "the two part on this condition"});
    if (Fault.Undone)
      addNote(Found, *Fault.Undone,
              Absent + " never makes this write, whose result the others read");
    if (Fault.Related && !(Fault.Undone && Fault.Kind == Divergence::Returned))
      addNote(Found, *Fault.Related, Absent + " " + Kind.Related);
    endFinding(Found, Run, *Fault.Barrier);
    addClaim(Found, Run, Fault);
    Found.Fix = repairDivergence(Unit, Run, Fault);
    return Found;
  }
};

const Registration<DivergentBarrierCheck> DivergentBarrierRegistration;

} // namespace
} // namespace warptidy
