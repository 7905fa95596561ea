#include "confirm/ProgramFolder.h"
#include "confirm/Jobs.h"
#include "support/Files.h"
#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace warptidy {

/// Mirrors the absolute path \p Named below \p Root.
static void mirror(const std::string &Named, const std::string &Root) {
  const fs::path Copy = Root + Named;
  // Most arguments are no paths, and may be too long for one.
  std::error_code IsNoPath;
  if (!fs::is_directory(fs::path(Named).parent_path(), IsNoPath) ||
      fs::exists(Copy, IsNoPath))
    return;
  fs::create_directories(Copy.parent_path());
  if (fs::is_regular_file(Named, IsNoPath))
    fs::copy_file(Named, Copy);
  else if (fs::is_directory(Named, IsNoPath))
    fs::create_directory_symlink(Named, Copy);
}

Expected<std::string> makeProgramFolder(const std::string &Root,
                                        ArrayRef<std::string> Arguments) {
  // It lies as deep as the user's, for paths that start with "..".
  const std::string Here = canonicalPath(".");
  if (Error Failure = guarded([&] {
        fs::create_directories(Root + Here);
        for (const StringRef Word : Arguments)
          for (const StringRef Path : {Word, Word.split('=').second})
            if (!Path.empty() && !Path.starts_with("/"))
              mirror(absolutePath(Path, Here), Root);
      }))
    return Failure;
  return Root + Here;
}

} // namespace warptidy
