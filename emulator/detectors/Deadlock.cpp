#include "emulator/detectors/Deadlock.h"
#include "emulator/runtime/Cluster.h"
#include "emulator/runtime/Output.h"
#include <algorithm>

namespace warptidy::emulator {
namespace {

enum class Wait { Barrier, Collective, Memory, Warp };

struct Queue {
  const Lane *First;
  Wait Reason;
  unsigned Others;
};

Wait reasonOf(const Lane &Thread) {
  const Warp &Group = *Thread.Group;
  if (Group.Collecting & Thread.Bit)
    return Wait::Collective;
  if (Group.Spinning & Thread.Bit)
    return Thread.At->Flags & Site::Meets ? Wait::Barrier : Wait::Memory;
  return Group.Ready & Thread.Bit ? Wait::Warp : Wait::Barrier;
}

Remark describe(const Queue &Line) {
  const Lane &First = *Line.First;
  const std::string Reasons[] = {
      "at this barrier",
      text("here for the lanes in the mask ", hex(First.Call.Mask)),
      "here for memory to change",
      "here for the spinning lanes of the warp, as this device has no "
      "independent thread scheduling"};
  return {First.At, text(First.describe(),
                         Line.Others ? text(" and ", Line.Others, " more wait ")
                                     : " waits ",
                         Reasons[static_cast<int>(Line.Reason)])};
}

/// A barrier that counts its arrivals, and lacks some.
struct Stall {
  const Lane *Waiter;
  std::string Barrier, Lack;
  /// It has some, so it is more likely a cause than an effect.
  bool HasBegun = true;
};

std::optional<Stall> stallOf(const Lane &Waiter) {
  const Block &Owner = *Waiter.Owner;
  if (!(Waiter.At->Flags & Site::Meets)) {
    const std::string Lack = Owner.describeLack(Waiter);
    if (Lack.empty())
      return std::nullopt;
    return Stall{&Waiter,
                 Waiter.Barrier.Id < NamedBarriers
                     ? text("barrier ", Waiter.Barrier.Id)
                     : "the barrier of its tile",
                 Lack};
  }
  if (!Waiter.Awaited)
    return Stall{&Waiter, "the barrier of its cluster",
                 Owner.Peers->describeLack()};
  const Block &Holder = *Owner.Peers->holderOf(Waiter.Awaited);
  const MBarrier &Barrier = Holder.MBarriers.at(Waiter.Awaited);
  return Stall{&Waiter,
               "the mbarrier at " +
                   program().describeShared(Waiter.Awaited -
                                            Holder.SharedMemory.origin()),
               Barrier.describeLack(), Barrier.isPartlyComplete()};
}

bool reportStall(const std::vector<Queue> &Queues) {
  std::optional<Stall> Cause;
  for (const Queue &Line : Queues)
    if (Line.Reason == Wait::Barrier)
      if (std::optional<Stall> Next = stallOf(*Line.First);
          Next && (!Cause || (Next->HasBegun && !Cause->HasBegun)))
        Cause = std::move(Next);
  if (Cause)
    report(Fault::DivergentBarrier,
           {{Cause->Waiter->At,
             text(Cause->Waiter->describe(), " waits for ", Cause->Barrier,
                  ", which can never complete: ", Cause->Lack)}});
  return Cause.has_value();
}

} // namespace

void reportDeadlock(const std::vector<const Block *> &Waiting) {
  std::vector<Queue> Queues;
  for (const Block *Each : Waiting)
    for (const Lane &Thread : Each->Lanes) {
      if (!(Thread.Group->Live & Thread.Bit))
        continue;
      const Wait Reason = reasonOf(Thread);
      const auto Same = std::ranges::find_if(Queues, [&](const Queue &Line) {
        return Line.First->At == Thread.At && Line.Reason == Reason &&
               (Reason != Wait::Collective ||
                Line.First->Call.Mask == Thread.Call.Mask);
      });
      if (Same == Queues.end())
        Queues.push_back({&Thread, Reason, 0});
      else
        ++Same->Others;
    }

  // Where nobody spins, whoever is furthest behind waits for threads that have
  // gone past, and that is the cause.
  const bool Spins = std::ranges::count(Queues, Wait::Memory, &Queue::Reason);
  std::ranges::sort(Queues, {}, [](const Queue &Line) {
    return Line.First->outermost(Line.First->At);
  });
  const Queue &Cause =
      Spins ? *std::ranges::find(Queues, Wait::Memory, &Queue::Reason)
            : Queues[0];
  std::vector<Remark> Remarks = {
      {Cause.First->At, text("deadlock in '", Waiting[0]->Work->Kernel.Name,
                             "': no thread can go on")}};
  for (const Queue &Line : Queues)
    Remarks.push_back(describe(Line));
  report(Fault::Deadlock, std::move(Remarks));
  const bool IsExplained = Cause.Reason == Wait::Barrier && reportStall(Queues);
  if (!Spins && !IsExplained && Queues.size() > 1) {
    const bool AtBarrier = Cause.Reason == Wait::Barrier;
    report(AtBarrier ? Fault::DivergentBarrier : Fault::WarpMask,
           {{Cause.First->At,
             text(Cause.First->describe(),
                  AtBarrier ? " waits at a barrier that "
                            : " waits in a call that, with this mask, ",
                  Queues[1].First->describe(), " does not reach")},
            {Queues[1].First->At, "it waits here instead"}});
  }
  stopWithFindings();
}

} // namespace warptidy::emulator
