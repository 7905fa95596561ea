#include "rewriters/Support.h"
#include "rewriters/Definitions.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace warptidy {

static bool isAtFileScope(SourceLocation Loc, const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  // decls() would load all of a precompiled header.
  return llvm::none_of(
      AST.getTranslationUnitDecl()->noload_decls(), [&](const Decl *Each) {
        if (Each->getSourceRange().isInvalid())
          return false;
        const CharSourceRange Range =
            Sources.getExpansionRange(Each->getSourceRange());
        return Sources.isBeforeInTranslationUnit(Range.getBegin(), Loc) &&
               !Sources.isBeforeInTranslationUnit(Range.getEnd(), Loc);
      });
}

/// The same for all uses that follow the file's opening includes.
static SourceLocation placeBefore(SourceLocation Use, const ASTContext &AST,
                                  Outlines &Files) {
  const SourceManager &Sources = AST.getSourceManager();
  const auto [File, UseOffset] = Sources.getDecomposedLoc(Use);
  const FileOutline &Outline = Files.of(File);
  SmallVector<unsigned> Places{Outline.top()};
  for (const Directive &Line : Outline.directives())
    if (Line.Name == "include" && Line.End <= UseOffset &&
        Outline.codeBetween(0, Line.Begin).empty() &&
        Outline.conditionsAt(Line.Begin).empty())
      Places.push_back(Line.End);
  for (const unsigned Offset : llvm::reverse(Places))
    if (const SourceLocation Place = Sources.getComposedLoc(File, Offset);
        isAtFileScope(Place, AST))
      return Place;
  return {};
}

bool hasPlaceForSupport(SourceLocation Use, const ASTContext &AST,
                        Outlines &Files) {
  return placeBefore(Use, AST, Files).isValid();
}

bool isProvidedBefore(SourceLocation Use, StringRef Guard,
                      llvm::function_ref<bool(const Directive &)> Test,
                      const ASTContext &AST, Outlines &Files) {
  const FileOutline &Outline = Files.around(Use);
  const unsigned Offset = AST.getSourceManager().getFileOffset(Use);
  const auto AroundUse = Outline.conditionsAt(Offset);
  const auto Holds = [&](const Directive *Condition) {
    return llvm::is_contained(AroundUse, Condition) ||
           (Condition->Name == "ifndef" &&
            llvm::is_contained(Condition->Operands, Guard));
  };
  return llvm::any_of(Outline.directives(), [&](const Directive &Line) {
    return Line.End <= Offset && Test(Line) &&
           llvm::all_of(Outline.conditionsAt(Line.Begin), Holds);
  });
}

void addSupport(Repair &Fix, SourceLocation Use, StringRef Lines,
                const ASTContext &AST, Outlines &Files) {
  const SourceManager &Sources = AST.getSourceManager();
  SourceLocation Place = placeBefore(Use, AST, Files);
  if (Place.isInvalid())
    Fix.assume("no other file includes '" +
               llvm::sys::path::filename(Sources.getFilename(Use)) + "'");
  while (Place.isInvalid()) {
    Use = Sources.getIncludeLoc(Sources.getFileID(Use));
    if (Use.isInvalid() || Sources.isInSystemHeader(Use)) {
      Fix = Repair::none("there is no place for the definitions that it needs");
      return;
    }
    Place = placeBefore(Use, AST, Files);
  }
  const auto [File, Offset] = Sources.getDecomposedLoc(Place);
  const StringRef Text = Sources.getBufferData(File);
  const StringRef Before = Text.take_front(Offset).rtrim(" \t");
  const bool StartsLine =
      Before.empty() || Before.ends_with("\n") || Before == "\xEF\xBB\xBF";
  const bool BlankAfter = Text.substr(Offset).ltrim('\r').starts_with("\n");
  Fix.Support.push_back(FixItHint::CreateInsertion(
      Place, (BlankAfter || !StartsLine ? "\n" : "") + Lines.str() +
                 (BlankAfter ? "" : "\n")));
}

bool hasDefinition(SourceLocation Use, StringRef Name, const ASTContext &AST,
                   Outlines &Files) {
  const Definition &Wanted = definitionOf(Name);
  const auto Provides = [&](const Directive &Line) {
    return Line.defines(Wanted.Guard) ||
           (llvm::sys::path::filename(Line.includedName()) == Wanted.Header &&
            AST.Idents.get(Wanted.Guard).hadMacroDefinition());
  };
  return isProvidedBefore(Use, Wanted.Guard, Provides, AST, Files);
}

void provide(Repair &Fix, SourceLocation Use, StringRef Name,
             const ASTContext &AST, Outlines &Files) {
  if (Fix.exists() && !hasDefinition(Use, Name, AST, Files))
    addSupport(Fix, Use, definitionOf(Name).text(), AST, Files);
}

} // namespace warptidy
