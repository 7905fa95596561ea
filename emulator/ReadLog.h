// The log to which retargeted code appends its reads of shared memory without a
// call. It belongs to the interface that Abi.h numbers. DeferredReads.h says
// why that loses nothing.

#ifndef WARPTIDY_EMULATOR_READLOG_H
#define WARPTIDY_EMULATOR_READLOG_H

#include "emulator/Abi.h"
#include <bit>

namespace warptidy::emulator {

struct LoggedRead {
  const Site *At;
  /// From Registers::Shared.
  uint32_t Offset;
  uint16_t Thread, Size;
};

/// A read may be logged if it is plain, its offset is a multiple of its size
/// and below Bytes, its words are all Settled, and Next is below End. It then
/// stores Stamp in the states of its words, and its site in LastSeen.
struct ReadLog {
  static constexpr uint8_t Settled = 0x80;
  static constexpr uint64_t LargestRead = 16;

  static constexpr bool takes(uint32_t Flags, uint64_t Size) {
    constexpr uint32_t Harmless = Site::Copies | Site::Steps | Site::Library;
    return (Flags & ~Harmless) == Site::Reads && Size <= LargestRead &&
           std::has_single_bit(Size);
  }

  LoggedRead *Next, *End;
  /// Four equal bytes, each with the bit Settled.
  uint32_t Stamp;

  // These stay the same while a block runs.
  /// One for each word.
  uint8_t *States;
  /// A multiple of LargestRead.
  uint64_t Bytes;
  /// One for each thread.
  const Site **LastSeen;
};

} // namespace warptidy::emulator

#endif
