// Reports data that is used, or a source that is changed, before its copy was
// waited for. It tells CopyFinder what a block does, and words what that finds.

#ifndef WARPTIDY_EMULATOR_DETECTORS_COPYRACES_H
#define WARPTIDY_EMULATOR_DETECTORS_COPYRACES_H

#include "emulator/detectors/CopyFinder.h"
#include "emulator/detectors/Races.h"

namespace warptidy::emulator {

class CopyDetector {
public:
  explicit CopyDetector(RaceFinder &Races) : Races(Races) {}

  void on(const BlockStart &Start);
  [[gnu::always_inline]] void on(const AccessEvent &Access) {
    if (!Finder->empty()) [[unlikely]]
      examine(Access.copy());
  }
  void on(const CopyStart &Start);
  void on(const CopyWait &Wait);
  void on(const CopyTracking &Tracking);
  void on(const BlockEnd &End);

private:
  void examine(const AccessEvent &Access);

  RaceFinder &Races;
  CopyFinder *Finder = nullptr;
  /// The counter of each gate on which a bulk copy has completed. Those of the
  /// threads come before them.
  std::unordered_map<const Gate *, unsigned> Counters;
};

} // namespace warptidy::emulator

#endif
