#include "emulator/runtime/CallStack.h"
#include "emulator/runtime/Output.h"
#include "emulator/runtime/Program.h"
#include <algorithm>
#include <bit>
#include <dlfcn.h>
#include <execinfo.h>
#include <filesystem>
#include <link.h>
#include <map>
#include <mutex>
#include <ranges>
#include <unistd.h>

namespace warptidy::emulator {

namespace fs = std::filesystem;

CallStack CallStack::here() {
  CallStack Stack;
  if (!program().WatchesHost)
    return Stack;
  std::array<void *, std::tuple_size_v<decltype(Frames)>> Returns;
  const int Depth = backtrace(Returns.data(), Returns.size());
  for (int I = 0; I < Depth; ++I)
    Stack.Frames[I] = uintptr_t(Returns[I]) - 1;
  return Stack;
}

CallStack CallStack::ofFault(uintptr_t Instruction) {
  CallStack Stack = here();
  auto &Frames = Stack.Frames;
  std::fill(std::copy(std::ranges::find(Frames, Instruction - 1), Frames.end(),
                      Frames.begin()),
            Frames.end(), 0);
  Frames[0] = Instruction;
  return Stack;
}

static bool isLibrary(const std::string &Path) {
  // The runtime has lines of its own in a build for debugging.
  if (Path.starts_with(WARPTIDY_RUNTIME_SOURCES) ||
      Path.starts_with("/usr/include/") || Path.starts_with("/usr/lib/"))
    return true;
  for (const ModuleRecord *Module : program().Modules)
    for (const auto Folder :
         std::views::split(std::string_view(Module->LibraryFolders), '\n'))
      if (Path.starts_with(std::string(Folder.begin(), Folder.end()) + "/"))
        return true;
  return false;
}

/// Reads "FILE:LINE:COLUMN". Null unless it is a line of the user's.
static const Site *siteOf(std::string Text) {
  Site Place = {};
  for (uint32_t *Number : {&Place.Column, &Place.Line}) {
    const size_t Colon = Text.rfind(':');
    if (Colon == std::string::npos)
      return nullptr;
    *Number = std::strtoul(&Text[Colon + 1], nullptr, 10);
    Text.resize(Colon);
  }
  std::string Path = fs::path(Text).lexically_normal();
  // The C library's separate debug files have relative paths.
  if (!Place.Line || !Path.starts_with('/') || isLibrary(Path))
    return nullptr;
  std::error_code Ignored;
  if (const std::string Here = fs::current_path(Ignored) / "";
      Path.starts_with(Here))
    Path.erase(0, Here.size());
  Place.File = (new std::string(Path))->c_str();
  return new Site(Place);
}

static std::string shellWord(std::string_view Text) {
  std::string Word = "'";
  for (const char Each : Text)
    Word += Each == '\'' ? "'\\''" : std::string(1, Each);
  return Word + "'";
}

static const Site *symbolize(std::span<const uintptr_t> Frames) {
  const auto &Modules = program().Modules;
  const auto Knowing = std::ranges::find_if(
      Modules, [](const ModuleRecord *Module) { return *Module->Symbolizer; });
  if (Knowing == Modules.end())
    return nullptr;
  std::string Command = shellWord((*Knowing)->Symbolizer);
  for (const uintptr_t Address : Frames) {
    Dl_info Symbol;
    link_map *Object = nullptr;
    if (!Address ||
        !dladdr1(std::bit_cast<void *>(Address), &Symbol,
                 reinterpret_cast<void **>(&Object), RTLD_DL_LINKMAP))
      continue;
    const std::string File =
        *Object->l_name ? Object->l_name : text("/proc/", getpid(), "/exe");
    if (!File.starts_with("/lib/") && !File.starts_with("/usr/lib/"))
      Command += text(" ", shellWord(File), " ", Address - Object->l_addr);
  }
  // NOLINTNEXTLINE(bugprone-command-processor): every word is quoted.
  FILE *Lines = popen((Command + " </dev/null 2>/dev/null").c_str(), "r");
  if (!Lines)
    return nullptr;
  const Site *Found = nullptr;
  for (char Line[8192]; !Found && std::fgets(Line, sizeof Line, Lines);)
    Found = siteOf(Line);
  pclose(Lines);
  return Found;
}

const Site *CallStack::site() const {
  static std::mutex Lock;
  static auto &Known = *new std::map<CallStack, const Site *>;
  const std::scoped_lock Guard(Lock);
  const auto [Entry, IsNew] = Known.try_emplace(*this);
  if (IsNew && Frames[0])
    Entry->second = symbolize(Frames);
  return Entry->second;
}

} // namespace warptidy::emulator
