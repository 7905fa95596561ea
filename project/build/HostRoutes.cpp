#include "project/build/HostRoutes.h"
#include "cuda/SourceScan.h"
#include "project/build/HostLoops.h"
#include "support/FileKind.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <map>

using namespace llvm;

namespace warptidy {

static const Compilation *nearestPeer(StringRef Source,
                                      ArrayRef<Compilation> All) {
  const Compilation *Nearest = nullptr;
  std::ptrdiff_t Longest = -1;
  for (const Compilation &Peer : All)
    for (const StringRef Other : Peer.Sources) {
      if (Peer.ByNvcc || !isHostSource(Other))
        continue;
      const auto Common =
          std::ranges::mismatch(Source, Other).in1 - Source.begin();
      if (Common > Longest) {
        Longest = Common;
        Nearest = &Peer;
      }
    }
  return Nearest;
}

std::vector<HostRoute> findRoutes(ArrayRef<Compilation> Commands) {
  std::vector<HostRoute> Routes;
  for (const Compilation &Command : Commands)
    for (const std::string &Source : Command.Sources) {
      if (!Command.ByNvcc)
        continue;
      HostRoute &Route = Routes.emplace_back();
      Route.Source = Source;
      Route.Command = Command;
      if (const Compilation *Peer = nearestPeer(Source, Commands)) {
        Route.WantedFlags = Peer->HostFlags;
        Route.HasPeer = true;
      }
      if (Command.Origin)
        Route.Notes.push_back(*Command.Origin);
    }
  return Routes;
}

static std::optional<SourceScan> scanFile(StringRef Path) {
  const std::optional<std::string> Text = expectedToOptional(readText(Path));
  return Text ? std::optional(scanTokens(*Text)) : std::nullopt;
}

/// Whether the file or a header that it reaches has device code, or may have.
static bool mayNeedCuda(StringRef Path, const BuildCommand &Command,
                        StringSet<> &Seen) {
  if (!Seen.insert(Path).second)
    return false;
  const std::optional<SourceScan> Scan = scanFile(Path);
  if (!Scan || Scan->NeedsNvcc)
    return true;
  std::vector<StringRef> Folders{sys::path::parent_path(Path),
                                 Command.Directory};
  for (StringRef Flag : Command.ParseFlags)
    if (Flag.consume_front("-I") || sys::path::is_absolute(Flag))
      Folders.push_back(Flag);
  return any_of(Scan->Includes, [&](const IncludeLine &Header) {
    const StringRef Name = Header.Spelling;
    if (Name.ends_with(".cuh") || Name.starts_with("thrust/"))
      return true;
    for (const StringRef Folder : Folders)
      if (const std::string Found = absolutePath(Name, Folder);
          sys::fs::is_regular_file(Found))
        // The toolkit's C headers serve the host compiler as well.
        return !sys::fs::exists(absolutePath("cuda_runtime.h", Folder)) &&
               mayNeedCuda(Found, Command, Seen);
    // The standard libraries are the only unseen headers that are trusted.
    return !Header.Angled || Name.ends_with(".hpp") ||
           (Name.contains('/') && !Name.starts_with("sys/"));
  });
}

namespace {

/// What one route costs.
struct Loss {
  std::vector<std::string> Flags;
  bool Unoptimised = false, IgnoresOpenMP = false;
  Severity Level = Severity::Low;
  /// For a file that has device code too, where its host code suffers.
  std::vector<BuildNote> Victims;
};

} // namespace

static bool optimises(StringRef Flag) {
  return Flag.starts_with("-O") && Flag != "-O0";
}

static bool enablesOpenMP(StringRef Flag) {
  return Flag.starts_with("-fopenmp");
}

static bool hasLevel(const Compilation &Command) {
  return any_of(Command.HostFlags,
                [](StringRef Flag) { return Flag.starts_with("-O"); });
}

/// A file with device code belongs with nvcc. It counts only if its host code
/// has a use for a flag that it loses, and other files really get that flag.
static std::optional<Loss> lossBesideDeviceCode(const HostRoute &Route,
                                                const SourceScan &Scan) {
  const Compilation &Command = Route.Command;
  if (!Route.HasPeer || Command.IsPartial)
    return std::nullopt;
  Loss Result;
  const auto Level = find_if(reverse(Route.WantedFlags), [](StringRef Flag) {
    return Flag.starts_with("-O");
  });
  if (Level != Route.WantedFlags.rend() && optimises(*Level) &&
      !hasLevel(Command) &&
      !is_contained(Command.Shared.ParseFlags, "-D__CUDACC_DEBUG__"))
    if (const unsigned Line = firstHostLoop(
            expectedToOptional(readText(Route.Source)).value_or(""))) {
      Result = {{*Level}, /*Unoptimised=*/true, false, Severity::Medium, {}};
      Result.Victims.push_back(
          {Route.Source, Line, 1, "this host code is not optimised"});
    }
  const auto OpenMP = find_if(Route.WantedFlags, enablesOpenMP);
  if (Scan.OpenMPLine && OpenMP != Route.WantedFlags.end() &&
      none_of(Command.HostFlags, enablesOpenMP)) {
    Result.Flags.push_back(*OpenMP);
    Result.IgnoresOpenMP = true;
    Result.Level = Severity::High;
    Result.Victims.push_back(
        {Route.Source, Scan.OpenMPLine, 1, "this runs on one thread"});
  }
  return Result.Victims.empty() ? std::nullopt : std::optional(Result);
}

static bool isCudaFile(const HostRoute &Route) {
  return kindOf(Route.Source) == FileKind::Cuda;
}

static std::optional<Loss> lossOf(const HostRoute &Route) {
  const Compilation &Command = Route.Command;
  // Many projects have no host compiler, and name every file for nvcc.
  if (isCudaFile(Route) && (Route.WantedFlags.empty() || Command.IsPartial))
    return std::nullopt;
  const std::optional<SourceScan> Text = scanFile(Route.Source);
  if (!Text)
    return std::nullopt;
  const bool AsCuda = Command.Shared.IsCuda || isCudaFile(Route);
  StringSet<> Seen;
  if (AsCuda && mayNeedCuda(Route.Source, Command.Shared, Seen))
    return lossBesideDeviceCode(Route, *Text);
  if (Text->NeedsNvcc)
    return std::nullopt;

  Loss Result;
  const bool HasLevel = hasLevel(Command);
  for (const std::string &Flag : Route.WantedFlags)
    if (!is_contained(Command.HostFlags, Flag) &&
        (!Flag.starts_with("-O") || (optimises(Flag) && !HasLevel)))
      Result.Flags.push_back(Flag);
  const bool LosesLevel = any_of(Result.Flags, optimises);
  Result.Unoptimised =
      !HasLevel && !Command.IsPartial && (LosesLevel || !Command.IsDebug);
  Result.IgnoresOpenMP =
      Text->OpenMPLine && none_of(Command.HostFlags, enablesOpenMP) &&
      (!Command.IsPartial || any_of(Result.Flags, enablesOpenMP));

  const bool LosesCode = any_of(
      Result.Flags, [](StringRef Flag) { return !Flag.starts_with("-W"); });
  if (LosesLevel ||
      (Result.IgnoresOpenMP && any_of(Result.Flags, enablesOpenMP)))
    Result.Level = Severity::High;
  else if (LosesCode || Route.OnLinkLine || Result.Unoptimised ||
           Result.IgnoresOpenMP)
    Result.Level = Severity::Medium;
  else if (Command.ForwardsFlags && Result.Flags.empty() && !AsCuda)
    return std::nullopt;
  return Result;
}

static std::string describe(const HostRoute &Route, const Loss &Cost,
                            size_t Others) {
  std::string Text =
      ((Cost.Victims.empty() ? "host-only '" : "the host code of '") +
       sys::path::filename(Route.Source) + "'")
          .str();
  if (Others)
    Text += " (like " + utostr(Others) + " more " +
            (Others > 1 ? "files)" : "file)");
  if (Route.OnLinkLine)
    Text += " is listed among the CUDA files, so it misses the host compiler's "
            "rule";
  else
    Text += Cost.Victims.empty() &&
                    (Route.Command.Shared.IsCuda || isCudaFile(Route))
                ? " is compiled as CUDA by nvcc"
                : " is compiled by nvcc";
  if (Cost.Unoptimised)
    Text += " with no -O";
  if (!Cost.Flags.empty())
    Text += "; it loses " + join(Cost.Flags, " ");
  if (Cost.IgnoresOpenMP)
    Text += "; its '#pragma omp' is ignored";
  return Text;
}

/// The command that compiles the file as the build's other host files are.
static std::string hostCommand(const HostRoute &Route, const Loss &Cost) {
  std::vector<std::string> Words = Route.Command.HostFlags;
  append_range(Words, Cost.Flags);
  if (Cost.Unoptimised && none_of(Words, optimises))
    Words.emplace_back("-O2");
  if (Cost.IgnoresOpenMP && none_of(Words, enablesOpenMP))
    Words.emplace_back("-fopenmp");
  append_range(Words, Route.Command.Shared.ParseFlags);
  if (isCudaFile(Route))
    Words.emplace_back("-xc++");
  append_values(Words, "-c", Route.Source);
  std::string Text = kindOf(Route.Source) == FileKind::C ? "cc" : "c++";
  raw_string_ostream Stream(Text);
  for (const std::string &Word : Words)
    if (!StringRef(Word).contains(UnknownText))
      sys::printArg(Stream << ' ', Word, /*Quote=*/false);
  return Text;
}

static std::string advice(const HostRoute &Route, const Loss &Cost) {
  if (Route.OnLinkLine)
    return "the SDK's common.mk leaves it on the link line, where it gets no "
           "-O; list it in CCFILES or CFILES";
  return "nvcc passes on none of CFLAGS or CXXFLAGS; " +
         (Cost.Victims.empty()
              ? "give the file to the host compiler: " +
                    hostCommand(Route, Cost)
              : "add -Xcompiler " + join(Cost.Flags, ",") + " to its flags");
}

static BuildFault word(const HostRoute &Route, const Loss &Cost,
                       size_t Others) {
  BuildNote Place = Route.Place.value_or(BuildNote{Route.Source, 1, 1, ""});
  BuildFault Fault{Place.File,   Place.Line,
                   Place.Column, describe(Route, Cost, Others),
                   Cost.Level,   Route.Notes};
  append_range(Fault.Notes, Cost.Victims);
  Place.Message = advice(Route, Cost);
  Fault.Notes.push_back(std::move(Place));
  return Fault;
}

std::vector<BuildFault> judgeRoutes(ArrayRef<HostRoute> Routes) {
  using Judged = std::pair<const HostRoute *, Loss>;
  std::map<std::pair<std::string, unsigned>, std::vector<Judged>> ByPlace;
  StringSet<> Seen;
  for (const HostRoute &Route : Routes) {
    std::optional<Loss> Cost =
        Seen.insert(Route.Source).second ? lossOf(Route) : std::nullopt;
    if (!Cost)
      continue;
    // The CUDA files that lose the same flags have one cause in the build.
    const auto Cause =
        Route.Place ? std::pair(Route.Place->File, Route.Place->Line)
        : Cost->Victims.empty() ? std::pair(Route.Source, 1U)
                                : std::pair(join(Cost->Flags, " "), 0U);
    ByPlace[Cause].emplace_back(&Route, std::move(*Cost));
  }

  std::vector<BuildFault> Faults;
  for (const std::vector<Judged> &Group : make_second_range(ByPlace)) {
    const Judged &Worst = *std::ranges::max_element(
        Group, {}, [](const Judged &One) { return One.second.Level; });
    const size_t Alike = count_if(Group, [&](const Judged &One) {
      return One.second.Victims.empty() == Worst.second.Victims.empty();
    });
    Faults.push_back(word(*Worst.first, Worst.second, Alike - 1));
  }
  return Faults;
}

} // namespace warptidy
