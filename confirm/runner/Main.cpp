// The runner: it does the jobs in its own folder, each in a process of its own,
// and writes their results beside them.

#include "confirm/runner/Experiment.h"
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using warptidy::Question;
using namespace warptidy::device;
namespace fs = std::filesystem;

static constexpr unsigned SecondsForAJob = 20;

static constexpr const char *Usage =
    "usage: run [--device | --architecture | --until-confirmed]\n"
    "Runs the experiments in its folder on the first GPU, and writes "
    "results.json there.\n"
    "  --device           only print the GPU's name\n"
    "  --architecture     only print its architecture, such as 75 for sm_75\n"
    "  --until-confirmed  stop after the first that is confirmed\n";

static Answer replay(const Job &Work) {
  const LoadedLaunch Buffers(Work.Launch);
  Buffers.reset();
  Buffers.run(Work.Launch.Grid, Work.Launch.SharedBytes);
  const auto Difference = Buffers.firstDifference(
      Buffers.expand(Work.Launch.Expected), Buffers.contents(), Work.Tolerance);
  if (!Difference)
    return {Outcome::NotSeen, "its buffers agree"};
  return {Outcome::Seen, Difference->first + " in the recorded run and " +
                             Difference->second + " in the replay"};
}

static Answer answer(const Job &Work) {
  if (Work.Asks == Question::Replay)
    return replay(Work);
  const Experiment Trial(Work);
  switch (Work.Asks) {
  case Question::Divergence:
    return watchBarrier(Trial);
  case Question::Mask:
    return watchMask(Trial);
  case Question::AbsentSource:
    return watchShuffleSources(Trial);
  case Question::Shift:
    return watchShift(Trial);
  case Question::RaceAcrossBlocks:
    return overtakeBlock(Trial);
  case Question::Bounds:
  case Question::Unwritten:
    return watchMemory(Trial);
  default:
    return forceOrders(Trial);
  }
}

/// Loads the newest code that the device can run.
static void loadKernel(Job &Work) {
  if (Work.ForGpus.empty())
    return backend::load("");
  const GpuCode *Fitting = nullptr;
  for (const GpuCode &Each : Work.ForGpus)
    if (Each.Architecture <= backend::architecture())
      Fitting = &Each;
  if (!Fitting)
    throw std::runtime_error("it was compiled for a newer GPU");
  if (!Fitting->Obstacle.empty())
    throw std::runtime_error("for sm_" + std::to_string(Fitting->Architecture) +
                             ", " + Fitting->Obstacle);
  Work.Sites = Fitting->Sites;
  backend::load(Fitting->Ptx);
}

static Result perform(Job &Work) {
  using Clock = std::chrono::steady_clock;
  Result Done{Work.About};
  try {
    Done.Device = backend::open();
    loadKernel(Work);
    const Clock::time_point Start = Clock::now();
    const Answer Given = answer(Work);
    Done.Was = Given.Was;
    Done.Evidence = Given.Evidence;
    Done.Milliseconds = (Clock::now() - Start) / std::chrono::milliseconds(1);
  } catch (const std::exception &Failure) {
    Done.Evidence = Failure.what();
  }
  return Done;
}

/// Gives why \p Work did not come to its end, or nothing.
template <typename F> static std::optional<std::string> inChild(F Work) {
  std::fflush(nullptr);
  const pid_t Child = fork();
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(SecondsForAJob);
    int Status = 0;
    try {
      Work();
    } catch (const std::exception &Failure) {
      std::cerr << "run: " << Failure.what() << '\n';
      Status = 2;
    }
    std::fflush(nullptr);
    _exit(Status);
  }
  int Status = 0;
  if (Child < 0 || waitpid(Child, &Status, 0) < 0)
    return std::strerror(errno);
  if (WIFSIGNALED(Status))
    return WTERMSIG(Status) == SIGALRM
               ? "it took more than " + std::to_string(SecondsForAJob) + " s"
               : std::string("it crashed: ") + strsignal(WTERMSIG(Status));
  if (WEXITSTATUS(Status))
    return "the device could not run it";
  return std::nullopt;
}

static Result performApart(Job Work, const fs::path &Scratch) {
  if (!Work.Obstacle.empty())
    return {Work.About, Outcome::Unknown, "", Work.Obstacle};
  const std::optional<std::string> Failure = inChild([&] {
    // What a kernel prints is not the runner's output.
    if (std::freopen("/dev/null", "w", stdout))
      writeResults(Scratch, {perform(Work)});
  });
  Result Done = Failure ? Result{Work.About, Outcome::Unknown, "", *Failure}
                        : readResults(Scratch).at(0);
  fs::remove(Scratch);
  if (!Work.Launch.Origin.empty())
    Done.Evidence += " (" + Work.Launch.Origin + ")";
  return Done;
}

static void runJobs(const fs::path &Folder, bool UntilConfirmed) {
  std::vector<Result> Results;
  // So that a run that is cut short does not pass for a whole one.
  while (fs::exists(Folder / jobName(Results.size())))
    Results.push_back({readJob(Folder / jobName(Results.size())).About,
                       Outcome::Unknown, "", "the run ended before it"});
  writeResults(Folder / ResultsName, Results);
  for (size_t Number = 0; Number < Results.size(); ++Number) {
    const Result &Done = Results[Number] = performApart(
        readJob(Folder / jobName(Number)), Folder / "result-of-one-job");
    std::cout << Done.About.File << ':' << Done.About.Line << ": "
              << Done.About.Name << (Done.About.IsRepaired ? ", repaired" : "")
              << ": " << Done.Evidence << '\n';
    writeResults(Folder / ResultsName, Results);
    if (UntilConfirmed && Done.Was == Outcome::Seen)
      break;
  }
}

int main(int Argc, char **Argv) try {
  const std::string_view Option = Argc > 1 ? Argv[1] : "";
  if (Argc > 2 ||
      (Argc == 2 && Option != "--device" && Option != "--architecture" &&
       Option != "--until-confirmed")) {
    std::cerr << Usage;
    return 2;
  }
  // A write beyond `ulimit -f` is to fail like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  // The driver cannot be used across a fork, so this process never opens it.
  if (inChild([&] {
        const std::string Name = backend::open();
        std::cout << (Option == "--architecture"
                          ? std::to_string(backend::architecture())
                          : Name)
                  << '\n';
      }))
    return 2;
  if (Option.empty() || Option == "--until-confirmed")
    runJobs(fs::canonical("/proc/self/exe").parent_path(), !Option.empty());
  return 0;
} catch (const std::exception &Failure) {
  std::cerr << "run: " << Failure.what() << '\n';
  return 2;
}
