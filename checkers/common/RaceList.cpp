#include "checkers/common/RaceList.h"
#include "analysis/Syntax.h"
#include "checkers/common/Wording.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {

/// What a macro's body does is written as the macro's use.
static std::string textOf(const Stmt &Code, const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Code.getSourceRange()), Sources,
      AST.getLangOpts());
  if (Range.isInvalid())
    Range = Sources.getExpansionRange(Code.getSourceRange());
  SmallVector<StringRef> Words;
  for (const StringRef Line : llvm::split(
           Lexer::getSourceText(Range, Sources, AST.getLangOpts()), '\n'))
    llvm::SplitString(Line.split("//").first, Words);
  return llvm::join(Words, " ");
}

/// An access in a helper comes with its calls and its kernel, since another use
/// of the helper is another race.
static Note describe(const MemoryAccess &Access) {
  const ASTContext &AST = Access.At.Stack->Callee->getASTContext();
  Note Described{locationOf(Access),
                 verb(Access).str() + " " + textOf(*Access.At.Where, AST)};
  const CallSite *Frame = Access.At.Stack;
  for (; Frame->Caller; Frame = Frame->Caller)
    if (Frame->Call)
      Described.Message += " in " + textOf(*Frame->Call, AST);
  if (Frame != Access.At.Stack)
    Described.Message += " in " + Frame->Callee->getNameAsString();
  return Described;
}

/// The kernel's own call that leads to \p Access. It tells equal calls apart.
static SourceLocation outermostPlaceOf(const MemoryAccess &Access) {
  SourceLocation Place = locationOf(Access);
  for (const CallSite *Each = Access.At.Stack; Each; Each = Each->Caller)
    if (Each->Call)
      Place = Each->Call->getBeginLoc();
  return Place;
}

/// A function's races inside a warp make one finding for all its runs.
static SmallVector<const Race *> racesInFunctionOf(const Race &First,
                                                   ArrayRef<KernelRun> Runs) {
  const auto FunctionOf = [](const Race &Fault) {
    return writtenAt(*Fault.Later->At.Stack->Callee);
  };
  SmallVector<const Race *> Races;
  for (const KernelRun &Run : Runs)
    for (const RaceGroup &Group : groupLockstep(Run))
      if (FunctionOf(*Group.Races.front()) == FunctionOf(First))
        append_range(Races, Group.Races);
  return Races;
}

/// One place makes one finding for all runs, and the barrier that it asks for
/// would order some races inside a warp too.
static SmallVector<const Race *> racesAtPlaceOf(const Race &First,
                                                ArrayRef<RaceGroup> Groups,
                                                ArrayRef<KernelRun> Runs) {
  const SourceManager &Sources =
      First.Later->At.Stack->Callee->getASTContext().getSourceManager();
  const auto PlaceOf = [&](const Race &Fault) {
    return Sources.getFileLoc(locationOf(*Fault.Later));
  };
  SmallVector<const Race *> Races;
  for (const RaceGroup &Group : Groups) {
    if (PlaceOf(*Group.Races.front()) != PlaceOf(First))
      continue;
    append_range(Races, Group.Races);
    for (const Race &Each : Group.Run->Races)
      if (Each.Kind == Race::WithinWarp &&
          any_of(Group.Races,
                 [&](const Race *Cause) { return cures(*Cause, Each); }))
        Races.push_back(&Each);
  }
  // It also stands for races inside a warp that other runs have at its place.
  for (const KernelRun &Run : Runs)
    for (const Race &Each : Run.Races)
      if (Each.Kind == Race::WithinWarp && PlaceOf(Each) == PlaceOf(First))
        Races.push_back(&Each);
  return Races;
}

void listRaces(Finding &Found, const RaceGroup &Group,
               ArrayRef<RaceGroup> Groups, ArrayRef<KernelRun> Runs) {
  const Race &First = *Group.Races.front();
  SmallVector<const Race *> Races = First.Kind == Race::WithinWarp
                                        ? racesInFunctionOf(First, Runs)
                                        : racesAtPlaceOf(First, Groups, Runs);
  append_range(Races, Group.Races);
  // Instantiations repeat a race, and a loop has it in either order.
  using Side = std::tuple<SourceLocation, std::string, SourceLocation>;
  const auto SideOf = [](const MemoryAccess &Access) {
    const Note Described = describe(Access);
    return Side{Described.Loc, Described.Message, outermostPlaceOf(Access)};
  };
  const auto NoteOf = [](const Side &Each) {
    return Note{std::get<0>(Each), std::get<1>(Each)};
  };
  std::set<std::pair<Side, Side>> Seen;
  for (const Race *Each : Races)
    Seen.insert(std::minmax({SideOf(*Each->Earlier), SideOf(*Each->Later)}));
  for (const auto &[One, Other] : Seen)
    Found.Races.emplace_back(NoteOf(One), NoteOf(Other));
}

} // namespace warptidy
