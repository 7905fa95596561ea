// Finds an access to the bytes of an asynchronous copy that is ordered after
// the copy's start and not after its end. One that is not even ordered after
// the start is a plain race, which RaceFinder finds.
//
// A copy ends for its own thread when that waits for its group, and for others
// with whatever orders them after that wait. It also ends for a thread that
// observes, from a gate, a count beyond the copy's number.

#ifndef WARPTIDY_EMULATOR_DETECTORS_COPYFINDER_H
#define WARPTIDY_EMULATOR_DETECTORS_COPYFINDER_H

#include "emulator/Abi.h"
#include "emulator/detectors/HappensBefore.h"

namespace warptidy::emulator {

/// One for each cluster.
class CopyFinder {
public:
  struct Copy {
    const Site *Read, *Write;
    Epoch Started;
    const char *To;
    uint32_t Size;
    /// Equal for two copies that write the same.
    uint64_t Digest;
    /// Its group's, if it is in one.
    std::optional<CopyQueue> Queue;
    /// Under which gates count it.
    uint64_t Key;
  };
  struct Wait {
    /// It ends the copies with lower numbers.
    uint32_t Limit;
    Epoch When;
    const Site *At;
  };
  struct Conflict {
    const Copy *With;
    /// The access writes what the copy reads.
    bool IsSource;
    /// The wait that has ended the copy for its own thread, if any.
    const Wait *Ended;
  };

  bool empty() const { return Copies.empty(); }
  void clear();
  /// Copies must come in the order of their numbers, from 0.
  void add(const Copy &Started, const char *From, uint32_t SourceBytes);
  void add(const Wait &Made, CopyQueue Queue, bool SourcesOnly);
  /// A gate will count the plain copies of \p By below \p Limit.
  void track(Epoch By, uint32_t Limit) { historyOf(By).Tracked = Limit; }

  /// \p Digest counts only if \p At is the write of a copy.
  std::optional<Conflict> examine(const HappensBefore &Order, unsigned Thread,
                                  const Site &At, const char *Address,
                                  uint64_t Size, uint64_t Digest);
  /// The plain copies of a block that nothing could have waited for.
  std::vector<const Copy *> abandoned(uint32_t Block);

private:
  struct History {
    /// By CopyQueue, in order: the waits for sources, and for whole copies.
    std::array<std::vector<Wait>, 2> Sources, Whole;
    uint32_t Tracked = 0;
  };
  /// For each of four words, one more than the number of the last copy.
  struct Granule {
    std::array<uint32_t, 4> Writers, Readers;
  };

  History &historyOf(Epoch By) {
    return Histories[uint64_t(By.Block) << 32 | By.Thread];
  }
  const Wait *waitFor(uint32_t Number, bool IsSource);

  std::vector<Copy> Copies;
  std::unordered_map<uintptr_t, Granule> Granules;
  std::unordered_map<uint64_t, History> Histories;
};

} // namespace warptidy::emulator

#endif
