#include "driver/Inputs.h"
#include "analysis/FileKind.h"
#include "driver/Drafts.h"
#include "driver/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {

static Error refusal(StringRef Option, StringRef File, StringRef What) {
  return createStringError(Option + " would replace '" + File + "', which is " +
                           What + "; name another file");
}

static bool isNamedLike(StringRef File, function_ref<bool(StringRef)> Kind) {
  return Kind(File) || Kind(targetOfLinks(File));
}

static bool isBuildFile(StringRef File) {
  return is_contained({"Makefile", "makefile", "GNUmakefile", "CMakeLists.txt",
                       "compile_commands.json", ".clang-tidy", ".clang-format",
                       "_clang-format"},
                      sys::path::filename(File)) ||
         is_contained({".mk", ".cmake"}, sys::path::extension(File));
}

Error requireNoSource(StringRef Option, StringRef File) {
  if (isNamedLike(
          File, [](StringRef Name) { return kindOf(Name) != FileKind::Other; }))
    return createStringError(Option + " does not write '" + File +
                             "', which is named like a source file");
  return Error::success();
}

Error requireNoInput(StringRef Option, StringRef File, unsigned OwnReadings) {
  if (Error Wrong = requireNoSource(Option, File))
    return Wrong;
  if (timesRead(File) > OwnReadings)
    return refusal(Option, File, "an input of this run");
  if (sys::fs::exists(File) && isNamedLike(File, isBuildFile))
    return refusal(Option, File, "part of a project's build");
  return Error::success();
}

} // namespace warptidy
