#include "frontend/NvccSpelling.h"
#include "cuda/Removed.h"
#include "cuda/SpecialRegisters.h"
#include "frontend/Dependencies.h"
#include "llvm/ADT/StringExtras.h"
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

static std::string joinChevrons(StringRef Text) {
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

/// \p Open and \p Close are the quotes of one literal. A special register's
/// second sign takes the place of a space beside a comma or behind the literal.
/// Any other register gets an underscore for its sign.
static void escapeRegisters(std::string &Text, size_t Open, size_t Close) {
  for (size_t At = Open; (At = Text.find('%', At + 1)) < Close;) {
    const StringRef Whole = Text, Literal = Whole.slice(Open, Close);
    const StringRef Name = Whole.substr(At + 1).take_while([](char Letter) {
      return isAlnum(Letter) || Letter == '_' || Letter == '.';
    });
    At += Text[At + 1] == '%';
    // A letter and a digit are an operand with its modifier.
    if (Name.empty() || isDigit(Name[0]) ||
        (Name.size() > 1 && isDigit(Name[1])))
      continue;
    if (!findRegister(Name)) {
      Text[At] = '_';
      continue;
    }
    const size_t Spare = Literal.contains(", ") ? Open + Literal.find(", ") + 1
                         : Literal.contains(" ,") ? Open + Literal.find(" ,")
                                                  : Close + 1;
    if (Text[Spare] != ' ')
      continue;
    Text.erase(Spare, 1);
    At -= Spare < At;
    Close += Spare > Close;
    Text.insert(At++, 1, '%');
  }
}

/// nvcc needs no comma between operands, and CUDA 12's own headers lack one.
static void separateOperands(std::string &Text, size_t Begin) {
  const size_t End =
      Begin + StringRef(Text).substr(Begin, Reach).split(';').first.size();
  int Depth = 0;
  char Last = ':';
  // A macro's arguments stand in brackets too, but follow no constraint.
  bool InOperand = false;
  for (size_t At = Begin;
       At < End && Depth >= 0 && Text[At] != '/' && Text[At] != '#'; ++At) {
    const char Next = Text[At];
    if (Next == '(' && Depth == 0)
      InOperand = Last == '"';
    if (Next == '"' && Last == ')' && InOperand && Depth == 0 &&
        (Text[At - 1] == ' ' || Text[At - 1] == '\t'))
      Text[At - 1] = ',';
    Depth += (Next == '(') - (Next == ')');
    if (!isSpace(Next) && Next != '\\')
      Last = Next;
  }
}

/// Without operands, the text of an `asm` has no escapes.
static void escapeInlinePtx(std::string &Text) {
  static const Regex Head("^asm_*[ \t\r\n]*(_*volatile_*)?[ \t\r\n]*\\(");
  for (size_t At = 0; (At = Text.find("asm", At)) != std::string::npos; ++At) {
    SmallVector<StringRef, 2> Parts;
    if (!Head.match(StringRef(Text).substr(At, 64), &Parts))
      continue;
    StringRef Rest = StringRef(Text).substr(At + Parts[0].size());
    SmallVector<std::pair<size_t, size_t>> Literals;
    while ((Rest = Rest.ltrim(" \t\r\n\\")).starts_with("\"") &&
           Rest.drop_front().contains('"')) {
      const size_t Open = Text.size() - Rest.size(), Length = Rest.find('"', 1);
      Literals.emplace_back(Open, Open + Length);
      Rest = Rest.drop_front(Length + 1);
    }
    if (!Rest.starts_with(":"))
      continue;
    separateOperands(Text, Text.size() - Rest.size());
    for (const auto &[Open, Close] : Literals)
      escapeRegisters(Text, Open, Close);
  }
}

/// nvcc preprocesses to text first, so a macro can stand for a `#pragma` line.
/// Only pragmas that leave the meaning of the code alone are dropped.
static void dropPragmasOfMacros(std::string &Text) {
  static const Regex Head("^[ \t]*#[ \t]*define[ \t]+[A-Za-z_0-9]+[ \t]+$");
  static const Regex Hint("^#pragma[ \t]+((no)?unroll|nv_|hd_warning_disable)");
  for (size_t At = 0; (At = Text.find("#pragma", At)) != std::string::npos;
       ++At) {
    const StringRef Whole = Text;
    const StringRef Before = Whole.slice(Whole.rfind('\n', At) + 1, At);
    const StringRef Pragma =
        Whole.slice(At, Whole.find_first_of("/\\\r\n", At));
    if (!Before.empty() && Head.match(Before) && Hint.match(Pragma))
      Text.replace(At, Pragma.size(), Pragma.size(), ' ');
  }
}

/// Early nvcc took both qualifiers on a kernel.
static void ignoreDeviceOnKernels(std::string &Text) {
  constexpr StringRef Global = "__global__", Device = "__device__";
  for (size_t At = 0; (At = Text.find(Global, At)) != std::string::npos; ++At) {
    // Only within a line, since another may be part of a directive.
    const StringRef Before = StringRef(Text).take_front(At).rtrim(" \t");
    const StringRef After =
        StringRef(Text).substr(At + Global.size()).ltrim(" \t");
    if (Before.ends_with(Device) &&
        !Before.drop_back(Device.size()).rtrim().ends_with("define"))
      Text.replace(Before.size() - Device.size(), Device.size(),
                   IgnoredDeviceQualifier);
    else if (After.starts_with(Device) && !Before.ends_with("define"))
      Text.replace(Text.size() - After.size(), Device.size(),
                   IgnoredDeviceQualifier);
  }
}

std::string respellForClang(StringRef Text) {
  std::string Respelt = joinChevrons(Text);
  escapeInlinePtx(Respelt);
  dropPragmasOfMacros(Respelt);
  ignoreDeviceOnKernels(Respelt);
  return Respelt;
}

namespace {

class RespeltFile : public vfs::File {
public:
  explicit RespeltFile(std::unique_ptr<vfs::File> Real)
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
    return MemoryBuffer::getMemBufferCopy(
        respellForClang((*Buffer)->getBuffer()), Name);
  }

private:
  std::unique_ptr<vfs::File> Real;
};

class RespellingFileSystem : public vfs::ProxyFileSystem {
public:
  RespellingFileSystem() : ProxyFileSystem(recordingFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto File = ProxyFileSystem::openFileForRead(Path);
    // The precompiled prelude is no text, and stays mapped.
    if (!File || sys::path::extension(Path.str()) == ".pch")
      return File;
    return std::make_unique<RespeltFile>(std::move(*File));
  }
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> respellingFileSystem() {
  return makeIntrusiveRefCnt<RespellingFileSystem>();
}

} // namespace warptidy
