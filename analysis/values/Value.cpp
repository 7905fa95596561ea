#include "analysis/values/Value.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

namespace warptidy {

std::optional<int64_t> Node::constantIn(const ThreadSet &Threads) const {
  if (isConstant())
    return Offset;
  if (!isConcrete() || Threads.empty())
    return std::nullopt;
  const int64_t First = at(Threads.front());
  for (const unsigned Thread : Threads)
    if (at(Thread) != First)
      return std::nullopt;
  return First;
}

/// Shared nodes would make a deep graph's text endless.
static constexpr unsigned PrintedDepth = 6;

static void printNode(llvm::raw_ostream &Out, Value Shown, unsigned Depth,
                      llvm::function_ref<std::string(Value)> NameOf) {
  static constexpr const char *Operations[] = {
      "mul", "div", "rem",  "shl",   "shr",  "and", "or",    "xor",
      "min", "max", "less", "equal", "wrap", "sum", "select"};
  static_assert(std::size(Operations) == size_t(Op::Symbol));
  static constexpr const char *OriginNames[] = {
      "address", "parameter", "block",    "grid",   "input",    "exchanged",
      "atomic",  "vote",      "computed", "opaque", "iteration"};
  static_assert(1 << (std::size(OriginNames) - 1) == origin::Iteration);

  if (Depth > PrintedDepth) {
    Out << '#' << Shown->Id;
    return;
  }
  if (Shown->Kind == Op::Sum) {
    llvm::ListSeparator Plus(" + ");
    for (const Term &Summand : Shown->Terms) {
      Out << Plus;
      if (Summand.Factor != 1)
        Out << Summand.Factor << " * ";
      printNode(Out, Summand.Part, Depth + 1, NameOf);
    }
    if (Shown->PerThread)
      Out << Plus << '{' << Shown->at(0) << ", " << Shown->at(1) << ", ..., "
          << Shown->at(Shown->PerThread->Numbers.size() - 1) << '}';
    else if (Shown->Offset || Shown->Terms.empty())
      Out << Plus << Shown->Offset;
    return;
  }
  if (Shown->Kind != Op::Symbol)
    Out << Operations[size_t(Shown->Kind)];
  else if (const std::string Name = NameOf ? NameOf(Shown) : ""; !Name.empty())
    Out << Name;
  else
    Out << OriginNames[llvm::bit_width(Shown->From | 1U) - 1] << '#'
        << Shown->Id;
  if (Shown->Operands.empty())
    return;
  Out << '(';
  llvm::interleaveComma(Shown->Operands, Out, [&](Value Operand) {
    printNode(Out, Operand, Depth + 1, NameOf);
  });
  Out << ')';
}

void Node::print(llvm::raw_ostream &Out,
                 llvm::function_ref<std::string(Value)> NameOf) const {
  printNode(Out, this, 0, NameOf);
}

LLVM_DUMP_METHOD void Node::dump() const {
  print(llvm::errs());
  llvm::errs() << '\n';
}

void forEachNode(Value Root, llvm::function_ref<void(Value)> Visit) {
  llvm::SmallPtrSet<Value, 32> Seen;
  llvm::SmallVector<Value> Pending{Root};
  while (!Pending.empty()) {
    const Value Next = Pending.pop_back_val();
    if (!Seen.insert(Next).second)
      continue;
    Visit(Next);
    llvm::append_range(Pending, Next->Operands);
    for (const Term &Summand : Next->Terms)
      Pending.push_back(Summand.Part);
  }
}

bool isMadeFrom(Value Whole, Value Part) {
  if (!Whole || !Part)
    return false;
  llvm::SmallPtrSet<Value, 32> Seen;
  for (llvm::SmallVector<Value> Pending{Whole}; !Pending.empty();) {
    const Value Next = Pending.pop_back_val();
    if (Next == Part)
      return true;
    // A node is younger than its parts.
    if (Next->Id < Part->Id || !Seen.insert(Next).second)
      continue;
    llvm::append_range(Pending, Next->Operands);
    llvm::append_range(Pending, Next->Inputs);
    for (const Term &Summand : Next->Terms)
      Pending.push_back(Summand.Part);
  }
  return false;
}

} // namespace warptidy
