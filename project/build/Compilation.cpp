#include "project/build/Compilation.h"
#include "project/build/NvccCommand.h"
#include "project/build/Shell.h"
#include "support/FileKind.h"
#include "support/Files.h"
#include "clang/Basic/LangStandard.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::options;

namespace warptidy {

bool isNvcc(StringRef Program) {
  return sys::path::stem(Program).ends_with("nvcc");
}

static bool isCompiler(StringRef Program) {
  static const Regex Host("(^|-)(g?cc|[gc]\\+\\+|(clang|nvc|mpic)(\\+\\+)?|"
                          "icp?[cx]|mpic(c|xx))(-[0-9.]+)?$");
  return isNvcc(Program) || Host.match(sys::path::filename(Program));
}

std::vector<std::string> hostCodeFlags(ArrayRef<std::string> Flags) {
  static const Regex Shaping(
      "^-(O([0-9sgz]|fast)?|m(arch|tune|cpu)=.*|m(s?sse|avx|fma|bmi).*|"
      "f(openmp.*|fast-math|unroll-loops|tree-vectorize|wrapv|"
      "no-strict-aliasing|stack-protector.*|sanitize=.*)|W(all|extra))$");
  std::vector<std::string> Result;
  for (const std::string &Flag : Flags)
    if (Shaping.match(Flag) && !is_contained(Result, Flag))
      Result.push_back(Flag);
  return Result;
}

static const clang::LangStandard *standardNamed(StringRef Name) {
  return clang::LangStandard::getLangStandardForName(Name);
}

static void addFlag(const opt::Arg &Flag, Compilation &Result) {
  BuildCommand &Shared = Result.Shared;
  std::vector<std::string> &Kept = Shared.ParseFlags;
  const opt::Option Option = Flag.getOption().getUnaliasedOption();
  const std::string Name = Option.getPrefixedName().str();
  const StringRef Value = Flag.getNumValues() ? Flag.getValue() : "";
  const auto Path = [&] { return absolutePath(Value, Shared.Directory); };
  switch (Option.getID()) {
  case OPT_INPUT:
    if (isSourceFile(Value))
      Result.Sources.push_back(Path());
    break;
  case OPT_D:
  case OPT_U:
    if (!Value.empty())
      Kept.push_back(Name + Value.str());
    break;
  case OPT_I:
    Kept.push_back(Name + Path());
    break;
  case OPT_isystem:
  case OPT_iquote:
  case OPT_idirafter:
    Kept.insert(Kept.end(), {Name, Path()});
    break;
  case OPT_include:
  case OPT_imacros:
    // A header that is not in the folder is sought on the include path.
    Kept.insert(Kept.end(),
                {Name, sys::fs::exists(Path()) ? Path() : Value.str()});
    break;
  case OPT_std_EQ:
    if (standardNamed(Value))
      Kept.push_back(Name + Value.str());
    break;
  case OPT_x:
    Shared.IsCuda = Value == "cuda" || Value == "cu";
    break;
  case OPT_offload_arch_EQ:
    for (const StringRef Name : Flag.getValues())
      Shared.Architecture =
          std::max(Shared.Architecture, newestArchitecture(Name));
    break;
  default:
    Result.IsDebug |= Option.matches(OPT_g_Group);
  }
}

namespace {

/// A response file that is a pipe or a device may never end.
struct RegularFiles : vfs::ProxyFileSystem {
  RegularFiles() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    if (!sys::fs::is_regular_file(Path))
      return std::make_error_code(std::errc::invalid_argument);
    noteRead(Path.str());
    return ProxyFileSystem::openFileForRead(Path);
  }
};

} // namespace

/// Flags that were copied from a build may still name its files.
static bool isBuildInput(StringRef Word) {
  return isSourceFile(Word) || isCompiler(Word) ||
         is_contained({".o", ".a", ".so"}, sys::path::extension(Word));
}

/// Reads flags in the spelling of GCC and Clang. A build's compiler may know
/// more flags than Clang does, so only \p Strict rejects any.
static Error addHostFlags(ArrayRef<std::string> Flags, bool Strict,
                          Compilation &Result) {
  SmallVector<const char *> Words;
  for (const std::string &Flag : Flags)
    Words.push_back(Flag.c_str());
  BumpPtrAllocator Arena;
  RegularFiles Files;
  if (Error Failure =
          cl::ExpansionContext(Arena, cl::TokenizeGNUCommandLine, &Files)
              .setCurrentDir(Result.Shared.Directory)
              .expandResponseFiles(Words))
    return Failure;
  Result.HostFlags =
      hostCodeFlags(std::vector<std::string>(Words.begin(), Words.end()));

  unsigned MissingAt = 0, Missing = 0;
  const opt::InputArgList Parsed = clang::getDriverOptTable().ParseArgs(
      Words, MissingAt, Missing, opt::Visibility(ClangOption));
  if (Strict && Missing)
    return createStringError("option '%s' needs a value", Words[MissingAt]);
  for (const opt::Arg *Flag : Parsed) {
    const opt::Option &Option = Flag->getOption();
    if (Strict &&
        (Option.matches(OPT_UNKNOWN) ||
         (Option.matches(OPT_std_EQ) && !standardNamed(Flag->getValue()))))
      return createStringError("neither nvcc nor Clang knows the flag '" +
                               Flag->getAsString(Parsed) + "'");
    if (Strict && Option.matches(OPT_INPUT) && !isBuildInput(Flag->getValue()))
      return createStringError("'" + Twine(Flag->getValue()) +
                               "' is not a compiler flag; the arguments for "
                               "the program of 'confirm' follow a second '--'");
    addFlag(*Flag, Result);
  }
  return Error::success();
}

/// What \p Option means to Clang, where it bears on parsing or on host code.
static std::vector<std::string>
inClangTerms(const NvccCommand::Option &Option) {
  const auto &[Name, Value] = Option;
  if (is_contained({"D", "U", "I", "isystem", "include", "x"}, Name))
    return {("-" + Name).str(), Value};
  if (Name == "std")
    return {"-std=" + Value};
  if (Name == "O" || Name == "g")
    return {("-" + Name + Value).str()};
  if (Name == "G")
    return {"-g", "-D__CUDACC_DEBUG__"};
  if (Name == "dc" || (Name == "rdc" && Value == "true"))
    return {"-D__CUDACC_RDC__"};
  if (Name.ends_with("extended-lambda"))
    return {"-D__CUDACC_EXTENDED_LAMBDA__"};
  if (Name == "expt-relaxed-constexpr")
    return {"-D__CUDACC_RELAXED_CONSTEXPR__"};
  if (Name == "default-stream" && Value == "per-thread")
    return {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"};
  return {};
}

static Error addNvccFlags(ArrayRef<std::string> Flags, bool Strict,
                          Compilation &Result) {
  Expected<NvccCommand> Command =
      NvccCommand::parse(Flags, Result.Shared.Directory);
  if (!Command)
    return Command.takeError();
  std::vector<std::string> Words = Command->hostFlags();
  Result.ForwardsFlags = !hostCodeFlags(Words).empty();
  for (const NvccCommand::Option &Option : Command->Options)
    append_range(Words, inClangTerms(Option));
  append_range(Words, Command->Rest);
  Result.Shared.Architecture = Command->architecture();
  return addHostFlags(Words, Strict, Result);
}

BuildCommand Compilation::commandFor(StringRef Source) const {
  BuildCommand Command = Shared;
  Command.File = Source;
  Command.IsCuda |= kindOf(Source) == FileKind::Cuda;
  Command.ParseFlags = flagsForLanguage(
      Shared.ParseFlags, !Command.IsCuda && kindOf(Source) == FileKind::C);
  return Command;
}

Expected<Compilation> readCompilation(ArrayRef<std::string> Words,
                                      StringRef Directory) {
  Words = skipLaunchers(Words);
  if (Words.empty())
    return createStringError("the command names no compiler");
  Compilation Result;
  Result.Shared.Directory = absolutePath(Directory);
  Result.ByNvcc = isNvcc(Words.consume_front());
  Result.IsPartial = is_contained(Words, UnknownText);
  if (Error Failure = (Result.ByNvcc ? addNvccFlags : addHostFlags)(
          Words, /*Strict=*/false, Result))
    return Failure;
  return Result;
}

Expected<std::vector<Compilation>> readShellLine(StringRef Line,
                                                 std::string Directory) {
  std::vector<Compilation> Found;
  for (const SimpleCommand &Command :
       simpleCommands(Line, std::move(Directory))) {
    const ArrayRef<std::string> Words = Command.Words;
    if (Words.size() < 2)
      continue;
    const bool OnlyPreprocesses = any_of(Words, [](StringRef Word) {
      return is_contained({"-E", "-M", "-MM"}, Word);
    });
    // "nvcc fatal : ..." and "nvcc warning : ..." are its output.
    const bool IsMessage = Words.size() > 2 && Words[2] == ":";
    if (!isCompiler(Words[0]) || OnlyPreprocesses || IsMessage)
      continue;
    Expected<Compilation> Next = readCompilation(Words, Command.Directory);
    if (!Next)
      return Next.takeError();
    if (!Next->Sources.empty())
      Found.push_back(std::move(*Next));
  }
  return Found;
}

Expected<BuildCommand> translateFlags(ArrayRef<std::string> Flags,
                                      StringRef Directory) {
  // nvcc would make two macros of -DPAIR=1,2, and Clang one.
  std::vector<std::string> Words(Flags);
  for (std::string &Word : Words)
    if (Word.starts_with("-D") && !StringRef(Word).contains("\\,"))
      Word = join(split(Word, ','), "\\,");
  Compilation Result;
  Result.Shared.Directory = absolutePath(Directory);
  if (Error Failure = addNvccFlags(Words, /*Strict=*/true, Result))
    return Failure;
  return Result.Shared;
}

} // namespace warptidy
