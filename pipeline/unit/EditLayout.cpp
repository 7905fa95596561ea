#include "pipeline/unit/EditLayout.h"
#include "frontend/Dependencies.h"
#include "clang/Format/Format.h"

using namespace clang;
using namespace llvm;

namespace warptidy {

void applyProjectStyle(std::vector<Edit> &Edits, const SourceManager &SM) {
  if (Edits.empty() ||
      !all_equal(map_range(Edits, [](const Edit &Each) { return Each.File; })))
    return;
  const std::string File = Edits.front().File;
  // Given a header's text, this would parse all of it in search of Objective-C.
  const auto Style = expectedToOptional(
      format::getStyle("file", File, "none", "", recordingFileSystem().get()));
  if (!Style || Style->DisableFormat)
    return;
  const auto Buffer = SM.getFileManager().getOptionalFileRef(File);
  const StringRef Text = SM.getBufferData(SM.translateFile(*Buffer));
  tooling::Replacements Plain;
  for (const Edit &Each : Edits)
    if (errorToBool(Plain.add({File, Each.Offset, Each.Length, Each.Text})))
      return;
  if (const auto Styled =
          expectedToOptional(format::formatReplacements(Text, Plain, *Style))) {
    Edits.clear();
    for (const tooling::Replacement &Each : *Styled)
      Edits.push_back({File, Each.getOffset(), Each.getLength(),
                       Each.getReplacementText().str()});
  }
}

} // namespace warptidy
