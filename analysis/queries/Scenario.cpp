#include "analysis/queries/Scenario.h"
#include "analysis/values/Solver.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace warptidy {

Scenario::Scenario(const KernelTrace &Trace, uint64_t Seed)
    : Trace(&Trace),
      Numbers(Trace.threads(), Valuation::Defaults::generic(Seed)) {}

void Scenario::fix(Value Subject, int64_t Size) {
  forEachNode(Subject, [&](Value Part) {
    if (Trace->Parameters.contains(Part) && Fixed.insert(Part).second)
      set(Part, std::clamp(Size, Part->Bounds.Low, Part->Bounds.High));
  });
}

bool Scenario::keepsFacts() {
  return all_of(Trace->Facts,
                [&](Value Fact) { return Numbers.evaluate(Fact, 0); });
}

static bool dependsOnSizesAlone(const PathCondition &Place) {
  return all_of(Place.steps(), [](const PathCondition *Step) {
    return !(Step->Condition->From & ~origin::Sizes);
  });
}

bool Scenario::failsAssertion() {
  return any_of(Trace->Failures, [&](const Event &Failure) {
    if (!dependsOnSizesAlone(*Failure.Path))
      return false;
    ThreadSet Failing = Failure.Path->Threads;
    for (const PathCondition *Step : Failure.Path->steps())
      Failing = Failing & holds(Numbers, Step->Condition);
    return !Failing.empty();
  });
}

/// Moves the numbers until they keep the facts and the assertions.
bool Scenario::settle() {
  SmallVector<Goal> Goals;
  for (const Value Fact : Trace->Facts)
    Goals.push_back(Goal::holds(Fact, 0));
  for (const Event &Failure : Trace->Failures)
    if (!Failure.Path->Exact && dependsOnSizesAlone(*Failure.Path))
      Goals.push_back(
          Goal::holds(Trace->Paths.condition(Failure.Path, Trace->Paths.root()),
                      Failure.Path->Threads.front(), false));
  if (!repair(Numbers, Goals))
    return false;
  for (const Value Index : Trace->BlockIndex)
    if (Index)
      set(Index, 0);
  return keepsFacts() && !failsAssertion();
}

std::optional<Scenario> Scenario::generic(const KernelTrace &Trace,
                                          uint64_t Seed) {
  Scenario Made(Trace, Seed);
  return Made.settle() ? std::optional(std::move(Made)) : std::nullopt;
}

std::optional<Scenario> Scenario::sized(const KernelTrace &Trace, Value Subject,
                                        int64_t Size) {
  Scenario Made(Trace, 0);
  Made.fix(Subject, Size);
  Made.TrustsFixed = true;
  return Made.settle() ? std::optional(std::move(Made)) : std::nullopt;
}

std::optional<int64_t> exampleOf(const KernelTrace &Trace, Value Parameter) {
  const unsigned Index = Trace.Parameters.lookup(Parameter);
  return Trace.Parameters.contains(Parameter) &&
                 Index < Trace.Start.Arguments.size()
             ? Trace.Start.Arguments[Index].Example
             : std::nullopt;
}

static SmallVector<Value> sizesOfGrid(const KernelTrace &Trace) {
  return filter_to_vector(Trace.Parameters.keys(), [&](Value Symbol) {
    return any_of(Trace.Facts, [&](Value Fact) {
      return (Fact->From & origin::BlockIndex) && isMadeFrom(Fact, Symbol);
    });
  });
}

/// Block 0, with an input as near to \p Size as the facts allow.
std::optional<Scenario> Scenario::ofExample(const KernelTrace &Trace,
                                            int64_t Size) {
  Scenario Made(Trace, 0);
  for (const Value Symbol : sizesOfGrid(Trace))
    if (const std::optional<int64_t> Example = exampleOf(Trace, Symbol))
      Made.fix(Symbol, Example == AnySize ? Size : *Example);
  // No fact may move a size that the host derives from others.
  const auto IsKept = [&](Value Symbol) {
    const std::optional<int64_t> Example = exampleOf(Trace, Symbol);
    return Example == AnySize || Example == Made.Numbers.evaluate(Symbol, 0);
  };
  return Made.settle() && all_of(Made.Fixed, IsKept)
             ? std::optional(std::move(Made))
             : std::nullopt;
}

bool Scenario::hasMovedInput(int64_t Size) {
  return any_of(Fixed, [&](Value Symbol) {
    return exampleOf(*Trace, Symbol) == AnySize &&
           Numbers.evaluate(Symbol, 0) != Size;
  });
}

void Scenario::addEdges(std::vector<Scenario> &All) {
  const bool KnowsGrid = Fixed.size() == sizesOfGrid(*Trace).size();
  BlockNumber Second = {}, Last = {};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const int64_t Extent =
        extent(Axis).value_or(Trace->Start.HasManyBlocks[Axis] == true ? 2 : 1);
    if (const Value Symbol = Trace->GridExtent[Axis])
      set(Symbol, Extent);
    if (Trace->BlockIndex[Axis]) {
      Last[Axis] = KnowsGrid || Trace->Start.Grid[Axis] ? Extent - 1 : 0;
      Second[Axis] = std::min<int64_t>(1, Last[Axis]);
    }
  }
  for (const BlockNumber &Each : std::set{BlockNumber{}, Second, Last})
    if (std::optional<Scenario> Made = inBlock(Each))
      All.push_back(std::move(*Made));
}

std::vector<Scenario> Scenario::ofEdges(const KernelTrace &Trace) {
  std::vector<Scenario> All;
  // The host's upper limit tends to fill its last block. So a size that was
  // moved there is followed by a smaller one.
  for (const unsigned WholeBlocks : {2, 1, 0}) {
    const int64_t Ragged =
        WholeBlocks * Trace.threads() + divideCeil(Trace.Start.Block.X, 2);
    std::optional<Scenario> First = ofExample(Trace, Ragged);
    if (!First)
      break;
    const bool IsRagged = !First->hasMovedInput(Ragged);
    if (IsRagged || All.empty())
      First->addEdges(All);
    if (IsRagged)
      break;
  }
  return All;
}

Scenario Scenario::ofRun(const KernelTrace &Trace, const Valuation &Run,
                         ArrayRef<Value> Sizes) {
  Scenario Made(Trace, 0);
  Made.Numbers = Run;
  Made.Fixed.insert_range(Sizes);
  Made.TrustsFixed = true;
  for (const auto [Index, Number] : zip(Trace.BlockIndex, Made.Block))
    Number = Index ? Made.Numbers.evaluate(Index, 0) : 0;
  return Made;
}

std::optional<int64_t> Scenario::extent(unsigned Axis) {
  const Value Index = Trace->BlockIndex[Axis];
  if (Trace->Start.Grid[Axis] || !Index)
    return Trace->Start.Grid[Axis];
  const auto Exists = [&](int64_t Number) {
    Valuation Trial = Numbers;
    Trial.assign(Index, 0, Number);
    return all_of(Trace->Facts, [&](Value Fact) {
      return (Fact->From & origin::GridSize) || Trial.evaluate(Fact, 0);
    });
  };
  int64_t Within = 0, Beyond = Index->Bounds.High;
  if (Exists(Beyond))
    return std::nullopt;
  while (Beyond - Within > 1) {
    const int64_t Middle = (Within + Beyond) / 2;
    (Exists(Middle) ? Within : Beyond) = Middle;
  }
  return Beyond;
}

std::optional<Scenario> Scenario::inBlock(const BlockNumber &Other) const {
  Scenario Made = *this;
  Made.Block = Other;
  Made.Reached.clear();
  for (const auto [Index, Number, Extent] :
       zip(Trace->BlockIndex, Other, Trace->Start.Grid)) {
    if (Extent && Number >= *Extent)
      return std::nullopt;
    if (Index)
      Made.set(Index, Number);
  }
  return Made.keepsFacts() && !Made.failsAssertion()
             ? std::optional(std::move(Made))
             : std::nullopt;
}

static bool hasOnly(Value Subject, const SmallDenseSet<Value, 4> &Parameters) {
  bool Only = true;
  if (Subject->From & origin::Parameter)
    forEachNode(Subject, [&](Value Part) {
      Only &= Part->Kind != Op::Symbol || !(Part->From & origin::Parameter) ||
              Parameters.contains(Part);
    });
  return Only;
}

bool Scenario::knows(Value Subject) const {
  return !(Subject->From &
           ~(origin::BlockIndex | (TrustsFixed ? origin::Parameter : 0))) &&
         hasOnly(Subject, Fixed);
}

bool Scenario::decides(Value Test) const {
  return !(Test->From & ~origin::Sizes) && hasOnly(Test, Fixed) &&
         (!Test->From || (Test->From & origin::BlockIndex) || TrustsFixed);
}

ThreadSet Scenario::holds(Valuation &In, Value Condition) const {
  ThreadSet Threads;
  const SmallVector<int64_t, 0> Outcomes = In.evaluateAll(Condition);
  for (const auto [Thread, Outcome] : enumerate(Outcomes))
    if (Outcome)
      Threads.insert(Thread);
  return Threads;
}

/// A size is mostly positive, but a flag or a mode may have any value.
static bool testsSetting(Value Condition) {
  bool Tests = false;
  forEachNode(Condition, [&](Value Part) {
    Tests |= (Part->From & origin::Parameter) &&
             (Part->Kind == Op::Equal ||
              (Part->Kind == Op::Symbol && Part->isBoolean()));
  });
  return Tests;
}

Scenario::Reach Scenario::judge(const PathCondition &Step) {
  const Value Test = Step.Condition;
  const Reach Open{Step.Threads - Trace->Values.mayBe(Test, false),
                   Step.Threads};
  if (Open.Surely == Open.Perhaps || (Test->From & ~origin::Sizes))
    return Open;
  const ThreadSet Holding = holds(Numbers, Test);
  const bool IsBoundsTest = Test->From & origin::BlockIndex;
  if (decides(Test))
    return {Holding, Holding};
  if (testsSetting(Test))
    return Open;
  if (IsBoundsTest || (RepeatsLoops && Step.RepeatsLoop && Test->Uniform))
    return {Holding, Step.Threads};
  Valuation Smallest(Trace->threads(), {0, Interval::of(1), Interval::of(1)});
  return {Holding & holds(Smallest, Test), Step.Threads};
}

const Scenario::Reach &Scenario::reach(const PathCondition &Place) {
  const auto [Entry, IsNew] =
      Reached.try_emplace(&Place, Reach{Place.Threads, Place.Threads});
  if (IsNew && !Place.Exact) {
    const Reach &Outer = reach(*Place.Parent);
    const Reach Own = judge(Place);
    Entry->second = {Outer.Surely & Own.Surely & Place.Threads,
                     Outer.Perhaps & Own.Perhaps & Place.Threads};
  }
  return Entry->second;
}

Witness Scenario::witness(unsigned Thread, unsigned Other) const {
  Witness By{Thread, Other, {}, std::make_shared<Valuation>(Numbers)};
  for (const auto &[Symbol, Name] : Trace->Names)
    if (!Name.empty() &&
        (Fixed.contains(Symbol) ||
         (Symbol->From == origin::BlockIndex && Block != BlockNumber{})))
      By.Inputs.emplace_back(Name, By.Run->evaluate(Symbol, 0));
  sort(By.Inputs);
  return By;
}

} // namespace warptidy
