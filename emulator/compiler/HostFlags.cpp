#include "emulator/compiler/HostFlags.h"
#include "emulator/compiler/Processes.h"
#include "emulator/compiler/ToolCommands.h"

using namespace llvm;

namespace warptidy {

static bool shapesCode(StringRef Flag) {
  // These name files that only the compiler which wrote them can read.
  for (const StringRef Own : {"-fplugin", "-fprofile-use", "-fauto-profile"})
    if (Flag.starts_with(Own))
      return false;
  return Flag.starts_with("-f") || Flag.starts_with("-m") ||
         Flag.starts_with("-O") || Flag == "-g" || Flag == "-pthread";
}

/// Asking is the only way to learn about a flag's value too.
static bool takes(Arguments Command, ArrayRef<std::string> Flags) {
  append_values(Command, "-fsyntax-only", "-xc++", "/dev/null");
  append_range(Command, Flags);
  return !errorToBool(runTool(Command, "/dev/null"));
}

Expected<Arguments> flagsForClang(const EmulationOptions &Given) {
  Arguments Wanted, Taken;
  copy_if(Given.HostFlags, std::back_inserter(Wanted), shapesCode);
  if (Wanted.empty() || takes(clangProgram(), Wanted))
    return Wanted;
  for (const std::string &Flag : Wanted) {
    Taken.push_back(Flag);
    if (takes(clangProgram(), Taken))
      continue;
    Taken.pop_back();
    if (!takes(hostCompiler(Given), Flag))
      return createStringError("neither " + hostCompiler(Given).front() +
                               " nor Clang takes the flag '" + Flag + "'");
  }
  return Taken;
}

} // namespace warptidy
