// A sparse vector clock whose copies share their structure.
//
// A grid has millions of threads, and a lock hands its clock from each to the
// next. So the clock is an immutable Patricia trie: a copy is one pointer, and
// a join visits only the subtrees that the two clocks do not share.

#ifndef WARPTIDY_EMULATOR_DETECTORS_VECTORCLOCK_H
#define WARPTIDY_EMULATOR_DETECTORS_VECTORCLOCK_H

#include <cstdint>
#include <memory>

namespace warptidy::emulator {

class VectorClock {
public:
  /// 0 for a key that it lacks.
  uint32_t at(uint64_t Key) const;
  /// Raises the time of \p Key to at least \p Time.
  void advance(uint64_t Key, uint32_t Time);
  void join(const VectorClock &Other) {
    if (Other.Root && Other.Root != Root)
      Root = merge(Root, Other.Root);
  }
  /// Whether no time of \p Other is later than its own.
  bool covers(const VectorClock &Other) const { return covers(Other.Root); }
  /// Whether one is a copy of the other; equal times are not enough.
  bool operator==(const VectorClock &) const = default;
  bool empty() const { return !Root; }

private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  bool covers(const Tree &Part) const;
  static Tree merge(const Tree &A, const Tree &B);

  Tree Root;
};

} // namespace warptidy::emulator

#endif
