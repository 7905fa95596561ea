#include "emulator/compiler/Processes.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace warptidy {

Error runTool(ArrayRef<std::string> Command, std::optional<StringRef> Log) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Command[0]);
  if (!Program)
    return createStringError("cannot find '" + Command[0] + "'");
  std::string Cause;
  if (sys::ExecuteAndWait(*Program, to_vector_of<StringRef>(Command),
                          std::nullopt, {std::nullopt, std::nullopt, Log}, 0, 0,
                          &Cause) == 0)
    return Error::success();
  return createStringError("'" + sys::path::filename(Command[0]) + "' failed" +
                           (Cause.empty() ? "" : ": " + Cause));
}

Expected<int> runProgram(ArrayRef<std::string> Command) {
  SmallVector<const char *> Argv;
  for (const std::string &Word : Command)
    Argv.push_back(Word.c_str());
  Argv.push_back(nullptr);
  const pid_t Child = fork();
  if (Child < 0)
    return errorCodeToError(errnoAsErrorCode());
  if (Child == 0) {
    // A time limit that kills this process must end the program too.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(Argv[0], const_cast<char **>(Argv.data()));
    errs() << "warptidy: error: cannot run '" << Command[0]
           << "': " << errnoAsErrorCode().message() << '\n';
    _exit(2);
  }
  // An interrupt is the child's to handle; gdb goes on after one.
  std::signal(SIGINT, SIG_IGN);
  int Status = 0;
  if (sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
    return errorCodeToError(errnoAsErrorCode());
  if (WIFEXITED(Status))
    return WEXITSTATUS(Status);
  errs() << "warptidy: the program ended with a signal: "
         << strsignal(WTERMSIG(Status)) << '\n';
  return 128 + WTERMSIG(Status);
}

} // namespace warptidy
