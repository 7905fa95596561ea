// An overrun is shown by stopping a thread just before it, and an unwritten
// read by keeping a note of every byte that is written.

#include "confirm/runner/Experiment.h"

namespace warptidy::device {

Answer watchMemory(const Experiment &Trial) {
  const bool WatchesBounds = Trial.Work.Asks == Question::Bounds;
  const std::unique_ptr<Plan> Seen = Trial.run();
  if (Seen->Stopped != Stop::BadAccess)
    return Trial.nothingSeen(*Seen, WatchesBounds
                                        ? "every access was in bounds"
                                        : "all that was read had been written");
  const Visit &Bad = Seen->Forced[0];
  const ProbeSite &Site = Trial.site(Bad.Site);
  static constexpr const char *Verbs[] = {"read", "write", "update"};
  return {Outcome::Seen,
          Trial.threadName(Seen->Culprit) + " was about to " +
              Verbs[Site.Kind] + " byte " + std::to_string(Bad.Offset) +
              " of '" + Site.Object + "' on " + Trial.line(Bad.Site) +
              (WatchesBounds
                   ? ", which has " + std::to_string(Seen->Extent) + " bytes"
                   : ", which no thread had written")};
}

} // namespace warptidy::device
