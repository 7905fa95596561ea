#include "analysis/values/ValuePool.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warptidy {

/// Deeper values are summarised, which bounds every recursion over them.
static constexpr unsigned MaxDepth = 64;
static constexpr unsigned MaxFunctionOperands = 4;

ValuePool::ValuePool(unsigned Threads)
    : Threads(Threads), All(ThreadSet::firstN(Threads)) {
  assert(Threads > 0 && Threads <= MaxBlockThreads);
  ThreadNumber = tabulate([](unsigned Thread) { return Thread; });
}

Value ValuePool::concrete(MutableArrayRef<int64_t> Numbers) {
  const int64_t First = Numbers.front();
  Interval Bounds = Interval::of(0);
  for (int64_t &Number : Numbers) {
    Number = wrappingSub(Number, First);
    Bounds = Bounds.join(Interval::of(Number));
  }
  if (Bounds == Interval::of(0))
    return constant(First);
  const ArrayRef Bytes(reinterpret_cast<const uint8_t *>(Numbers.data()),
                       Numbers.size() * sizeof(int64_t));
  const ThreadNumbers *&Table = Tables[xxh3_64bits(Bytes) >> 1];
  if (!Table) {
    const ArrayRef<int64_t> Kept = ArrayRef<int64_t>(Numbers).copy(Arena);
    if (!is_sorted(Numbers))
      sort(Numbers);
    Table = new (Arena) ThreadNumbers{
        Kept, Bounds, Tables.size(),
        std::adjacent_find(Numbers.begin(), Numbers.end()) == Numbers.end()};
  }
  return sum(First, Table, {});
}

Value ValuePool::keep(Node &Draft, uint64_t Hash) {
  Draft.Id = Nodes.size();
  if (!Draft.Terms.empty())
    Draft.Terms = Draft.Terms.copy(Arena);
  if (!Draft.Operands.empty())
    Draft.Operands = Draft.Operands.copy(Arena);
  if (!Draft.Inputs.empty())
    Draft.Inputs = Draft.Inputs.copy(Arena);
  return Nodes[Hash] = new (Arena) Node(Draft);
}

const Undefined *ValuePool::undefined(const ThreadSet &Threads,
                                      unsigned Cause) {
  return Threads.empty() ? nullptr : new (Arena) Undefined{Threads, Cause};
}

void ValuePool::inherit(Node &Draft, Value Part) {
  Draft.Uniform &= Part->Uniform;
  Draft.ByBlock |= Part->ByBlock;
  Draft.From |= Part->From;
  Draft.VariesBy |= Part->VariesBy;
  Draft.Depth = std::max(Draft.Depth, Part->Depth + 1);
  if (!Draft.Garbage)
    Draft.Garbage = Part->Garbage;
  else if (Part->Garbage && Part->Garbage != Draft.Garbage)
    Draft.Garbage = undefined(Draft.Garbage->Threads | Part->Garbage->Threads,
                              Draft.Garbage->Cause);
}

Value ValuePool::sum(int64_t Offset, const ThreadNumbers *PerThread,
                     ArrayRef<Term> Terms) {
  assert(std::ranges::is_sorted(
             Terms, {}, [](const Term &Each) { return Each.Part->Id; }) &&
         "equal sums must have their terms in one order");
  assert(none_of(Terms,
                 [](const Term &Each) {
                   return !Each.Factor || Each.Part->Kind == Op::Sum;
                 }) &&
         "a sum is flat, and has no empty term");
  if (Offset == 0 && !PerThread && Terms.size() == 1 && Terms[0].Factor == 1)
    return Terms[0].Part;
  uint64_t Hash = mix(Offset, PerThread ? PerThread->Id : 0);
  for (const Term &Summand : Terms)
    Hash = mix(mix(Hash, Summand.Part->Id), Summand.Factor);
  if (const Value Known = Nodes.lookup(Hash))
    return Known;

  Node Draft;
  Draft.Offset = Offset;
  Draft.PerThread = PerThread;
  Draft.Terms = Terms;
  Draft.Uniform = !PerThread;
  Draft.Bounds = Interval::of(Offset);
  if (PerThread) {
    Draft.Bounds = Draft.Bounds + PerThread->Bounds;
    if (!Draft.Bounds.finite())
      Draft.Bounds = {};
  }
  for (const Term &Summand : Terms) {
    inherit(Draft, Summand.Part);
    Draft.Bounds =
        Draft.Bounds + Summand.Part->Bounds * Interval::of(Summand.Factor);
  }
  return keep(Draft, Hash);
}

/// A choice is garbage where the chosen side certainly is.
const Undefined *ValuePool::garbageOfSelect(ArrayRef<Value> Operands) {
  const Undefined *Then = Operands[1]->Garbage, *Else = Operands[2]->Garbage;
  if (!Then && !Else)
    return nullptr;
  const Value Condition = Operands[0];
  ThreadSet Spoilt;
  for (const unsigned Thread : All) {
    const bool InThen = Then && Then->Threads.contains(Thread);
    const bool InElse = Else && Else->Threads.contains(Thread);
    if (Condition->isConcrete() ? (Condition->at(Thread) ? InThen : InElse)
                                : InThen && InElse)
      Spoilt.insert(Thread);
  }
  return undefined(Spoilt, (Then ? Then : Else)->Cause);
}

Value ValuePool::operation(Op Kind, IntType Type, ArrayRef<Value> Operands) {
  assert(Kind != Op::Sum && Kind != Op::Symbol && "not an operation");
  assert(!is_contained(Operands, nullptr));
  uint64_t Hash =
      mix(~static_cast<uint64_t>(Kind), Type.Bits * 2 + Type.Signed);
  for (const Value Operand : Operands)
    Hash = mix(Hash, Operand->Id);
  if (const Value Known = Nodes.lookup(Hash))
    return Known;

  Node Draft;
  Draft.Kind = Kind;
  Draft.Type = Type;
  Draft.Operands = Operands;
  for (const Value Operand : Operands)
    inherit(Draft, Operand);
  if (Kind == Op::Select) {
    Draft.Bounds = Operands[1]->Bounds.join(Operands[2]->Bounds);
    Draft.Garbage = garbageOfSelect(Operands);
  } else {
    Draft.Bounds =
        compute(Kind, Type, Operands[0]->Bounds, Operands[1]->Bounds);
  }
  if (Draft.Depth > MaxDepth)
    return symbol({static_cast<Origins>(origin::Opaque | Draft.From), Hash,
                   Draft.Uniform ? ArrayRef<Value>() : ThreadNumber,
                   Draft.Bounds});
  return keep(Draft, Hash);
}

Value ValuePool::symbol(const SymbolSpec &Spec) {
  uint64_t Hash =
      mix(mix(~static_cast<uint64_t>(Op::Symbol), Spec.Tag), Spec.From);
  for (const Value Operand : Spec.Operands)
    Hash = mix(Hash, Operand->Id);
  if (const Value Known = Nodes.lookup(Hash))
    return Known;

  Node Draft;
  Draft.Kind = Op::Symbol;
  Draft.Tag = Spec.Tag;
  Draft.Operands = Spec.Operands;
  Draft.Bounds = Spec.Bounds;
  Draft.Pointee = Spec.Pointee;
  for (const Value Operand : Spec.Operands)
    inherit(Draft, Operand);
  if (Draft.Depth > MaxDepth) {
    Draft.Operands = Draft.Uniform ? ArrayRef<Value>() : ThreadNumber;
    Draft.Tag = Hash;
    Draft.Depth = 1;
    Draft.VariesBy |= Draft.Uniform ? 0 : origin::Opaque;
  }
  // What a load yields has the origin of the memory, not of the address.
  Draft.From = Spec.From | (Draft.From & origin::Iteration);
  Draft.VariesBy &= origin::Untracked;
  if (!Draft.Uniform)
    Draft.VariesBy |= Spec.From;
  Draft.Garbage = Spec.Garbage;
  Draft.ByBlock |= Spec.From & origin::BlockIndex;
  return keep(Draft, Hash);
}

/// Adds values that agree in two threads just when \p Operand does.
void ValuePool::collectKeys(Value Operand, SmallSetVector<Value, 8> &Keys) {
  if (Operand->Uniform)
    return;
  if (Operand->Kind == Op::Symbol) {
    for (const Value Key : Operand->Operands)
      collectKeys(Key, Keys);
    return;
  }
  if (Operand->Kind != Op::Sum) {
    Keys.insert(Operand);
    return;
  }
  SmallVector<Term, 4> Varying(Operand->Terms);
  erase_if(Varying, [](const Term &Each) { return Each.Part->Uniform; });
  Keys.insert(sum(0, Operand->PerThread, Varying));
}

Value ValuePool::function(Origins From, uint64_t Tag, ArrayRef<Value> Operands,
                          Interval Bounds) {
  for (const Value Operand : Operands)
    Tag = mix(Tag, Operand->Id);
  const uint64_t Hash = mix(Tag, ~static_cast<uint64_t>(From));
  if (const Value Known = Nodes.lookup(Hash))
    return Known;

  Node Draft;
  SmallSetVector<Value, 8> Keys;
  for (const Value Operand : Operands) {
    inherit(Draft, Operand);
    collectKeys(Operand, Keys);
  }
  Draft.Kind = Op::Symbol;
  Draft.Tag = Tag;
  Draft.Bounds = Bounds;
  Draft.From = (Draft.From & ~origin::Address) | From;
  Draft.VariesBy |= Draft.Uniform ? 0 : From;
  Draft.Operands = Keys.getArrayRef();
  Draft.Inputs = Operands;
  Draft.Depth = 0;
  for (const Value Key : Keys)
    Draft.Depth = std::max(Draft.Depth, Key->Depth + 1);

  const bool AllDiffer = any_of(Keys, [](Value Key) {
    return Key->isConcrete() && Key->PerThread->Distinct;
  });
  if (AllDiffer || Keys.size() > MaxFunctionOperands ||
      Draft.Depth > MaxDepth / 4) {
    Draft.Operands = ThreadNumber;
    Draft.Depth = 1;
    // Some threads may have agreed on every operand.
    Draft.VariesBy |= AllDiffer ? 0 : origin::Opaque;
  }
  return keep(Draft, Hash);
}

} // namespace warptidy
