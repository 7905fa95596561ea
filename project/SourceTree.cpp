#include "project/SourceTree.h"
#include "support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace warptidy {

/// Hidden files, CMake's compiler probes, and a copy of warptidy's own data and
/// examples.
static bool isForeign(StringRef Path) {
  const StringRef Name = path::filename(Path);
  return Name.starts_with(".") || Name == "CMakeFiles" ||
         (Name == "warptidy" &&
          (fs::exists(Path + "/headers/overlay/warptidy_toolkit.h") ||
           (Path.ends_with("/share/doc/warptidy") &&
            fs::exists(Path + "/../../warptidy/headers")))) ||
         (Name == "headers" &&
          fs::exists(Path + "/overlay/warptidy_toolkit.h"));
}

unsigned distanceBetween(StringRef From, StringRef To) {
  const auto [Up, Down] = std::mismatch(path::begin(From), path::end(From),
                                        path::begin(To), path::end(To));
  return std::distance(Up, path::end(From)) +
         std::distance(Down, path::end(To));
}

std::string projectAround(StringRef Path) {
  const StringRef Start =
      fs::is_directory(Path) ? Path : path::parent_path(Path);
  const std::string Here = canonicalPath(".");
  return checkoutAround(Start).value_or(
      Here != "/" && isWithin(Start, Here) ? Here : Start.str());
}

std::vector<std::string> SourceTree::foldersAround(StringRef File) const {
  std::vector<std::string> Folders;
  size_t InProject = 1;
  for (StringRef Folder = path::parent_path(File); !Folder.empty();
       Folder = path::parent_path(Folder)) {
    Folders.push_back(Folder.str());
    if (Roots.contains(Folders.back()))
      InProject = Folders.size();
  }
  Folders.resize(InProject);
  return Folders;
}

SourceTree::Listing &SourceTree::list(const std::string &Folder) {
  auto [Entry, IsNew] = Listings.try_emplace(Folder);
  Listing &Contents = Entry->second;
  if (!IsNew)
    return Contents;
  std::error_code Failure;
  for (fs::directory_iterator Item(Folder, Failure, /*follow_symlinks=*/false),
       End;
       Item != End && !Failure; Item.increment(Failure)) {
    const std::string &Path = Item->path();
    const StringRef Name = path::filename(Path);
    if (isForeign(Path))
      continue;
    const fs::file_type Type = Item->type();
    if (Type == fs::file_type::directory_file) {
      Contents.Folders.push_back(Path);
    } else if (Type == fs::file_type::regular_file ||
               fs::is_regular_file(Path)) {
      FilesByName[Name].insert(Path);
      if (Type != fs::file_type::regular_file)
        LinkTargets.insert(canonicalPath(Path));
      if (kindOf(Path) != FileKind::Other || Name.ends_with(".hip"))
        Contents.Files.push_back(
            Type == fs::file_type::regular_file ? Path : canonicalPath(Path));
    }
  }
  if (Failure)
    Contents.Files.push_back(Folder);
  return Contents;
}

void SourceTree::listDeeply(const std::string &Folder) {
  Listing &Contents = list(Folder);
  if (!std::exchange(Contents.Deep, true))
    for (const std::string &Inner : Contents.Folders)
      listDeeply(Inner);
}

std::vector<std::string> SourceTree::sourcesIn(const std::string &Folder) {
  const Listing &Contents = list(Folder);
  std::vector<std::string> Files = Contents.Files;
  for (const std::string &Inner : Contents.Folders)
    append_range(Files, sourcesIn(Inner));
  sort(Files);
  return Files;
}

bool SourceTree::holdsFile(const std::string &File,
                           function_ref<bool(StringRef)> Test) {
  listDeeply(foldersAround(File).back());
  return any_of(FilesByName, [&](const auto &Entry) {
    return !Entry.second.empty() && Test(Entry.first());
  });
}

bool SourceTree::isLinkedTo(const std::string &File) {
  listDeeply(foldersAround(File).back());
  return LinkTargets.contains(File);
}

bool SourceTree::isInLibrary(StringRef Spelling) const {
  return any_of(concat<const std::string>(Libraries.Cuda, Libraries.System),
                [&](StringRef Folder) {
                  return fs::is_regular_file(joinPath(Folder, Spelling));
                });
}

const SourceScan &SourceTree::scan(const std::string &File) {
  auto [Entry, IsNew] = Scans.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  if (const auto Buffer = expectedToOptional(readBuffer(File)))
    Entry->second = scanTokens((*Buffer)->getBuffer());
  else
    Entry->second.IsUnreadable = true;
  return Entry->second;
}

bool SourceTree::mentions(const std::string &File,
                          ArrayRef<std::string> Words) {
  const auto Buffer = expectedToOptional(readBuffer(File));
  return Buffer && any_of(Words, [&](StringRef Word) {
           return (*Buffer)->getBuffer().contains(Word);
         });
}

std::optional<ResolvedInclude>
SourceTree::findNearest(const IncludeLine &Line, const std::string &From) {
  const std::string Tail = "/" + Line.Spelling;
  for (const std::string &Around : foldersAround(From)) {
    // This also finds a spelling that starts with "../".
    if (const std::string Path = Around + Tail; fs::is_regular_file(Path))
      return ResolvedInclude{Line, canonicalPath(Path), Around};
    listDeeply(Around);
    const std::set<std::string> &Namesakes = FilesByName[path::filename(Tail)];
    StringRef Best;
    for (auto Next = Namesakes.lower_bound(Around + "/");
         Next != Namesakes.end() && isWithin(*Next, Around); ++Next)
      if (const StringRef Path = *Next;
          Path.ends_with(Tail) &&
          (Best.empty() || Path.count('/') < Best.count('/')))
        Best = Path;
    if (!Best.empty())
      return ResolvedInclude{Line, canonicalPath(Best),
                             Best.drop_back(Tail.size()).str()};
  }
  return std::nullopt;
}

std::optional<ResolvedInclude> SourceTree::resolve(const IncludeLine &Line,
                                                   const std::string &From) {
  const auto Holds = [&](StringRef Folder) {
    return fs::is_regular_file(joinPath(Folder, Line.Spelling));
  };
  const auto FoundIn = [&](StringRef Folder) {
    return ResolvedInclude{Line, canonicalPath(joinPath(Folder, Line.Spelling)),
                           ""};
  };
  if (!Line.Angled && Holds(path::parent_path(From)))
    return FoundIn(path::parent_path(From));
  if (const auto Folder = find_if(Given, Holds); Folder != Given.end())
    return FoundIn(*Folder);
  // In quotes, "error.h" is the project's, though the C library has one too.
  if (any_of(Libraries.Cuda, Holds) ||
      (Line.Angled && any_of(Libraries.System, Holds)))
    return std::nullopt;
  return findNearest(Line, From);
}

const std::vector<ResolvedInclude> &
SourceTree::includesOf(const std::string &File) {
  auto [Entry, IsNew] = Includes.try_emplace(File);
  if (IsNew)
    for (const IncludeLine &Line : scan(File).Includes)
      if (std::optional<ResolvedInclude> Found = resolve(Line, File))
        Entry->second.push_back(std::move(*Found));
  return Entry->second;
}

std::set<std::string> SourceTree::closureOf(const std::string &File) {
  std::set<std::string> Closure = {File};
  SmallVector<const std::string *> Pending = {&File};
  while (!Pending.empty())
    for (const ResolvedInclude &Include : includesOf(*Pending.pop_back_val()))
      if (Closure.insert(Include.File).second)
        Pending.push_back(&Include.File);
  return Closure;
}

std::vector<std::string> SourceTree::includersOf(const std::string &File) {
  const std::vector<std::string> Folders = foldersAround(File);
  std::vector<std::string> Candidates;
  // Most sources are included by nothing, and checking one must not cost a
  // reading of the whole project. Those that are lie beside or below the
  // includer.
  if (kindOf(File) == FileKind::Header || kindOf(File) == FileKind::Other)
    Candidates = sourcesIn(Folders.back());
  else
    for (const std::string &Folder : Folders)
      append_range(Candidates, list(Folder).Files);

  const std::string Name = path::filename(File).str();
  erase_if(Candidates, [&](const std::string &Candidate) {
    return Candidate == File || !mentions(Candidate, Name) ||
           none_of(includesOf(Candidate), [&](const ResolvedInclude &Include) {
             return Include.File == File;
           });
  });
  return Candidates;
}

} // namespace warptidy
