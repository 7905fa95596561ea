#include "analysis/host/HostFunction.h"
#include "analysis/Syntax.h"
#include "analysis/host/Functions.h"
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

ArrayRef<const Stmt *> HostFunction::statementsAbout(const Topic &Subject) {
  if (std::holds_alternative<std::monostate>(Subject))
    return Statements;
  if (!ByTopic) {
    ByTopic.emplace();
    for (const Stmt *Each : Statements) {
      const auto *Store = dyn_cast<BinaryOperator>(Each);
      const Stmt *Name = Store && Store->getOpcode() == BO_Assign
                             ? Store->getLHS()
                         : isa<DeclRefExpr>(Each) ? Each
                                                  : nullptr;
      if (const VarDecl *Variable = variableOf(Name))
        (*ByTopic)[Variable].push_back(Each);
      else if (const auto *Call = dyn_cast<CallExpr>(Each))
        (*ByTopic)[calleeName(*Call)].push_back(Each);
    }
  }
  return (*ByTopic)[Subject];
}

bool HostFunction::remember(const Question &Asked,
                            llvm::function_ref<bool()> WorkOut) {
  const auto Known = Answers.find(Asked);
  return Known != Answers.end() ? Known->second : Answers[Asked] = WorkOut();
}

const PathSearch::Selection *HostFunction::selectionOf(const Topic &Subject) {
  if (std::holds_alternative<std::monostate>(Subject))
    return nullptr;
  if (const auto Known = Selections.find(Subject); Known != Selections.end())
    return &Known->second;
  if (Reach.empty())
    Reach = PathSearch::highestReach(**Flow);
  std::vector<Position> Members;
  for (const Stmt *Each : statementsAbout(Subject))
    if (const std::optional<Position> At = positionOf(Each))
      Members.push_back(*At);
  return &Selections.try_emplace(Subject, Members, Reach).first->second;
}

std::optional<const Stmt *> HostFunction::findAfter(const Stmt *Start,
                                                    const Question &Asked,
                                                    PathSearch::Visitor Visit) {
  const std::optional<Position> From = positionOf(Start);
  if (!From)
    return std::nullopt;
  return Searches.try_emplace(Asked, selectionOf(Asked.Subject))
      .first->second.find({From->first, From->second + 1}, Visit);
}

std::optional<bool> HostFunction::searchAfter(const Stmt *Start,
                                              PathSearch::Visitor Visit) {
  const std::optional<Position> From = positionOf(Start);
  if (!From)
    return std::nullopt;
  return PathSearch().find({From->first, From->second + 1}, Visit) != nullptr;
}

bool HostFunction::leadsToExit(const Stmt *Start) {
  const std::optional<Position> At = positionOf(Start);
  return At && At->first->isInevitablySinking();
}

} // namespace warptidy
