// The uses of a reference that the parse has not seen.

#include "rewriters/TextureConverter.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warptidy {

/// Under a false `#if` and in a macro that is not used, there are only words.
void TextureConverter::convertUnseen(
    const VarDecl &Reference, const llvm::DenseSet<SourceLocation> &Resolved) {
  for (const FileID File : Files.userFiles()) {
    const FileOutline &Outline = Files.of(File);
    const auto PlaceOf = [&](StringRef Word) {
      return Sources.getComposedLoc(File, Outline.offsetOf(Word));
    };
    const auto Convert = [&](Words Text) {
      for (const auto [Index, Word] : llvm::enumerate(Text))
        if (Word == Reference.getName() && !Resolved.contains(PlaceOf(Word)) &&
            !convertWords(Reference, Text, Index, PlaceOf))
          refuse(PlaceOf(Word), "'" + Word +
                                    "' is also named in code that this build "
                                    "leaves out or cannot parse");
    };
    Convert(Outline.code());
    for (const Directive &Line : Outline.directives())
      if (Line.Name == "define" && !Line.Operands.empty() &&
          !llvm::is_contained(Line.parameters(), Reference.getName()))
        Convert(Line.body());
  }
}

bool TextureConverter::convertWords(
    const VarDecl &Reference, Words Text, size_t At,
    llvm::function_ref<SourceLocation(StringRef)> PlaceOf) {
  static const llvm::Regex Fetch("^tex([123]D|Cubemap)(fetch|Layered)?$"),
      Store("^surf([123]D|Cubemap)(Layered)?(read|write)$");
  size_t Open = At;
  unsigned Position = 0;
  for (int Depth = 0; Open > 0 && Depth >= 0;) {
    const StringRef Word = Text[--Open];
    Depth += (Word == ")") - (Word == "(");
    Position += Depth == 0 && Word == ",";
  }
  if (Open == 0 || At + 2 > Text.size() ||
      !llvm::is_contained({"(", ","}, Text[At - 1]) ||
      !llvm::is_contained({")", ","}, Text[At + 1]))
    return false;
  const StringRef Callee = Text[Open - 1], Method = methodFor(Callee);
  const auto ReplaceCallee = [&](const Twine &Name) {
    replace(PlaceOf(Callee), PlaceOf(Callee).getLocWithOffset(Callee.size()),
            Name);
  };
  if (!Method.empty() && Position == placeOfReference(Method)) {
    ReplaceCallee(Reference.getName() + Suffix + "." + Method);
    dropArgument(PlaceOf(Text[At]),
                 PlaceOf(Text[At]).getLocWithOffset(Text[At].size()));
    return true;
  }
  if (!isTexture(Reference.getType()))
    return Store.match(Callee);
  if (Position != 0 || !Fetch.match(Callee))
    return false;
  ReplaceCallee(Callee + "<" + resultOf(Reference.getType(), &Reference) + ">");
  return true;
}

} // namespace warptidy
