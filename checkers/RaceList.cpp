#include "checkers/RaceList.h"
#include "analysis/Syntax.h"
#include "checkers/Wording.h"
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

/// The call that leads to \p Made from the innermost function that also leads
/// to
/// \p Other; null if \p Made lies in that function.
static const Expr *partingCall(const Access &Made, const Access &Other) {
  llvm::SmallPtrSet<const Expr *, 8> Shared;
  for (const CallSite *Each = Other.At.Stack; Each; Each = Each->Caller)
    Shared.insert(Each->Call);
  const Expr *Parting = nullptr;
  for (const CallSite *Each = Made.At.Stack; Each; Each = Each->Caller)
    if (!Shared.contains(Each->Call))
      Parting = Each->Call;
  return Parting;
}

static Note describe(const Access &Made, const Access &Other) {
  const ASTContext &AST = Made.At.Stack->Callee->getASTContext();
  Note Described{locationOf(Made),
                 verb(Made).str() + " " + textOf(*Made.At.Where, AST)};
  if (const Expr *Call = partingCall(Made, Other))
    Described.Message += " in " + textOf(*Call, AST);
  return Described;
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
                                                ArrayRef<KernelRun> Runs) {
  const SourceManager &Sources =
      First.Later->At.Stack->Callee->getASTContext().getSourceManager();
  const auto PlaceOf = [&](const Race &Fault) {
    return Sources.getFileLoc(locationOf(*Fault.Later));
  };
  SmallVector<const Race *> Races;
  for (const RaceGroup &Group : groupByBarrier(Runs)) {
    if (PlaceOf(*Group.Races.front()) != PlaceOf(First))
      continue;
    append_range(Races, Group.Races);
    for (const Race &Each : Group.Run->Races)
      if (Each.Is == Race::WithinWarp &&
          any_of(Group.Races,
                 [&](const Race *Cause) { return cures(*Cause, Each); }))
        Races.push_back(&Each);
  }
  return Races;
}

void listRaces(Finding &Found, const RaceGroup &Group,
               ArrayRef<KernelRun> Runs) {
  const Race &First = *Group.Races.front();
  SmallVector<const Race *> Races = First.Is == Race::WithinWarp
                                        ? racesInFunctionOf(First, Runs)
                                        : racesAtPlaceOf(First, Runs);
  append_range(Races, Group.Races);
  // Instantiations repeat a race, and a loop has it in either order.
  using Side = std::pair<SourceLocation, std::string>;
  std::set<std::pair<Side, Side>> Seen;
  for (const Race *Each : Races) {
    const Note Earlier = describe(*Each->Earlier, *Each->Later),
               Later = describe(*Each->Later, *Each->Earlier);
    Seen.insert(std::minmax(
        {Side{Earlier.Loc, Earlier.Message}, Side{Later.Loc, Later.Message}}));
  }
  for (const auto &[One, Other] : Seen)
    Found.Races.emplace_back(Note{One.first, One.second},
                             Note{Other.first, Other.second});
}

} // namespace warptidy
