// Runs of one instrumented block, and the questions that they answer.

#ifndef WARPTIDY_CONFIRM_RUNNER_EXPERIMENT_H
#define WARPTIDY_CONFIRM_RUNNER_EXPERIMENT_H

#include "confirm/job/Plan.h"
#include "confirm/runner/LoadedLaunch.h"
#include <memory>

namespace warptidy::device {

struct Answer {
  Outcome Was;
  std::string Evidence;
};

class Experiment {
public:
  explicit Experiment(const Job &Work);

  /// Holds \p Second until \p First is done; by default, nobody.
  std::unique_ptr<Plan> run(Turn First = {Nobody, 0}, Turn Second = {Nobody, 0},
                            bool EndsAtHold = false) const;
  /// Runs another block, on the memory that the last run has left.
  std::unique_ptr<Plan> runNext(const Shape &Block) const;
  /// Each thread's visits in the last run that held nobody.
  std::vector<std::vector<Visit>> visits(const Plan &Seen) const;

  const ProbeSite &site(Word Code) const { return Work.Sites[siteIndex(Code)]; }
  std::string line(Word Code) const;
  std::string threadName(Word Thread) const;
  /// The answer when the fault did not show. \p Instead is what did.
  Answer nothingSeen(const Plan &Seen, const std::string &Instead) const;

  const Job &Work;
  const LoadedLaunch Buffers;
  const Word Threads;

private:
  std::unique_ptr<Plan> planFor(const Shape &Block) const;
  std::unique_ptr<Plan> launch(std::unique_ptr<Plan> Steering) const;

  backend::Address PlanAddress;
};

/// Races, and operations that do not wait for the other lanes.
Answer forceOrders(const Experiment &Trial);
Answer watchBarrier(const Experiment &Trial);
Answer watchMask(const Experiment &Trial);
Answer watchShuffleSources(const Experiment &Trial);
Answer overtakeBlock(const Experiment &Trial);
/// Overruns, and reads of unwritten shared memory.
Answer watchMemory(const Experiment &Trial);
Answer watchShift(const Experiment &Trial);

std::string hex(uint64_t Number);

} // namespace warptidy::device

#endif
