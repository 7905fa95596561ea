#include "emulator/detectors/Races.h"
#include "emulator/runtime/Output.h"

namespace warptidy::emulator {

void RaceDetector::on(const BlockStart &Start) {
  const Block &Started = Start.Started;
  Started.Records->Visitors.clear();
  Finder.start(Started.Work->Order, Started.Index, program().Sites,
               sharedRegionOf(Started));
}

void RaceDetector::on(const WarpMeeting &Meeting) {
  if (Meeting.ordersMemory())
    Finder.Order.meetLanes(Meeting.first().Index / Finder.Order.grid().WarpSize,
                           Meeting.Members);
}

void RaceDetector::on(const GridPassage &Step) {
  // A block may be one round ahead of another, but not two.
  static constexpr char Counters[2] = {};
  const void *Counter = &Counters[Step.Round % 2];
  HappensBefore &Order = Finder.Order;
  Order.beginAccess(Counter);
  if (Step.Leaves)
    Order.observe(Step.By.Index, Counter, Site::Acquires);
  else
    Order.publish(Step.By.Index, Counter, Site::Reads | Site::Releases);
  Order.endAccess();
}

static void reportRace(const AccessEvent &Access,
                       const RaceFinder::Rival &Earlier) {
  const Site &Other = *Earlier.At;
  const bool RivalWrites = Other.Flags & Site::Writes;
  // The blocks that share shared memory have a barrier too.
  const bool IsInCluster =
      Earlier.Scope == ThreadScope::Grid && Access.IsShared;
  const Fault Kind =
      faultOfRace(IsInCluster ? ThreadScope::Block : Earlier.Scope,
                  RivalWrites && &Other == &Access.At);
  if (!mayBeNew(Kind, Access.At, &Other))
    return;
  const std::string Rival =
      Access.By.Owner->Work->describe(Earlier.BlockIndex, Earlier.Thread);
  const bool IsFar = Earlier.Scope == ThreadScope::Grid;
  const char *Relation = IsFar ? ""
                         : Earlier.Scope == ThreadScope::Warp
                             ? ", in the same warp,"
                             : ", in another warp,";
  std::vector<Remark> Remarks = {
      {&Access.At,
       text(Access.By.describe(), " ", Access.verb(), " ",
            Access.describeTarget(), " while ", Rival, Relation, " may be ",
            RivalWrites ? "writing" : "reading", " it")},
      {&Other, text(Rival, RivalWrites ? " writes" : " reads", " here")}};
  if (Earlier.LacksAcquire)
    Remarks.push_back(
        {&Access.At, text("that write was released, but this read needs ",
                          IsFar ? "a __threadfence()" : "a fence",
                          " or an acquire after the flag is seen")});
  else if (IsFar && (Access.At.Flags | Other.Flags) & Site::BlockScoped)
    Remarks.push_back({Other.Flags & Site::BlockScoped ? &Other : &Access.At,
                       "this access is atomic only within its block"});
  report(Kind, std::move(Remarks), Access.nameTarget());
}

static void reportAbsentNeighbour(const std::string &Visitor, const Site &At,
                                  const Block &Visited, bool IsEarly) {
  if (!mayBeNew(Fault::MissingBarrier, At))
    return;
  report(Fault::MissingBarrier,
         {{&At, text(Visitor, At.Flags & Site::Writes ? " writes" : " reads",
                     " the shared memory of ",
                     Visited.Work->describeBlock(Visited.Index), ", which may ",
                     IsEarly ? "not have started" : "have ended")},
          {&At, text("a barrier of the cluster must come ",
                     IsEarly ? "before" : "after", " this access")}});
}

void RaceDetector::visitNeighbour(const AccessEvent &Access) {
  const Block &Visited = *Access.Neighbour;
  const Lane &By = Access.By;
  const bool IsEarly = !Finder.Order.knowsOfStart(Visited.Index, By.Index);
  if (IsEarly || Visited.hasEnded())
    return reportAbsentNeighbour(By.describe(), Access.At, Visited, IsEarly);
  Visited.Records->Visitors[{By.Owner->Index, By.Index}] = {
      Finder.Order.now(By.Index), &Access.At};
}

void RaceDetector::on(const BlockEnd &End) {
  for (const auto &[Who, Last] : End.Ended.Records->Visitors)
    if (!Finder.Order.isBeforeEnd(Last.first))
      reportAbsentNeighbour(End.Ended.Work->describe(Who.first, Who.second),
                            *Last.second, End.Ended, /*IsEarly=*/false);
}

void RaceDetector::examine(const AccessEvent &Access) {
  Allocation *Within = Access.Within;
  for (const RaceFinder::Rival &Earlier : Finder.examine(
           Within ? regionOf(*Within)
                  : sharedRegionOf(Access.Neighbour ? *Access.Neighbour
                                                    : *Access.By.Owner),
           {Access.At, Access.By.Index, Access.Address, Access.Size,
            Access.Value}))
    reportRace(Access, Earlier);
  if (Access.Neighbour)
    visitNeighbour(Access);
}

} // namespace warptidy::emulator
