#include "support/Workers.h"
#include "support/Progress.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace warptidy {
namespace {

/// The parser and the engine recurse as deeply as the code nests.
constexpr unsigned StackBytes = 256U << 20;

struct Worker {
  size_t Job;
  pid_t Process;
  int Pipe;
  std::string Answer;
};

/// The statuses with which a worker ends itself.
enum Ending { Answered = 0, PastTime = 120, PastMemory, OutOfMemory };

/// For each worker. Linux itself ignores `ulimit -m`.
rlim_t allowedMebibytes() {
  rlimit Resident;
  return getrlimit(RLIMIT_RSS, &Resident) == 0 &&
                 Resident.rlim_cur != RLIM_INFINITY
             ? Resident.rlim_cur >> 20
             : 4096;
}

/// Ticks are counted, not the clock, so that Ctrl-Z uses up no time. Memory is
/// watched because a resource limit would count address space that is unused.
Ending awaitLimit(WorkerLimits Limits) {
  constexpr std::chrono::milliseconds Tick(50);
  const std::chrono::seconds Allowed(Limits.Seconds);
  for (auto Spent = Tick; !Limits.Seconds || Spent <= Allowed; Spent += Tick) {
    std::this_thread::sleep_for(Tick);
    if (rusage Used; getrusage(RUSAGE_SELF, &Used) == 0 &&
                     rlim_t(Used.ru_maxrss) >> 10 > allowedMebibytes())
      return PastMemory;
  }
  return PastTime;
}

[[noreturn]] void serve(int Pipe, pid_t Parent, WorkerLimits Limits,
                        function_ref<std::string()> Work) {
  // No worker outlives the run, however that ends.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != Parent)
    raise(SIGTERM);
  const rlimit NoCoreFile = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCoreFile);
  std::set_new_handler([] { _exit(OutOfMemory); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemory); });
  const auto Answer = [&] {
    raw_fd_ostream(Pipe, /*shouldClose=*/true) << Work();
    _exit(Answered);
  };
  const auto Watch = [&] { _exit(awaitLimit(Limits)); };
  // A worker's worker stays on the stack that it has. After one more fork, the
  // C library would give that stack, with its live data, to a new thread.
  static bool HasLargeStack = false;
  if (std::exchange(HasLargeStack, true)) {
    const thread Watching(Watch);
    Answer();
  } else {
    const thread Working(std::optional(StackBytes), Answer);
    Watch();
  }
  llvm_unreachable("both end the process");
}

Error cannotStart() {
  return createStringError("no process could be started for it: " +
                           sys::StrError());
}

Expected<Worker> start(size_t Job, WorkerLimits Limits,
                       function_ref<std::string(size_t)> Work) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return cannotStart();
  const pid_t Parent = getpid(), Process = fork();
  if (Process == 0)
    serve(Ends[1], Parent, Limits, [&] { return Work(Job); });
  close(Ends[1]);
  if (Process > 0)
    return Worker{Job, Process, Ends[0], {}};
  close(Ends[0]);
  return cannotStart();
}

/// False once the worker has closed its end.
bool receive(Worker &From) {
  char Chunk[1 << 16];
  const ssize_t Size =
      sys::RetryAfterSignal(-1, read, From.Pipe, &Chunk, sizeof Chunk);
  if (Size > 0)
    From.Answer.append(Chunk, Size);
  return Size > 0;
}

Expected<std::string> finish(Worker &Ended, WorkerLimits Limits) {
  close(Ended.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
  const auto Failure = [](const Twine &What) {
    return createStringError("the analysis " + What);
  };
  if (WIFSIGNALED(Status))
    return WTERMSIG(Status) == SIGKILL
               ? Failure("was killed, perhaps for want of memory")
               : Failure("crashed (" + Twine(strsignal(WTERMSIG(Status))) +
                         ")");
  switch (WEXITSTATUS(Status)) {
  case Answered:
    return std::move(Ended.Answer);
  case PastTime:
    return make_error<TimeLimitError>("the analysis passed the time limit of " +
                                          Twine(Limits.Seconds) + " s",
                                      inconvertibleErrorCode());
  case PastMemory:
    return Failure("passed the memory limit of " + Twine(allowedMebibytes()) +
                   " MiB, which 'ulimit -m' sets");
  case OutOfMemory:
    return Failure("ran out of memory");
  default:
    return Failure("ended with status " + Twine(WEXITSTATUS(Status)));
  }
}

} // namespace

void runInWorkers(size_t Jobs, WorkerLimits Limits,
                  function_ref<std::string(size_t)> Work,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  // If the caller left it ignored, a worker's status would be lost.
  signal(SIGCHLD, SIG_DFL);
  Progress Bar(Jobs);
  size_t Finished = 0;
  Bar.show(Finished);
  const auto Report = [&](size_t Job, Expected<std::string> Answer) {
    Bar.hide();
    Done(Job, std::move(Answer));
    Bar.show(++Finished);
  };
  std::vector<Worker> Running;
  for (size_t Next = 0; Next < Jobs || !Running.empty();) {
    if (Next < Jobs && Running.size() < Limits.Processes) {
      if (Expected<Worker> Started = start(Next, Limits, Work))
        Running.push_back(std::move(*Started));
      else
        Report(Next, Started.takeError());
      ++Next;
      continue;
    }
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Worker &Busy : Running)
      Pipes.push_back({Busy.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), /*timeout=*/-1);
    for (size_t I = Pipes.size(); I-- > 0;)
      if (Pipes[I].revents && !receive(Running[I])) {
        Report(Running[I].Job, finish(Running[I], Limits));
        Running.erase(Running.begin() + I);
      }
  }
}

} // namespace warptidy
