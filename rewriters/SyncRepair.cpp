#include "rewriters/SyncRepair.h"
#include "analysis/RaceGroups.h"
#include "analysis/Syntax.h"
#include "rewriters/BranchSplit.h"
#include "rewriters/Wait.h"

using namespace clang;

namespace warptidy {
namespace {

constexpr size_t MaxWaits = 96;

class SyncPlanner {
public:
  SyncPlanner(const UnitAnalysis &Unit, const RaceGroup &Group, bool WholeBlock)
      : Unit(Unit), Group(Group), WholeBlock(WholeBlock),
        Function(*Group.Races.front()->Later->At.Stack->Callee),
        Editor(Function.getASTContext()), Threads(Unit, Editor) {
    // A race inside a warp that the barrier could order was not reported.
    SmallVector<const Race *> Own = Group.Races;
    for (const Race &Each : Group.Run->Races)
      if (Each.Is == Race::WithinWarp &&
          any_of(Group.Races,
                 [&](const Race *Cause) { return cures(*Cause, Each); }))
        Own.push_back(&Each);
    for (const Race *Each : Own) {
      Laters.insert(Each->Later->At.Where->getBeginLoc());
      Places.insert(Each->Later->At.Where->getBeginLoc());
      Places.insert(Each->Earlier->At.Where->getBeginLoc());
    }
  }

  Repair plan() {
    if (const std::optional<std::string> Why =
            Threads.doubtAbout(*Group.Run, Function))
      return Repair::none(*Why);
    for (Retraced &Run : Threads.tracesOf(Function)) {
      if (!Run.OtherShape && !orderAll(*Run.Log))
        return Repair::none(
            WholeBlock ? "between the two accesses there is no place that the "
                         "whole block passes"
                       : "between the two accesses there is no place where the "
                         "lanes that are present can be named");
    }
    return write();
  }

private:
  bool concerns(const Race &Fault) const {
    const SourceLocation Later = Fault.Later->At.Where->getBeginLoc();
    if (!WholeBlock)
      return Fault.Is == Race::WithinWarp &&
             writtenAt(*Fault.Later->At.Stack->Callee) == writtenAt(Function);
    if (Fault.Is == Race::WithinWarp)
      return Places.contains(Later) &&
             Places.contains(Fault.Earlier->At.Where->getBeginLoc());
    return Fault.Is == Race::AcrossWarps && Laters.contains(Later);
  }

  bool orderAll(Trace &Log) {
    makeRoom(Log);
    for (const Wait &Planned : Plan)
      imagine(Log, Planned, WholeBlock);
    while (Plan.size() < MaxWaits) {
      std::vector<Race> Races = findRaces(Log);
      llvm::erase_if(Races, [&](const Race &Each) { return !concerns(Each); });
      if (Races.empty())
        return true;
      llvm::sort(Races, endsSooner);
      // Each search is dear, so take all races that the last wait cannot order.
      const size_t Known = Plan.size();
      unsigned Ordered = 0;
      for (const Race &Next : Races) {
        if (Next.Earlier->Position < Ordered)
          continue;
        const std::optional<Wait> Chosen = choose(Log, Next, Known);
        if (!Chosen)
          return false;
        Ordered = Next.Later->Position;
        if (!llvm::is_contained(Plan, *Chosen))
          Plan.push_back(*Chosen);
      }
      for (const Wait &New : llvm::drop_begin(Plan, Known))
        imagine(Log, New, WholeBlock);
    }
    return false;
  }

  /// The `if` that the whole block reaches, in whose first arm \p At stands.
  const IfStmt *branchAround(Spot At) {
    const Stmt *Block = Editor.parentOf(*At.Where, *At.Function);
    const auto *If =
        dyn_cast_or_null<IfStmt>(Editor.parentOf(*Block, *At.Function));
    return If && If->getThen() == Block && isa<CompoundStmt>(Block) &&
                   Threads.wholeBlock({If, At.Function})
               ? If
               : nullptr;
  }

  /// Puts all planned barriers into one branch, which is split around them.
  Repair writeInBranch(const IfStmt &If, const FunctionDecl &Owner) {
    // The planner's own traces hold the barriers that it has imagined.
    Presence AsWritten(Unit, Editor);
    BranchSplit Split(AsWritten, Editor, Owner);
    for (const Wait &Planned : Plan) {
      const IfStmt *Own = branchAround(Planned.At);
      if (Planned.Is != Wait::Before || !Own ||
          Own->getBeginLoc() != If.getBeginLoc())
        return Repair::none(
            "barriers are needed inside a branch and outside it");
      Split.addBarrier(*Planned.At.Where, spell(Planned));
    }
    if (llvm::Error Obstacle = Split.splitBranch(If))
      return Repair::none(
          "the barrier belongs in a branch that cannot be split: " +
          toString(std::move(Obstacle)));
    return {Editor.edits(), {}, "split the branch around a barrier"};
  }

  /// Lower is better; nothing if the threads there cannot all be waited for.
  std::optional<size_t> costOf(const Wait &Candidate) {
    const auto [Known, IsNew] =
        Costs.try_emplace({Candidate.At.key(), Candidate.Is});
    const Spot At = Candidate.At;
    if (!IsNew || !Editor.canSurround(*At.Where, *At.Function))
      return Known->second;
    if (Candidate.Is == Wait::Inside &&
        Editor.rangeOf(*assignedValue(*At.Where)).isInvalid())
      return std::nullopt;
    // An edit to another function touches kernels that do not have the fault.
    const bool Foreign = writtenAt(*At.Function) != writtenAt(Function);
    if (Threads.doubtAbout(*At.Function))
      return std::nullopt;
    const bool AtEnd = Candidate.Is == Wait::After;
    const size_t Penalty =
        (Foreign ? 1 << 24 : 0) + (Candidate.Is == Wait::Inside ? 1 << 28 : 0);
    if (WholeBlock && Threads.wholeBlock(At, AtEnd))
      Known->second = Penalty + Threads.frequency(At);
    else if (WholeBlock && Candidate.Is == Wait::Before && branchAround(At))
      Known->second = Penalty + (1 << 26);
    else if (const auto Present =
                 WholeBlock ? std::nullopt : Threads.lanes(At, AtEnd))
      Known->second = Penalty + !Present->wholeWarp();
    return Known->second;
  }

  /// The cheapest wait between the two accesses, and of those the latest: it
  /// orders most of the races that follow.
  std::optional<Wait> choose(const Trace &Log, const Race &Fault,
                             size_t Tried) {
    const Interval Between{Fault.Earlier->Position, Fault.Later->Position};
    std::optional<Wait> Best;
    std::pair<size_t, int64_t> BestRank;
    const auto Consider = [&](const Statement &Made, Wait::Kind Is) {
      const Path *Place = Is == Wait::After ? Made.After : Made.When;
      const Wait Candidate{Spot::of(Made), Is};
      if (!Place || !Place->Threads.contains(Fault.By.Thread) ||
          !Place->Threads.contains(Fault.By.Other) ||
          is_contained(ArrayRef(Plan).take_front(Tried), Candidate) ||
          !all_of(Place->steps(), [&](const Path *Step) {
            const Value Test = Step->Condition;
            const int Passing = Fault.Earlier->When->includes(Test) +
                                Fault.Later->When->includes(Test);
            return Test->isConcrete() || Passing >= (Test->Uniform ? 1 : 2);
          }))
        return;
      const std::optional<size_t> Cost = costOf(Candidate);
      const int64_t Position = Is == Wait::After ? Made.End : Made.Position;
      if (Cost && (!Best || std::pair(*Cost, -Position) < BestRank)) {
        Best = Candidate;
        BestRank = {*Cost, -Position};
      }
    };
    for (const Statement &Made : Log.Statements) {
      if (Made.Position > Between.High)
        break;
      if (Between.contains(Made.Position))
        Consider(Made, Wait::Before);
      else if (Made.End > Between.High && isHoisted(Log, Made, *Fault.Earlier))
        Consider(Made, Wait::Inside);
      if (Between.contains(Made.End))
        Consider(Made, Wait::After);
    }
    return Best;
  }

  /// The barrier as this function writes it with a cooperative group, if the
  /// group is in scope at \p At.
  std::optional<std::string> groupBarrier(Spot At) {
    const SourceManager &Sources = Function.getASTContext().getSourceManager();
    const auto InScope = [&](const Expr *Handle) {
      const auto *Name =
          dyn_cast<DeclRefExpr>(Handle->IgnoreUnlessSpelledInSource());
      const auto *Body = dyn_cast<CompoundStmt>(At.Function->getBody());
      if (!Name || !Body)
        return false;
      return isa<ParmVarDecl>(Name->getDecl()) ||
             any_of(Body->body(), [&](const Stmt *Each) {
               const auto *Declaration = dyn_cast<DeclStmt>(Each);
               return Declaration &&
                      is_contained(Declaration->decls(), Name->getDecl()) &&
                      Sources.isBeforeInTranslationUnit(
                          Each->getBeginLoc(), At.Where->getBeginLoc());
             });
    };
    for (const Retraced &Run : Threads.tracesOf(*At.Function))
      for (const Sync &Each : Run.Log->Syncs) {
        const auto *Call = dyn_cast<CallExpr>(Each.At.Where);
        if (!Each.NeedsAll || !Call || Each.At.Stack->Callee != At.Function ||
            !Call->getDirectCallee() ||
            !Call->getDirectCallee()->getIdentifier() ||
            Call->getDirectCallee()->getName() != "sync")
          continue;
        const auto *Member =
            dyn_cast<MemberExpr>(Call->getCallee()->IgnoreImpCasts());
        const Expr *Handle = Member                    ? Member->getBase()
                             : Call->getNumArgs() == 1 ? Call->getArg(0)
                                                       : nullptr;
        if (Handle && InScope(Handle) &&
            Handle->getType().getAsString().find("grid") == std::string::npos &&
            Editor.rangeOf(*Call).isValid())
          return Editor.textOf(*Call).str() + ";";
      }
    return std::nullopt;
  }

  std::string spell(const Wait &Planned) {
    if (WholeBlock)
      return groupBarrier(Planned.At).value_or("__syncthreads();");
    const Lanes Present = *Threads.lanes(Planned.At, Planned.Is == Wait::After);
    return "__syncwarp(" + (Present.wholeWarp() ? "" : Threads.spell(Present)) +
           ");";
  }

  Repair write() {
    llvm::sort(Plan, [](const Wait &A, const Wait &B) {
      return std::pair(A.At.key(), A.Is) < std::pair(B.At.key(), B.Is);
    });
    for (const Wait &Planned : Plan)
      if (WholeBlock &&
          !Threads.wholeBlock(Planned.At, Planned.Is == Wait::After))
        return writeInBranch(*branchAround(Planned.At), *Planned.At.Function);
    bool Splits = false;
    for (const Wait &Planned : Plan) {
      const auto &[Where, Owner] = Planned.At;
      if (Planned.Is == Wait::Inside) {
        const Expr &Right = *assignedValue(*Where);
        const std::string Name = Editor.freshName("fetched", *Owner);
        Editor.insertBefore(*Where, *Owner,
                            "const auto " + Name + " = " +
                                Editor.textOf(Right).str() + ";");
        Editor.replace(Editor.rangeOf(Right), Name);
        Splits = true;
      }
      if (Planned.Is == Wait::After)
        Editor.insertAfter(*Where, *Owner, spell(Planned));
      else
        Editor.insertBefore(*Where, *Owner, spell(Planned));
    }
    Repair Result = Repair::none("the race does not show again");
    Result.Edits = Editor.edits();
    if (Result.exists())
      Result.Description =
          std::string(WholeBlock ? "add a barrier" : "add __syncwarp") +
          (Splits ? ", with each read split from its write" : "");
    return Result;
  }

  const UnitAnalysis &Unit;
  const RaceGroup &Group;
  bool WholeBlock;
  const FunctionDecl &Function;
  SourceEditor Editor;
  Presence Threads;
  std::set<SourceLocation> Laters, Places;
  std::vector<Wait> Plan;
  std::map<std::pair<Spot::Key, Wait::Kind>, std::optional<size_t>> Costs;
};

} // namespace

Repair repairLockstep(const UnitAnalysis &Unit, const RaceGroup &Group) {
  return SyncPlanner(Unit, Group, false).plan();
}

Repair repairMissingBarrier(const UnitAnalysis &Unit, const RaceGroup &Group) {
  return SyncPlanner(Unit, Group, true).plan();
}

} // namespace warptidy
