#include "analysis/host/PathSearch.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace warptidy {

PathSearch::Selection::Selection(ArrayRef<Position> Members,
                                 ArrayRef<unsigned> Reach)
    : Reach(Reach) {
  for (const auto &[Block, Index] : Members)
    Sorted.emplace_back(Block->getBlockID(), Index);
  llvm::sort(Sorted);
}

size_t PathSearch::Selection::next(Position From) const {
  const auto [Block, Index] = From;
  const auto Next =
      llvm::lower_bound(Sorted, std::pair(Block->getBlockID(), Index));
  return Next != Sorted.end() && Next->first == Block->getBlockID()
             ? Next->second
             : Block->size();
}

/// Clang numbers blocks from the end of the function, so this rules out most of
/// the code behind the last member.
bool PathSearch::Selection::mayFollow(const CFGBlock &Block) const {
  return !Sorted.empty() && Reach[Block.getBlockID()] >= Sorted.front().first;
}

std::vector<unsigned> PathSearch::highestReach(const CFG &Flow) {
  std::vector<unsigned> Reach(Flow.getNumBlockIDs());
  llvm::BitVector Done(Reach.size());
  // The blocks are in the order of their numbers.
  for (const CFGBlock *Target : llvm::reverse(Flow))
    for (SmallVector<const CFGBlock *> Pending{Target}; !Pending.empty();)
      if (const CFGBlock *Block = Pending.pop_back_val();
          Block && !Done[Block->getBlockID()]) {
        Done.set(Block->getBlockID());
        Reach[Block->getBlockID()] = Target->getBlockID();
        llvm::append_range(Pending, Block->preds());
      }
  return Reach;
}

PathSearch::Stop PathSearch::walk(Position From, Visitor Visit) {
  const auto [Block, Begin] = From;
  const auto Next = [&](size_t Index) {
    return Visited ? Visited->next({Block, Index}) : Index;
  };
  size_t Index = Next(Begin);
  if (Index == Block->size())
    return {};
  const auto Known = Stretches.lower_bound(From);
  const bool Joins = Known != Stretches.end() && Known->first.first == Block;
  Stop Outcome;
  for (; Index < (Joins ? Known->second.Begin : Block->size());
       Index = Next(Index + 1))
    if (const auto Element = (*Block)[Index].getAs<CFGStmt>())
      if (const Step Why = Visit(Element->getStmt()); Why != Step::Continue) {
        Outcome = {Why, Element->getStmt()};
        break;
      }
  if (Joins && !Outcome.At) {
    Known->second.Begin = std::min(Known->second.Begin, Begin);
    return Known->second.Outcome;
  }
  if (remembers())
    Stretches.try_emplace({Block, Index}, Stretch{Begin, Outcome});
  return Outcome;
}

const Stmt *PathSearch::find(Position Start, Visitor Visit) {
  ++Searches;
  // For each block that is entered, the one before it. That is null for those
  // behind Start, whose block is not entered at its own start.
  llvm::DenseMap<const CFGBlock *, const CFGBlock *> Previous;
  SmallVector<const CFGBlock *> Pending;
  const auto Pass = [&](Position From, const CFGBlock *Entered) {
    const Stop End = walk(From, Visit);
    if (End.Why == Step::Continue)
      for (const CFGBlock *Successor : From.first->succs())
        if (Successor && (!Visited || Visited->mayFollow(*Successor)) &&
            Previous.try_emplace(Successor, Entered).second)
          Pending.push_back(Successor);
    return End.Why == Step::Found ? End.At : nullptr;
  };

  const Stmt *Found = Pass(Start, nullptr);
  const CFGBlock *Block = nullptr;
  while (!Found && !Pending.empty()) {
    Block = Pending.pop_back_val();
    const auto Known = Answers.find(Block);
    Found = Known == Answers.end() ? Pass({Block, 0}, Block) : Known->second;
  }
  if (!remembers())
    return Found;
  if (Found)
    for (; Block; Block = Previous.lookup(Block))
      Answers[Block] = Found;
  else
    for (const CFGBlock *Each : llvm::make_first_range(Previous))
      Answers[Each] = nullptr;
  return Found;
}

} // namespace warptidy
