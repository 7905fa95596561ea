#include "pipeline/unit/Placer.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warptidy {
const std::string &Placer::pathOf(FileID File) {
  auto [Entry, IsNew] = Paths.try_emplace(File);
  if (IsNew)
    if (const OptionalFileEntryRef OnDisk = SM.getFileEntryRefForID(File))
      Entry->second = canonicalPath(OnDisk->getName());
  return Entry->second;
}

Place Placer::place(SourceLocation Loc) {
  const auto [File, Offset] = SM.getDecomposedLoc(SM.getFileLoc(Loc));
  if (File.isInvalid() || pathOf(File).empty())
    return {pathOf(SM.getMainFileID()), 1, 1, 0};
  return {pathOf(File), SM.getLineNumber(File, Offset),
          SM.getColumnNumber(File, Offset), Offset};
}

std::vector<PlacedMessage> Placer::macroNotes(SourceLocation Loc) {
  std::vector<PlacedMessage> Notes;
  for (; Loc.isMacroID(); Loc = SM.getImmediateMacroCallerLoc(Loc)) {
    const SourceLocation Spelling = SM.getSpellingLoc(Loc);
    if (SM.isMacroArgExpansion(Loc) || SM.isInSystemHeader(Spelling) ||
        pathOf(SM.getFileID(Spelling)).empty())
      continue;
    const StringRef Macro =
        Lexer::getImmediateMacroNameForDiagnostics(Loc, SM, Language);
    Notes.insert(Notes.begin(), {place(Spelling),
                                 "expanded from macro '" + Macro.str() + "'"});
  }
  return Notes;
}

bool Placer::addEdits(ArrayRef<FixItHint> Hints, std::vector<Edit> &Edits) {
  for (const FixItHint &Hint : Hints) {
    const CharSourceRange Range =
        Lexer::makeFileCharRange(Hint.RemoveRange, SM, Language);
    if (Range.isInvalid() || SM.isInSystemHeader(Range.getBegin()))
      return false;
    const auto [File, Offset] = SM.getDecomposedLoc(Range.getBegin());
    if (pathOf(File).empty())
      return false;
    const StringRef Text =
        Hint.InsertFromRange.isValid()
            ? Lexer::getSourceText(Hint.InsertFromRange, SM, Language)
            : StringRef(Hint.CodeToInsert);
    Edits.insert(Hint.BeforePreviousInsertions ? Edits.begin() : Edits.end(),
                 {pathOf(File), Offset,
                  SM.getFileOffset(Range.getEnd()) - Offset, Text.str()});
  }
  return true;
}

ReportedFinding Placer::place(StringRef Check, const Finding &Found) {
  ReportedFinding Placed{
      Check.str(),
      Found.Level,
      place(Found.Loc),
      Found.Function,
      Found.Message,
      macroNotes(Found.Loc),
      {{}, {}, Found.Fix.Description, Found.Fix.Safe, Found.Fix.Ground}};
  Placed.Claims = Found.Claims;
  Placed.IsRoutine = Found.IsRoutine;
  for (const SourceRange Site : Found.Sites)
    Placed.Sites.emplace_back(place(Site.getBegin()), place(Site.getEnd()));
  for (const auto &[One, Other] : Found.Races)
    Placed.Races.insert(
        {{place(One.Loc), One.Message}, {place(Other.Loc), Other.Message}});
  for (const Note &Detail : Found.Notes)
    Placed.Notes.push_back(
        {place(Detail.Loc.isValid() ? Detail.Loc : Found.Loc), Detail.Message});
  if (!addEdits(Found.Fix.Edits, Placed.Fix.Edits) ||
      !addEdits(Found.Fix.Support, Placed.Fix.Support))
    Placed.Fix.withdraw("it would change a macro's expansion or a library");
  Layout.apply(Placed.Fix.Edits);
  return Placed;
}

} // namespace warptidy
