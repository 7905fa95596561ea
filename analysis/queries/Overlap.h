// Which threads' accesses touch the same bytes.
//
// Addresses hold symbols, and nearly any two can be made equal by some choice
// of them: a stride of 0, a width below the block's. Such a choice is a guess.
// So two accesses overlap only if they do for all values of the symbols, or,
// in shared memory, for all that keep them within what the kernel has written.

#ifndef WARPTIDY_ANALYSIS_QUERIES_OVERLAP_H
#define WARPTIDY_ANALYSIS_QUERIES_OVERLAP_H

#include "analysis/execution/Trace.h"
#include "analysis/values/Valuation.h"
#include "llvm/ADT/BitVector.h"
#include <map>

namespace warptidy {

struct ThreadPair {
  unsigned Thread, Other;
};

struct Overlaps {
  /// A sample of the pairs.
  llvm::SmallVector<ThreadPair, 0> AcrossWarps, WithinWarp;
  /// Pairs of a thread with itself, which matter if the first access is a copy.
  llvm::SmallVector<ThreadPair, 0> Own;
  /// The numbers for symbols that differ between threads, and for the others,
  /// under which the pairs overlap; unset if they always do.
  std::optional<int64_t> Data, Size;

  bool empty() const {
    return AcrossWarps.empty() && WithinWarp.empty() && Own.empty();
  }
};

class OverlapFinder {
public:
  explicit OverlapFinder(const KernelTrace &Trace);

  /// Pairs that overlap for one arbitrary choice of the symbols.
  Overlaps candidates(const MemoryAccess &A, const MemoryAccess &B);
  /// Whether a candidate overlaps for any choice.
  bool always(const MemoryAccess &A, const MemoryAccess &B, ThreadPair Pair);
  /// For shared memory that one side indexes by a size or by data.
  Overlaps plausibly(const MemoryAccess &A, const MemoryAccess &B);
  /// Threads that make \p Access at one place when they load equal data.
  Overlaps onEqualData(const MemoryAccess &Access);
  bool alwaysEqual(Value A, Value B, ThreadPair Pair);
  void forget(const MemoryAccess &Access) { Footprints.erase(&Access); }

private:
  /// Addresses with their threads, sorted.
  using Footprint = std::vector<std::pair<int64_t, unsigned>>;
  struct Probe {
    int64_t Size, Data;
    Valuation Run;
    std::map<const MemoryObject *, llvm::BitVector> Written = {};
  };

  const Footprint &footprint(const MemoryAccess &Access);
  Footprint footprintIn(Probe &Case, const MemoryAccess &Access);
  bool isPlausible(Probe &Case, const MemoryAccess &Access,
                   const Footprint &Touched);

  const KernelTrace &Trace;
  std::vector<Valuation> Generic;
  std::vector<Probe> Probes;
  std::map<const MemoryAccess *, Footprint> Footprints;
};

bool overlapIn(Valuation &Run, const MemoryAccess &A, const MemoryAccess &B,
               ThreadPair Pair);
/// Of \p Thread's access within its object, in bytes.
int64_t offsetIn(Valuation &Run, const MemoryAccess &Access, unsigned Thread);

} // namespace warptidy

#endif
