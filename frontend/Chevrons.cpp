#include "frontend/Chevrons.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {

/// How far the end of a launch's chevrons is sought.
static constexpr size_t Reach = 1024;

/// Spares nearly all text the regular expression.
static bool mayBeSpacedLaunch(StringRef Text) {
  if (Text.starts_with("<<<")) {
    const StringRef Statement = Text.split(';').first;
    return Statement.contains("> ") && !Statement.contains(">>>");
  }
  return Text.starts_with("< ") &&
         Text.drop_front().ltrim(' ').starts_with("<");
}

std::string joinChevrons(StringRef Text) {
  static const Regex Launch(
      "^(<< *<|< +<<)[^;]*[^>;]( *>*)(>> +>|> +>>|>>>) *\\(");
  std::string Joined = Text.str();
  for (size_t At = Text.find('<'); At != StringRef::npos;
       At = Text.find('<', At + 1)) {
    if (!mayBeSpacedLaunch(Text.substr(At, Reach)))
      continue;
    const size_t Begin = At && Text[At - 1] == '<' ? At - 1 : At;
    SmallVector<StringRef, 4> Parts;
    if (Text.take_front(Begin).rtrim().ends_with("operator") ||
        !Launch.match(Text.substr(Begin, Reach), &Parts))
      continue;
    Joined.replace(Begin, Parts[1].size(), Parts[1].size(), ' ');
    Joined.replace(Begin, 3, "<<<");
    const size_t End = Parts[3].end() - Text.begin();
    Joined.replace(End - Parts[3].size(), Parts[3].size(), Parts[3].size(),
                   ' ');
    Joined.replace(End - 3, 3, ">>>");
  }
  return Joined;
}

namespace {

class JoinedFile : public vfs::File {
public:
  explicit JoinedFile(std::unique_ptr<vfs::File> Real)
      : Real(std::move(Real)) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                   int64_t Size,
                                                   bool Terminated,
                                                   bool Volatile) override {
    auto Buffer = Real->getBuffer(Name, Size, Terminated, Volatile);
    if (!Buffer)
      return Buffer;
    return MemoryBuffer::getMemBufferCopy(joinChevrons((*Buffer)->getBuffer()),
                                          Name);
  }

private:
  std::unique_ptr<vfs::File> Real;
};

class JoiningFileSystem : public vfs::ProxyFileSystem {
public:
  JoiningFileSystem() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto File = ProxyFileSystem::openFileForRead(Path);
    // The precompiled prelude is no text, and stays mapped.
    if (!File || sys::path::extension(Path.str()) == ".pch")
      return File;
    return std::make_unique<JoinedFile>(std::move(*File));
  }
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> chevronJoiningFileSystem() {
  return makeIntrusiveRefCnt<JoiningFileSystem>();
}

} // namespace warptidy
