#include "confirm/Compare.h"
#include "driver/cli/Commands.h"
#include "emulator/compiler/Devices.h"
#include "emulator/compiler/Emulate.h"
#include "project/build/Compilation.h"
#include "support/Drafts.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace warptidy;

static Expected<ExitStatus> carryOut(const Options &Given) {
  switch (Given.Action) {
  case Command::Explain:
    return runExplain(Given.Topic);
  case Command::Merge:
    return runMerge(Given);
  case Command::Database:
    return runDatabase(Given);
  default:
    return runCheck(Given);
  }
}

static Expected<int> runWithOptions(ArrayRef<const char *> Argv) {
  Expected<Options> Given = parseOptions(Argv);
  if (!Given)
    return Given.takeError();
  Expected<ExitStatus> Status = carryOut(*Given);
  if (!Status)
    return Status.takeError();
  return static_cast<int>(*Status);
}

static Expected<int> dispatch(ArrayRef<const char *> Argv) {
  // These take nvcc's flags, which LLVM's parser cannot read.
  const std::vector<std::string> Words(Argv.begin() + 1, Argv.end());
  if (isNvcc(Argv[0]))
    return actAsNvcc(Words);
  for (const auto &[Name, Run] :
       {std::pair("run", &runInEmulator), std::pair("compare", &runCompare),
        std::pair("devices", &listDevices)})
    if (!Words.empty() && Words[0] == Name)
      return Run(ArrayRef(Words).drop_front());
  return runWithOptions(Argv);
}

static Expected<int> run(ArrayRef<const char *> Argv) {
  Expected<int> Status = dispatch(Argv);
  outs().flush();
  const std::error_code Cause =
      outs().has_error() ? outs().error() : errs().error();
  outs().clear_error();
  if (Status && Cause)
    return createStringError("cannot write the output: " + Cause.message());
  return Status;
}

int main(int Argc, const char **Argv) {
  surviveSizeLimit();
  Expected<int> Status = run(ArrayRef(Argv, Argc));
  if (Status)
    return *Status;
  if (const std::string Cause = toString(Status.takeError()); !Cause.empty())
    WithColor::error(errs(), "warptidy") << Cause << '\n';
  // Standard error may lie on the full disk too.
  errs().clear_error();
  return static_cast<int>(ExitStatus::BadInput);
}
