#include "confirm/runner/Experiment.h"
#include "cuda/LaunchLimits.h"
#include <algorithm>
#include <sstream>

namespace warptidy::device {

Experiment::Experiment(const Job &Work)
    : Work(Work), Buffers(Work.Launch),
      Threads(Work.Launch.Block[0] * Work.Launch.Block[1] *
              Work.Launch.Block[2]),
      PlanAddress(backend::variable(PlanSymbol).value()) {}

std::unique_ptr<Plan> Experiment::planFor(const Shape &Block) const {
  auto Steering = std::make_unique<Plan>();
  Steering->Threads = Steering->Live = Steering->Pending = Threads;
  for (Word First = 0; First < Threads; First += Lanes) {
    WarpRecord &Warp = Steering->Warps[First / Lanes];
    Warp.Live = Warp.Pending = std::min(Lanes, Threads - First);
  }
  std::ranges::copy(Block, Steering->BlockIndex);
  std::ranges::copy(Work.Launch.Grid, Steering->GridSize);
  Steering->Patience = backend::patience();
  Steering->First = Steering->Second = {Nobody, 0};
  Steering->SharedBytes = Work.Launch.SharedBytes;
  return Steering;
}

std::unique_ptr<Plan> Experiment::run(Turn First, Turn Second,
                                      bool EndsAtHold) const {
  std::unique_ptr<Plan> Steering = planFor(Work.Launch.BlockIndex);
  Steering->First = First;
  Steering->Second = Second;
  Steering->EndsAtHold = EndsAtHold;
  Buffers.reset();
  return launch(std::move(Steering));
}

std::unique_ptr<Plan> Experiment::runNext(const Shape &Block) const {
  return launch(planFor(Block));
}

std::unique_ptr<Plan> Experiment::launch(std::unique_ptr<Plan> Steering) const {
  backend::write(PlanAddress, Steering.get(), sizeof(Plan));
  // Nobody knows how much a made-up launch needs, and spare room does no harm.
  Buffers.run({1, 1, 1}, std::max<int64_t>(Work.Launch.SharedBytes,
                                           UsualSharedBytes -
                                               backend::staticSharedBytes()));
  backend::read(Steering.get(), PlanAddress, sizeof(Plan));
  return Steering;
}

std::vector<std::vector<Visit>> Experiment::visits(const Plan &Seen) const {
  std::vector<Visit> Log(Threads * MostVisits);
  backend::read(Log.data(), PlanAddress + offsetof(PlanAndLog, Log),
                Log.size() * sizeof(Visit));
  std::vector<std::vector<Visit>> ByThread;
  ByThread.reserve(Threads);
  for (Word Thread = 0; Thread < Threads; ++Thread) {
    const Visit *Own = &Log[Thread * MostVisits];
    ByThread.emplace_back(Own,
                          Own + std::min(Seen.Each[Thread].Visits, MostVisits));
  }
  return ByThread;
}

std::string Experiment::line(Word Code) const {
  return "line " + std::to_string(site(Code).Line);
}

std::string Experiment::threadName(Word Thread) const {
  const auto [Width, Height, Depth] = Work.Launch.Block;
  if (Height == 1 && Depth == 1)
    return "thread " + std::to_string(Thread);
  return "thread (" + std::to_string(Thread % Width) + ", " +
         std::to_string(Thread / Width % Height) +
         (Depth > 1 ? ", " + std::to_string(Thread / Width / Height) : "") +
         ")";
}

Answer Experiment::nothingSeen(const Plan &Seen,
                               const std::string &Instead) const {
  if (Seen.Stopped == Stop::TooLong)
    return {Outcome::Unknown, "the kernel was stopped, as it ran too long"};
  if (Seen.Stopped != Stop::None)
    return {Outcome::Unknown,
            "the kernel was stopped, as it could have hung on " +
                line(Seen.Each[Seen.Culprit].Where)};
  if (std::none_of(Seen.Each, Seen.Each + Threads,
                   [](const ThreadRecord &Each) { return Each.Reached; }))
    return {Outcome::Unknown, "no thread reached it"};
  // A repair is tried on the input that showed the fault.
  return {Work.Launch.IsMadeUp && !Work.About.IsRepaired ? Outcome::Unknown
                                                         : Outcome::NotSeen,
          Instead};
}

std::string hex(uint64_t Number) {
  std::ostringstream Text;
  Text << "0x" << std::hex << Number;
  return Text.str();
}

} // namespace warptidy::device
