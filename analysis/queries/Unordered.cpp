#include "analysis/queries/Unordered.h"
#include "analysis/queries/Overlap.h"

using namespace llvm;

namespace warptidy {

/// Earlier accesses to its object with which each access is compared.
static constexpr size_t LookBack = 128;

static bool followsFrom(const Path &Step, const Access &Earlier,
                        const Access &Later) {
  const Value Test = Step.Condition;
  return Earlier.When->includes(Test) + Later.When->includes(Test) >=
         (Test->Uniform ? 1 : 2);
}

bool bothPass(const Path &Place, const Access &Earlier, unsigned Thread,
              const Access &Later, unsigned Other) {
  return Place.Threads.contains(Thread) && Place.Threads.contains(Other) &&
         all_of(Place.steps(), [&](const Path *Step) {
           return Step->Condition->isConcrete() ||
                  followsFrom(*Step, Earlier, Later);
         });
}

static bool namesAll(const Sync &Wait) {
  return !Wait.Mask || !Wait.Mask->isConcrete() || Wait.Mask->is(FullWarp);
}

static std::optional<ThreadPair> unorderedPair(const Trace &Log,
                                               OverlapFinder &Places,
                                               const Access &Earlier,
                                               const Access &Later) {
  const auto From = [&](unsigned Position) {
    return partition_point(
        Log.Syncs, [&](const Sync &Each) { return Each.Position < Position; });
  };
  const auto Between = make_range(From(Earlier.Position), From(Later.Position));
  if (any_of(Between, [&](const Sync &Wait) {
        return namesAll(Wait) &&
               all_of(Wait.When->steps(), [&](const Path *Step) {
                 return followsFrom(*Step, Earlier, Later);
               });
      }))
    return std::nullopt;
  for (const ThreadPair Pair : Places.candidates(Earlier, Later).WithinWarp)
    if (none_of(Between,
                [&](const Sync &Wait) {
                  return (namesAll(Wait) ||
                          namesLane(Wait.Mask, Pair.Thread, Pair.Other)) &&
                         bothPass(*Wait.When, Earlier, Pair.Thread, Later,
                                  Pair.Other);
                }) &&
        Places.always(Earlier, Later, Pair))
      return Pair;
  return std::nullopt;
}

std::vector<Race> findUnorderedLanes(const Trace &Log) {
  OverlapFinder Places(Log);
  std::map<const MemoryObject *, std::vector<const Access *>> Past;
  DenseSet<std::pair<const clang::Stmt *, const clang::Stmt *>> Known;
  std::vector<Race> Found;
  for (const Access &Later : Log.Accesses) {
    std::vector<const Access *> &Same = Past[Later.Object];
    for (const Access *Earlier : reverse(ArrayRef(Same).take_back(LookBack))) {
      const std::pair Sites(Earlier->At.Where, Later.At.Where);
      if ((Earlier->Does == Later.Does && Later.Does != Access::Write) ||
          Known.contains(Sites))
        continue;
      if (const auto Pair = unorderedPair(Log, Places, *Earlier, Later)) {
        Known.insert(Sites);
        Found.push_back({Race::WithinWarp,
                         Earlier,
                         &Later,
                         {Pair->Thread, Pair->Other, {}, nullptr},
                         0});
      }
    }
    Same.push_back(&Later);
    if (Same.size() > LookBack)
      Places.forget(*Same[Same.size() - LookBack - 1]);
  }
  return Found;
}

} // namespace warptidy
