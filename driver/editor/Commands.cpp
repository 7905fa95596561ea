#include "driver/editor/Commands.h"
#include "driver/editor/Seams.h"
#include "frontend/PlainCommand.h"
#include "project/Project.h"
#include "project/build/Compilation.h"
#include "support/Files.h"
#include <mutex>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace warptidy::editor {
namespace {

CudaHeaders Headers;
LibraryFolders Libraries;

/// The command that clangd found in the build, unless it is a plain host
/// compiler's: clangd reads those as they are.
Expected<std::optional<BuildCommand>> translate(const CompileCommand &Found,
                                                const std::string &File) {
  Expected<Compilation> Read =
      readCompilation(Found.CommandLine, Found.Directory);
  if (!Read)
    return Read.takeError();
  BuildCommand Command = Read->commandFor(File);
  // One compile_flags.txt serves sources and headers.
  Command.IsCuda |= File.ends_with(".cuh");
  if (Read->ByNvcc || Command.IsCuda)
    return Command;
  return std::nullopt;
}

/// An included source leans on what \p Outer includes before it.
void addEarlierIncludes(SourceTree &Tree, const std::string &Outer,
                        const std::string &Fragment, Arguments &Flags) {
  for (const ResolvedInclude &Include : Tree.includesOf(Outer)) {
    const std::set<std::string> Parts = Tree.closureOf(Include.File);
    if (!Parts.contains(Fragment)) {
      append_values(Flags, "-include", Include.File);
      continue;
    }
    if (Include.File != Fragment && !Parts.contains(Outer))
      addEarlierIncludes(Tree, Include.File, Fragment, Flags);
    return;
  }
}

/// For a file that the build does not list. A header or a fragment takes the
/// flags of a CUDA file that includes it.
Expected<std::optional<BuildCommand>> infer(const CompileCommand &Guess,
                                            const std::string &File) {
  Expected<Build> Built = readBuild({{File}, "", "", false});
  if (!Built)
    return Built.takeError();
  Project Sources(File, Built->Commands, {}, Libraries);
  std::vector<BuildCommand> Units = Sources.units();
  if (Units.empty() &&
      (File.ends_with(".cuh") || Sources.tree().scan(File).HasDeviceCode))
    Units = Sources.unitsForTheRest([](StringRef) { return false; });
  if (Units.empty())
    return std::nullopt;
  const auto Cuda = std::ranges::find_if(Units, &BuildCommand::IsCuda);
  BuildCommand Command = Cuda == Units.end() ? Units.front() : *Cuda;
  Command.IsCuda |= File.ends_with(".cuh");
  if (kindOf(File) == FileKind::Cuda && Command.File != File)
    addEarlierIncludes(Sources.tree(), Command.File, File, Command.ParseFlags);
  // For plain C and C++, clangd's guess from a host compiler's command stands.
  if (Command.IsCuda || Sources.tree().scan(File).CallsCuda ||
      any_of(Guess.CommandLine, isNvcc))
    return Command;
  return std::nullopt;
}

/// Empty if clangd's own will do.
Arguments workOut(const CompileCommand &Found, StringRef Name) {
  const std::string File = canonicalPath(Name);
  Expected<std::optional<BuildCommand>> Command =
      (Found.Heuristic.empty() ? translate : infer)(Found, File);
  if (!Command) {
    errs() << "warptidy-clangd: " + toString(Command.takeError()) + "\n";
    if (kindOf(File) != FileKind::Cuda && !File.ends_with(".cuh"))
      return {};
    Command = BuildCommand{"", "", /*IsCuda=*/true, {}};
  }
  if (!*Command || !(*Command)->WhyHipOnly.empty())
    return {};
  (*Command)->File = Name;
  return plainCommand(Headers, **Command);
}

/// clangd asks at every edit, and an answer may cost a reading of the project.
/// It stands until the file is saved or the build's command changes.
Arguments commandFor(const CompileCommand &Found, StringRef File) {
  struct Answer {
    Arguments From;
    sys::TimePoint<> Saved;
    Arguments Words;
  };
  static StringMap<Answer> Answers;
  static std::mutex Guard;

  sys::fs::file_status Status;
  std::ignore = sys::fs::status(File, Status);
  const sys::TimePoint<> Saved = Status.getLastModificationTime();
  std::unique_lock Lock(Guard);
  if (const Answer &Known = Answers[File];
      Known.From == Found.CommandLine && Known.Saved == Saved)
    return Known.Words;
  Lock.unlock();
  Arguments Words = workOut(Found, File);
  Lock.lock();
  Answers[File] = {Found.CommandLine, Saved, Words};
  return Words;
}

} // namespace

void useHeaders(CudaHeaders Chosen) {
  Headers = std::move(Chosen);
  Libraries = Headers.libraryFolders();
}

void adjustCommand(const void *Mangler, CompileCommand &Command,
                   StringRef File) {
  if (Arguments Words = commandFor(Command, File); !Words.empty()) {
    Command.CommandLine = std::move(Words);
    // Else clangd would adapt the command once more, to a C++ header.
    Command.Filename = File;
  }
  stock::adjustCommand(Mangler, Command, File);
}

} // namespace warptidy::editor
