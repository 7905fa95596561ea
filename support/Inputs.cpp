#include "support/Inputs.h"
#include "support/Drafts.h"
#include "support/FileKind.h"
#include "support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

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

/// Also what warptidy does not read, and the template of a source.
static bool isCodeFile(StringRef File) {
  File.consume_back(".in");
  return kindOf(File) != FileKind::Other || isBuildFile(File) ||
         is_contained({".hip", ".cl", ".ptx", ".txx", ".ixx", ".cppm", ".def",
                       ".cuinc", ".cuf", ".f", ".f90", ".py", ".sh"},
                      StringRef(sys::path::extension(File).lower()));
}

/// JSON or SARIF, HTML, or text with its closing counts. These quote code.
static bool isReport(StringRef Text) {
  return Regex("^(\\{[[:space:]]*\"|<!doctype html>)").match(Text) ||
         Regex("^[0-9]+ findings?.* analysed", Regex::Newline).match(Text);
}

/// It has a directive, an interpreter, a statement or the head of a block.
static bool isCode(StringRef Text) {
  static const Regex Line(
      "^#!|^[ \t]*#(include|define|if|ifdef|ifndef|pragma|cmakedefine)[ \t<\"]|"
      "^[^|]*(;[ \t}]*|\\)[ \t]*\\{)[ \t\r]*(//.*)?$",
      Regex::Newline);
  return !Text.contains('\0') && Line.match(Text);
}

Error requireNoCode(StringRef Option, StringRef File) {
  if (!sys::fs::is_regular_file(File))
    return Error::success();
  // Not through readBuffer, which would make it an input.
  const auto Buffer = MemoryBuffer::getFile(File);
  const StringRef Text = Buffer ? (*Buffer)->getBuffer() : "";
  if (!Text.empty() && !isReport(Text) &&
      (isNamedLike(File, isCodeFile) || isCode(Text)))
    return refusal(Option, File, "source code by its name or its text");
  return Error::success();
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
