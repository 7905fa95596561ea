#include "rewriters/SyncRepair.h"
#include "analysis/RaceGroups.h"
#include "analysis/Syntax.h"
#include "analysis/convergence/Partners.h"
#include "analysis/models/Intrinsics.h"
#include "analysis/queries/AcrossBlocks.h"
#include "analysis/queries/Ordering.h"
#include "analysis/queries/Unordered.h"
#include "rewriters/BranchSplit.h"
#include "rewriters/LaneMasks.h"
#include "rewriters/VariableNames.h"
#include "support/FileKind.h"
#include "llvm/ADT/ScopeExit.h"

using namespace clang;

namespace warptidy {
namespace {

/// Each search adds any number of waits.
constexpr unsigned MaxSearches = 96;

/// What a wait costs beyond the number of its executions, mildest first.
enum Penalty : size_t {
  /// An edit to another function touches kernels that do not have the fault.
  InOtherFunction = 1 << 24,
  Unproved = 1 << 25,
  SplitsBranch = 1 << 26,
  SplitsStatement = 1 << 28,
};

/// Whether `const auto` can hold the right side of the assignment \p S.
bool canHoldValueOf(const Stmt &S) {
  const Expr &Right = *assignedValue(S);
  const QualType Type = Right.IgnoreUnlessSpelledInSource()->getType();
  if (isa<BinaryOperator>(cast<Expr>(S).IgnoreImplicit()))
    return true;
  const FunctionDecl *Operator = calleeOf(*cast<Expr>(S).IgnoreImplicit());
  const QualType Taken = Operator->parameters().back()->getType();
  return Type.isTriviallyCopyableType(Operator->getASTContext()) &&
         (Type->isScalarType() || !Type.isVolatileQualified()) &&
         (!Taken->isReferenceType() ||
          Taken->getPointeeType().isConstQualified() || Operator->isTrivial());
}

class SyncPlanner {
public:
  SyncPlanner(const UnitAnalysis &Unit, const RaceGroup &Group, bool WholeBlock)
      : Group(Group), WholeBlock(WholeBlock),
        Function(*Group.Races.front()->Later->At.Stack->Callee),
        Work(Unit, Function), Editor(Work.Editor), Masks(Work) {
    // A race inside a warp that the barrier could order was not reported.
    SmallVector<const Race *> Own = Group.Races;
    for (const Race &Each : Group.Run->Races)
      if (Each.Kind == Race::WithinWarp &&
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
    if (const std::optional<std::string> Why = Work.Runs.doubtAbout(Function))
      return Repair::none(*Why);
    if (any_of(Group.Races, [&](const Race *Each) {
          return spansBlocks(*Group.Run->Trace, *Each);
        }))
      return Repair::none(
          "threads of other blocks touch the same place, and no "
          "barrier orders those; use a second array or launch");
    Work.assumeStandInFits(*Group.Run);
    for (const Retraced &Run : Work.Runs.tracesOf(Function)) {
      // The waits that are tried out must not stay for the next repair.
      const llvm::scope_exit Undo([&Trace = *Run.Trace,
                                   Syncs = Run.Trace->Syncs,
                                   Accesses = Run.Trace->Accesses]() mutable {
        Trace.Syncs = std::move(Syncs);
        Trace.Accesses = std::move(Accesses);
      });
      if (!Run.OtherShape && !orderAll(*Run.Trace))
        return Repair::none(
            WholeBlock ? "between the two accesses there is no place that the "
                         "whole block passes"
                       : "between the two accesses there is no place where the "
                         "lanes that are present can be named");
      if (WholeBlock && llvm::any_of(findDivergences(*Run.Trace),
                                     [&](const Divergence &Each) {
                                       return Each.Undone &&
                                              isPlanned(spotOf(*Each.Barrier));
                                     }))
        return Repair::none("the threads that are left out would still leave "
                            "cells unwritten that the others read");
    }
    if (Plan.empty())
      return Repair::none("the race does not show again");
    llvm::sort(Plan,
               [](const Wait &A, const Wait &B) { return A.key() < B.key(); });
    Expected<std::string> Action =
        WholeBlock ? writeBarriers() : writeWarpWaits();
    if (!Action)
      return Repair::none(toString(Action.takeError()));
    const bool Splits = llvm::any_of(
        Plan, [](const Wait &Each) { return Each.Kind == Wait::Inside; });
    return Work.finishLocal(
        *Action + (Splits ? ", with each read split from its write" : ""));
  }

private:
  bool isPlanned(Spot At) const {
    return llvm::any_of(
        Plan, [&](const Wait &Each) { return Each.At.key() == At.key(); });
  }

  /// Whether a race that ends at \p Later can be one that this repair concerns.
  bool mayConcern(const MemoryAccess &Later) const {
    return WholeBlock
               ? Places.contains(Later.At.Where->getBeginLoc())
               : writtenAt(*Later.At.Stack->Callee) == writtenAt(Function);
  }

  bool concerns(const Race &Fault) const {
    if (Fault.Kind == Race::WithinWarp)
      return mayConcern(*Fault.Later) &&
             (!WholeBlock ||
              Places.contains(Fault.Earlier->At.Where->getBeginLoc()));
    return WholeBlock && Fault.Kind == Race::AcrossWarps &&
           Laters.contains(Fault.Later->At.Where->getBeginLoc());
  }

  bool orderAll(KernelTrace &Trace) {
    insertWaits(Trace, Plan, WholeBlock);
    const auto IsWanted = [&](const MemoryAccess &Later) {
      return mayConcern(Later);
    };
    for (unsigned Searches = 0; Searches < MaxSearches; ++Searches) {
      RaceSearch Search{.IsWanted = IsWanted};
      std::vector<Race> Races = findRaces(Trace, &Search);
      // Those without a witness get a wait too, where there is a place for one.
      if (!WholeBlock)
        llvm::append_range(Races, findUnorderedLanes(Trace));
      llvm::erase_if(Races, [&](const Race &Each) { return !concerns(Each); });
      llvm::sort(Races, endsSooner);
      // Each search is dear, so take all races that the last wait cannot order.
      const size_t Known = Plan.size();
      unsigned Ordered = 0;
      for (const Race &Next : Races) {
        if (Next.begin() < Ordered)
          continue;
        const std::optional<Wait> Chosen = choose(Trace, Next, Known);
        if (!Chosen && Next.By.Run)
          return false;
        if (!Chosen)
          continue;
        Ordered = Next.Later->Position;
        if (IndexInPlan.try_emplace(Chosen->key(), Plan.size()).second)
          Plan.push_back(*Chosen);
      }
      if (Plan.size() == Known)
        return true;
      insertWaits(Trace, ArrayRef(Plan).drop_front(Known), WholeBlock);
    }
    return false;
  }

  bool canWrite(const Wait &Candidate) {
    const auto [Where, Owner] = Candidate.At;
    if (!Editor.canSurround(*Where, *Owner) || Work.Runs.doubtAbout(*Owner))
      return false;
    // The wait then stands in an `#ifdef`, which a host compiler may read too.
    if (isAlsoHostCode(*Owner) &&
        (Owner->isConstexpr() ||
         !Editor.startsLine(Editor.rangeOf(*Where).getBegin()) ||
         !Editor.endsLine(Editor.linesOf(*Where).getEnd()) ||
         (Candidate.Kind == Wait::Inside && !isOnlyReadAsCxx(*Owner))))
      return false;
    if (Candidate.Kind != Wait::Inside)
      return true;
    if (const auto *If = dyn_cast<IfStmt>(Where))
      return Editor.canHoistCondition(*If, *Owner);
    return Editor.canDeclareBefore(*Where, *Owner) &&
           Editor.rangeOf(*assignedValue(*Where)).isValid() &&
           all_of(Work.Code.Calls.instancesOf(Candidate.At), [](Spot Each) {
             return assignedValue(*Each.Where) && canHoldValueOf(*Each.Where);
           });
  }

  static bool isOnlyReadAsCxx(const FunctionDecl &Owner) {
    const SourceManager &Sources = Owner.getASTContext().getSourceManager();
    const StringRef File =
        Sources.getFilename(Sources.getFileLoc(Owner.getLocation()));
    return kindOf(File) == FileKind::Cuda || File.ends_with(".cuh") ||
           Owner.isTemplateInstantiation() || isa<CXXMethodDecl>(Owner);
  }

  const Lanes *lanesAt(const Wait &Place) {
    return Place.Kind == Wait::After ? Masks.after(Place.At)
                                     : Masks.at(Place.At);
  }

  /// Nothing if the whole block comes to \p Place, or if no split can bring it.
  std::optional<SplitRegion> regionAround(const Wait &Place) {
    const PathCondition *Split =
        Work.Runs.splitBefore(Place.At, Place.Kind == Wait::After);
    return Split ? regionOf(*Split, Place.At, Editor) : std::nullopt;
  }

  std::optional<size_t> costOfBarrier(const Wait &Candidate) {
    const bool AtEnd = Candidate.Kind == Wait::After;
    if (!Work.Runs.splitBefore(Candidate.At, AtEnd))
      return Work.Runs.frequency(Candidate.At) +
             (Work.provesWholeBlock(Candidate.At, AtEnd) ? 0
                                                         : size_t(Unproved));
    if (regionAround(Candidate) &&
        !(Candidate.Kind == Wait::Inside && isa<IfStmt>(Candidate.At.Where)))
      return SplitsBranch + Work.Runs.frequency(Candidate.At);
    return std::nullopt;
  }

  /// Lower is better; nothing if the threads there cannot all be waited for.
  std::optional<size_t> costOf(const Wait &Candidate) {
    const auto [Known, IsNew] = Costs.try_emplace(Candidate.key());
    std::optional<size_t> &Cost = Known->second;
    if (!IsNew || !canWrite(Candidate))
      return Cost;
    if (WholeBlock)
      Cost = costOfBarrier(Candidate);
    else if (const Lanes *Present = lanesAt(Candidate))
      Cost = Present->Kind != Lanes::WholeWarp;
    if (Cost && writtenAt(*Candidate.At.Function) != writtenAt(Function))
      *Cost += InOtherFunction;
    if (Cost && Candidate.Kind == Wait::Inside)
      *Cost += SplitsStatement;
    return Cost;
  }

  /// The cheapest wait between the two accesses, and of those the latest: it
  /// orders most of the races that follow.
  std::optional<Wait> choose(const KernelTrace &Trace, const Race &Fault,
                             size_t Tried) {
    const Interval Between{Fault.begin(), Fault.Later->Position};
    std::optional<Wait> Best;
    std::pair<size_t, int64_t> BestRank;
    const auto Consider = [&](const Statement &Executed, Wait::KindTy Kind) {
      const PathCondition *Place =
          Kind == Wait::After ? Executed.After : Executed.Path;
      const Wait Candidate{spotOf(Executed), Kind};
      if (!Place || !bothPass(*Place, *Fault.Earlier, Fault.By.Thread,
                              *Fault.Later, Fault.By.Other))
        return;
      if (const auto Known = IndexInPlan.find(Candidate.key());
          Known != IndexInPlan.end() && Known->second < Tried)
        return;
      const std::optional<size_t> Cost = costOf(Candidate);
      const int64_t Position =
          Kind == Wait::After ? Executed.End : Executed.Position;
      if (Cost && (!Best || std::pair(*Cost, -Position) < BestRank)) {
        Best = Candidate;
        BestRank = {*Cost, -Position};
      }
    };
    for (const Statement &Executed : Trace.Statements) {
      if (Executed.Position > Between.High)
        break;
      if (Between.contains(Executed.Position))
        Consider(Executed, Wait::Before);
      else if (Executed.End > Between.High &&
               isHoisted(Trace, Executed, *Fault.Earlier))
        Consider(Executed, Wait::Inside);
      if (Between.contains(Executed.End))
        Consider(Executed, Wait::After);
    }
    return Best;
  }

  /// As the function writes its barriers, if their group is in scope at \p At.
  std::string spellBarrier(Spot At) {
    const SourceManager &Sources = Function.getASTContext().getSourceManager();
    const Stmt *Body = At.Function->getBody();
    std::string Text = "__syncthreads()";
    anyPart(Body, [&](const Stmt &Part) {
      const VarDecl *Group = variableOf(groupOfBarrier(Part));
      const auto Declares = [&](const Stmt *Each) {
        return isa<DeclStmt>(Each) &&
               is_contained(cast<DeclStmt>(Each)->decls(), Group) &&
               Sources.isBeforeInTranslationUnit(Each->getEndLoc(),
                                                 At.Where->getBeginLoc());
      };
      const bool Fits = Group && isPlainBarrier(Part, *At.Function) &&
                        (isa<ParmVarDecl>(Group) ||
                         any_of(substatementsOf(*Body), Declares)) &&
                        !Work.Code.Index.hasNamesake(*Group, *At.Function) &&
                        Editor.rangeOf(Part).isValid();
      if (Fits)
        Text = Editor.textOf(Part);
      return Fits;
    });
    return Text + ";";
  }

  void write(const Wait &Planned, std::string Text) {
    const auto &[Where, Owner] = Planned.At;
    if (isAlsoHostCode(*Owner)) {
      const std::string Break =
          "\n" + Editor.indentationAt(Editor.rangeOf(*Where).getBegin()).str();
      Text = "#ifdef __CUDA_ARCH__" + Break + Text + Break + "#endif";
    }
    if (Planned.Kind == Wait::Before)
      return Editor.insertBefore(*Where, *Owner, Text);
    if (Planned.Kind == Wait::After)
      return Editor.insertAfter(*Where, *Owner, Text);
    if (const auto *If = dyn_cast<IfStmt>(Where)) {
      Editor.hoistCondition(*If, *Owner);
    } else {
      const Expr &Right = *assignedValue(*Where);
      const std::string Name =
          Editor.freshName(nameOfValue(*Where, Right, Editor), Planned.At);
      Editor.insertBeforeArms(*Where, *Owner,
                              "const auto " + Name + " = " +
                                  Editor.textOf(Right).str() + ";");
      Editor.replace(Editor.rangeOf(Right), Name);
    }
    Editor.insertBeforeArms(*Where, *Owner, Text);
  }

  /// The accesses of the group's arrays between the barriers around its races.
  std::vector<const MemoryAccess *> accessesAroundRaces() const {
    const KernelTrace &Trace = *Group.Run->Trace;
    Ordering Order(Trace);
    std::map<const MemoryObject *, Interval> Windows;
    for (const Race *Each : Group.Races) {
      const Interval Own = Order.window(*Each->Later);
      Interval &All =
          Windows.try_emplace(Each->Later->Object, Own).first->second;
      All = {std::min(All.Low, Own.Low), std::max(All.High, Own.High)};
    }
    std::vector<const MemoryAccess *> Found;
    for (const MemoryAccess &Each : Trace.Accesses)
      if (const auto Window = Windows.find(Each.Object);
          Window != Windows.end() && Window->second.contains(Each.Position) &&
          !Each.Address->Uniform)
        Found.push_back(&Each);
    return Found;
  }

  /// In another run the partner may be in another warp, and a `__syncwarp`
  /// would hide that race. So such an exchange gets a barrier wherever one can
  /// stand.
  Expected<std::string> writeWarpWaits() {
    const std::vector<const MemoryAccess *> Around = accessesAroundRaces();
    std::map<std::pair<const Stmt *, const Stmt *>, Site> Written;
    for (const MemoryAccess *Each : Around)
      Written.emplace(std::pair(Each->At.Where, Each->At.Stack->Call),
                      Each->At);
    const bool MayCross =
        !Written.empty() &&
        distanceMayVary(llvm::to_vector(llvm::make_second_range(Written)),
                        Work.Code.Macros);
    const bool IsConfined = llvm::all_of(Around, [&](const MemoryAccess *Each) {
      return Each->Path->Threads.isInOneWarp() &&
             Each->Path->Threads.size() < Group.Run->Trace->threads();
    });
    bool HasBarrier = false;
    for (const Wait &Planned : Plan) {
      const bool AtEnd = Planned.Kind == Wait::After;
      const bool IsBarrier = MayCross &&
                             !Work.Runs.splitBefore(Planned.At, AtEnd) &&
                             Work.provesWholeBlock(Planned.At, AtEnd);
      if (llvm::Error Obstacle = Work.allowWaitIn(
              *Planned.At.Function,
              IsBarrier ? Divergent::No : Divergent::BetweenWarps))
        return Obstacle;
      if (MayCross && !IsBarrier && !IsConfined)
        Work.assume("only lanes of one warp exchange data there, with every "
                    "launch, input and build");
      write(Planned, IsBarrier ? spellBarrier(Planned.At)
                               : Masks.spellWait(*lanesAt(Planned)) + ";");
      HasBarrier |= IsBarrier;
    }
    return HasBarrier ? "add a barrier, since other runs may reach across warps"
                      : "add __syncwarp";
  }

  Expected<std::string> writeBarriers() {
    const SourceManager &Sources = Function.getASTContext().getSourceManager();
    std::vector<std::pair<SourceRange, BranchSplit>> Splits;
    const auto SplitAround = [&](const Wait &Planned) {
      return llvm::find_if(Splits, [&](const auto &Each) {
        return liesIn(Planned.At.Where->getBeginLoc(), Each.first, Sources);
      });
    };
    for (const Wait &Planned : Plan)
      if (std::optional<SplitRegion> Region = regionAround(Planned);
          Region && SplitAround(Planned) == Splits.end())
        Splits.emplace_back(Region->range(),
                            BranchSplit(Work, *Planned.At.Function, *Region));
    for (const Wait &Planned : Plan) {
      const auto Around = SplitAround(Planned);
      if (Around != Splits.end() &&
          (Planned.At.Where->getBeginLoc() != Around->first.getBegin() ||
           regionAround(Planned))) {
        Around->second.addBarrier(Planned, spellBarrier(Planned.At));
        continue;
      }
      if (llvm::Error Obstacle =
              Work.allowWaitIn(*Planned.At.Function, Divergent::No))
        return Obstacle;
      if (Around != Splits.end() && Planned.Kind == Wait::Inside)
        return llvm::createStringError(
            "barriers are needed in a branch and in its condition");
      Work.requireWholeBlock(Planned.At, Planned.Kind == Wait::After);
      write(Planned, spellBarrier(Planned.At));
    }
    for (BranchSplit &Each : llvm::make_second_range(Splits))
      if (llvm::Error Obstacle = Each.apply())
        return llvm::createStringError(
            "the barrier belongs in a branch that cannot be split: " +
            toString(std::move(Obstacle)));
    return Splits.empty() ? "add a barrier"
                          : "split the branch around a barrier";
  }

  const RaceGroup &Group;
  bool WholeBlock;
  const FunctionDecl &Function;
  Draft Work;
  SourceEditor &Editor;
  LaneMasks Masks;
  std::set<SourceLocation> Laters, Places;
  std::vector<Wait> Plan;
  /// Until the plan is sorted.
  std::map<Wait::Key, size_t> IndexInPlan;
  std::map<Wait::Key, std::optional<size_t>> Costs;
};

} // namespace

Repair repairLockstep(const UnitAnalysis &Unit, const RaceGroup &Group) {
  return SyncPlanner(Unit, Group, false).plan();
}

Repair repairMissingBarrier(const UnitAnalysis &Unit, const RaceGroup &Group) {
  return SyncPlanner(Unit, Group, true).plan();
}

} // namespace warptidy
