// The edits of a conversion, and the first obstacle to it.

#include "rewriters/RemovedRepair.h"
#include "rewriters/TextureConverter.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace warptidy {

void TextureConverter::refuse(SourceLocation Loc, const Twine &Why) {
  if (!Obstacle.empty())
    return;
  Loc = Sources.getFileLoc(Loc);
  Obstacle = (Why + " (" + llvm::sys::path::filename(Sources.getFilename(Loc)) +
              ":" + Twine(Sources.getSpellingLineNumber(Loc)) + ")")
                 .str();
}

/// A macro or a template may lead to one place several times.
void TextureConverter::replace(SourceLocation Begin, SourceLocation End,
                               const Twine &Text) {
  const auto [Known, IsNew] =
      Changes.try_emplace(Begin, Change{End, Text.str()});
  if (Known->second.End != End || Known->second.Text != Text.str())
    refuse(Begin, "the same text serves references of different kinds");
}

std::string &TextureConverter::textBefore(SourceLocation Loc) {
  return Changes.try_emplace(Loc, Change{Loc, ""}).first->second.Before;
}

CharSourceRange TextureConverter::rangeOf(SourceRange Tokens) {
  const CharSourceRange Range = spellingOf(Tokens, AST);
  if (Range.isInvalid())
    refuse(Tokens.getBegin(), "a macro puts a use together");
  return Range;
}

void TextureConverter::replace(SourceRange Tokens, const Twine &Text) {
  if (const CharSourceRange Range = rangeOf(Tokens); Range.isValid())
    replace(Range.getBegin(), Range.getEnd(), Text);
}

StringRef TextureConverter::textOf(CharSourceRange Range) const {
  return Range.isValid() ? Editor.between(Range.getBegin(), Range.getEnd())
                         : "";
}

void TextureConverter::dropArgument(SourceLocation Begin, SourceLocation End) {
  const StringRef Behind = Sources.getCharacterData(End);
  StringRef Rest = Behind.ltrim();
  if (!Rest.consume_front(",") && !Rest.starts_with(")"))
    return refuse(Begin, "a comment lies among the arguments");
  replace(Begin, End.getLocWithOffset(Behind.size() - Rest.ltrim().size()), "");
}

} // namespace warptidy
