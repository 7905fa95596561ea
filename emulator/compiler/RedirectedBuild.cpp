#include "emulator/compiler/RedirectedBuild.h"
#include "emulator/compiler/Processes.h"
#include "emulator/intercept/BuildFolder.h"
#include "support/Drafts.h"
#include "support/Files.h"
#include "support/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warptidy {

static constexpr const char *OptionsFile = "options", *UsedFile = "used";

static void prependTo(const char *Variable, std::string Entry) {
  if (const std::optional<std::string> Rest = sys::Process::GetEnv(Variable))
    Entry += ":" + *Rest;
  setenv(Variable, Entry.c_str(), /*overwrite=*/true);
}

static Error prepare(const std::string &Folder, ArrayRef<std::string> Options) {
  // The loader would ignore the library with a warning, and nvcc would run.
  if (StringRef(Folder).find_first_of(" :") != StringRef::npos)
    return createStringError("the temporary folder '" + Folder +
                             "' has a blank or a colon in its path, which "
                             "LD_PRELOAD cannot hold; set TMPDIR to another");
  if (const std::error_code Cause = sys::fs::create_directory(Folder))
    return createFileError(Folder, Cause);
  for (const char *Name : {intercept::Library, intercept::Toolkit}) {
    const std::string Target = dataPath(Name);
    std::error_code Cause = sys::fs::access(Target, sys::fs::AccessMode::Exist);
    if (!Cause)
      Cause = sys::fs::create_link(Target, joinPath(Folder, Name));
    if (Cause)
      return createFileError(Target, Cause);
  }
  return writeFile(joinPath(Folder, OptionsFile),
                   join(Options, StringRef("\0", 1)));
}

Expected<int> redirectBuild(ArrayRef<std::string> Options,
                            ArrayRef<std::string> Command) {
  if (sys::Process::GetEnv(intercept::FolderVariable))
    return createStringError("'build' cannot run inside another 'build'");
  Expected<TemporaryFolder> Temporary = TemporaryFolder::create();
  if (!Temporary)
    return Temporary.takeError();
  const std::string Folder = absolutePath(Temporary->newPath("build"));
  if (Error Failure = prepare(Folder, Options))
    return Failure;
  setenv(intercept::FolderVariable, Folder.c_str(), /*overwrite=*/true);
  prependTo("LD_PRELOAD", joinPath(Folder, intercept::Library));
  // The cache would mix the emulator's objects with those of the real nvcc.
  setenv("CCACHE_DISABLE", "1", /*overwrite=*/true);
  // Last, so that the headers of a toolkit on the path are still found.
  setenv("PATH",
         (sys::Process::GetEnv("PATH").value_or("/usr/bin:/bin") + ":" +
          joinPath(Folder, Twine(intercept::Toolkit) + "/bin"))
             .c_str(),
         /*overwrite=*/true);

  // Through `env`, so that the command's own start is intercepted too.
  std::vector<std::string> Started = {"env", "--"};
  append_range(Started, Command);
  Expected<int> Status = runProgram(Started);
  if (Status && *Status == 0 && !sys::fs::exists(joinPath(Folder, UsedFile)))
    WithColor::warning(errs(), "warptidy")
        << "the command ran no nvcc, so it built nothing for the emulator; "
           "if an earlier build is up to date, clean it first\n";
  return Status;
}

Expected<std::vector<std::string>> joinBuild() {
  std::vector<std::string> Options;
  const std::optional<std::string> Folder =
      sys::Process::GetEnv(intercept::FolderVariable);
  if (!Folder)
    return Options;
  Expected<std::string> Text = readText(joinPath(*Folder, OptionsFile));
  if (!Text)
    return Text.takeError();
  for (const StringRef Word : split(*Text, '\0'))
    if (!Word.empty())
      Options.push_back(Word.str());
  if (const std::error_code Cause =
          sys::fs::create_directory(joinPath(*Folder, UsedFile)))
    return createFileError(*Folder, Cause);
  return Options;
}

} // namespace warptidy
