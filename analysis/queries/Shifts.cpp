// A shift whose count the code itself lets leave the width of the type.

#include "analysis/queries/WitnessSearch.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr unsigned MaxShiftAttempts = 8;

/// The range that the code gives a value in one thread, by masks, remainders,
/// clamps, tests and the host's guarantees. A symbol is only taken not to be
/// negative.
class StatedRange {
public:
  StatedRange(const KernelTrace &Trace, const PathCondition &Place,
              unsigned Thread)
      : Values(Trace.Values), Thread(Thread),
        Conditions(ArrayRef(Trace.Facts)) {
    for (const PathCondition *Step : Place.steps())
      Conditions.push_back(Step->Condition);
  }

  Interval of(Value Subject) {
    if (Subject->isConcrete())
      return Interval::of(Subject->at(Thread));
    if (++Effort > 2000)
      return {};
    Interval Range = fromParts(Subject);
    for (const Value Condition : Conditions)
      Range = narrow(Subject, Range, Condition);
    return Range;
  }

private:
  Interval fromParts(Value Subject) {
    const ArrayRef<Value> Operands = Subject->Operands;
    switch (Subject->Kind) {
    case Op::Symbol:
      return Subject->isBoolean() ? Subject->Bounds : Interval::atLeast(0);
    case Op::Sum: {
      Interval Sum = Interval::of(Subject->at(Thread));
      for (const Term &Summand : Subject->Terms)
        Sum = Sum + of(Summand.Part) * Interval::of(Summand.Factor);
      return Sum;
    }
    case Op::Select: {
      const Interval Then = under(Operands[0], Operands[1]);
      const Interval Else = under(Values.negate(Operands[0]), Operands[2]);
      if (Operands[0]->isConcrete())
        return Operands[0]->at(Thread) ? Then : Else;
      return Then.empty() ? Else : Else.empty() ? Then : Then.join(Else);
    }
    default:
      return compute(Subject->Kind, Int64, natural(of(Operands[0])),
                     natural(of(Operands[1])));
    }
  }

  /// A difference of unknowns is as little likely to be negative as they are.
  static Interval natural(Interval Range) {
    return Range.Low == Interval::Least && Range.High >= 0
               ? Range.meet(Interval::atLeast(0))
               : Range;
  }

  Interval under(Value Condition, Value Subject) {
    Conditions.push_back(Condition);
    Interval Range = natural(of(Subject));
    if (termsOf(Subject).size() > 1 && Range.High >= 0)
      Range = Range.meet(Interval::atLeast(0));
    Conditions.pop_back();
    return Range;
  }

  Interval narrow(Value Subject, Interval Range, Value Condition) {
    const bool Holds = Condition->Kind != Op::Sum;
    const Value Test = Holds ? Condition : Values.negate(Condition);
    if (Test->Kind != Op::Less && Test->Kind != Op::Equal)
      return Range;
    const Value Gap = Values.subtract(Test->Operands[0], Test->Operands[1]);
    for (const int64_t Sign : {1, -1}) {
      const Value Rest = Values.subtract(Subject, Values.scale(Gap, Sign));
      if (!Rest->isConcrete())
        continue;
      const int64_t Pivot = Rest->at(Thread);
      if (Test->Kind == Op::Equal && !Holds)
        return {Range.Low + (Range.Low == Pivot),
                Range.High - (Range.High == Pivot)};
      const Interval OfGap = Test->Kind == Op::Equal ? Interval::of(0)
                             : Holds                 ? Interval::atMost(-1)
                                                     : Interval::atLeast(0);
      return Range.meet(OfGap * Interval::of(Sign) + Interval::of(Pivot));
    }
    return Range;
  }

  Algebra &Values;
  unsigned Thread;
  SmallVector<Value> Conditions;
  unsigned Effort = 0;
};

/// In `if (t < n) 1 << t`, the unknown n may be all that bounds the count.
bool isBoundedByUnknown(const Shift &Shifting) {
  const SmallVector<Term, 4> OfCount = termsOf(Shifting.Count);
  return any_of(Shifting.Path->steps(), [&](const PathCondition *Step) {
    const Value Test = Step->Condition;
    // Likewise `if (s + width > 32) x << (32 - s)`.
    const Value Comparison =
        termsOf(Test).empty() ? Test : termsOf(Test)[0].Part;
    if (Comparison->Kind == Op::Less && OfCount.size() == 1) {
      const SmallVector<Term, 4> Compared = termsOf(Comparison->Operands[0]);
      if (Compared.size() > 1 && any_of(Compared, [&](const Term &Each) {
            return Each.Part == OfCount[0].Part;
          }))
        return true;
    }
    return !Shifting.Count->Uniform && !Test->Uniform && !Test->isConcrete() &&
           !Test->VariesBy && !(Test->From & origin::BlockIndex);
  });
}

/// The counts out of range that are worth a search, if there are any.
Interval badCounts(const KernelTrace &Trace, const Shift &Shifting,
                   unsigned Thread) {
  const int64_t Width = Shifting.Type.Bits;
  const Value Count = Shifting.Count;
  if (Count->isConcrete()) {
    const int64_t Own = Count->at(Thread);
    return Own < 0 || Own >= Width ? Interval::of(Own) : Interval{1, 0};
  }
  // Two unknowns may be tied to each other in ways that the code does not say.
  if (termsOf(Count).size() > 1)
    return {1, 0};
  const Interval Range = StatedRange(Trace, *Shifting.Path, Thread).of(Count);
  // A wider range is that of a field or a type, not a statement about counts.
  if (Range.empty() || !Interval{-Width, 2 * Width}.contains(Range))
    return {1, 0};
  if (Range.High >= Width)
    return Range.meet(Interval::atLeast(Width));
  // `(x & 7) - 1` is the idiom of a field that is never 0.
  return Range.Low < -1 ? Interval{Range.Low, -1} : Interval{1, 0};
}

/// A count such as `x ? __ffs(x) - 1 : 32` names its bad value outright.
std::optional<BadShift> examineChoice(const KernelTrace &Trace,
                                      const Shift &Shifting) {
  const unsigned Thread = Shifting.Path->Threads.front();
  WitnessSearch Search(Trace, Thread, Thread);
  Search.reach(*Shifting.Path, Thread);
  const ArrayRef<Value> Parts = Shifting.Count->Operands;
  if (Shifting.Count->Kind != Op::Select || Parts[0]->From & origin::Untracked)
    return std::nullopt;
  for (const bool Taken : {true, false}) {
    const Value Count = Parts[Taken ? 1 : 2];
    if (!Count->isConstant() || Count->Offset < Shifting.Type.Bits)
      continue;
    Search.require(Goal::holds(Parts[0], Thread, Taken));
    std::optional<Valuation> Run = Search.solve();
    if (!Run)
      break;
    return BadShift{&Shifting, Search.describe(*Run), Count->Offset,
                    std::nullopt};
  }
  return std::nullopt;
}

std::optional<BadShift> examine(const KernelTrace &Trace, const Shift &Shifting,
                                unsigned &Attempts) {
  if (isBoundedByUnknown(Shifting) ||
      (variesBy(*Shifting.Path) & origin::Opaque))
    return std::nullopt;
  if (Shifting.Count->From & origin::Opaque) {
    ++Attempts;
    // A test on the way may be what keeps that value out.
    return any_of(Shifting.Path->steps(),
                  [](const PathCondition *Step) {
                    return Step->Condition->From & origin::Opaque;
                  })
               ? std::nullopt
               : examineChoice(Trace, Shifting);
  }
  const ThreadSet &Present = Shifting.Path->Threads;
  unsigned Searches = 0;
  for (const unsigned Thread : Present) {
    const bool Sampled =
        Thread < Present.front() + 2 || Thread == Present.back();
    if (!Shifting.Count->isConcrete() && !Sampled)
      continue;
    const Interval Bad = badCounts(Trace, Shifting, Thread);
    if (Bad.empty())
      continue;
    WitnessSearch Search(Trace, Thread, Thread);
    Search.reach(*Shifting.Path, Thread);
    Search.require({Shifting.Count, Thread, Bad});
    if (std::optional<Valuation> Run = Search.solve()) {
      BadShift Fault{&Shifting, Search.describe(*Run),
                     Run->evaluate(Shifting.Count, Thread), std::nullopt};
      if (Shifting.Operand->isConcrete())
        Fault.Operand = Shifting.Operand->at(Thread);
      return Fault;
    }
    ++Attempts;
    if (++Searches == 3)
      break;
  }
  return std::nullopt;
}

} // namespace

std::vector<BadShift> findBadShifts(const KernelTrace &Trace) {
  std::vector<BadShift> Found;
  DenseMap<const clang::Stmt *, unsigned> Attempts;
  for (const Shift &Shifting : Trace.Shifts) {
    unsigned &Tried = Attempts[Shifting.At.Where];
    if (Tried >= MaxShiftAttempts)
      continue;
    if (std::optional<BadShift> Fault = examine(Trace, Shifting, Tried)) {
      Found.push_back(std::move(*Fault));
      Tried = MaxShiftAttempts;
    }
  }
  return Found;
}

} // namespace warptidy
