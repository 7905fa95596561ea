#include "emulator/detectors/CopyFinder.h"
#include <algorithm>
#include <utility>

namespace warptidy::emulator {

void CopyFinder::clear() {
  if (empty() && Histories.empty())
    return;
  Copies.clear();
  Granules.clear();
  Histories.clear();
}

void CopyFinder::add(const Copy &Started, const char *From,
                     uint32_t SourceBytes) {
  Copies.push_back(Started);
  // Both sides are aligned to a word, or else to a whole granule.
  const auto Mark = [&](const char *Begin, uint32_t Bytes, auto Side) {
    for (uint32_t Done = 0; Done + 4 <= Bytes; Done += 16) {
      const uintptr_t Word = uintptr_t(Begin + Done) / 4;
      std::fill_n(&(Granules[Word / 4].*Side)[Word % 4],
                  std::min((Bytes - Done) / 4, 4u), Copies.size());
    }
  };
  Mark(Started.To, Started.Size, &Granule::Writers);
  Mark(From, SourceBytes, &Granule::Readers);
}

void CopyFinder::add(const Wait &Made, CopyQueue Queue, bool SourcesOnly) {
  History &Own = historyOf(Made.When);
  Own.Sources[size_t(Queue)].push_back(Made);
  if (!SourcesOnly)
    Own.Whole[size_t(Queue)].push_back(Made);
}

const CopyFinder::Wait *CopyFinder::waitFor(uint32_t Number, bool IsSource) {
  const Copy &Wanted = Copies[Number];
  if (!Wanted.Queue)
    return nullptr;
  const History &Own = historyOf(Wanted.Started);
  const std::vector<Wait> &Waits =
      (IsSource ? Own.Sources : Own.Whole)[size_t(*Wanted.Queue)];
  const auto First = std::ranges::upper_bound(Waits, Number, {}, &Wait::Limit);
  return First == Waits.end() ? nullptr : &*First;
}

std::optional<CopyFinder::Conflict>
CopyFinder::examine(const HappensBefore &Order, unsigned Thread, const Site &At,
                    const char *Address, uint64_t Size, uint64_t Digest) {
  const auto IsPast = [&](Epoch Old) {
    return Order.isPlainlyPast(Old, Thread, /*IsShared=*/false) ||
           Order.hasObserved(Old, Thread);
  };
  const bool Writes = At.Flags & Site::Writes;
  std::optional<Conflict> Found;
  std::array<uint32_t, 2> Last = {};
  const auto Check = [&](uint32_t Mark, bool IsSource) {
    if (!Mark || std::exchange(Last[IsSource], Mark) == Mark)
      return;
    const Copy &Other = Copies[Mark - 1];
    const Wait *Ended = waitFor(Mark - 1, IsSource);
    const bool IsRepeat =
        Writes && !IsSource && At.Flags & Site::Async && Digest == Other.Digest;
    if (!(Ended && IsPast(Ended->When)) && !IsRepeat &&
        Order.observedCount(Other.Key, Thread) < Mark && IsPast(Other.Started))
      Found = {&Other, IsSource, Ended};
  };
  const uintptr_t End = (uintptr_t(Address) + Size + 3) / 4;
  for (uintptr_t Word = uintptr_t(Address) / 4; Word < End && !Found;) {
    const uintptr_t Stop = std::min(End, Word / 4 * 4 + 4);
    const auto Known = Granules.find(Word / 4);
    for (; Known != Granules.end() && Word < Stop; ++Word) {
      Check(Known->second.Writers[Word % 4], /*IsSource=*/false);
      if (Writes)
        Check(Known->second.Readers[Word % 4], /*IsSource=*/true);
    }
    Word = Stop;
  }
  return Found;
}

std::vector<const CopyFinder::Copy *> CopyFinder::abandoned(uint32_t Block) {
  std::vector<const Copy *> Found;
  for (uint32_t Number = 0; Number < Copies.size(); ++Number)
    if (const Copy &Each = Copies[Number];
        Each.Started.Block == Block && Each.Queue == CopyQueue::Plain &&
        historyOf(Each.Started).Tracked <= Number &&
        !waitFor(Number, /*IsSource=*/false))
      Found.push_back(&Each);
  return Found;
}

} // namespace warptidy::emulator
