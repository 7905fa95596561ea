#include "frontend/Toolchain.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warptidy {
namespace {

struct SystemLibraries {
  explicit SystemLibraries(Arguments Given) : Flags(std::move(Given)) {
    Arguments Probe = Flags;
    Probe.emplace_back("-xc++");
    if (const auto Plain =
            expectedToOptional(invocationFor(Probe, "/dev/null")))
      for (const auto &Folder : (*Plain)->getHeaderSearchOpts().UserEntries)
        Folders.push_back(Folder.Path);
  }

  /// Empty if no folder holds it.
  std::string textOf(StringRef Header) const {
    for (const std::string &Folder : Folders)
      if (auto Text = expectedToOptional(readText(joinPath(Folder, Header))))
        return std::move(*Text);
    return "";
  }

  /// The emulator's runtime needs the C++ library that it was compiled with.
  bool areRecent() const {
    const std::string Settings = textOf("bits/c++config.h");
    StringRef Value =
        StringRef(Settings).split("#define _GLIBCXX_RELEASE ").second;
    unsigned Release = 0;
    return !Value.consumeInteger(10, Release) && Release >= _GLIBCXX_RELEASE;
  }

  Arguments Flags;
  std::vector<std::string> Folders, RunPath;
};

SystemLibraries chooseLibraries() {
  SystemLibraries Usual({});
  const std::string Carried = dataPath("sysroot"),
                    CarriedGcc = "--gcc-toolchain=" + dataPath("gcc");
  if (!sys::fs::is_directory(Carried))
    return Usual;
  if (Usual.textOf("errno.h").empty())
    return SystemLibraries({"--sysroot=" + Carried, CarriedGcc});
  // On a cluster, a module puts a newer GCC on the path than the system's.
  if (const ErrorOr<std::string> Gcc = sys::findProgramByName("g++")) {
    const std::string Prefix =
        sys::path::parent_path(sys::path::parent_path(canonicalPath(*Gcc)))
            .str();
    // Clang would otherwise take half of the C library that conda's GCC has.
    if (Prefix != "/usr")
      if (SystemLibraries Loaded({"--gcc-toolchain=" + Prefix, "--sysroot=/"});
          Loaded.areRecent()) {
        Loaded.RunPath = {Prefix + "/lib64", Prefix + "/lib"};
        return Loaded;
      }
  }
  return Usual.areRecent() ? Usual : SystemLibraries({CarriedGcc});
}

const SystemLibraries &systemLibraries() {
  static const SystemLibraries Chosen = chooseLibraries();
  return Chosen;
}

} // namespace

std::string toolPath(StringRef Name) { return dataPath("llvm/bin/" + Name); }

const Arguments &systemFlags() { return systemLibraries().Flags; }

const std::vector<std::string> &systemRunPath() {
  return systemLibraries().RunPath;
}

const std::vector<std::string> &systemIncludeFolders() {
  return systemLibraries().Folders;
}

} // namespace warptidy
