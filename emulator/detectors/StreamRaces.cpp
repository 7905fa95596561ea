#include "emulator/detectors/StreamRaces.h"
#include "emulator/runtime/Guards.h"
#include "emulator/runtime/Output.h"
#include "emulator/runtime/Program.h"
#include <driver_types.h>

namespace warptidy::emulator {

static const char *verbOf(const QueuedAccess &Access) {
  return isWrite(Access.Kind) ? " writes " : " reads ";
}

static void reportStreamRace(const QueuedAccess &Access,
                             const QueuedAccess &Earlier,
                             const std::string &Target) {
  const QueuedWork &Work = *Access.By, &Rival = *Earlier.By;
  std::vector<Remark> Remarks = {
      {Work.Where.site(),
       text(Work.What, verbOf(Access), Target, " while ", Rival.What,
            ", which it has not waited for, may be ",
            isWrite(Earlier.Kind) ? "writing" : "reading", " it")}};
  const auto AddLine = [&](const QueuedAccess &Side) {
    if (Side.At && !(Side.At->Flags & Site::Library))
      Remarks.push_back({Side.At, text(Side.By->What, verbOf(Side), "here")});
  };
  AddLine(Access);
  Remarks.push_back(
      {Rival.Where.site(), text(Rival.What, " is enqueued here",
                                Rival.Caveat ? text("; ", Rival.Caveat) : "")});
  AddLine(Earlier);
  report(Fault::StreamRace, std::move(Remarks));
  printFindings();
}

VectorClock StreamRaceDetector::signalsSeenBy(Allocation &Within,
                                              const QueuedAccess &Access) {
  VectorClock Seen;
  for (const auto [Earlier, Byte] :
       Queued[&Within].unordered(Access.Bytes, Access.By->When.Clock))
    if (Earlier->Kind == AccessKind::Signal)
      Seen.join(Earlier->By->When.Clock);
  return Seen;
}

void StreamRaceDetector::check(Allocation &Within, const QueuedAccess &Access) {
  for (const auto [Earlier, Byte] :
       Queued[&Within].unordered(Access.Bytes, Access.By->When.Clock)) {
    // Each device has its own copy of a variable, at the same address.
    if (Within.Kind == MemoryKind::Variable &&
        Earlier->By->Device != Access.By->Device)
      continue;
    if (conflicts(Earlier->Kind, Access.Kind) &&
        !std::exchange(Earlier->By->IsReported, true))
      reportStreamRace(Access, *Earlier, Within.describe(Within.Begin + Byte));
  }
}

void StreamRaceDetector::addWork(QueuedWork Work, Footprint Touched) {
  const auto Shared = std::make_shared<QueuedWork>(std::move(Work));
  std::vector<std::pair<Allocation *, QueuedAccess>> Accesses;
  VectorClock Signals;
  for (MemoryUse &Use : Touched.Uses) {
    Accesses.push_back(
        {Use.Within,
         {Shared, Use.Kind, ByteRanges(std::move(Use.Parts)), Use.At}});
    if (Use.Kind >= AccessKind::StrongRead && Use.At->Flags & Site::Reads)
      Signals.join(signalsSeenBy(*Use.Within, Accesses.back().second));
  }
  addWait(Signals);
  for (const auto &[Within, Access] : Accesses)
    check(*Within, Access);
  if (Shared->When.isIn(Order.Host))
    return;
  for (auto &[Within, Access] : Accesses)
    Queued[Within].add(std::move(Access));
  for (const MemoryUse &Use : Touched.Uses)
    updateGuard(*Use.Within);
}

void StreamRaceDetector::addHostAccess(Allocation &Within, ByteRange Bytes,
                                       bool Writes, const CallStack &Where) {
  const QueuedAccess Access{
      std::make_shared<QueuedWork>(Stamp(), Within.Device, "the host", Where),
      Writes ? AccessKind::Write : AccessKind::Read, ByteRanges({Bytes})};
  if (!Writes)
    addWait(signalsSeenBy(Within, Access));
  check(Within, Access);
}

bool StreamRaceDetector::isInUse(Allocation &Within, ByteRange Bytes,
                                 bool Writes) const {
  const auto Found = Queued.find(&Within);
  return Found != Queued.end() &&
         std::ranges::any_of(
             Found->second.unordered(ByteRanges({Bytes}), {}),
             [&](const QueuedAccesses::Overlap &Each) {
               const QueuedAccess &Access = *Each.Earlier;
               // The host may set a flag that a kernel polls.
               return !Access.By->IsReported &&
                      (isWrite(Access.Kind) ||
                       (Writes && Access.Kind == AccessKind::Read));
             });
}

void StreamRaceDetector::addWait(const VectorClock &Done) {
  if (Done.empty())
    return;
  Order.Host.join(Done);
  for (auto &[Within, Accesses] : Queued) {
    Accesses.retire(Order.Host);
    updateGuard(*Within);
  }
  std::erase_if(Queued,
                [](const auto &Entry) { return Entry.second.all().empty(); });
}

void StreamRaceDetector::forget(Allocation &Gone) {
  Queued.erase(&Gone);
  if (Gone.isHostVisible())
    guard(Gone, {}, {});
}

void StreamRaceDetector::updateGuard(Allocation &Within) {
  // A mapping that cannot be written could not be opened again.
  const bool IsReadOnly = Within.Kind == MemoryKind::Registered &&
                          Within.Flags & cudaHostRegisterReadOnly;
  if (!Within.isHostVisible() || IsReadOnly || !program().guardsPages())
    return;
  ByteRange Read, Written;
  for (const QueuedAccess &Each : Queued[&Within].all())
    (isWrite(Each.Kind) ? Written : Read).include(Each.Bytes.hull());
  guard(Within, Read, Written);
}

} // namespace warptidy::emulator
