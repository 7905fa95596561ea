#include "emulator/detectors/CopyRaces.h"
#include "emulator/runtime/Cluster.h"
#include "emulator/runtime/Output.h"

namespace warptidy::emulator {

void CopyDetector::on(const BlockStart &Start) {
  Finder = Start.Started.Peers->Copies.get();
  if (!Counters.empty())
    Counters.clear();
}

void CopyDetector::on(const CopyStart &Start) {
  HappensBefore &Order = Races.Order;
  const unsigned Thread = Start.By.Index;
  const Transfer &Moved = Start.Moved;
  CopyFinder::Copy Started{
      &Start.Read, &Start.Write, Order.now(Thread), Moved.To,
      Moved.Size,  Start.Digest, Start.Queue,       0};
  if (Start.Signal) {
    const unsigned Next = Order.grid().BlockSize + Counters.size();
    Started.Queue.reset();
    Started.Key = Order.counterKey(
        Counters.try_emplace(Start.Signal, Next).first->second);
    Order.arrive(*Start.Signal, Thread, Site::Releases);
    Start.Signal->Arrivals.advance(Started.Key, Moved.Number + 1);
  } else if (Start.Queue == CopyQueue::Plain) {
    Started.Key = Order.counterKey(Thread);
  }
  Finder->add(Started, Moved.From, Moved.Used);
}

void CopyDetector::on(const CopyWait &Wait) {
  Finder->add({Wait.Limit, Races.Order.now(Wait.By.Index), &Wait.At},
              Wait.Queue, Wait.SourcesOnly);
}

void CopyDetector::on(const CopyTracking &Tracking) {
  HappensBefore &Order = Races.Order;
  const unsigned Thread = Tracking.By.Index;
  Finder->track(Order.now(Thread), Tracking.Limit);
  Order.arrive(Tracking.At, Thread, Site::Releases);
  Tracking.At.Arrivals.advance(Order.counterKey(Thread), Tracking.Limit);
}

static void reportConflict(const AccessEvent &Access,
                           const CopyFinder::Conflict &Found) {
  const CopyFinder::Copy &Copy = *Found.With;
  const Site *Side = Found.IsSource ? Copy.Read : Copy.Write;
  if (Access.At.Flags & Side->Flags & Site::Library ||
      !mayBeNew(Fault::AsyncCopy, Access.At, Side))
    return;
  const Launch &Work = *Access.By.Owner->Work;
  const std::string Starter = Work.describe(
      Copy.Started.Block - Work.Order.FirstSerial, Copy.Started.Thread);
  std::vector<Remark> Remarks = {
      {&Access.At, text(Access.By.describe(), " ", Access.verb(), " ",
                        Access.describeTarget(),
                        " while an asynchronous copy may still be ",
                        Found.IsSource ? "reading" : "writing", " it")},
      {Side, Starter + " starts the copy here"}};
  if (Found.Ended)
    Remarks.push_back({Found.Ended->At, "it waits for the copy here, but no "
                                        "barrier follows before the access"});
  report(Fault::AsyncCopy, std::move(Remarks), Access.nameTarget());
}

void CopyDetector::examine(const AccessEvent &Access) {
  if (const std::optional<CopyFinder::Conflict> Found =
          Finder->examine(Races.Order, Access.By.Index, Access.At,
                          Access.Address, Access.Size, Access.Value))
    reportConflict(Access, *Found);
}

/// A race with a copy that is never waited for needs more than a barrier.
void CopyDetector::on(const BlockEnd &End) {
  const Block &Ended = End.Ended;
  for (const CopyFinder::Copy *Each :
       Finder->abandoned(Races.Order.now(0).Block)) {
    if (!Ended.SharedMemory.contains(Each->To) ||
        !Ended.SharedMemory.contains(Each->To + Each->Size))
      continue;
    for (const RaceFinder::Rival &User : Races.examine(
             sharedRegionOf(Ended), {*Each->Write, Each->Started.Thread,
                                     Each->To, Each->Size, Each->Digest}))
      if (User.BlockIndex == Ended.Index && !(User.At->Flags & Site::Async))
        reportConflict(
            {Ended.Lanes[User.Thread], *User.At, Each->To, Each->Size, 0, true},
            {Each, false, nullptr});
  }
}

} // namespace warptidy::emulator
