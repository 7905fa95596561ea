// Reports data races: it tells RaceFinder what a block does, and words what
// that finds.

#ifndef WARPTIDY_EMULATOR_DETECTORS_RACES_H
#define WARPTIDY_EMULATOR_DETECTORS_RACES_H

#include "emulator/detectors/Events.h"
#include "emulator/detectors/RaceFinder.h"

namespace warptidy::emulator {

inline RaceFinder::Region regionOf(Allocation &Within) {
  return {Within.Begin, Within.Size, Within.History, false};
}

class RaceDetector {
public:
  void on(const BlockStart &Start);
  /// The access must be in bounds.
  [[gnu::always_inline]] void on(const AccessEvent &Access) {
    if (!tryRoutine(Access))
      examine(Access.copy());
  }
  void on(const AccessEnd &) { Finder.Order.endAccess(); }
  void on(const Fence &Made) {
    Finder.Order.fence(Made.By.Index, Made.At.Flags);
  }
  void on(const BlockMeeting &Meeting) {
    Finder.Order.meetBlock(Meeting.Threads);
  }
  void on(const WarpMeeting &Meeting);
  void on(const CountedArrival &Came) {
    Finder.Order.arrive(Came.Barrier, Came.Warp);
  }
  void on(const CountedMeeting &Meeting) {
    Finder.Order.open(Meeting.Barrier, Meeting.WaitingWarps);
  }
  void on(const GridPassage &Step);
  void on(const GateArrival &Came) {
    Finder.Order.arrive(Came.At, Came.By.Index, Came.Ordering);
  }
  void on(const GatePassage &Went) {
    Finder.Order.pass(Went.At, Went.By.Index, Went.Ordering);
  }
  void on(const BlockEnd &End);

  RaceFinder Finder;

private:
  [[gnu::always_inline]] bool tryRoutine(const AccessEvent &Access) {
    if (Access.Neighbour || Access.Flags & (Site::Strong | Site::Optimistic) ||
        Access.Size != 4 || uintptr_t(Access.Address) % 4)
      return false;
    const RaceFinder::Access Next{Access.At, Access.By.Index, Access.Address,
                                  Access.Size, Access.Value};
    const bool Writes = Access.Flags & Site::Writes;
    if (!Access.IsShared)
      return Finder.tryRoutineGlobal(regionOf(*Access.Within), Next, Writes);
    return (!Writes &&
            Finder.tryRoutineSharedRead(Next.At, Next.Thread, Next.Address)) ||
           Finder.tryRoutineShared(Next, Writes);
  }
  void examine(const AccessEvent &Access);
  void visitNeighbour(const AccessEvent &Access);
};

inline RaceFinder::Region sharedRegionOf(const Block &Holder) {
  return {Holder.SharedMemory.Begin, Holder.SharedMemory.Size,
          Holder.Records->History, true};
}

} // namespace warptidy::emulator

#endif
