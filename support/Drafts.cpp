#include "support/Drafts.h"
#include "support/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace warptidy {
namespace {

/// While this lasts, Ctrl-C and its like have to wait.
class HeldSignals {
public:
  HeldSignals() {
    sigset_t All;
    sigfillset(&All);
    sigprocmask(SIG_BLOCK, &All, &Before);
  }
  ~HeldSignals() { sigprocmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before;
};

/// The shell that opened /dev/stdout or its like chose how it is written.
std::optional<int> descriptorAt(StringRef Target) {
  if (int Number = 0; path::parent_path(Target) == canonicalPath("/dev/fd") &&
                      to_integer(path::filename(Target), Number, 10))
    return Number;
  return std::nullopt;
}

/// Closes \p Descriptor, since some file systems fail only then.
std::error_code writeAndClose(int Descriptor, StringRef Text) {
  if (Descriptor < 0)
    return errnoAsErrorCode();
  surviveSizeLimit();
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  (Out << Text).flush();
  std::error_code Cause = Out.error();
  Out.clear_error();
  if (close(Descriptor) != 0 && !Cause)
    Cause = errnoAsErrorCode();
  return Cause;
}

std::error_code obstacleTo(const std::string &Target) {
  if (descriptorAt(Target))
    return {};
  if (fs::is_directory(Target))
    return std::make_error_code(std::errc::is_a_directory);
  if (const std::error_code Cause = fs::access(Target, fs::AccessMode::Write);
      Cause != std::errc::no_such_file_or_directory &&
      (Cause || !fs::is_regular_file(Target)))
    return Cause;
  return fs::access(path::parent_path(Target), fs::AccessMode::Write);
}

Error failure(StringRef File, std::error_code Cause) {
  return Cause ? cannotWrite(File, Cause.message()) : Error::success();
}

} // namespace

void surviveSizeLimit() {
  // Programs that this one starts would inherit SIG_IGN.
  std::signal(SIGXFSZ, [](int) {});
}

std::string targetOfLinks(StringRef File) {
  constexpr unsigned MostLinks = 40;
  std::filesystem::path Target = File == "-" ? "/dev/stdout" : File.str();
  for (unsigned Links = 0; Links < MostLinks; ++Links) {
    const std::filesystem::path Folder = canonicalPath(
        Target.has_parent_path() ? Target.parent_path().native() : ".");
    Target = Folder / Target.filename();
    std::error_code IsNoLink;
    const std::filesystem::path Next = read_symlink(Target, IsNoLink);
    if (IsNoLink || descriptorAt(Target.native()))
      break;
    Target = Folder / Next;
  }
  return Target;
}

Error cannotWrite(StringRef File, const Twine &Why) {
  return createStringError("cannot write '" + displayPath(File) + "': " + Why);
}

Error requireWritable(StringRef File) {
  return failure(File, obstacleTo(targetOfLinks(File)));
}

Drafts::~Drafts() {
  for (const Draft &Each : Pending) {
    std::ignore = fs::remove(Each.Path);
    sys::DontRemoveFileOnSignal(Each.Path);
  }
}

std::error_code Drafts::writeDraft(const std::string &File, StringRef Text,
                                   bool IsProgram) {
  fs::file_status Old;
  const bool Replaces = !fs::status(File, Old);
  const fs::perms Running = IsProgram ? fs::all_exe : fs::no_perms;
  // It starts as the file's name does, so that the cache prunes a stray one.
  constexpr size_t MostOfName = 64;
  const std::string Path = joinPath(
      path::parent_path(File), path::filename(File).take_front(MostOfName) +
                                   ".warptidy-" + Twine(getpid()) + "-" +
                                   Twine(sys::Process::GetRandomNumber()));
  int Descriptor = -1;
  if (const std::error_code Cause = fs::openFileForWrite(
          Path, Descriptor, fs::CD_CreateNew, fs::OF_None,
          Replaces ? fs::owner_read | fs::owner_write
                   : fs::all_read | fs::all_write | Running))
    return Cause;
  const llvm::scope_exit Close([&] { close(Descriptor); });
  Pending.push_back({Path, File});
  sys::RemoveFileOnSignal(Path);
  if (const std::error_code Cause = writeAndClose(dup(Descriptor), Text);
      Cause || !Replaces)
    return Cause;
  // Only the superuser may give a file away.
  std::ignore =
      fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup());
  if (const std::error_code Cause = fs::setPermissions(
          Descriptor, Old.permissions() | (Running & fs::owner_all)))
    return Cause;
  return fsync(Descriptor) == 0 ? std::error_code() : errnoAsErrorCode();
}

Error Drafts::add(StringRef File, StringRef Text, bool IsProgram) {
  const std::string Target = targetOfLinks(File);
  if (const std::error_code Cause = obstacleTo(Target))
    return failure(File, Cause);
  if (const std::optional<int> Open = descriptorAt(Target))
    return failure(File, writeAndClose(dup(*Open), Text));
  if (fs::exists(Target) && !fs::is_regular_file(Target))
    return failure(File, writeAndClose(open(Target.c_str(), O_WRONLY), Text));
  return failure(File, writeDraft(Target, Text, IsProgram));
}

Error Drafts::addCopy(StringRef File, StringRef Source) {
  const ErrorOr<std::unique_ptr<MemoryBuffer>> Bytes =
      MemoryBuffer::getFile(Source);
  if (!Bytes)
    return failure(File, Bytes.getError());
  return add(File, (*Bytes)->getBuffer(), fs::can_execute(Source));
}

Error Drafts::commit() {
  const HeldSignals Uninterrupted;
  for (const Draft &Each : Pending)
    if (const std::error_code Cause = fs::rename(Each.Path, Each.File))
      return failure(Each.File, Cause);
  return Error::success();
}

Error writeFile(StringRef File, StringRef Text) {
  Drafts One;
  if (Error Failure = One.add(File, Text))
    return Failure;
  return One.commit();
}

Error copyFile(StringRef File, StringRef Source) {
  Drafts One;
  if (Error Failure = One.addCopy(File, Source))
    return Failure;
  return One.commit();
}

} // namespace warptidy
