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
    if (Access.Flags & Site::Copies || Access.Stored) [[unlikely]]
      return examine(Access.copy());
    if (marksOf(Access).areWritten(offsetOf(Access), Access.Size))
      return 0;
    if (Access.Flags != Site::Writes)
      return examine(Access.copy());
    markWritten(Access);
    return 0;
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
  Taint examine(const AccessEvent &Access);
  /// The mark of a byte that is read, which by then names a load.
  Mark markRead(const AccessEvent &Access, size_t Byte);
  Taint load(const AccessEvent &Access);
  void store(const AccessEvent &Access, Taint Stored);
  void copy(const AccessEvent &Access);
  void paste(const AccessEvent &Access);
  [[gnu::always_inline]] void markWritten(const AccessEvent &Access) {
    Marks &Target = marksOf(Access);
    const size_t Offset = offsetOf(Access);
    for (size_t Byte = 0; Access.IsShared && Byte < Access.Size; ++Byte)
      if (Target.at(Offset + Byte) == Marks::Never) {
        recordsOf(Access).Touched.emplace_back(Offset, uint32_t(Access.Size));
        break;
      }
    Target.fill(Offset, Access.Size, Marks::Written);
  }

  SharedRecords *Shared = nullptr;
  /// For each thread, the marks of the copy that it is making, if it has any.
  std::vector<std::vector<Mark>> Carried;
  /// Spares looking up the same loads over and over.
  std::array<std::pair<const Site *, Mark>, 32> RecentOrigins = {};
};

} // namespace warptidy::emulator

#endif
