#include "analysis/queries/ClusterRaces.h"
#include "analysis/queries/BenignPatterns.h"
#include "analysis/queries/WitnessSearch.h"

using namespace llvm;

namespace warptidy {

static constexpr unsigned MaxClusterPairs = 20'000;

/// One witness has one block's index, so it cannot stand for two that matter.
static bool dependsOnBlock(const MemoryAccess &Access) {
  Origins From = Access.Address->From;
  for (const PathCondition *Step : Access.Path->steps())
    From |= Step->Condition->From;
  return From & origin::BlockIndex;
}

static bool conflict(const MemoryAccess &Remote, const MemoryAccess &Own) {
  return !Own.Remote && Own.Object == Remote.Object &&
         (Own.Kind != Remote.Kind || Own.Kind == MemoryAccess::Write) &&
         !(dependsOnBlock(Remote) && dependsOnBlock(Own)) &&
         !isObscure(Remote) && !isObscure(Own) && !mayBeIntended(Remote, Own);
}

/// The positions around \p Access with nothing that could make blocks wait.
static std::pair<unsigned, unsigned> windowOf(const KernelTrace &Trace,
                                              const MemoryAccess &Access) {
  unsigned From = 0, To = UINT_MAX;
  for (const Sync &Each : Trace.Syncs) {
    if (Each.Mask || !(Each.SpansCluster || Each.Assumed))
      continue;
    if (Each.Position < Access.Position)
      From = Each.Position;
    else
      To = std::min(To, Each.Position);
  }
  return {From, To};
}

static std::optional<Race> raceOf(const KernelTrace &Trace,
                                  OverlapFinder &Places,
                                  const MemoryAccess &Earlier,
                                  const MemoryAccess &Later) {
  const Overlaps Touching = Places.candidates(Earlier, Later);
  for (const auto *List :
       {&Touching.Own, &Touching.AcrossWarps, &Touching.WithinWarp}) {
    if (List->empty() || !Places.always(Earlier, Later, List->front()))
      continue;
    const auto [Thread, Other] = List->front();
    WitnessSearch Search(Trace, Thread, Other);
    Search.reach(*Earlier.Path, Thread);
    Search.reach(*Later.Path, Other);
    if (std::optional<Valuation> Run = Search.solve())
      return Race{Race::AcrossBlocks, &Earlier, &Later, Search.describe(*Run),
                  offsetIn(*Run, Later, Other)};
  }
  return std::nullopt;
}

static std::optional<Race> raceWithEnd(const KernelTrace &Trace,
                                       const MemoryAccess &Remote) {
  const unsigned Thread = Remote.Path->Threads.front();
  if (any_of(between(Trace.Accesses, Remote.Position),
             std::mem_fn(&MemoryAccess::Polls)))
    return std::nullopt;
  WitnessSearch Search(Trace, Thread, Thread);
  Search.reach(*Remote.Path, Thread);
  std::optional<Valuation> Run = Search.solve();
  if (!Run)
    return std::nullopt;
  return Race{Race::AcrossBlocks, &Remote, &Remote, Search.describe(*Run),
              offsetIn(*Run, Remote, Thread)};
}

std::vector<Race> findClusterRaces(const KernelTrace &Trace) {
  if (Trace.SharesBarriers ||
      none_of(Trace.Accesses, std::mem_fn(&MemoryAccess::Remote)))
    return {};
  OverlapFinder Places(Trace);
  SmallPtrSet<const clang::Stmt *, 4> Reported;
  std::vector<Race> Found;
  unsigned Comparisons = 0;
  for (const MemoryAccess &Remote : Trace.Accesses) {
    if (!Remote.Remote || Reported.contains(Remote.At.Where))
      continue;
    const auto [From, To] = windowOf(Trace, Remote);
    for (const MemoryAccess &Own : between(Trace.Accesses, From, To)) {
      if (!conflict(Remote, Own))
        continue;
      if (++Comparisons > MaxClusterPairs)
        return Found;
      const bool OwnFirst = Own.Position < Remote.Position;
      if (std::optional<Race> Fault =
              raceOf(Trace, Places, OwnFirst ? Own : Remote,
                     OwnFirst ? Remote : Own)) {
        Reported.insert(Remote.At.Where);
        Found.push_back(std::move(*Fault));
        break;
      }
    }
    // A flag may keep the other block alive.
    if (To == UINT_MAX && Trace.LastRelease < Remote.Position &&
        !Reported.contains(Remote.At.Where) && !isObscure(Remote))
      if (std::optional<Race> Fault = raceWithEnd(Trace, Remote)) {
        Reported.insert(Remote.At.Where);
        Found.push_back(std::move(*Fault));
      }
  }
  return Found;
}

} // namespace warptidy
