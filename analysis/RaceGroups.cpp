#include "analysis/RaceGroups.h"
#include "analysis/Syntax.h"

using namespace clang;

namespace warptidy {

bool endsSooner(const Race &A, const Race &B) {
  return std::pair(A.Later->Position, B.begin()) <
         std::pair(B.Later->Position, A.begin());
}

bool cures(const Race &Cause, const Race &Other) {
  return std::max(Cause.begin(), Other.begin()) <
         std::min(Cause.Later->Position, Other.Later->Position);
}

/// Witnesses from different iterations of a loop hide that, but share a place.
static bool sharePlace(const Race &A, const Race &B) {
  const auto InB = [&](const MemoryAccess *Access) {
    return Access->At.Where == B.Earlier->At.Where ||
           Access->At.Where == B.Later->At.Where;
  };
  return InB(A.Earlier) || InB(A.Later);
}

/// The same for all instantiations, and in either order.
static std::pair<SourceLocation, SourceLocation> placesOf(const Race &Fault) {
  return std::minmax({Fault.Earlier->At.Where->getBeginLoc(),
                      Fault.Later->At.Where->getBeginLoc()});
}

static SmallVector<const Race *> racesOf(const KernelRun &Run,
                                         Race::KindTy Kind) {
  SmallVector<const Race *> Races;
  for (const Race &Each : Run.Races)
    if (Each.Kind == Kind)
      Races.push_back(&Each);
  llvm::sort(Races,
             [](const Race *A, const Race *B) { return endsSooner(*A, *B); });
  return Races;
}

std::vector<RaceGroup> groupByBarrier(ArrayRef<KernelRun> Runs,
                                      Race::KindTy Kind) {
  std::vector<RaceGroup> Groups;
  for (const KernelRun &Run : Runs)
    for (const Race *Each : racesOf(Run, Kind)) {
      const auto Same = llvm::find_if(Groups, [&](const RaceGroup &Group) {
        return Group.Run == &Run &&
               (cures(*Group.Races.front(), *Each) ||
                any_of(Group.Races, [&](const Race *Member) {
                  return sharePlace(*Member, *Each);
                }));
      });
      if (Same == Groups.end())
        Groups.push_back({&Run, {Each}});
      else
        Same->Races.push_back(Each);
    }
  return Groups;
}

std::vector<RaceGroup> groupLockstep(ArrayRef<KernelRun> Runs) {
  std::set<std::pair<SourceLocation, SourceLocation>> Wider;
  for (const KernelRun &Run : Runs)
    for (const Race *Each : racesOf(Run, Race::AcrossWarps))
      Wider.insert(placesOf(*Each));

  llvm::MapVector<SourceLocation, RaceGroup> ByFunction;
  for (const KernelRun &Run : Runs) {
    const SmallVector<const Race *> Across = racesOf(Run, Race::AcrossWarps);
    llvm::MapVector<SourceLocation, RaceGroup> Own;
    for (const Race *Each : racesOf(Run, Race::WithinWarp))
      if (!Wider.contains(placesOf(*Each)) &&
          none_of(Across,
                  [&](const Race *Cause) { return cures(*Cause, *Each); }))
        Own.try_emplace(writtenAt(*Each->Later->At.Stack->Callee),
                        RaceGroup{&Run, {}})
            .first->second.Races.push_back(Each);
    // The instantiation that shows most of the fault speaks for all.
    for (auto &[Function, Group] : Own)
      if (Group.Races.size() > ByFunction[Function].Races.size())
        ByFunction[Function] = std::move(Group);
  }
  const auto Groups = llvm::make_second_range(ByFunction);
  return {Groups.begin(), Groups.end()};
}

} // namespace warptidy
