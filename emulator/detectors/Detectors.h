// The detectors of one resident block. They are bound at compile time, since a
// kernel can emit a hundred million events a second.

#ifndef WARPTIDY_EMULATOR_DETECTORS_DETECTORS_H
#define WARPTIDY_EMULATOR_DETECTORS_DETECTORS_H

#include "emulator/detectors/Bounds.h"
#include "emulator/detectors/CopyRaces.h"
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
    if (WantsHistory) {
      tell(Races, Seen);
      tell(Copies, Seen);
      tell(Unwritten, Seen);
    }
  }

  /// Returns the taint of what is read.
  [[gnu::always_inline]] Taint access(const AccessEvent &Access) {
    Meetings.on(Access);
    if (!Bounds.check(Access) || !WantsHistory)
      return 0;
    if (!Access.IsMisled) {
      Races.on(Access);
      Copies.on(Access);
    }
    return Unwritten.follow(Access);
  }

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
  CopyDetector Copies{Races.Finder};
  UnwrittenDetector Unwritten;
  const bool WantsHistory = program().DetectsRaces;
};

} // namespace warptidy::emulator

#endif
