#include "analysis/streams/KernelFootprint.h"
#include "analysis/Syntax.h"
#include "analysis/execution/Execute.h"
#include "analysis/queries/Scenario.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

static constexpr size_t MaxUses = 256;

/// The engine keeps what a reference refers to among the thread's variables.
static const Stmt *useOfReference(const FunctionDecl &Kernel,
                                  const ParmVarDecl &Parameter) {
  const Stmt *Use = nullptr;
  anyPart(Kernel.getBody(), [&](const Stmt &Part) {
    const Expr *Place = nullptr;
    if (const auto *Member = dyn_cast<MemberExpr>(&Part))
      Place =
          isa<FieldDecl>(Member->getMemberDecl()) ? Member->getBase() : nullptr;
    else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&Part))
      Place = Cast->getCastKind() == CK_LValueToRValue ? Cast : nullptr;
    else if (const auto *Binary = dyn_cast<BinaryOperator>(&Part))
      Place = Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
    if (Place && variableOf(Place->IgnoreParenImpCasts()) == &Parameter)
      Use = &Part;
    return Use != nullptr;
  });
  return Use;
}

std::vector<ArgumentUse> footprintOf(const FunctionDecl &Kernel,
                                     const Launch &Start) {
  const std::unique_ptr<const KernelTrace> Trace = execute(Kernel, Start);
  std::optional<Scenario> One = Scenario::generic(*Trace, 0),
                          Other = Scenario::generic(*Trace, 1);
  if (!One || !Other || Trace->LostControlFlow || Trace->LastRelease ||
      llvm::any_of(Trace->Accesses, std::mem_fn(&MemoryAccess::Polls)))
    return {};
  std::vector<ArgumentUse> Uses;
  for (const auto [Index, Parameter] : enumerate(Kernel.parameters()))
    if (const Stmt *Use = Parameter->getType()->isReferenceType()
                              ? useOfReference(Kernel, *Parameter)
                              : nullptr)
      Uses.push_back({unsigned(Index), std::nullopt, false, false, Use});
  for (const MemoryAccess &Access : Trace->Accesses) {
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Access.Object->Decl);
    if (!Parameter || Uses.size() >= MaxUses)
      continue;
    const Value Offset = offsetOf(*Trace, Access);
    const auto Offsets = One->numbers(Offset), Others = Other->numbers(Offset);
    const bool IsPlaced = !(
        Offset->From & (origin::Untracked | origin::Input | origin::Computed));
    ArgumentUse Use{Parameter->getFunctionScopeIndex(), std::nullopt,
                    Access.Kind != MemoryAccess::Read,
                    Access.Kind == MemoryAccess::Atomic || Access.Volatile,
                    Access.At.Where};
    const size_t First = Uses.size();
    for (const unsigned Thread : One->surely(*Access.Path)) {
      const int64_t At = Offsets[Thread];
      if (!IsPlaced || At != Others[Thread]) {
        if (Uses.size() == First)
          Uses.push_back(Use);
      } else if (Uses.size() > First && Uses.back().Bytes &&
                 Uses.back().Bytes->Low <= At &&
                 At <= Uses.back().Bytes->High + 1) {
        Uses.back().Bytes = Uses.back().Bytes->join({At, At + Access.Size - 1});
      } else if (Uses.size() < First + 4) {
        Uses.emplace_back(Use).Bytes = {At, At + Access.Size - 1};
      }
    }
  }
  return Uses;
}

} // namespace warptidy
