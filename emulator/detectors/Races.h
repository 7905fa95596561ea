// Reports data races: it tells RaceFinder what a block does, and words what
// that finds.

#ifndef WARPTIDY_EMULATOR_DETECTORS_RACES_H
#define WARPTIDY_EMULATOR_DETECTORS_RACES_H

#include "emulator/detectors/Events.h"
#include "emulator/detectors/RaceFinder.h"

namespace warptidy::emulator {

class RaceDetector {
public:
  void on(const BlockStart &Start);
  /// The access must be in bounds.
  [[gnu::always_inline]] void on(const AccessEvent &Access) {
    constexpr uint32_t Unusual = Site::Writes | Site::Strong | Site::Optimistic;
    if (!Access.IsShared || Access.Neighbour || Access.At.Flags & Unusual ||
        Access.Size != 4 || uintptr_t(Access.Address) % 4 ||
        !Finder.tryRoutineSharedRead(Access.At, Access.By.Index,
                                     Access.Address))
      examine(Access);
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
  void examine(AccessEvent Access);
  void visitNeighbour(const AccessEvent &Access);
};

inline RaceFinder::Region sharedRegionOf(const Block &Holder) {
  return {Holder.SharedMemory.Begin, Holder.SharedMemory.Size,
          Holder.Records->History, true};
}

} // namespace warptidy::emulator

#endif
