#include "rewriters/CopyRepair.h"
#include "analysis/Syntax.h"
#include "analysis/queries/Ordering.h"
#include "analysis/queries/WitnessSearch.h"
#include "rewriters/Draft.h"

using namespace clang;

namespace warptidy {
namespace {

constexpr size_t MaxCopyWaits = 16;

class CopyPlanner {
public:
  CopyPlanner(const UnitAnalysis &Unit, const RaceGroup &Group)
      : Group(Group), Copy(*Group.Races.front()->Earlier),
        Function(*Group.Races.front()->Later->At.Stack->Callee),
        Work(Unit, Function) {}

  Repair plan() {
    if (Copy.Completes == Completion::Barrier ||
        llvm::any_of(Group.Run->Trace->Protocol,
                     std::mem_fn(&ProtocolStep::isOnBarrier)))
      return Repair::none("the code does not say which barrier and phase are "
                          "meant to order the two");
    if (const std::optional<std::string> Why = Work.Runs.doubtAbout(Function))
      return Repair::none(*Why);
    Work.assumeStandInFits(*Group.Run);
    // A concrete run may show what the others do not.
    for (const Race *Each : Group.Races)
      if (Group.Run->Trace->Start.Input && !addWait(*Group.Run->Trace, *Each))
        return noPlace();
    for (Retraced &Run : Work.Unit.retrace(Function))
      if (!Run.OtherShape && !completeAll(*Run.Trace))
        return noPlace();
    if (Plan.empty())
      return Repair::none("the fault does not show again");
    for (const Spot &At : Plan)
      write(At);
    return Work.finish("wait for the thread's copies");
  }

private:
  static Repair noPlace() {
    return Repair::none("between the copy and the access there is no place "
                        "that the copying threads pass");
  }

  bool concerns(const Race &Fault) const {
    return Fault.Kind == Race::InFlight &&
           Fault.Earlier->Completes == Copy.Completes &&
           any_of(Group.Races, [&](const Race *Each) {
             return Each->Later->At.Where->getBeginLoc() ==
                    Fault.Later->At.Where->getBeginLoc();
           });
  }

  bool completeAll(KernelTrace &Trace) {
    for (size_t Inserted = 0; Plan.size() < MaxCopyWaits;) {
      for (; Inserted < Plan.size(); ++Inserted)
        insert(Trace, Plan[Inserted]);
      std::vector<Race> Races = findRaces(Trace);
      llvm::erase_if(Races, [&](const Race &Each) { return !concerns(Each); });
      if (Races.empty())
        return true;
      if (!addWait(Trace, *llvm::min_element(Races, endsSooner)) ||
          Plan.size() == Inserted)
        return false;
    }
    return false;
  }

  void insert(KernelTrace &Trace, Spot At) const {
    for (const Statement &Executed : Trace.Statements) {
      if (spotOf(Executed).key() != At.key())
        continue;
      for (const auto Kind : {ProtocolStep::Commit, ProtocolStep::WaitGroups}) {
        ProtocolStep Added{Executed, Kind,
                           nullptr,  Trace.Values.constant(0),
                           nullptr,  Copy.Completes};
        Added.Position += Kind == ProtocolStep::Commit ? 1 : 2;
        Trace.Protocol.push_back(Added);
      }
    }
    std::ranges::sort(Trace.Protocol, {}, &Event::Position);
  }

  bool canWriteBefore(Spot At) {
    return !isAlsoHostCode(*At.Function) &&
           !Work.Runs.doubtAbout(*At.Function) &&
           Work.Editor.canSurround(*At.Where, *At.Function) &&
           !isa<CompoundStmt>(At.Where) &&
           Work.Editor.startsLine(Work.Editor.rangeOf(*At.Where).getBegin());
  }

  /// Before the last barrier ahead of the access, which then publishes the
  /// copy. Among the statements there, one in the outermost function.
  bool addWait(const KernelTrace &Trace, const Race &Fault) {
    const MemoryAccess &Earlier = *Fault.Earlier, &Later = *Fault.Later;
    const auto IsPassed = [&](const Event &Place) {
      return (Earlier.Path->Threads - Place.Path->Threads).empty() &&
             all_of(Place.Path->steps(), [&](const PathCondition *Step) {
               return isImplied(*Step, Earlier, Later);
             });
    };
    unsigned End = Later.Position;
    for (const bool OfBlock : {false, true})
      for (const Sync &Each :
           between(Trace.Syncs, Earlier.Position, Later.Position))
        if (!Each.Mask == OfBlock && IsPassed(Each))
          End = Each.Position;
    const Statement *Best = nullptr;
    for (const Statement &Executed :
         between(Trace.Statements, Earlier.Position, End)) {
      // What a statement holds runs no later for a wait before the whole.
      const bool IsInBest = Best && Best->End > End;
      if (IsPassed(Executed) && canWriteBefore(spotOf(Executed)) &&
          (!IsInBest ||
           (Executed.At.Stack == Best->At.Stack && End != Later.Position)))
        Best = &Executed;
    }
    if (Best && none_of(Plan, [&](Spot Each) {
          return Each.key() == spotOf(*Best).key();
        }))
      Plan.push_back(spotOf(*Best));
    return Best;
  }

  void write(Spot At) {
    Work.relyOn(*At.Function);
    const std::string Break =
        "\n" +
        Work.Editor.indentationAt(Work.Editor.rangeOf(*At.Where).getBegin())
            .str();
    const FunctionDecl *Callee = calleeOf(*Copy.At.Where);
    // Another function may stand where the library is not included.
    const bool IsPrimitive =
        Callee && Callee->getIdentifier() &&
        Callee->getName() == "__pipeline_memcpy_async" &&
        writtenAt(*At.Function) == writtenAt(*Copy.At.Stack->Callee);
    const bool IsBulk = Copy.Completes == Completion::BulkGroup;
    // Older GPUs copy at once, and lack the instruction.
    const std::string Ptx = llvm::formatv(
        "#if __CUDA_ARCH__ >= {0}{1}asm volatile(\"{2}\" ::: \"memory\");{1}"
        "#endif",
        IsBulk ? 900 : 800, Break,
        IsBulk ? "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
               : "cp.async.wait_all;");
    Work.Editor.insertBefore(*At.Where, *At.Function,
                             IsPrimitive ? "__pipeline_commit();" + Break +
                                               "__pipeline_wait_prior(0);"
                                         : Ptx);
  }

  const RaceGroup &Group;
  const MemoryAccess &Copy;
  const FunctionDecl &Function;
  Draft Work;
  SmallVector<Spot> Plan;
};

} // namespace

Repair repairCopy(const UnitAnalysis &Unit, const RaceGroup &Group) {
  return CopyPlanner(Unit, Group).plan();
}

} // namespace warptidy
