#include "pipeline/unit/EditLayout.h"
#include "frontend/Dependencies.h"

using namespace clang;
using namespace llvm;

namespace warptidy {

/// Bytes of whole files that are formatted before excerpts take their place.
static constexpr size_t MaxWholeText = 1 << 20;

Excerpt EditLayout::textAround(ArrayRef<Edit> Edits, StyledFile &File) const {
  const auto Buffer = SM.getFileManager().getOptionalFileRef(Edits[0].File);
  const StringRef Text = SM.getBufferData(SM.translateFile(*Buffer));
  // A style may derive some of its rules from the rest of the file.
  if (File.Read < MaxWholeText) {
    File.Read += Text.size();
    Excerpt Whole;
    Whole.append(Text, 0, Text.size());
    return Whole;
  }
  if (!File.Parts)
    File.Parts.emplace(Text);
  return File.Parts->around(Edits);
}

void EditLayout::restyle(std::vector<Edit> &Edits, StyledFile &File) const {
  const std::string Path = Edits.front().File;
  const Excerpt Part = textAround(Edits, File);
  tooling::Replacements Plain;
  for (const Edit &Each : Edits)
    if (const auto Offset = Part.fromFile(Each.Offset, Each.Length);
        !Offset ||
        errorToBool(Plain.add({Path, *Offset, Each.Length, Each.Text})))
      return;
  const auto Styled = expectedToOptional(
      format::formatReplacements(Part.Text, Plain, *File.Style));
  if (!Styled)
    return;
  std::vector<Edit> Result;
  for (const tooling::Replacement &Each : *Styled) {
    const auto Offset = Part.toFile(Each.getOffset(), Each.getLength());
    if (!Offset)
      return;
    Result.push_back(
        {Path, *Offset, Each.getLength(), Each.getReplacementText().str()});
  }
  Edits = std::move(Result);
}

void EditLayout::apply(std::vector<Edit> &Edits) {
  if (Edits.empty() || !all_equal(map_range(Edits, [](const Edit &Each) {
        return StringRef(Each.File);
      })))
    return;
  const auto [Known, IsNew] = Files.try_emplace(Edits.front().File);
  StyledFile &File = Known->second;
  // Given a header's text, this would parse all of it in search of Objective-C.
  if (IsNew)
    File.Style = expectedToOptional(format::getStyle(
        "file", Known->first, "none", "", recordingFileSystem().get()));
  if (!File.Style || File.Style->DisableFormat)
    return;
  if (Edits != LastGiven) {
    LastStyled = LastGiven = Edits;
    restyle(LastStyled, File);
  }
  Edits = LastStyled;
}

} // namespace warptidy
