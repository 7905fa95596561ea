// Who arrives at a barrier or a warp operation, and who does not.

#include "confirm/runner/Experiment.h"
#include <algorithm>
#include <map>

namespace warptidy::device {
namespace {

std::string fateOf(const Experiment &Trial, Word Where) {
  return Where == Exited ? "had exited" : "waited on " + Trial.line(Where);
}

/// Whether the probes stopped the kernel with no thread still on its way.
bool standsStill(const Experiment &Trial, const Plan &Seen) {
  return (Seen.Stopped == Stop::Diverged || Seen.Stopped == Stop::Stuck) &&
         std::none_of(
             Seen.Each, Seen.Each + Trial.Threads,
             [](const ThreadRecord &Each) { return Each.Where == Running; });
}

/// The first thread at a site that the finding is about.
std::optional<Word> findAtTarget(const Experiment &Trial, const Plan &Seen,
                                 Word From = 0) {
  for (Word Thread = From; Thread < Trial.Threads; ++Thread)
    if (isTarget(Seen.Each[Thread].Where))
      return Thread;
  return std::nullopt;
}

std::string callOf(const Experiment &Trial, const Plan &Seen, Word Thread) {
  return Trial.threadName(Thread) + " made the call on " +
         Trial.line(Seen.Each[Thread].Where) + " with the mask " +
         hex(Seen.Each[Thread].Mask);
}

std::optional<std::string> findAbsentLane(const Experiment &Trial,
                                          const Plan &Seen, Word Thread) {
  const ThreadRecord &Caller = Seen.Each[Thread];
  const Word Base = Thread / Lanes * Lanes;
  for (Word Lane = 0; Lane < Lanes && Base + Lane < Trial.Threads; ++Lane) {
    const ThreadRecord &Named = Seen.Each[Base + Lane];
    if (Caller.Mask >> Lane & 1 && Named.Where != Exited &&
        Named.Met[Thread - Base] < Caller.Met[Lane])
      return callOf(Trial, Seen, Thread) + ", but lane " +
             std::to_string(Lane) + " never came: it " +
             fateOf(Trial, Named.Where);
  }
  return std::nullopt;
}

} // namespace

Answer watchBarrier(const Experiment &Trial) {
  const std::unique_ptr<Plan> Seen = Trial.run();
  const std::optional<Word> Waiting = findAtTarget(Trial, *Seen);
  if (!Waiting || !standsStill(Trial, *Seen))
    return Trial.nothingSeen(*Seen, "the whole block arrived every time");

  const Word Barrier = Seen->Each[*Waiting].Where;
  std::map<Word, std::vector<Word>> ByPlace;
  for (Word Thread = 0; Thread < Trial.Threads; ++Thread)
    ByPlace[Seen->Each[Thread].Where].push_back(Thread);
  std::string Evidence =
      std::to_string(ByPlace[Barrier].size()) + " of " +
      std::to_string(Trial.Threads) + " threads arrived at the barrier on " +
      Trial.line(Barrier) + ", " + Trial.threadName(*Waiting) + " among them";
  for (const auto &[Where, Threads] : ByPlace)
    if (Where != Barrier)
      Evidence += "; " + Trial.threadName(Threads.front()) +
                  (Threads.size() > 1
                       ? " and " + std::to_string(Threads.size() - 1) + " more "
                       : " ") +
                  fateOf(Trial, Where);
  if (ByPlace.size() == 1)
    Evidence += ", and it never completed";
  return {Outcome::Seen, Evidence};
}

Answer watchMask(const Experiment &Trial) {
  const std::unique_ptr<Plan> Seen = Trial.run();
  if (Seen->Stopped == Stop::BadMask &&
      isTarget(Seen->Each[Seen->Culprit].Where))
    return {Outcome::Seen,
            callOf(Trial, *Seen, Seen->Culprit) +
                (Seen->Partner == Nobody
                     ? ", which leaves out its own lane"
                     : ", and " + callOf(Trial, *Seen, Seen->Partner))};
  if (standsStill(Trial, *Seen))
    for (auto Thread = findAtTarget(Trial, *Seen); Thread;
         Thread = findAtTarget(Trial, *Seen, *Thread + 1))
      if (const auto Evidence = findAbsentLane(Trial, *Seen, *Thread))
        return {Outcome::Seen, *Evidence};
  return Trial.nothingSeen(*Seen, "every lane that the mask names arrived");
}

Answer watchShuffleSources(const Experiment &Trial) {
  const std::unique_ptr<Plan> Seen = Trial.run();
  for (Word Step = 0; Step < Trial.Threads; ++Step) {
    const Word Thread = (Trial.Work.Thread + Step) % Trial.Threads;
    if (const Word Source = Seen->Each[Thread].AbsentSource)
      return {Outcome::Seen, Trial.threadName(Thread) + " read from lane " +
                                 std::to_string(Source - 1) +
                                 ", which took no part in the shuffle"};
  }
  return Trial.nothingSeen(*Seen, "every lane that was read from took part");
}

} // namespace warptidy::device
