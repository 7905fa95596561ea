#include "pipeline/fix/Output.h"
#include "support/Drafts.h"
#include "support/TemporaryFolder.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warptidy {

Error replaceFiles(const FileTexts &Originals, const FileTexts &Texts) {
  // One repair may span a header and a source.
  Drafts Together;
  for (const auto &[File, Text] : Texts) {
    if (!Originals.at(File).empty() || sys::fs::exists(File)) {
      Expected<std::unique_ptr<MemoryBuffer>> OnDisk = readBuffer(File);
      if (!OnDisk)
        return OnDisk.takeError();
      if ((*OnDisk)->getBuffer() != Originals.at(File))
        return cannotWrite(File, "it changed during the run");
    }
    if (Error Failure = Together.add(File, Text))
      return Failure;
  }
  return Together.commit();
}

Error printDiff(const FileTexts &Texts) {
  const ErrorOr<std::string> Diff = sys::findProgramByName("diff");
  if (!Diff)
    return createStringError("--diff needs the program 'diff'");
  Expected<TemporaryFolder> Scratch = TemporaryFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  for (const auto &[File, Text] : Texts) {
    const std::string Repaired = Scratch->newPath("repaired");
    if (Error Failure = writeFile(Repaired, Text))
      return Failure;
    // The tab tells `patch` where a name with spaces ends.
    std::string Name = StringRef(displayPath(File)).ltrim('/').str();
    if (is_contained(Name, ' '))
      Name += '\t';
    const bool IsNew = !sys::fs::exists(File);
    const std::string Old = IsNew ? "/dev/null" : File;
    if (sys::ExecuteAndWait(*Diff, {"diff", "--text", "--unified",
                                    "--label=" + (IsNew ? Old : "a/" + Name),
                                    "--label=b/" + Name, Old, Repaired}) != 1)
      return createStringError("'diff' failed on '" + displayPath(File) + "'");
  }
  return Error::success();
}

} // namespace warptidy
