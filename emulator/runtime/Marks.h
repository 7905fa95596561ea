// Which bytes of a range of memory have been written.

#ifndef WARPTIDY_EMULATOR_RUNTIME_MARKS_H
#define WARPTIDY_EMULATOR_RUNTIME_MARKS_H

#include "emulator/runtime/Pages.h"
#include <algorithm>
#include <cassert>
#include <cstring>
#include <optional>

namespace warptidy::emulator {

/// Marks::Written, Marks::Never, or what the detector makes of a byte that
/// holds a copy of an unwritten one.
using Mark = uint16_t;

/// Until it is reset it tracks nothing, and every byte counts as written. It
/// costs memory only where a byte's mark differs from the first one.
class Marks {
public:
  static constexpr Mark Written = 0, Never = 1;

  /// Not while a kernel runs on the range.
  void reset(size_t Bytes, Mark All) {
    Size = Bytes;
    Initial = All;
    Store.emplace();
  }
  bool isTracked() const { return Size; }

  Mark at(size_t Offset) const {
    const Mark *Changes = changes();
    return Changes ? Changes[Offset] ^ Initial : Initial;
  }
  [[gnu::always_inline]] bool areWritten(size_t Offset, size_t Count) const {
    const Mark *Changes = changes();
    if (!Changes)
      return Initial == Written;
    if (Count == 4) {
      uint64_t Word = 0;
      std::memcpy(&Word, Changes + Offset, sizeof Word);
      return Word == uint64_t(Initial) * 0x0001'0001'0001'0001;
    }
    Mark Any = Written;
    for (size_t I = 0; I < Count; ++I)
      Any |= Changes[Offset + I] ^ Initial;
    return Any == Written;
  }
  [[gnu::always_inline]] void fill(size_t Offset, size_t Count, Mark With) {
    if (!isTracked() || (With == Initial && !changes()))
      return;
    assert(Offset <= Size && Count <= Size - Offset);
    std::fill_n(reinterpret_cast<Mark *>(Store->get(Size * sizeof(Mark))) +
                    Offset,
                Count, With ^ Initial);
  }

private:
  const Mark *changes() const {
    return reinterpret_cast<const Mark *>(Store->peek());
  }

  size_t Size = 0;
  Mark Initial = Written;
  /// Each mark, exclusive-or the initial one.
  std::optional<LazyPages> Store{std::in_place};
};

} // namespace warptidy::emulator

#endif
