#include "analysis/host/HostFunction.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

std::vector<const Stmt *> statementsOf(const Stmt *Root) {
  std::vector<const Stmt *> Statements;
  SmallVector<const Stmt *> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *Next = Pending.pop_back_val();
    if (!Next)
      continue;
    Statements.push_back(Next);
    const size_t First = Pending.size();
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Next))
      llvm::append_range(Pending, Lambda->capture_inits());
    else
      llvm::append_range(Pending, Next->children());
    std::reverse(Pending.begin() + First, Pending.end());
  }
  return Statements;
}

HostFunction::HostFunction(const FunctionDecl &Function)
    : Function(Function), Statements(statementsOf(Function.getBody())) {}

const Stmt *HostFunction::parent(const Stmt *Child) {
  if (!Parents)
    Parents.emplace(Function.getBody());
  return Parents->getParent(Child);
}

std::optional<HostFunction::Position>
HostFunction::positionOf(const Stmt *Statement) {
  if (!Flow) {
    CFG::BuildOptions Options;
    // A check behind a constant switch is one that its author can turn on.
    Options.PruneTriviallyFalseEdges = false;
    Options.setAllAlwaysAdd();
    Flow = CFG::buildCFG(&Function, Function.getBody(),
                         &Function.getASTContext(), Options);
    if (*Flow)
      for (const CFGBlock *Block : **Flow)
        for (size_t Index = 0; Index < Block->size(); ++Index)
          if (const auto Element = (*Block)[Index].getAs<CFGStmt>())
            Positions[Element->getStmt()] = {Block, Index};
  }
  const auto Found = Positions.find(Statement);
  return Found == Positions.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<bool>
HostFunction::searchAfter(const Stmt *Start,
                          llvm::function_ref<Step(const Stmt *)> Visit) {
  const std::optional<Position> From = positionOf(Start);
  if (!From)
    return std::nullopt;
  SmallVector<Position> Pending{{From->first, From->second + 1}};
  llvm::DenseSet<const CFGBlock *> Entered;
  while (!Pending.empty()) {
    auto [Block, Index] = Pending.pop_back_val();
    Step Next = Step::Continue;
    for (; Next == Step::Continue && Index < Block->size(); ++Index)
      if (const auto Element = (*Block)[Index].getAs<CFGStmt>())
        Next = Visit(Element->getStmt());
    if (Next == Step::Found)
      return true;
    if (Next == Step::Continue)
      for (const CFGBlock *Successor : Block->succs())
        if (Successor && Entered.insert(Successor).second)
          Pending.emplace_back(Successor, 0);
  }
  return false;
}

bool HostFunction::leadsToExit(const Stmt *Start) {
  const std::optional<Position> At = positionOf(Start);
  return At && At->first->isInevitablySinking();
}

} // namespace warptidy
