// The detectors of one resident block. They are bound at compile time, since a
// kernel can emit a hundred million events a second.

#ifndef WARPTIDY_EMULATOR_DETECTORS_DETECTORS_H
#define WARPTIDY_EMULATOR_DETECTORS_DETECTORS_H

#include "emulator/detectors/Bounds.h"
#include "emulator/detectors/CopyRaces.h"
#include "emulator/detectors/DeferredReads.h"
#include "emulator/detectors/Meetings.h"
#include "emulator/detectors/Races.h"
#include "emulator/detectors/Spaces.h"
#include "emulator/detectors/Unwritten.h"

namespace warptidy::emulator {

class Detectors {
public:
  template <class Event> [[gnu::always_inline]] void notify(const Event &Seen) {
    tell(Bounds, Seen);
    tell(Meetings, Seen);
    tell(Spaces, Seen);
    tell(Deferred, Seen);
    if (WantsHistory) {
      tell(Races, Seen);
      tell(Copies, Seen);
      tell(Unwritten, Seen);
    }
  }

  /// Returns the taint of what is read.
  [[gnu::always_inline]] Taint access(const AccessEvent &Access) {
    Meetings.on(Access);
    if (Deferred.defer(Access) || !Bounds.check(Access) || !WantsHistory)
      return 0;
    Deferred.on(Access);
    if (!Access.IsMisled) {
      Races.on(Access);
      Copies.on(Access);
    }
    return Unwritten.follow(Access);
  }

  void start(const Block &Started) {
    notify(BlockStart{Started});
    Deferred.Log.LastSeen = Meetings.lastSeen();
  }
  ReadLog *readLog() { return &Deferred.Log; }

private:
  template <class Detector, class Event>
  [[gnu::always_inline]] static void tell(Detector &Each, const Event &Seen) {
    if constexpr (requires { Each.on(Seen); })
      Each.on(Seen);
  }

  BoundsDetector Bounds;
  MeetingDetector Meetings;
  SpaceDetector Spaces;
  RaceDetector Races;
  DeferredReads Deferred{Races.Finder};
  CopyDetector Copies{Races.Finder};
  UnwrittenDetector Unwritten;
  const bool WantsHistory = program().DetectsRaces;
};

} // namespace warptidy::emulator

#endif
