#include "emulator/detectors/DeferredReads.h"
#include <cassert>

namespace warptidy::emulator {

static constexpr uint32_t EachByte = 0x01010101;
/// A word that has just settled has no stamp.
static constexpr uint32_t FirstStamp = (ReadLog::Settled + 1) * EachByte;

void DeferredReads::on(const BlockStart &Start) {
  // Enough for most tiles, and untouched pages cost nothing.
  constexpr size_t Capacity = 1 << 18;
  Owner = &Start.Started;
  if (!Entries.data()) {
    Entries = Pages::reserve(Capacity * sizeof(LoggedRead));
    States = Pages::reserve(Owner->SharedMemory.Size / 4);
    Log.States = reinterpret_cast<uint8_t *>(States.data());
    Log.Bytes = Owner->SharedMemory.Size - SharedPadding;
  }
  Log.Next = first();
  Log.End = first() + Capacity;
  Log.Stamp = FirstStamp;
  close();
  Barrier = nullptr;
  IsOpen = program().DetectsRaces && program().Order != Schedule::Random &&
           Owner->Work->Order.ClusterSize == 1 && Log.Bytes <= UINT32_MAX;
}

void DeferredReads::on(const BlockMeeting &) {
  discard();
  Barrier = nullptr;
  const std::span<const uint8_t> InUse = program().SharedInUse;
  const Marks &Written = Owner->Records->Written;
  for (const size_t Word :
       std::span(FreshWords).first(std::exchange(FreshCount, 0))) {
    const size_t Byte = 4 * Word;
    const bool Settles = Byte + 4 <= InUse.size() &&
                         InUse[Byte] & InUse[Byte + 3] &&
                         Written.areWritten(Byte, 4);
    Log.States[Word] = Settles ? ReadLog::Settled : Unfit;
  }
}

void DeferredReads::touch(uint32_t Word) {
  TouchedWords.push_back(Word);
  if (FreshWords.size() < TouchedWords.size())
    FreshWords.resize(TouchedWords.capacity());
}

void DeferredReads::replayEntries() {
  for (const LoggedRead &Each : std::span(first(), Log.Next)) {
    const char *Address = Owner->SharedMemory.origin() + Each.Offset;
    if (Each.Size == 4 &&
        Races.tryRoutineSharedRead(*Each.At, Each.Thread, Address))
      continue;
    [[maybe_unused]] const std::span<const RaceFinder::Rival> Rivals =
        Races.examine(sharedRegionOf(*Owner),
                      {*Each.At, Each.Thread, Address, Each.Size, 0});
    assert(Rivals.empty() && "a settled word was written");
  }
  discard();
}

/// When the stamps start over, an old one only causes a needless replay.
void DeferredReads::discard() {
  Log.Next = first();
  Log.Stamp = Log.Stamp == UINT32_MAX ? FirstStamp : Log.Stamp + EachByte;
}

void DeferredReads::close() {
  replay();
  IsOpen = false;
  for (const uint32_t Word : TouchedWords)
    Log.States[Word] = Untouched;
  TouchedWords.clear();
  FreshCount = 0;
}

} // namespace warptidy::emulator
