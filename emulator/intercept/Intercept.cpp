// The library that `warptidy build` preloads into every process of a build.
//
// A start of any program named nvcc becomes a start of the emulator's, whether
// or not the path exists. A static program's calls cannot be intercepted, so
// each process also looks at itself as it begins: nvcc gives way then, and the
// host's linker and compiler start again with the emulator's folders.

#include "emulator/intercept/BuildFolder.h"
#include <algorithm>
#include <climits>
#include <cstdio>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <string>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace warptidy::intercept {
namespace {

using Words = std::vector<std::string>;

std::string_view fileName(std::string_view Path) {
  return Path.substr(Path.rfind('/') + 1);
}

bool exists(const std::string &Path) {
  return syscall(SYS_faccessat, AT_FDCWD, Path.c_str(), F_OK) == 0;
}

struct Places {
  std::string Self, Folder, Top, Nvcc;
};

/// From this library's own path, which survives a cleared environment.
const Places &places() {
  static const Places &Known = *[] {
    Dl_info Info = {};
    dladdr(reinterpret_cast<void *>(&exists), &Info);
    const std::string Self = Info.dli_fname;
    const std::string Folder = Self.substr(0, Self.rfind('/'));
    const std::string Top = Folder + "/" + Toolkit;
    return new Places{Self, Folder, Top, Top + "/bin/nvcc"};
  }();
  return Known;
}

const char *started(const char *Program) {
  return fileName(Program) == "nvcc" ? places().Nvcc.c_str() : Program;
}

/// make and the shells look for a program before they start it. Only what may
/// be a toolkit gets an nvcc that it lacks, or every folder on the path would.
const char *sought(const char *Path) {
  constexpr std::string_view Tail = "/bin/nvcc";
  const std::string_view Whole = Path ? Path : "";
  if (!Whole.starts_with('/') || !Whole.ends_with(Tail))
    return Path;
  const std::string Top(Whole.substr(0, Whole.size() - Tail.size()));
  const bool IsToolkit = Top.find("cuda") != Top.npos && !exists(Path);
  const char *Searched = std::getenv("PATH");
  const bool IsOnPath =
      Searched && std::string_view(Searched).find(Top + "/bin") != Whole.npos;
  return IsToolkit || (!IsOnPath && !exists(Top + "/")) ? places().Nvcc.c_str()
                                                        : Path;
}

std::vector<char *> pointersTo(Words &All) {
  std::vector<char *> Pointers;
  for (std::string &Word : All)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  return Pointers;
}

/// A child's environment, with what a build tool may have taken out of it.
class Environment {
public:
  explicit Environment(char *const *Given) : Given(Given) {
    constexpr std::string_view Preload = "LD_PRELOAD=";
    std::string_view Loaded;
    bool HasFolder = false;
    for (char *const *Each = Given; Each && *Each; ++Each) {
      const std::string_view Entry = *Each;
      if (Entry.starts_with(Preload))
        Loaded = Entry.substr(Preload.size());
      HasFolder |= Entry.substr(0, Entry.find('=')) == FolderVariable;
    }
    // The usual case allocates nothing, which suits the child of a vfork.
    const bool IsLoaded = Loaded.find(places().Self) != Loaded.npos;
    if (IsLoaded && HasFolder)
      return;
    Entries = {std::string(Preload) + (IsLoaded ? "" : places().Self + ":") +
                   std::string(Loaded),
               FolderVariable + ("=" + places().Folder)};
    for (char *const *Each = Given; Each && *Each; ++Each)
      if (!std::string_view(*Each).starts_with(Preload))
        Entries.emplace_back(*Each);
    Pointers = pointersTo(Entries);
  }
  char *const *get() const { return Entries.empty() ? Given : Pointers.data(); }

private:
  char *const *Given;
  Words Entries;
  std::vector<char *> Pointers;
};

bool isLinker(std::string_view Name) {
  // x86_64-linux-gnu-ld.gold and ld.lld-22 are linkers too.
  Name = Name.substr(0, Name.find('.'));
  return Name == "ld" || Name.ends_with("-ld") || Name == "mold";
}

/// The emulator's libraries come first, and replace those named by path.
void redirectLibraries(Words &Command) {
  const std::string Folder = places().Top + "/lib64";
  const std::string First = "-L" + Folder;
  if (std::ranges::count(Command, First))
    return;
  for (size_t I = 1; I < Command.size(); ++I) {
    const std::string_view Name = fileName(Command[I]);
    const std::string Own =
        Folder + "/" + std::string(Name.substr(0, Name.find('.'))) + ".a";
    if (Name.starts_with("libcu") && Command[I].starts_with('/') &&
        Command[I - 1] != "-o" && exists(Own))
      Command[I] = Own;
  }
  Command.insert(Command.begin() + 1, First);
}

/// The bundled headers stand in for those of a toolkit that is not installed.
void redirectHeaders(Words &Command) {
  // The emulator's own compilers have them, and a second copy would clash.
  if (std::ranges::any_of(Command, [](std::string_view Word) {
        return Word.ends_with("warptidy/headers/overlay");
      }))
    return;
  for (size_t I = 1; I < Command.size(); ++I) {
    const bool IsJoined = Command[I].starts_with("-I/");
    if (!IsJoined && Command[I - 1] != "-I" && Command[I - 1] != "-isystem")
      continue;
    const std::string Folder = Command[I].substr(IsJoined ? 2 : 0);
    const std::string Top = Folder.substr(0, Folder.rfind("/include"));
    if (Folder.starts_with('/') && Top != Folder &&
        Top.find("cuda") != Top.npos && !exists(Top))
      Command[I] = (IsJoined ? "-I" : "") + places().Top + "/include";
  }
}

[[gnu::constructor]] void lookAtSelf(int Count, char **Arguments) {
  const std::string &Nvcc = places().Nvcc;
  char Program[PATH_MAX] = {};
  if (Count < 1 || readlink("/proc/self/exe", Program, sizeof Program - 1) < 0)
    return;
  const Words Given(Arguments, Arguments + Count);
  Words Command = Given;
  const std::string_view Name = fileName(Given[0]);
  const bool IsNvcc = fileName(Program) == "nvcc";
  if (IsNvcc)
    Command[0] = Nvcc;
  else if (isLinker(Name))
    redirectLibraries(Command);
  else if (Name == "cc1plus" || Name.starts_with("clang"))
    redirectHeaders(Command);
  if (!IsNvcc && Command == Given)
    return;
  execv(Program, pointersTo(Command).data());
  std::perror("warptidy: error: cannot redirect a tool of the build");
  _exit(2);
}

/// No function for this is exported by every version of glibc.
int statOfSought(const char *Path, void *Status) {
  return static_cast<int>(
      syscall(SYS_newfstatat, AT_FDCWD, sought(Path), Status, 0));
}

template <class F> F *next(const char *Name) {
  return reinterpret_cast<F *>(dlsym(RTLD_NEXT, Name));
}

} // namespace
} // namespace warptidy::intercept

using namespace warptidy::intercept;

#define WARPTIDY_NEXT(Name) next<decltype(Name)>(#Name)

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
#pragma GCC visibility push(default)
extern "C" {

int execve(const char *Program, char *const *Arguments,
           char *const *Variables) noexcept {
  return WARPTIDY_NEXT(execve)(started(Program), Arguments,
                               Environment(Variables).get());
}
int execvpe(const char *Program, char *const *Arguments,
            char *const *Variables) noexcept {
  return WARPTIDY_NEXT(execvpe)(started(Program), Arguments,
                                Environment(Variables).get());
}
int execv(const char *Program, char *const *Arguments) noexcept {
  return execve(Program, Arguments, environ);
}
int execvp(const char *Program, char *const *Arguments) noexcept {
  return execvpe(Program, Arguments, environ);
}
int posix_spawn(pid_t *Child, const char *Program,
                const posix_spawn_file_actions_t *Actions,
                const posix_spawnattr_t *Attributes, char *const *Arguments,
                char *const *Variables) {
  return WARPTIDY_NEXT(posix_spawn)(Child, started(Program), Actions,
                                    Attributes, Arguments,
                                    Environment(Variables).get());
}
int posix_spawnp(pid_t *Child, const char *Program,
                 const posix_spawn_file_actions_t *Actions,
                 const posix_spawnattr_t *Attributes, char *const *Arguments,
                 char *const *Variables) {
  return WARPTIDY_NEXT(posix_spawnp)(Child, started(Program), Actions,
                                     Attributes, Arguments,
                                     Environment(Variables).get());
}

int access(const char *Path, int Mode) noexcept {
  return WARPTIDY_NEXT(access)(sought(Path), Mode);
}
int eaccess(const char *Path, int Mode) noexcept {
  return WARPTIDY_NEXT(eaccess)(sought(Path), Mode);
}
int faccessat(int Folder, const char *Path, int Mode, int Flags) noexcept {
  return WARPTIDY_NEXT(faccessat)(Folder, sought(Path), Mode, Flags);
}
int stat(const char *Path, struct stat *Status) noexcept {
  return statOfSought(Path, Status);
}
int stat64(const char *Path, struct stat64 *Status) noexcept {
  return statOfSought(Path, Status);
}
// What programs call that were built against a glibc before 2.33.
int __xstat(int, const char *Path, struct stat *Status) noexcept {
  return statOfSought(Path, Status);
}
int __xstat64(int, const char *Path, struct stat64 *Status) noexcept {
  return statOfSought(Path, Status);
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
