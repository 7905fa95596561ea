#include "analysis/queries/MarkFlow.h"

using namespace llvm;

namespace warptidy {

/// Values times threads, in one block.
static constexpr uint64_t MaxMarkingWork = 4'000'000;

MarkFlow::MarkFlow(const KernelTrace &Trace, Scenario &Block)
    : Trace(Trace), Block(Block) {
  for (const WarpCall &Call : Trace.WarpCalls)
    if (Call.Result)
      Shuffles[Call.Result] = &Call;
}

bool MarkFlow::isSpent() const { return Work > MaxMarkingWork; }

void MarkFlow::mark(Value Subject, unsigned Thread, Mark Own) {
  Marks &All = Known[Subject];
  All.resize(Trace.threads());
  All[Thread] = Own;
}

/// A structure may be copied with members that nobody reads.
Marks MarkFlow::storedBy(const MemoryAccess &Store) {
  return Store.Stored && Store.Size <= sizeof(double) ? marksOf(Store.Stored)
                                                      : Marks();
}

ThreadSet MarkFlow::keptFrom(const MemoryAccess &Store) {
  ThreadSet Kept = Block.surely(*Store.Path);
  if (Store.Kind == MemoryAccess::Write)
    for (const MemoryAccess &Later :
         between(Trace.Accesses, Store.Position + 1))
      if (Later.Address == Store.Address) {
        if (Later.Kind != MemoryAccess::Write)
          break;
        Kept = Kept - Block.perhaps(*Later.Path);
      }
  Work += Trace.Accesses.size();
  return Kept;
}

bool MarkFlow::isOpen(Value Subject) const {
  return (Subject->From & origin::Exchanged) && !Known.contains(Subject);
}

/// With a stack of its own, since a chain of float operations has any length.
Marks MarkFlow::marksOf(Value Subject) {
  for (SmallVector<Value> Pending{Subject}; !Pending.empty();) {
    const Value Next = Pending.back();
    const size_t Before = Pending.size();
    if (isOpen(Next)) {
      Marks Own = follow(Next, Pending);
      if (Pending.size() > Before)
        continue;
      Known[Next] = std::move(Own);
    }
    Pending.pop_back();
  }
  return Known.lookup(Subject);
}

/// Code drops a value without a branch by `valid * x` or `-valid & x`.
static bool mayBeMasked(Value Operation) {
  const auto Varies = [](Value Each) {
    return !Each->isConstant() && !(Each->From & origin::Exchanged);
  };
  const auto IsFlag = [&](Value Each) {
    const Value Number = Each->Inputs.size() == 1 ? Each->Inputs[0] : Each;
    return Varies(Number) && Number->isBoolean();
  };
  return any_of(Operation->Inputs, IsFlag) ||
         (Operation->Kind == Op::Mul && any_of(Operation->Operands, IsFlag)) ||
         (Operation->Kind == Op::And && any_of(Operation->Operands, Varies));
}

/// Adds to \p Missing the parts that must be followed first.
Marks MarkFlow::follow(Value Subject, SmallVectorImpl<Value> &Missing) {
  Marks All;
  const auto Add = [&](Value Part, function_ref<int64_t(unsigned)> From) {
    if (isOpen(Part))
      Missing.push_back(Part);
    const Marks Theirs = Known.lookup(Part);
    Work += Theirs.size();
    for (unsigned Thread = 0; Thread < Theirs.size(); ++Thread)
      if (const int64_t Other = From(Thread);
          Interval{0, Trace.threads() - 1}.contains(Other) && Theirs[Other]) {
        All.resize(Trace.threads());
        All[Thread] = All[Thread] ? All[Thread] : Theirs[Other];
      }
  };
  const auto Own = [](unsigned Thread) -> int64_t { return Thread; };
  if (const WarpCall *Shuffle = Shuffles.lookup(Subject)) {
    Add(Shuffle->Data,
        [&](unsigned Thread) { return Shuffle->Source->at(Thread); });
  } else if (Subject->Kind == Op::Select) {
    const Value Test = Subject->Operands[0], Then = Subject->Operands[1],
                Else = Subject->Operands[2];
    Add(Test, Own);
    if (Block.decides(Test)) {
      const SmallVector<int64_t, 0> Taken = Block.numbers(Test);
      for (const bool Outcome : {true, false})
        Add(Outcome ? Then : Else, [&](unsigned Thread) {
          return bool(Taken[Thread]) == Outcome ? Own(Thread) : -1;
        });
    } else {
      if (isOpen(Else))
        Missing.push_back(Else);
      const Marks Otherwise = Known.lookup(Else);
      Add(Then, [&](unsigned Thread) {
        return !Otherwise.empty() && Otherwise[Thread] ? Own(Thread) : -1;
      });
    }
  } else if (!(Subject->From & origin::Opaque) && !mayBeMasked(Subject)) {
    for (const Term &Each : Subject->Terms)
      Add(Each.Part, Own);
    for (const Value Each :
         Subject->Inputs.empty() ? Subject->Operands : Subject->Inputs)
      Add(Each, Own);
  }
  return All;
}

} // namespace warptidy
