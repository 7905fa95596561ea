#include "cuda/SourceScan.h"
#include "project/build/Budget.h"
#include "project/build/BuildFiles.h"
#include "project/build/Shell.h"
#include "support/FileKind.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {

namespace {

struct Invocation {
  std::string Name;
  /// Quotes only group words here, and no word that matters has a space.
  std::vector<std::string> Words;
  unsigned Line;
};

/// Follows the lists of one CMakeLists.txt through every branch of it.
class CMakeReader {
public:
  explicit CMakeReader(StringRef Path)
      : Path(Path), Directory(sys::path::parent_path(Path)) {
    for (const StringRef Name :
         {"CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"})
      Variables[Name] = {Directory.str()};
  }
  void read(const Invocation &Call);
  std::vector<HostRoute> finish();

private:
  std::vector<std::string> expand(ArrayRef<std::string> Words,
                                  unsigned Depth = 0);
  /// A copy costs like any other text, and is empty once the budget is spent.
  std::vector<std::string> copyOf(ArrayRef<std::string> Words) {
    const bool Affords =
        all_of(Words, [&](StringRef Word) { return Work.spend(Word.size()); });
    return Affords ? Words.vec() : std::vector<std::string>();
  }
  std::vector<std::string> valuesOf(StringRef Name) {
    const auto Known = Variables.find(Name);
    return Known == Variables.end() ? std::vector<std::string>()
                                    : copyOf(Known->second);
  }
  void readList(StringRef Command, ArrayRef<std::string> Words);
  void addRoutes(ArrayRef<std::string> Files, unsigned Line, bool AsCuda);

  void noteScope(const Invocation &Call);
  void addCudaRoutes(std::vector<HostRoute> &Finished);

  StringRef Path, Directory;
  StringMap<std::vector<std::string>> Variables;
  std::vector<std::string> IncludeFlags;
  std::vector<HostRoute> Routes;
  /// The line that makes nvcc the C or C++ compiler.
  unsigned CompilerLine = 0;
  /// The sources of targets, each with its line.
  std::vector<std::pair<std::string, unsigned>> Sources;
  bool IsProject = false, LinksOpenMP = false;
  /// Another file, or a command that is not followed, may give nvcc any flag.
  bool MaySetFlags = false;
  bool MaySetLevel = false;
  Budget Work;
};

} // namespace

static std::vector<Invocation> parseInvocations(StringRef Text) {
  std::vector<Invocation> Calls;
  std::string Word;
  unsigned Line = 1, Depth = 0;
  bool Quoted = false;
  while (!Text.empty()) {
    const char Next = Text.front();
    size_t Length = Next == '\\' ? 2 : 1;
    Quoted ^= Next == '"';
    if (!Quoted && Next == '#') {
      Length = Text.find(Text.starts_with("#[[") ? "]]" : "\n");
    } else if (!Quoted && Next == '(') {
      if (Depth++ == 0)
        Calls.push_back({StringRef(std::exchange(Word, "")).lower(), {}, Line});
    } else if (!isSpace(Next) && Next != ';' && (Quoted || Next != ')')) {
      if (Next != '"')
        Word += Next;
    } else if (Depth) {
      if (!Word.empty())
        Calls.back().Words.push_back(std::exchange(Word, ""));
      Depth -= Next == ')';
    } else if (Next == '\n') {
      Word.clear();
    }
    Line += Text.take_front(Length).count('\n');
    Text = Text.substr(Length);
  }
  return Calls;
}

std::vector<std::string> CMakeReader::expand(ArrayRef<std::string> Words,
                                             unsigned Depth) {
  constexpr unsigned MaxDepth = 32;
  std::vector<std::string> Result;
  for (const StringRef Word : Words) {
    const auto [Before, Rest] = Word.split("${");
    const auto [Name, After] = Rest.split('}');
    const auto Known = Variables.find(Name);
    if (Known == Variables.end() || Depth > MaxDepth) {
      Result.push_back(Word.str());
      continue;
    }
    const std::vector<std::string> Tails = expand(After.str(), Depth + 1);
    if (Tails.empty())
      continue;
    for (const std::string &Item : Known->second)
      for (const std::string &Tail : Tails) {
        if (!Work.spend(Before.size() + Item.size() + Tail.size()))
          return {};
        Result.push_back((Before + Item + Tail).str());
      }
  }
  return Result;
}

void CMakeReader::readList(StringRef Command, ArrayRef<std::string> Words) {
  if (Command == "set") {
    Variables[Words[0]] = Words.drop_front();
  } else if (Command == "foreach") {
    std::vector<std::string> Items = Words.drop_front();
    if (is_contained(Words, "LISTS"))
      Items = valuesOf(Words.back());
    Variables[Words[0]] = Items;
  } else if ((Command == "list" || Command == "string") &&
             Words[0] == "APPEND") {
    append_range(Variables[Words[1]], Words.drop_front(2));
  } else if (Command == "list" && Words[0] == "REMOVE_ITEM") {
    const StringSet<> Removed(from_range, Words.drop_front(2));
    std::vector<std::string> Items = valuesOf(Words[1]);
    erase_if(Items, [&](StringRef Item) { return Removed.contains(Item); });
    Variables[Words[1]] = std::move(Items);
  } else if (Command == "list" && Words[0] == "FILTER") {
    Variables.erase(Words[1]);
  } else if (Command == "file" && Words[0].starts_with("GLOB")) {
    Variables[Words[1]].clear();
    for (const std::string &Pattern : Words.drop_front(2))
      if (Work.spend(Budget::Listing))
        append_range(Variables[Words[1]],
                     matchingFiles(absolutePath(Pattern, Directory), ""));
  }
}

void CMakeReader::addRoutes(ArrayRef<std::string> Files, unsigned Line,
                            bool AsCuda) {
  for (const std::string &File : make_filter_range(Files, isHostSource)) {
    if (!Work.spend(sizeof(HostRoute)))
      return;
    HostRoute &Route = Routes.emplace_back();
    Route.Source = absolutePath(File, Directory);
    Route.Command.Shared.IsCuda = AsCuda;
    Route.Place = {Path.str(), Line, 1, ""};
  }
}

void CMakeReader::noteScope(const Invocation &Call) {
  const auto Mentions = [&](StringRef Text) {
    return any_of(Call.Words,
                  [&](StringRef Word) { return Word.contains(Text); });
  };
  IsProject |= Call.Name == "project";
  LinksOpenMP |= Mentions("OpenMP::OpenMP_CXX") || Mentions("OpenMP_CXX_FLAGS");
  MaySetLevel |= Mentions("CMAKE_BUILD_TYPE") || Mentions("_FLAGS_REL");
  MaySetFlags |= Call.Name == "include" ||
                 Call.Name.ends_with("compile_options") ||
                 Call.Name == "add_definitions" ||
                 Mentions("COMPILE_OPTIONS") || Mentions("COMPILE_FLAGS") ||
                 Mentions("OpenMP_CUDA") || Mentions("CMAKE_CUDA_FLAGS_");
}

/// Only where this file shows all that nvcc gets.
void CMakeReader::addCudaRoutes(std::vector<HostRoute> &Finished) {
  std::vector<std::string> Words = valuesOf("CMAKE_CUDA_FLAGS");
  erase(Words, "${CMAKE_CUDA_FLAGS}");
  if (!IsProject || MaySetFlags ||
      any_of(Words, [](StringRef Word) { return Word.contains('$'); }))
    return;
  Words.insert(Words.begin(), "nvcc");
  append_range(Words, copyOf(IncludeFlags));
  HostRoute Route;
  if (errorToBool(readCompilation(Words, Directory).moveInto(Route.Command)))
    return;
  Words = valuesOf("CMAKE_CXX_FLAGS");
  if (LinksOpenMP)
    Words.emplace_back("-fopenmp");
  // A build type gives both compilers a level.
  if (MaySetLevel)
    erase_if(Words, [](StringRef Flag) { return Flag.starts_with("-O"); });
  Route.WantedFlags = hostCodeFlags(Words);
  // The user may choose one too, so no -O is missed that C++ files lack.
  Route.Command.IsDebug = true;
  Route.HasPeer =
      LinksOpenMP || any_of(make_first_range(Sources), isHostSource);
  for (const auto &[File, Line] : Sources)
    if (kindOf(File) == FileKind::Cuda &&
        Work.spend(IncludeFlags.size() * sizeof(std::string))) {
      Route.Source = File;
      Route.Place = {Path.str(), Line, 1, ""};
      Finished.push_back(Route);
    }
}

void CMakeReader::read(const Invocation &Call) {
  static const Regex AsCuda(
      " (LANGUAGE CUDA|CUDA_SOURCE_PROPERTY_FORMAT OBJ)( |$)");
  static const Regex HostCompiler("^CMAKE_(C|CXX)_COMPILER$");
  const std::vector<std::string> Words = expand(Call.Words);
  if (Call.Name.ends_with("include_directories"))
    for (const std::string &Folder : Words)
      IncludeFlags.push_back("-I" + absolutePath(Folder, Directory));
  noteScope(Call);
  if (Words.size() < 2)
    return;
  if (is_contained({"add_executable", "add_library", "target_sources"},
                   Call.Name))
    for (const std::string &File : make_filter_range(Words, isSourceFile))
      if (Work.spend(sizeof(HostRoute)))
        Sources.emplace_back(absolutePath(File, Directory), Call.Line);
  readList(Call.Name, Words);
  if (Call.Name == "set" && HostCompiler.match(Words[0]) &&
      (isNvcc(Words[1]) || Words[1] == "${CMAKE_CUDA_COMPILER}"))
    CompilerLine = Call.Line;
  if ((Call.Name == "set_source_files_properties" ||
       Call.Name == "set_property") &&
      AsCuda.match(join(Words, " ")))
    addRoutes(Words, Call.Line, /*AsCuda=*/true);
  if (CompilerLine &&
      (Call.Name == "add_executable" || Call.Name == "add_library"))
    addRoutes(Words, CompilerLine, /*AsCuda=*/false);
}

std::vector<HostRoute> CMakeReader::finish() {
  Work = {};
  std::vector<HostRoute> Finished;
  for (HostRoute &Route : Routes) {
    Compilation &Command = Route.Command;
    const bool AsCuda = Command.Shared.IsCuda;
    const std::vector<std::string> Own =
        valuesOf(kindOf(Route.Source) == FileKind::C ? "CMAKE_C_FLAGS"
                                                     : "CMAKE_CXX_FLAGS");
    std::vector<std::string> Words{"nvcc"};
    append_range(Words, AsCuda ? valuesOf("CMAKE_CUDA_FLAGS") : Own);
    append_range(Words, valuesOf("CUDA_NVCC_FLAGS"));
    append_range(Words, copyOf(IncludeFlags));
    // With some of its flags lost, a route would look worse than it is.
    if (!Work.spend(0))
      break;
    Command =
        expectedToOptional(readCompilation(Words, Directory)).value_or(Command);
    Command.Shared.IsCuda = AsCuda;
    // The build type and the targets add flags.
    Command.IsPartial = true;
    Route.WantedFlags = hostCodeFlags(Own);
    Finished.push_back(std::move(Route));
  }
  addCudaRoutes(Finished);
  return Finished;
}

std::vector<HostRoute> routesInCMakeLists(StringRef Path) {
  CMakeReader Reader(Path);
  for (const Invocation &Call :
       parseInvocations(expectedToOptional(readText(Path)).value_or("")))
    Reader.read(Call);
  return Reader.finish();
}

} // namespace warptidy
