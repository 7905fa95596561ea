// When a region may be split: what its text, its waits and its accesses allow.

#include "analysis/Syntax.h"
#include "analysis/convergence/SourceWords.h"
#include "analysis/models/Intrinsics.h"
#include "analysis/queries/LostOrder.h"
#include "rewriters/BranchSplit.h"
#include "rewriters/Jumps.h"
#include "rewriters/LaneMasks.h"

using namespace clang;
using llvm::createStringError;
using llvm::Error;

namespace warptidy {

/// Executions of one barrier in the source that are judged in each trace.
static constexpr unsigned MaxExecutions = 3;

/// The text of \p S that belongs to none of its statements or keywords.
static SmallVector<SourceRange> gapsOf(const Stmt &S,
                                       const SourceEditor &Editor) {
  SmallVector<SourceRange> Gaps;
  const auto UpTo = [&](SourceLocation Begin, const Stmt &Next) {
    Gaps.push_back({Begin, Editor.rangeOf(Next).getBegin()});
    return Editor.endOf(Next);
  };
  if (const auto *Block = dyn_cast<CompoundStmt>(&S)) {
    SourceLocation Done = Block->getLBracLoc().getLocWithOffset(1);
    // What stands before a bare semicolon stays under its guard.
    for (const Stmt *Each : Block->body())
      Done = isa<NullStmt>(Each) ? Editor.endOf(*Each) : UpTo(Done, *Each);
    Gaps.push_back({Done, Block->getRBracLoc()});
  } else if (const auto *If = dyn_cast<IfStmt>(&S)) {
    const SourceLocation Done =
        UpTo(If->getRParenLoc().getLocWithOffset(1), *If->getThen());
    if (If->getElse()) {
      Gaps.push_back({Done, If->getElseLoc()});
      UpTo(If->getElseLoc().getLocWithOffset(StringRef("else").size()),
           *If->getElse());
    }
  } else if (const auto *For = dyn_cast<ForStmt>(&S)) {
    UpTo(For->getRParenLoc().getLocWithOffset(1), *For->getBody());
  } else if (const auto *While = dyn_cast<WhileStmt>(&S)) {
    UpTo(While->getRParenLoc().getLocWithOffset(1), *While->getBody());
  }
  return Gaps;
}

/// Such a macro may be a statement in another build, and would lose its guard.
static bool holdsEmptyMacro(const Stmt &S, SourceLocation From,
                            const SourceEditor &Editor, const ASTContext &AST) {
  return llvm::any_of(gapsOf(S, Editor), [&](SourceRange Gap) {
    return Gap.isValid() && Gap.getBegin().isFileID() &&
           Gap.getEnd().isFileID() && From <= Gap.getBegin() &&
           llvm::any_of(tokensOf(Gap, AST), [&](const Token &Each) {
             return Each.getLocation() < Gap.getEnd();
           });
  });
}

Error BranchSplit::checkText() const {
  if (!llvm::all_of(Region.Statements, [&](const Stmt *Each) {
        return Editor.canDeclareBefore(*Each, Function);
      }))
    return createStringError(
        "macros or the layout hide where its statements end");
  const StringRef Text =
      Editor.between(Editor.rangeOf(*Region.Statements.front()).getBegin(),
                     Editor.endOf(*Region.Statements.back()));
  for (const StringRef Line : llvm::split(Text, '\n'))
    if ((Line.ltrim().starts_with("#") && !Line.contains("pragma unroll")) ||
        Line.rtrim().ends_with("\\") || Line.contains("R\""))
      return createStringError(
          "a preprocessor directive lies in the guarded code");
  const SourceLocation Begin =
      Editor.rangeOf(*Region.Statements.front()).getBegin();
  if (anyPart(Region.Left ? Region.Left : Region.Statements.front(),
              [&](const Stmt &Part) {
                return !isa<Expr>(Part) &&
                       (&Part == Region.Left || holdsBarrier(Part) ||
                        jumpsOut(&Part)) &&
                       holdsEmptyMacro(Part, Begin, Editor,
                                       Function.getASTContext());
              }))
    return createStringError("a macro in the guarded code is empty in this "
                             "build, and may be a statement in another");
  return Error::success();
}

/// A lane that used to exit was left out of every mask. At a barrier it is not.
Error BranchSplit::checkWarpWaits() {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const bool IsKernel = Function.hasAttr<CUDAGlobalAttr>();
  LaneMasks Masks(Work);
  const auto WaitsForAbsent = [&](const Stmt &Part,
                                  const FunctionDecl &Instance) {
    if (!Work.Code.Waiting.at(Part).Warp || isBarrier(Part) ||
        !liesIn(Part.getBeginLoc(), Region.range(), Sources))
      return false;
    // Behind the kernel's last barrier, they exit as they did.
    const auto Follows = [&](const Stmt &Other) {
      return (Work.Code.Waiting.at(Other).Barrier ||
              added(Other, Wait::Before) || added(Other, Wait::Inside) ||
              added(Other, Wait::After) ||
              (isLoop(Other) && holdsBarrier(Other))) &&
             !Sources.isBeforeInTranslationUnit(
                 Sources.getExpansionLoc(Other.getEndLoc()),
                 Sources.getExpansionLoc(Part.getBeginLoc()));
    };
    if (IsKernel && !anyPart(Instance.getBody(), Follows)) {
      // Another repair may add a later one.
      Work.noteChangedFlow();
      return false;
    }
    const Lanes *Present = Masks.at({&Part, &Instance});
    const auto *Call = dyn_cast<CallExpr>(&Part);
    const bool IsNamed = Present && Call && findIntrinsic(calleeOf(Part)) &&
                         Call->getNumArgs() &&
                         Masks.isSpelledBy(*Present, *Call->getArg(0));
    const StatementFacts Facts = Work.Code.Levels.at({&Part, &Instance});
    if (Present && Present->Kind != Lanes::WholeWarp)
      return !IsNamed;
    return std::max(Facts.Control, Facts.Returned) == Divergent::BetweenLanes;
  };
  for (const Spot &Body :
       Work.Code.Calls.instancesOf({Function.getBody(), &Function}))
    if (anyPart(Body.Where, [&](const Stmt &Part) {
          return WaitsForAbsent(Part, *Body.Function);
        }))
      return createStringError("the guarded code waits for lanes of its warp, "
                               "which would then be at the barrier");
  return Error::success();
}

Error BranchSplit::checkOrder() {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  LostOrder Worst = LostOrder::None;
  for (const Retraced &Run : Work.Runs.tracesOf(Function)) {
    llvm::DenseMap<const Stmt *, unsigned> Judged;
    for (const Sync &Each : Run.Trace->Syncs)
      if (Each.NeedsAll && firstSplit(Each.Path) &&
          liesIn(Each.At.Where->getBeginLoc(), Region.range(), Sources) &&
          ++Judged[Each.At.Where] <= MaxExecutions)
        Worst = std::max(Worst, orderLostByLifting(*Run.Trace, Each));
  }
  if (Worst == LostOrder::Seen)
    return createStringError(
        "the threads that go past the barrier then touch memory that the "
        "others use behind it, and lifting it would change that order");
  // The runs say nothing of what they have not executed.
  const auto IsUnexplored = [&](const Stmt &Part) {
    const auto *If = dyn_cast<IfStmt>(&Part);
    return If &&
           Sources.isBeforeInTranslationUnit(Region.range().getEnd(),
                                             If->getBeginLoc()) &&
           llvm::any_of(std::array{If->getThen(), If->getElse()},
                        [&](const Stmt *Arm) {
                          return Arm && !Work.Runs.frequency({Arm, &Function});
                        });
  };
  const bool HasOldBarrier =
      llvm::any_of(Region.Statements, [&](const Stmt *Each) {
        return Work.Code.Waiting.in(Each).Barrier;
      });
  if (Worst == LostOrder::Possible ||
      (HasOldBarrier &&
       (anyPart(Function.getBody(), IsUnexplored) ||
        !ConditionalText(Function, Work.Code.Macros).Words.empty())))
    Work.assume("the threads that went past the barrier touch no cell that the "
                "others use behind it");
  return Error::success();
}

} // namespace warptidy
