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
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::options;

namespace warptidy {

bool isNvcc(StringRef Program) {
  return sys::path::stem(Program).ends_with("nvcc");
}

static bool isCompiler(StringRef Program) {
  static const Regex Other(
      "(^|-)(g?cc|[gc]\\+\\+|((amd)?clang|nvc|pgc|mpic)(\\+\\+)?|"
      "icp?[cx]|mpic(c|xx)|hipcc|nvcc_wrapper|kokkos_launch_compiler)(-[0-9.]+)"
      "?$");
  return isNvcc(Program) || Other.match(sys::path::filename(Program));
}

/// Kokkos's script gives C++ to nvcc as CUDA, and the flags that nvcc does not
/// know to the host compiler. It often hides behind `mpicxx` or a launcher, and
/// then only nvcc's flags show it.
static bool wrapsNvcc(StringRef Program, ArrayRef<std::string> Flags) {
  // No regular expression: this sees every flag of a compile database.
  const auto IsNvccOnly = [](StringRef Flag) {
    if (!Flag.consume_front("--") && !Flag.consume_front("-"))
      return false;
    if (Flag.consume_front("arch=") || Flag.consume_front("gpu-architecture="))
      return Flag.starts_with("sm_") || Flag.starts_with("compute_");
    Flag.consume_front("expt-");
    return Flag.starts_with("gencode") || Flag.starts_with("generate-code") ||
           Flag.starts_with("extended-lambda");
  };
  return !is_contained(Flags, "--host-only") &&
         (sys::path::filename(Program) == "nvcc_wrapper" ||
          any_of(Flags, IsNvccOnly));
}

/// Asked of every flag of every command, so a regular expression is too slow.
static bool shapesHostCode(StringRef Flag) {
  static constexpr llvm::StringLiteral Whole[] = {"-O",
                                                  "-Ofast",
                                                  "-ffast-math",
                                                  "-funroll-loops",
                                                  "-ftree-vectorize",
                                                  "-fwrapv",
                                                  "-fno-strict-aliasing",
                                                  "-Wall",
                                                  "-Wextra"};
  static constexpr llvm::StringLiteral Starts[] = {
      "-march=",    "-mtune=", "-mcpu=", "-msse",    "-mssse",
      "-mavx",      "-mfma",   "-mbmi",  "-fopenmp", "-fstack-protector",
      "-fsanitize="};
  if (Flag.size() == 3 && Flag.starts_with("-O"))
    return StringRef("0123456789sgz").contains(Flag.back());
  return is_contained(Whole, Flag) || any_of(Starts, [&](StringRef Start) {
           return Flag.starts_with(Start);
         });
}

std::vector<std::string> hostCodeFlags(ArrayRef<std::string> Flags) {
  std::vector<std::string> Result;
  for (const std::string &Flag : Flags)
    if (shapesHostCode(Flag) && !is_contained(Result, Flag))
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
    if (Value == "hip")
      Shared.WhyHipOnly = "its command has '-x hip'";
    break;
  case OPT_offload_arch_EQ:
    for (const StringRef Name : Flag.getValues())
      Shared.Targets.merge(architecturesIn(Name));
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
  Result.Shared.Targets = Command->targets();
  return addHostFlags(Words, Strict, Result);
}

/// What only the compilers of NVIDIA's HPC SDK take.
static void addHpcFlags(ArrayRef<std::string> Flags, BuildCommand &Command) {
  for (StringRef Flag : Flags) {
    Command.IsCuda |= Flag == "-cuda" || Flag.starts_with("-Mcuda");
    if (Flag.consume_front("-gpu=") || Flag.consume_front("-Mcuda="))
      Command.Targets.merge(architecturesIn(Flag));
    else if (Flag.consume_front("--") && Flag.starts_with("c++") &&
             standardNamed(Flag))
      Command.ParseFlags.push_back("-std=" + Flag.str());
  }
}

/// The words of the last of \p Assignments to \p Name. With none, the build
/// runs in warptidy's own environment.
static std::vector<std::string>
wordsOfVariable(StringRef Name, ArrayRef<std::string> Assignments) {
  std::string Value = sys::Process::GetEnv(Name).value_or("");
  for (StringRef Word : Assignments)
    if (Word.consume_front(Name) && Word.consume_front("="))
      Value = Word;
  return shellWords(Value);
}

BuildCommand Compilation::commandFor(StringRef Source) const {
  BuildCommand Command = Shared;
  Command.File = Source;
  Command.IsCuda |= kindOf(Source) == FileKind::Cuda ||
                    (IsCxxCuda && kindOf(Source) == FileKind::Cxx);
  Command.ParseFlags = flagsForLanguage(
      Shared.ParseFlags, !Command.IsCuda && kindOf(Source) == FileKind::C);
  return Command;
}

Expected<Compilation> readCompilation(ArrayRef<std::string> Words,
                                      StringRef Directory) {
  ArrayRef<std::string> Own = skipLaunchers(Words);
  const ArrayRef<std::string> Launchers = Words.drop_back(Own.size());
  if (Own.empty())
    return createStringError("the command names no compiler");
  const StringRef Program = Own.consume_front();
  Compilation Result;
  BuildCommand &Shared = Result.Shared;
  Shared.Directory = absolutePath(Directory);
  Result.ByNvcc = isNvcc(Program);
  Result.IsCxxCuda = !Result.ByNvcc && wrapsNvcc(Program, Own);
  const bool RunsNvcc = Result.ByNvcc || Result.IsCxxCuda;
  std::vector<std::string> Flags = Own;
  if (RunsNvcc) {
    Flags = wordsOfVariable(FlagsBefore, Launchers);
    append_range(Flags, Own);
    append_range(Flags, wordsOfVariable(FlagsAfter, Launchers));
  }
  Result.IsPartial = is_contained(Flags, UnknownText);
  if (Error Failure = (RunsNvcc ? addNvccFlags : addHostFlags)(
          Flags, /*Strict=*/false, Result))
    return Failure;

  const StringRef Name = sys::path::filename(Program);
  if (Name == "nvc++" || Name == "pgc++")
    addHpcFlags(Flags, Shared);
  if (Name == "hipcc" && (RunsNvcc || Shared.isHipForNvidia())) {
    Result.IsCxxCuda = true;
    Shared.ParseFlags.emplace_back("-D__HIP_PLATFORM_NVIDIA__");
  } else if (Name == "hipcc") {
    Shared.WhyHipOnly = "hipcc compiles it";
  }
  return Result;
}

Expected<std::vector<Compilation>>
readShellLine(StringRef Line, std::string Directory,
              std::vector<std::string> &Exported) {
  std::vector<Compilation> Found;
  for (const SimpleCommand &Command :
       simpleCommands(Line, std::move(Directory))) {
    const ArrayRef<std::string> Words = skipLaunchers(Command.Words);
    if (Words.size() < 2)
      continue;
    if (Words[0] == "export")
      copy_if(Words, std::back_inserter(Exported), [](StringRef Word) {
        return is_contained({FlagsBefore, FlagsAfter}, Word.split('=').first) &&
               Word.contains('=');
      });
    const bool OnlyPreprocesses = any_of(Words, [](StringRef Word) {
      return is_contained({"-E", "-M", "-MM"}, Word);
    });
    // "nvcc fatal : ..." and "nvcc warning : ..." are its output.
    const bool IsMessage = Words.size() > 2 && Words[2] == ":";
    if (!isCompiler(Words[0]) || OnlyPreprocesses || IsMessage)
      continue;
    std::vector<std::string> Whole = Exported;
    append_range(Whole, Command.Words);
    Expected<Compilation> Next = readCompilation(Whole, Command.Directory);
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
