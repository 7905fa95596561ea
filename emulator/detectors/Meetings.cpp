#include "emulator/detectors/Meetings.h"
#include "emulator/runtime/Collectives.h"
#include "emulator/runtime/Output.h"
#include <algorithm>

namespace warptidy::emulator {

static bool isLive(const Lane &Thread) {
  return Thread.Group->Live & Thread.Bit;
}

static bool isWorthReporting(Fault Kind, const Lane &Waiter) {
  return !(Waiter.At->Flags & Site::Library) && mayBeNew(Kind, *Waiter.At);
}

void MeetingDetector::on(const BlockMeeting &Meeting) {
  const std::vector<Lane> &Lanes = Meeting.Met.Lanes;
  const Lane &Waiter = *std::ranges::find_if(Lanes, isLive);
  const bool Aligned = std::exchange(MustBeAligned, true);
  const auto Absent = std::ranges::find_if(Lanes, [&](const Lane &Each) {
    return isLive(Each) ? Aligned && !Each.isAt(Waiter)
                        : hasPassed(Each, Waiter);
  });
  if (Absent != Lanes.end() &&
      isWorthReporting(Fault::DivergentBarrier, Waiter))
    report(Fault::DivergentBarrier,
           {{Waiter.At, text(Waiter.describe(), " waits at a barrier that ",
                             Absent->describe(), " does not reach")},
            isLive(*Absent)
                ? Remark{Absent->At, "it waits at this barrier instead"}
                : Remark{LastSeen[Absent->Index],
                         LastSeen[Absent->Index]->Flags & Site::Passes
                             ? "it skips the barrier here, and ends"
                             : "it goes on to here, and ends"}});
  std::ranges::fill(LastSeen, nullptr);
}

void MeetingDetector::on(const CollectiveEntry &Entry) {
  const Lane &Caller = Entry.By;
  if (!(Caller.Call.Mask & Caller.Bit) &&
      isWorthReporting(Fault::WarpMask, Caller))
    report(Fault::WarpMask,
           {{Caller.At,
             text(Caller.describe(), " is lane ", Caller.lane(),
                  ", which its mask ", hex(Caller.Call.Mask), " leaves out")}});
}

void MeetingDetector::on(const WarpMeeting &Meeting) {
  const Warp &Group = Meeting.Group;
  const Lane &First = Meeting.first();
  forEachLane(
      First.Call.Mask & Group.Present & ~Meeting.Members, [&](unsigned Number) {
        const Lane &Gone = Group.Lanes[Number];
        // A passage tells of a barrier, which has a finding of its own.
        if (hasPassed(Gone, First) &&
            !(LastSeen[Gone.Index]->Flags & Site::Passes) &&
            isWorthReporting(Fault::WarpMask, First))
          report(Fault::WarpMask,
                 {{First.At, text("the mask ", hex(First.Call.Mask), " of ",
                                  First.describe(), " names ", Gone.describe(),
                                  ", which never makes the call")},
                  {LastSeen[Gone.Index], "it goes on to here, and ends"}});
      });
  if (!(First.At->Flags & Site::ResultUsed))
    return;
  forEachLane(Meeting.Members, [&](unsigned Number) {
    const Lane &Caller = Group.Lanes[Number];
    const std::optional<unsigned> Source = shuffleSource(Caller);
    if (Source && !(Meeting.Members >> *Source & 1) &&
        isWorthReporting(Fault::WarpMask, Caller))
      report(Fault::WarpMask,
             {{Caller.At, text(Caller.describe(), " uses a value from lane ",
                               *Source, ", which takes no part in the call")}});
  });
}

} // namespace warptidy::emulator
