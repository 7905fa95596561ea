#include "rewriters/Wait.h"
#include "analysis/Syntax.h"
#include "analysis/models/Intrinsics.h"

using namespace clang;

namespace warptidy {

bool isPlainBarrier(const Stmt &S, const FunctionDecl &Function) {
  const auto *E = dyn_cast<Expr>(&S);
  const auto *Call =
      E ? dyn_cast<CallExpr>(E->IgnoreImplicit()->IgnoreParens()) : nullptr;
  if (!Call)
    return false;
  if (const Intrinsic *Row = findIntrinsic(calleeOf(*Call)))
    return Row->Kind == Intrinsic::Barrier && !Call->getNumArgs();
  // In another instantiation, a parameter may be a smaller group.
  const Expr *Group = groupOfBarrier(*Call);
  return Group && !(Function.isTemplateInstantiation() &&
                    isa_and_nonnull<ParmVarDecl>(variableOf(Group)));
}

const Expr *assignedValue(const Stmt &S) {
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return If->getCond();
  const auto *E = dyn_cast<Expr>(&S);
  if (!E)
    return nullptr;
  E = E->IgnoreImplicit();
  const Expr *Right = nullptr;
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    Right = Binary->isAssignmentOp() ? Binary->getRHS() : nullptr;
  else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    Right = Call->isAssignmentOp() ? Call->getArg(1) : nullptr;
  return Right && !isa<InitListExpr>(Right->IgnoreImplicit()) ? Right : nullptr;
}

ArrayRef<MemoryAccess> accessesIn(const KernelTrace &Trace,
                                  const Statement &Executed) {
  const auto Count = [&](unsigned Position) {
    return llvm::partition_point(Trace.Accesses,
                                 [&](const MemoryAccess &Each) {
                                   return Each.Position < Position;
                                 }) -
           Trace.Accesses.begin();
  };
  return ArrayRef(Trace.Accesses)
      .take_front(Count(Executed.End))
      .drop_front(Count(Executed.Position));
}

bool isHoisted(const KernelTrace &Trace, const Statement &Assignment,
               const MemoryAccess &Read) {
  const Expr *Right = assignedValue(*Assignment.At.Where);
  if (!Right || Read.Kind != MemoryAccess::Read ||
      Read.Position < Assignment.Position || Read.Position > Assignment.End)
    return false;
  const Stmt *Where = Read.At.Where;
  for (const CallSite *Call = Read.At.Stack;
       Call && Call != Assignment.At.Stack; Call = Call->Caller)
    Where = Call->Call;
  if (anyPart(Right, [&](const Stmt &Part) { return &Part == Where; }))
    return true;
  // An overloaded operator reads its right side through a reference.
  const auto *Whole = dyn_cast<Expr>(Assignment.At.Where);
  return Whole && Where == Whole->IgnoreImplicit() && Right->isGLValue() &&
         none_of(accessesIn(Trace, Assignment), [&](const MemoryAccess &Write) {
           return Write.Kind != MemoryAccess::Read &&
                  Write.Address == Read.Address;
         });
}

// A statement at position P has a wait before it at P + 1, hoisted reads at
// P + 2 and a wait inside it at P + 3.
static_assert(Event::Spacing > 3);

void insertWaits(KernelTrace &Trace, ArrayRef<Wait> New, bool WholeBlock) {
  if (New.empty())
    return;
  // Each has a ballot of its own.
  std::multimap<Spot::Key, std::pair<Wait::KindTy, Value>> ByPlace;
  for (const Wait &Each : New)
    ByPlace.insert({Each.At.key(),
                    {Each.Kind, Trace.Values.symbol(
                                    {origin::Vote, Trace.Values.freshTag()})}});
  std::vector<std::pair<MemoryAccess *, unsigned>> Moves;
  for (const Statement &Executed : Trace.Statements)
    for (const auto &[Kind, Ballot] : llvm::make_second_range(
             llvm::make_range(ByPlace.equal_range(spotOf(Executed).key())))) {
      Sync Added{Executed, WholeBlock ? nullptr : Ballot, WholeBlock};
      Added.Position += Kind == Wait::Before ? 1 : 3;
      if (Kind == Wait::After) {
        Added.Position = Executed.End;
        Added.Path = Executed.After;
      }
      if (Added.Path)
        Trace.Syncs.push_back(Added);
      if (Kind == Wait::Inside)
        for (const MemoryAccess &Read : accessesIn(Trace, Executed))
          if (isHoisted(Trace, Executed, Read))
            Moves.emplace_back(&Trace.Accesses[&Read - Trace.Accesses.data()],
                               Executed.Position + 2);
    }
  for (const auto &[Read, Position] : Moves)
    Read->Position = Position;
  const auto InOrder = [](const Event &A, const Event &B) {
    return A.Position < B.Position;
  };
  llvm::sort(Trace.Syncs, InOrder);
  if (!Moves.empty())
    llvm::sort(Trace.Accesses, InOrder);
}

} // namespace warptidy
