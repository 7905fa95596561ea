#include "analysis/queries/PairOrder.h"

using namespace llvm;

namespace warptidy {

static constexpr size_t KeptSchedules = 8;

bool PairOrder::isPublished(const MemoryAccess &Copy,
                            const MemoryAccess &Assumed,
                            unsigned Barrier) const {
  return endOfCopy(Trace, Copy, Copy.Path->Threads, Assumed, Barrier,
                   IfOptional::Ignore)
      .Wait;
}

std::optional<Race> PairOrder::mayRace(const MemoryAccess &Earlier,
                                       const MemoryAccess &Later,
                                       ThreadPair Pair, IfOptional Choice,
                                       WitnessSearch &Search) {
  Race Suspect{&Earlier == &Later                          ? Race::Collision
               : warpOf(Pair.Thread) == warpOf(Pair.Other) ? Race::WithinWarp
                                                           : Race::AcrossWarps,
               &Earlier,
               &Later,
               {},
               0};
  if (Earlier.isAsync() && &Earlier != &Later) {
    ThreadSet Starter;
    Starter.insert(Pair.Thread);
    const CopyEnd End =
        endOfCopy(Trace, Earlier, Starter, Later, Later.Position, Choice);
    if (Choice == IfOptional::Avoid && End.Conditions.empty())
      return std::nullopt;
    for (const Value Condition : End.Conditions)
      Search.require(Goal::holds(Condition, Pair.Thread));
    Suspect.Completed = End.Wait;
    if (!End.Wait) {
      Suspect.Kind = Race::InFlight;
      return Suspect;
    }
  }
  if (Pair.Thread == Pair.Other ||
      !Barriers.mayRace(Earlier, Pair.Thread, Later, Pair.Other, Search,
                        Suspect.begin()))
    return std::nullopt;
  return Suspect;
}

bool PairOrder::needsSchedule(const Race &Suspect, ThreadPair Pair) {
  return !Trace.Protocol.empty() &&
         warptidy::needsSchedule(
             Trace, *Suspect.Earlier, *Suspect.Later, Pair,
             window(*Suspect.Earlier).join(window(*Suspect.Later)));
}

bool PairOrder::isKnownToBeScheduled(const Race &Suspect, ThreadPair Pair) {
  if (Schedules.empty() || !needsSchedule(Suspect, Pair))
    return false;
  const MemoryAccess &Earlier = *Suspect.Earlier, &Later = *Suspect.Later;
  return any_of(Schedules, [&](Schedule &Each) {
    return reaches(Each.run(), *Earlier.Path, Pair.Thread) &&
           reaches(Each.run(), *Later.Path, Pair.Other) &&
           !Each.canMeet(Earlier, Later, Pair);
  });
}

bool PairOrder::isScheduled(const Race &Suspect, ThreadPair Pair,
                            const Valuation &Run) {
  if (!needsSchedule(Suspect, Pair))
    return false;
  if (Schedules.size() == KeptSchedules)
    Schedules.pop_front();
  return !Schedules.emplace_back(Trace, Run)
              .canMeet(*Suspect.Earlier, *Suspect.Later, Pair);
}

} // namespace warptidy
