#include "frontend/CudaHeaders.h"
#include "frontend/Toolchain.h"
#include "project/build/Shell.h"
#include "support/Files.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace clang;
using namespace llvm;

namespace warptidy {

namespace {

/// The folder whose `include` holds the runtime's headers; or empty. A conda
/// prefix keeps them under `targets`.
std::string toolkitIn(StringRef Folder) {
  if (Folder.empty())
    return "";
  std::vector<std::string> Candidates =
      matchingFiles("targets/*-linux", Folder);
  Candidates.insert(Candidates.begin(), ".");
  for (const std::string &Below : Candidates)
    if (const std::string Top = joinPath(Folder, Below);
        sys::fs::exists(joinPath(Top, "include/cuda_runtime.h")))
      return canonicalPath(Top);
  return "";
}

/// conda and pip have the runtime and nvcc's headers in separate packages.
constexpr llvm::StringLiteral CompilerHeader = "include/crt/host_defines.h";

std::string installedToolkit() {
  const auto Variable = [](StringRef Name) {
    return sys::Process::GetEnv(Name).value_or("");
  };
  std::vector<std::string> Candidates = {Variable("CUDA_PATH")};
  if (const ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    Candidates.emplace_back(
        sys::path::parent_path(sys::path::parent_path(canonicalPath(*Nvcc))));
  append_values(Candidates, Variable("CONDA_PREFIX"), "/usr/local/cuda");
  for (const std::string &Folder : Candidates)
    if (std::string Toolkit = toolkitIn(Folder);
        !Toolkit.empty() && sys::fs::exists(joinPath(Toolkit, CompilerHeader)))
      return Toolkit;
  return "";
}

unsigned versionOf(StringRef Toolkit) {
  const std::string Text =
      expectedToOptional(
          readText(joinPath(Toolkit, "include/cuda_runtime_api.h")))
          .value_or("");
  StringRef Value =
      StringRef(Text).split("#define CUDART_VERSION").second.ltrim();
  unsigned Number = 0;
  return Value.consumeInteger(10, Number) ? NewestCuda : cudaVersionOf(Number);
}

bool configuresLibraries(StringRef Macro) {
  return Macro.starts_with("_") || Macro.starts_with("CUDA_") ||
         Macro.starts_with("NDEBUG") || belongsToLibrary(Macro);
}

/// Drops include folders, forced includes and the project's own macros, so that
/// most files share one prelude.
Arguments flagsThatReachThePrelude(ArrayRef<std::string> Flags) {
  static constexpr llvm::StringLiteral Prefixes[] = {
      "-D",       "-U",       "-I",
      "-isystem", "-iquote",  "-idirafter",
      "-include", "-imacros", "--no-system-header-prefix="};
  Arguments Kept;
  for (size_t I = 0; I < Flags.size(); ++I) {
    StringRef Value = Flags[I];
    const llvm::StringLiteral *Prefix =
        find_if(Prefixes, [&](StringRef P) { return Value.consume_front(P); });
    if (Prefix == std::end(Prefixes)) {
      Kept.push_back(Flags[I]);
      continue;
    }
    if (Value.empty() && I + 1 < Flags.size())
      Value = Flags[++I];
    if ((*Prefix == "-D" || *Prefix == "-U") && configuresLibraries(Value))
      Kept.push_back((*Prefix + Value).str());
  }
  return Kept;
}

Arguments architectureFlags(const Unit &Source) {
  // Older targets would hide the very code that runs on a current GPU.
  constexpr Architecture Default = {90};
  const Architectures &Targets = Source.Command.Targets;
  const Architecture Target = Targets.empty() || !Targets.begin()->isChecked()
                                  ? Default
                                  : *Targets.begin();
  // Clang knows neither families nor all macros, and may not know the number.
  const Architecture Nearest[] = {Target, {Target.Number}, Default};
  const Architecture Known = *find_if(Nearest, [](Architecture Each) {
    return StringToOffloadArch(Each.str()) != OffloadArch::UNKNOWN;
  });
  Arguments Flags = {"--cuda-gpu-arch=" + Known.str()};
  if (Source.isDeviceSide() && Target != Architecture{Known.Number})
    for (const auto &[Name, Value] : Target.macros())
      append_values(Flags, "-U" + Name, "-D" + Name + "=" + utostr(Value));
  return Flags;
}

} // namespace

Expected<CudaHeaders> CudaHeaders::find(StringRef Choice) {
  CudaHeaders Headers;
  if (Choice.empty()) {
    Headers.Toolkit = installedToolkit();
  } else if (Choice != "none") {
    Headers.Toolkit = toolkitIn(Choice);
    if (Headers.Toolkit.empty())
      return createStringError(
          "'" + Choice +
          "' is not a CUDA toolkit: it has no include/cuda_runtime.h");
    if (!sys::fs::exists(joinPath(Headers.Toolkit, CompilerHeader)))
      return createStringError("the toolkit '" + Choice + "' has no " +
                               CompilerHeader + ", which comes with nvcc");
  }

  if (!Headers.Toolkit.empty())
    Headers.Version = versionOf(Headers.Toolkit);

  Expected<std::unique_ptr<MemoryBuffer>> Flags =
      readBuffer(dataPath("headers/flags.txt"));
  if (!Flags)
    return Flags.takeError();
  for (line_iterator Line(**Flags, /*SkipBlanks=*/true, '#'); !Line.is_at_end();
       ++Line)
    Headers.Leniencies.push_back(Line->trim().str());
  return Headers;
}

std::vector<std::string> CudaHeaders::includeFolders() const {
  if (Toolkit.empty())
    return {dataPath("headers/bundled")};
  return {joinPath(Toolkit, "include"), joinPath(Toolkit, "include/cccl")};
}

LibraryFolders CudaHeaders::libraryFolders() const {
  return {includeFolders(), systemIncludeFolders()};
}

/// The bundled headers are C++, so with them a C file is read as C++.
bool CudaHeaders::isC(const Unit &Source) const {
  return !Toolkit.empty() && !Source.Command.IsCuda &&
         kindOf(Source.Command.File) == FileKind::C;
}

std::string CudaHeaders::preludeFor(const Unit &Source) const {
  if (isC(Source))
    return "";
  return dataPath(Toolkit.empty() ? "headers/bundled/warptidy_bundled.h"
                                  : "headers/overlay/warptidy_toolkit.h");
}

Arguments CudaHeaders::assemble(const Unit &Source,
                                const Arguments &UserFlags) const {
  Arguments Args = {"-xc"};
  if (!isC(Source)) {
    // Host C++ takes this way too, for the precompiled prelude.
    Args = {"-xcuda",
            "-nocudainc",
            "-nocudalib",
            "-Xclang",
            "-target-sdk-version=12.9",
            "--cuda-path=" + (Toolkit.empty() ? dataPath("headers") : Toolkit),
            Source.isDeviceSide() ? "--cuda-device-only" : "--cuda-host-only"};
    append_range(Args, architectureFlags(Source));
    append_range(Args, Leniencies);
  }
  append_range(Args, systemFlags());
  // Naming /usr/include would put it before the C++ library.
  for (const std::string &Folder : includeFolders())
    if (Folder != "/usr/include")
      Args.push_back("-isystem" + Folder);
  append_range(Args, flagsForLanguage(UserFlags, isC(Source)));
  // Other code must not find it, since it may ask whether HIP is there.
  if (Source.Command.isHipForNvidia())
    Args.push_back("-idirafter" + dataPath("headers/hip"));
  // The overlay comes last: a project's own cutil.h is the better one.
  append_values(Args, "-idirafter" + dataPath("headers/overlay"),
                "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking",
                "-fno-caret-diagnostics");
  return Args;
}

Arguments CudaHeaders::argumentsFor(const Unit &Source) const {
  return assemble(Source, Source.Command.ParseFlags);
}

Arguments CudaHeaders::preludeArgumentsFor(const Unit &Source) const {
  return assemble(Source, flagsThatReachThePrelude(Source.Command.ParseFlags));
}

bool belongsToLibrary(StringRef Macro) {
  static constexpr llvm::StringLiteral Prefixes[] = {
      "GLIBCXX_",    "LIBCPP_", "cpp_lib_", "THRUST_",  "CUB_",    "CCCL_",
      "LIBCUDACXX_", "NVTX_",   "CG_",      "CUDA_NO_", "CUDA_FP", "CUDA_BF"};
  return any_of(Prefixes, [&](StringRef Prefix) {
    return Macro.ltrim('_').starts_with(Prefix);
  });
}

} // namespace warptidy
