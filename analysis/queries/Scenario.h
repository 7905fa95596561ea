// One block of one run, in which only what the code and its launch fix counts
// as known.
//
// A witness search may choose any parameter, but nearly every kernel overruns
// an array or meets another block for some value that its host never passes. So
// the queries about memory choose nothing. They ask which threads surely come
// to a place, whatever the sizes that no launch gives, and which perhaps do.

#ifndef WARPTIDY_ANALYSIS_QUERIES_SCENARIO_H
#define WARPTIDY_ANALYSIS_QUERIES_SCENARIO_H

#include "analysis/queries/Faults.h"

namespace warptidy {

using BlockNumber = std::array<int64_t, 3>;

class Scenario {
public:
  /// Block 0, with large and unrelated sizes. Nothing if those cannot keep the
  /// host's facts and the kernel's assertions.
  static std::optional<Scenario> generic(const KernelTrace &Trace,
                                         uint64_t Seed);
  /// Block 0, where the parameters in \p Subject are known to be \p Size.
  static std::optional<Scenario> sized(const KernelTrace &Trace, Value Subject,
                                       int64_t Size);
  /// The first block, the second and the last. Where the host rounds the grid
  /// up from a size, the last is partly filled.
  static std::vector<Scenario> ofEdges(const KernelTrace &Trace);
  /// The block of \p Run, where \p Sizes are known to be as it has them.
  static Scenario ofRun(const KernelTrace &Trace, const Valuation &Run,
                        llvm::ArrayRef<Value> Sizes);

  /// Nothing if the grid has no such block.
  std::optional<Scenario> inBlock(const BlockNumber &Other) const;
  /// The number of blocks; nothing if the launch does not bound it.
  std::optional<int64_t> extent(unsigned Axis);
  /// From now on, a loop whose end the host chooses goes round again.
  void repeatLoops() { RepeatsLoops = true; }

  bool knows(Value Subject) const;
  /// Whether the outcome of \p Test is known in each thread.
  bool decides(Value Test) const;
  const ThreadSet &surely(const PathCondition &Place) {
    return reach(Place).Surely;
  }
  const ThreadSet &perhaps(const PathCondition &Place) {
    return reach(Place).Perhaps;
  }
  /// For each thread.
  llvm::SmallVector<int64_t, 0> numbers(Value Subject) {
    return Numbers.evaluateAll(Subject);
  }
  Witness witness(unsigned Thread, unsigned Other) const;

  BlockNumber Block = {};

private:
  struct Reach {
    ThreadSet Surely, Perhaps;
  };

  Scenario(const KernelTrace &Trace, uint64_t Seed);
  static std::optional<Scenario> ofExample(const KernelTrace &Trace,
                                           int64_t Size);
  bool hasMovedInput(int64_t Size);
  void addEdges(std::vector<Scenario> &All);
  void set(Value Symbol, int64_t Number) { Numbers.assign(Symbol, 0, Number); }
  void fix(Value Subject, int64_t Size);
  bool settle();
  bool keepsFacts();
  bool failsAssertion();
  ThreadSet holds(Valuation &In, Value Condition) const;
  const Reach &reach(const PathCondition &Place);
  Reach judge(const PathCondition &Step);

  const KernelTrace *Trace;
  Valuation Numbers;
  llvm::SmallDenseSet<Value, 4> Fixed;
  /// The Fixed parameters decide also what the whole grid does.
  bool TrustsFixed = false;
  bool RepeatsLoops = false;
  std::map<const PathCondition *, Reach> Reached;
};

/// A value that the host passes for \p Parameter; see Argument::Example.
std::optional<int64_t> exampleOf(const KernelTrace &Trace, Value Parameter);

} // namespace warptidy

#endif
