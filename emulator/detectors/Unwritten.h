// Finds values that are used although nothing wrote them, in shared and in
// global memory.
//
// Every byte has a mark. A load of unwritten bytes gives a taint, which names
// that load and which the compiled code carries along with the value; a store
// turns the taint back into marks. Nothing is reported until the value decides
// a branch or an address, or leaves for global memory as a result.

#ifndef WARPTIDY_EMULATOR_DETECTORS_UNWRITTEN_H
#define WARPTIDY_EMULATOR_DETECTORS_UNWRITTEN_H

#include "emulator/detectors/Events.h"

namespace warptidy::emulator {

class UnwrittenDetector {
public:
  void on(const BlockStart &Start);
  static void on(const TaintedUse &Use);

  /// Returns the taint of what is read. The access must be in bounds.
  [[gnu::always_inline]] Taint follow(const AccessEvent &Access) {
    if (!(Access.At.Flags & Site::Copies) && !Access.Stored &&
        marksOf(Access).areWritten(offsetOf(Access), Access.Size)) [[likely]]
      return 0;
    return examine(Access);
  }

private:
  SharedRecords &recordsOf(const AccessEvent &Access) {
    return Access.Neighbour ? *Access.Neighbour->Records : *Shared;
  }
  Marks &marksOf(const AccessEvent &Access) {
    return Access.IsShared ? recordsOf(Access).Written : Access.Within->Written;
  }
  static size_t offsetOf(const AccessEvent &Access) {
    return Access.IsShared ? Access.sharedOffset()
                           : Access.Address - Access.Within->Begin;
  }
  Taint examine(AccessEvent Access);
  /// The mark of a byte that is read, which by then names a load.
  Mark markRead(const AccessEvent &Access, size_t Byte);
  Taint load(const AccessEvent &Access);
  void store(const AccessEvent &Access, Taint Stored);
  void copy(const AccessEvent &Access);
  void paste(const AccessEvent &Access);
  void prepareWrite(const AccessEvent &Access);

  SharedRecords *Shared = nullptr;
  /// For each thread, the marks of the copy that it is making, if it has any.
  std::vector<std::vector<Mark>> Carried;
  /// Spares looking up the same loads over and over.
  std::array<std::pair<const Site *, Mark>, 32> RecentOrigins = {};
};

} // namespace warptidy::emulator

#endif
