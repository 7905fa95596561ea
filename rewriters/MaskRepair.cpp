#include "rewriters/MaskRepair.h"
#include "analysis/Syntax.h"
#include "rewriters/LaneMasks.h"
#include "rewriters/PtxMasks.h"
#include "rewriters/Signatures.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

static constexpr llvm::StringLiteral Unnameable =
    "the lanes that make this call cannot be named here";

/// Empty if \p Call can be repaired.
static std::string obstacleTo(const MasklessCall &Call, Draft &Work,
                              LaneMasks &Masks) {
  const FunctionDecl &Function = *Call.Function;
  if (Function.isDependentContext() ||
      (!Function.hasAttr<CUDAGlobalAttr>() &&
       Work.Code.Calls.callsOf(Function).empty()))
    return "no kernel here calls it, so its lanes are not known";
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(Call.Where)) {
    if (!canMaskPtx(*Asm, Function.getASTContext(), Work.Editor))
      return "the PTX is put together by macros, or branches by itself";
  } else if (const auto &Written = *cast<CallExpr>(Call.Where);
             Written.getBeginLoc().isMacroID() ||
             Written.getRParenLoc().isMacroID()) {
    return "the call is written in a macro";
  }
  return Masks.at({Call.Where, &Function}) ? "" : Unnameable.str();
}

/// \p IsPart says that the function has further calls.
static std::vector<Repair> repairTogether(const UnitAnalysis &Unit,
                                          ArrayRef<MasklessCall> Calls,
                                          bool IsPart) {
  const FunctionDecl &Function = *Calls.front().Function;
  Draft Work(Unit, Function);
  LaneMasks Masks(Work);
  const std::string Barred =
      toString(Work.allowWaitIn(Function, Divergent::BetweenWarps));
  std::vector<std::string> Obstacles;
  for (const MasklessCall &Call : Calls) {
    if (!Obstacles
             .emplace_back(Barred.empty() ? obstacleTo(Call, Work, Masks)
                                          : Barred)
             .empty())
      continue;
    const std::string Mask =
        Masks.spell(*Masks.at({Call.Where, Call.Function}));
    if (const auto *Asm = dyn_cast<GCCAsmStmt>(Call.Where)) {
      maskPtx(*Asm, Mask, Function.getASTContext(), Work.Editor);
      continue;
    }
    const auto &Written = *cast<CallExpr>(Call.Where);
    Work.Editor.replace(Work.Editor.rangeOf(*Written.getCallee()),
                        Call.Successor);
    prependArgument(Written, Mask, Work.Editor);
  }
  const std::string Action = "give the shuffles and votes of " +
                             quoted(Function) +
                             " the mask of the lanes that are there";
  const Repair Whole = IsPart ? Work.finishLocal(Action) : Work.finish(Action);
  std::vector<Repair> Repairs;
  Repairs.reserve(Obstacles.size());
  for (const std::string &Why : Obstacles)
    Repairs.push_back(Why.empty() ? Whole : Repair::none(Why));
  return Repairs;
}

std::vector<Repair> repairMaskless(const UnitAnalysis &Unit,
                                   ArrayRef<MasklessCall> Calls) {
  // Each finding carries the edits for all calls of its repair.
  constexpr size_t MostInOneRepair = 128, MostInPart = 32;
  if (Calls.size() <= MostInOneRepair)
    return repairTogether(Unit, Calls, /*IsPart=*/false);
  std::vector<Repair> Repairs;
  for (size_t First = 0; First < Calls.size(); First += MostInPart)
    std::ranges::move(
        repairTogether(Unit, Calls.drop_front(First).take_front(MostInPart),
                       /*IsPart=*/true),
        std::back_inserter(Repairs));
  return Repairs;
}

/// Whether the caller's mask would suit \p Call: all lanes that enter its
/// function make it.
static bool onlyPassesOn(const ParmVarDecl &Parameter, Spot Call,
                         Convergence &Code) {
  const StatementFacts Facts = Code.Levels.at(Call);
  return std::max(Facts.Control, Facts.Returned) < Divergent::BetweenLanes &&
         Code.Levels.isNeverChanged(Parameter, *Call.Function);
}

Repair repairMask(const UnitAnalysis &Unit, const BadMask &Fault) {
  if (Fault.Kind == BadMask::ReadsAbsent)
    return Repair::none("what the absent lanes should contribute is the "
                        "program's choice");
  // Follow the mask out through the helpers that only pass it on.
  const auto *Call = dyn_cast<CallExpr>(Fault.Call->At.Where);
  const CallSite *Frame = Fault.Call->At.Stack;
  unsigned Index = 0;
  for (; Call && Index < Call->getNumArgs() && Frame->Call &&
         Fault.Kind != BadMask::IsData;
       Frame = Frame->Caller) {
    const auto *Name =
        dyn_cast<DeclRefExpr>(Call->getArg(Index)->IgnoreParenImpCasts());
    const auto *Parameter =
        Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
    if (!Parameter || isa<CXXOperatorCallExpr>(Frame->Call) ||
        !onlyPassesOn(*Parameter, {Call, Frame->Callee}, Unit.convergence()))
      break;
    Index = Parameter->getFunctionScopeIndex();
    Call = dyn_cast<CallExpr>(Frame->Call);
  }
  if (!Call || Index >= Call->getNumArgs() || Call->getBeginLoc().isMacroID())
    return Repair::none("the mask is not an argument that is written out");

  const FunctionDecl &Function = *Frame->Callee;
  Draft Work(Unit, Function);
  SourceEditor &Editor = Work.Editor;
  LaneMasks Masks(Work);
  if (llvm::Error Obstacle =
          Work.allowWaitIn(Function, Divergent::BetweenWarps))
    return Repair::none(toString(std::move(Obstacle)));
  const Lanes *Present = Masks.at({Call, &Function});
  const Expr *Mask = Call->getArg(Index);
  const bool Omitted = isa<CXXDefaultArgExpr>(Mask);
  if (!Present ||
      (Omitted ? Index && isa<CXXDefaultArgExpr>(Call->getArg(Index - 1))
               : Editor.rangeOf(*Mask).isInvalid()))
    return Repair::none(Unnameable.str());

  if (Fault.Kind == BadMask::IsData) {
    // Only a shuffle without its width has room for one more argument.
    if (!isa<CXXDefaultArgExpr>(Call->getArg(Call->getNumArgs() - 1)))
      return Repair::none("which argument is meant for which is not plain");
    prependArgument(*Call, Masks.spell(*Present), Editor);
    Work.assume("the mask was left out");
    return Work.finishLocal("put the mask before the other arguments");
  }
  std::string Text = Masks.spell(*Present);
  // A narrower mask may part the warp on purpose.
  const bool IsFull = isFullMask(*Mask, Function.getASTContext()) &&
                      !anyPart(Mask, [](const Stmt &Part) {
                        return isa<SubstNonTypeTemplateParmExpr>(Part);
                      });
  if (Fault.Kind == BadMask::OmitsCaller)
    Work.assume("the lanes that the mask left out are meant to take part");
  else if (!IsFull && !Omitted &&
           (Fault.Kind == BadMask::NamesAbsent ||
            Fault.Kind == BadMask::NamesPasser))
    Text = "(" + Editor.textOf(*Mask).str() + ") & " + Text;
  else if (!IsFull && Omitted)
    return Repair::none("the default mask names only some lanes");
  if (Omitted)
    Editor.insertAt(Call->getRParenLoc(), (Index ? ", " : "") + Text);
  else
    Editor.replace(Editor.rangeOf(*Mask), Text);
  return Work.finishLocal("name the lanes that are there");
}

} // namespace warptidy
