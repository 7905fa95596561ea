// Spares the detectors most reads of shared memory.
//
// A word is settled if it is in bounds, all its bytes are written, and the
// block has met at a barrier since the last write. A plain read of it is no
// fault and has no taint. All it does is leave a record for RaceFinder, which
// only a write before the next barrier could race with. So the read goes into a
// log, and the next barrier discards that.
//
// This is exact, because the log is first replayed, in order, before any other
// access to a word that is in it and before anything that changes the order of
// the threads. RaceFinder then holds the records that it would have held.
// Compiled code leaves out even the entry where no path from the last barrier
// to the next writes shared memory.
//
// No word is settled where a read needs more: in a cluster, where lanes yield
// at reads, and after an asynchronous copy, an address from unwritten memory or
// a meeting of threads at different barriers.

#ifndef WARPTIDY_EMULATOR_DETECTORS_DEFERREDREADS_H
#define WARPTIDY_EMULATOR_DETECTORS_DEFERREDREADS_H

#include "emulator/ReadLog.h"
#include "emulator/detectors/Races.h"

namespace warptidy::emulator {

/// It must see each event before the race detector does.
class DeferredReads {
public:
  explicit DeferredReads(RaceFinder &Races) : Races(Races) {}

  /// Returns whether it has taken the access, which no detector then needs.
  [[gnu::always_inline]] bool defer(const AccessEvent &Access) {
    if (!Access.IsShared || !ReadLog::takes(Access.Flags, Access.Size))
      return false;
    const size_t Offset = Access.Address - Access.By.Shared;
    if (Offset >= Log.Bytes || Offset & (Access.Size - 1))
      return false;
    const std::span<uint8_t> Own = statesOf(Offset, Access.Size);
    for (const uint8_t State : Own)
      if (!(State & ReadLog::Settled))
        return false;
    if (Log.Next == Log.End)
      replay();
    for (uint8_t &State : Own)
      State = Log.Stamp;
    *Log.Next++ = {&Access.At, uint32_t(Offset), Access.By.Index,
                   uint16_t(Access.Size)};
    return true;
  }

  /// For an access in bounds that it has not taken.
  [[gnu::always_inline]] void on(const AccessEvent &Access) {
    if (Access.Flags & Site::Strong)
      replay();
    if (!Access.IsShared || !IsOpen)
      return;
    for (uint8_t &State : statesOf(Access.sharedOffset(), Access.Size)) {
      if (State == uint8_t(Log.Stamp))
        replay();
      if (Access.Flags & Site::Writes && State != Fresh)
        unsettle(State);
    }
  }
  void on(const BlockStart &Start);
  void on(const Arrival &Came) {
    if (const Site *Last = std::exchange(Barrier, &Came.At);
        Last && Last != Barrier) [[unlikely]]
      close();
  }
  void on(const BlockMeeting &);
  void on(const CopyStart &) { close(); }
  void on(const TaintedUse &Use) {
    if (Use.IsAddress)
      close();
  }
  void on(const WarpMeeting &Meeting) {
    if (Meeting.ordersMemory())
      replay();
  }
  // These leave the order as it is. Any other event may change it.
  void on(const AccessEnd &) {}
  void on(const BlockEnd &) {}
  void on(const CollectiveEntry &) {}
  void on(const Passage &) {}
  template <class Event> void on(const Event &) { replay(); }

  ReadLog Log = {};

private:
  /// The states of a word that is not settled. A fresh one has been written
  /// since the last barrier, and an unfit one needs another write.
  static constexpr uint8_t Untouched = 0, Fresh = 1, Unfit = 2;

  LoggedRead *first() const {
    return reinterpret_cast<LoggedRead *>(Entries.data());
  }
  std::span<uint8_t> statesOf(size_t Offset, size_t Size) const {
    return {Log.States + Offset / 4, (Offset % 4 + Size + 3) / 4};
  }
  [[gnu::always_inline]] void unsettle(uint8_t &State) {
    const uint32_t Word = &State - Log.States;
    if (std::exchange(State, Fresh) == Untouched) [[unlikely]]
      touch(Word);
    FreshWords[FreshCount++] = Word;
  }
  void touch(uint32_t Word);
  void replay() {
    if (Log.Next != first()) [[unlikely]]
      replayEntries();
  }
  void replayEntries();
  void discard();
  /// Leaves no word settled.
  void close();

  RaceFinder &Races;
  const Block *Owner = nullptr;
  bool IsOpen = false;
  /// Where the threads that wait for the block are.
  const Site *Barrier = nullptr;
  Pages Entries, States;
  /// There is room for each touched word to be fresh.
  std::vector<uint32_t> TouchedWords, FreshWords;
  size_t FreshCount = 0;
};

} // namespace warptidy::emulator

#endif
