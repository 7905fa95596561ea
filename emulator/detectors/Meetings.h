// Finds barriers that only part of a block reaches, and wrong warp masks.
// A thread that has ended is missed only if it went on past the meeting place.

#ifndef WARPTIDY_EMULATOR_DETECTORS_MEETINGS_H
#define WARPTIDY_EMULATOR_DETECTORS_MEETINGS_H

#include "emulator/detectors/Events.h"

namespace warptidy::emulator {

class MeetingDetector {
public:
  void on(const BlockStart &Start) {
    LastSeen.assign(Start.Started.Lanes.size(), nullptr);
    MustBeAligned = true;
  }
  void on(const AccessEvent &Access) {
    LastSeen[Access.By.Index] = Access.By.outermost(&Access.At);
  }
  void on(const Passage &Went) {
    LastSeen[Went.By.Index] = Went.By.outermost(&Went.At);
  }
  void on(const Arrival &Came) { MustBeAligned &= Came.MustBeAligned; }
  void on(const BlockMeeting &Meeting);
  static void on(const CollectiveEntry &Entry);
  void on(const WarpMeeting &Meeting);
  /// For the reads that compiled code logs without an event.
  const Site **lastSeen() { return LastSeen.data(); }

private:
  /// Whether \p Gone ended after an access or a passage beyond where \p Waiter
  /// is.
  bool hasPassed(const Lane &Gone, const Lane &Waiter) const {
    return LastSeen[Gone.Index] > Waiter.outermost(Waiter.At);
  }

  /// Of each thread, since the last barrier.
  std::vector<const Site *> LastSeen;
  bool MustBeAligned = true;
};

} // namespace warptidy::emulator

#endif
