#include "support/Files.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;

namespace warptidy {

static constexpr uint64_t MaxFileMiB = 256;

std::string joinPath(StringRef Folder, const Twine &Name) {
  SmallString<256> Path = Folder;
  sys::path::append(Path, Name);
  return std::string(Path);
}

std::string absolutePath(StringRef Path, StringRef Directory) {
  SmallString<256> Result(sys::path::is_absolute(Path) ? "" : Directory);
  sys::path::append(Result, Path);
  // Without a working folder the path stays relative, and fails when opened.
  std::ignore = sys::fs::make_absolute(Result);
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

std::string canonicalPath(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? absolutePath(Path)
                                        : std::string(Real);
}

std::string displayPath(StringRef Path) {
  static const std::string Here = canonicalPath(".");
  if (Path == Here || !isWithin(Path, Here))
    return Path.str();
  return Path.drop_front(Here.size()).ltrim('/').str();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::optional<std::string> checkoutAround(StringRef Folder) {
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder))
    if (sys::fs::exists(joinPath(Folder, ".git")))
      return Folder.str();
  return std::nullopt;
}

std::string programPath() {
  static const std::string Program = sys::fs::getMainExecutable(
      "warptidy", reinterpret_cast<void *>(&programPath));
  return Program;
}

std::string dataPath(const Twine &Name) {
  return joinPath(sys::path::parent_path(sys::path::parent_path(programPath())),
                  "share/warptidy/" + Name);
}

static std::map<sys::fs::UniqueID, unsigned> Readings;
/// The language server reads on several threads.
static std::mutex ReadingsGuard;

static unsigned countReadings(StringRef Path, unsigned More) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return 0;
  const std::scoped_lock Lock(ReadingsGuard);
  return Readings[Status.getUniqueID()] += More;
}

void noteRead(StringRef Path) { countReadings(Path, 1); }
unsigned timesRead(StringRef Path) { return countReadings(Path, 0); }

static Error cannotRead(StringRef Path, const Twine &Why) {
  return createStringError("cannot read '" + displayPath(Path) + "': " + Why);
}

Expected<std::unique_ptr<MemoryBuffer>> readBuffer(StringRef Path) {
  noteRead(Path);
  if (uint64_t Size = 0;
      !sys::fs::file_size(Path, Size) && Size > MaxFileMiB << 20)
    return cannotRead(Path, "it is larger than " + Twine(MaxFileMiB) + " MiB");
  ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return cannotRead(Path, Buffer.getError().message());
  return std::move(*Buffer);
}

Expected<std::string> readText(StringRef Path, bool MayBePipe) {
  // A pipe or a device may never end.
  if (bool IsOther = false;
      !MayBePipe && !sys::fs::is_other(Path, IsOther) && IsOther)
    return cannotRead(Path, "it is not a regular file");
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readBuffer(Path);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Text = (*Buffer)->getBuffer();
  if (hasUTF16ByteOrderMark(ArrayRef(Text.data(), Text.size())))
    return cannotRead(Path, "it is UTF-16; save it as UTF-8");
  return withoutByteOrderMark(Text).str();
}

StringRef withoutByteOrderMark(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

} // namespace warptidy
