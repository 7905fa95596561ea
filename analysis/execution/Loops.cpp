// Loops: how many iterations run, and what stands in for the others.

#include "analysis/execution/Executor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

/// A write that overtakes the previous iteration's read shows in two
/// iterations.
static constexpr unsigned MinIterations = 2;
/// Iterations of a cheap loop whose end depends on symbols.
static constexpr unsigned OpenIterations = 3;
/// Steps that a loop with known bounds may take before it skips iterations.
static constexpr unsigned LoopSteps = 4000;
/// A loop that halves or doubles its counter ends within this many iterations.
static constexpr unsigned TreeIterations = 12;
/// After this many steps of the kernel, loops run as few iterations as will do.
static constexpr unsigned FullBudgetSteps = 120'000;
/// A pipeline comes round to its first stage again within this many iterations.
/// One on commit groups shows its faults sooner.
static constexpr unsigned RingIterations = 10, GroupIterations = 4;
static constexpr unsigned PipelineSteps = 40'000;
static constexpr int64_t MaxSkippedIterations = 1 << 24;

struct Executor::LoopRun {
  Scope Within;
  unsigned FirstStep;
  size_t FirstAccess, FirstSync, FirstProtocolStep;
  unsigned Iteration = 0;
  /// Iterations that only some values of the symbols reach.
  unsigned Uncertain = 0;
  /// The last test had no symbol, and is not just `true`.
  bool Counted = false;
  std::optional<unsigned> SkippedAt = std::nullopt;
  /// The variables at the start of the previous iteration.
  LocalMemory Before = {};
  /// For a proof: the iteration from which on they are general, and the
  /// variables just before and after they were made so.
  std::optional<unsigned> GeneralFrom = std::nullopt;
  LocalMemory Particular = {}, General = {};
};

void Executor::runLoop(const Loop &L) {
  if (!M.Now.Path)
    return;
  const llvm::SaveAndRestore<const void *> Breaks(Top->BreakTarget, L.Whole),
      Continues(Top->ContinueTarget, L.Body);
  LoopRun Run{scope(), Steps, M.Trace.Accesses.size(), M.Trace.Syncs.size(),
              M.Trace.Protocol.size()};
  const bool Endless = !L.Condition || isa<IntegerLiteral, CXXBoolLiteralExpr>(
                                           L.Condition->IgnoreParenImpCasts());
  for (const PathCondition *Previous = M.Now.Path; M.Now.Path;
       ++Run.Iteration) {
    if (Run.GeneralFrom && Run.Iteration == *Run.GeneralFrom + MinIterations) {
      if (!isInvariant(Run))
        M.Trace.Open.insert(Undecided::Loop);
      break;
    }
    Value Test = Values.constant(1);
    if (L.Condition && (L.TestsFirst || Run.Iteration > 0)) {
      run(L.ConditionVariable);
      Test = condition(L.Condition);
      const PathCondition *Here = M.Now.Path;
      M.Now.Path = M.Trace.Paths.assume(Here, Values.negate(Test), L.Condition);
      jump(L.Whole);
      M.Now.Path = M.Trace.Paths.assumeIteration(Here, Test, L.Condition,
                                                 Run.Iteration == 0);
      if (!M.Now.Path)
        break;
    }
    Run.Counted = Test->isConcrete() && !Endless;
    Run.Uncertain +=
        !Run.Counted || (M.Now.Path != Previous && !M.Now.Path->Exact &&
                         !M.Now.Path->Condition->isConcrete());
    Previous = M.Now.Path;
    if (!Run.GeneralFrom && !mayGoOn(L, Run)) {
      if (!M.Trace.Start.ForProof)
        break;
      generalise(L, Run);
      continue;
    }

    Run.Before = M.Now.Locals;
    const Scope Iteration = scope();
    run(L.Element);
    run(L.Body);
    land(L.Body, Iteration);
    if (L.Increment)
      evaluate(L.Increment);
  }
  land(L.Whole, Run.Within);
}

/// If not, the threads still in the loop are left as after its last iteration.
bool Executor::mayGoOn(const Loop &L, LoopRun &Run) {
  const unsigned Cost = Steps - Run.FirstStep;
  const bool WithinFullBudget = Steps < FullBudgetSteps;
  const bool Cheap = Cost < (WithinFullBudget ? LoopSteps : LoopSteps / 16);
  if (Run.Iteration < MinIterations)
    return true;
  const auto Protocol =
      ArrayRef(M.Trace.Protocol).drop_front(Run.FirstProtocolStep);
  if (!Protocol.empty() && WithinFullBudget && Cost < PipelineSteps &&
      !Run.SkippedAt &&
      Run.Iteration < (any_of(Protocol, std::mem_fn(&ProtocolStep::isOnBarrier))
                           ? RingIterations
                           : GroupIterations))
    return true;
  if (Run.Counted) {
    if (Cheap && Run.Uncertain <= TreeIterations)
      return true;
    if (M.Trace.Start.ForProof)
      return false;
    if (Run.SkippedAt ? Run.Iteration < *Run.SkippedAt + 2 * MinIterations
                      : skipToLastIterations(L, Run))
      return true;
    if (!Run.SkippedAt && WithinFullBudget && Run.Iteration < TreeIterations)
      return true;
  } else if (Cheap && Run.Uncertain <= OpenIterations) {
    return true;
  }
  if (M.Trace.Start.ForProof)
    return false;

  const Value Running = M.Trace.Paths.condition(M.Now.Path, Run.Within.Entry);
  const Value Iterations = Values.function(origin::Opaque, Values.freshTag(),
                                           Running, {1, MaxSkippedIterations});
  const auto Counters = widen(L, Run);
  if (Counters.empty() && !Run.Counted && M.Now.Path->Condition)
    forEachNode(M.Now.Path->Condition, [&](Value Part) {
      if (M.Trace.Parameters.contains(Part))
        M.Trace.TreeSizes.insert(M.Trace.Parameters.lookup(Part));
    });
  for (const auto &[Slot, Stride] : Counters) {
    Value &Counter = M.Now.Locals.edit(Slot).Known.front().Content;
    Counter =
        Values.add(Counter, Values.apply(Op::Mul, Int64, Stride, Iterations));
  }
  noticePolling(Run);
  skipIterations(L, Run);
  return false;
}

bool Executor::skipToLastIterations(const Loop &L, LoopRun &Run) {
  if (L.ConditionVariable || L.Condition->HasSideEffects(M.AST))
    return false;
  const State Present = M.Now;
  const auto Counters = widen(L, Run);
  const LocalMemory Widened = M.Now.Locals;
  const auto Advance = [&](int64_t Iterations) {
    M.Now = {Present.Path, Widened};
    for (const auto &[Slot, Stride] : Counters) {
      Value &Counter = M.Now.Locals.edit(Slot).Known.front().Content;
      Counter = Values.add(Counter, Values.scale(Stride, Iterations));
    }
  };
  const auto AllReach = [&](int64_t Iterations) {
    Advance(Iterations);
    const llvm::SaveAndRestore Silently(M.Probing, true);
    return condition(L.Condition)->constantIn(Present.Path->Threads) == 1;
  };

  int64_t Reached = 0, Missed = 1;
  const bool Counts = AllReach(0);
  for (; Counts && Missed < MaxSkippedIterations && AllReach(Missed);
       Missed *= 2)
    Reached = Missed;
  if (!Counts || Missed >= MaxSkippedIterations) {
    M.Now = Present;
    return false;
  }
  while (Missed - Reached > 1) {
    const int64_t Middle = (Reached + Missed) / 2;
    (AllReach(Middle) ? Reached : Missed) = Middle;
  }

  Run.SkippedAt = Run.Iteration;
  if (Reached < MinIterations) {
    M.Now = Present;
    return true;
  }
  Advance(Reached - (MinIterations - 1));
  skipIterations(L, Run);
  return true;
}

static Value objectOf(Value Pointer) {
  for (const Term &Summand : termsOf(Pointer))
    if (Summand.Part->From & origin::Address)
      return Summand.Part;
  return nullptr;
}

/// Forgets what further iterations would change, except for the counters, whose
/// slots and strides it returns. A value that was uniform stays uniform.
SmallVector<std::pair<unsigned, Value>> Executor::widen(const Loop &L,
                                                        const LoopRun &Run) {
  const LoopEffects &Text =
      Effects.try_emplace(L.Whole, L.Condition, L.Body, L.Increment)
          .first->second;
  llvm::SmallDenseMap<unsigned, bool> Assigned;
  for (const auto &[Variable, Stepped] : Text.Stepped)
    if (const Value Place = Top->Places.lookup(Variable))
      if (Place->Pointee && Place->Pointee->Where == Space::Local &&
          !Variable->getType().getNonReferenceType()->isRecordType())
        Assigned[Place->Pointee->Slot] =
            Stepped && !Variable->getType()->isFloatingType();

  const Value Running = M.Trace.Paths.condition(M.Now.Path, Run.Within.Entry);
  const auto Forget = [&](Value Content, Value Old) {
    const Origins From = (Content->VariesBy & origin::Input ? origin::Computed
                                                            : origin::Opaque) |
                         (M.Trace.Start.ForProof ? origin::Iteration : 0);
    const auto Any = [&](Interval Bounds) {
      const bool Uniform = Content->Uniform && Old->Uniform;
      return Values.function(
          From, Values.freshTag(),
          {Content, Running, Uniform ? Old : Values.threadNumber()}, Bounds);
    };
    const Value Object = objectOf(Content);
    if (!Object)
      return Any({});
    if (Object == objectOf(Old))
      return Values.add(Content, Any({}));
    return Values.select(Any({0, 1}), Content, Old);
  };

  SmallVector<std::pair<unsigned, Value>> Counters;
  for (unsigned Slot = 0; Slot < M.Now.Locals.slots(); ++Slot) {
    const bool InText = Assigned.contains(Slot);
    if (!InText && M.Now.Locals.sameAs(Run.Before, Slot))
      continue;
    const Cells &Before = Run.Before.get(Slot);
    Cells &Variable = M.Now.Locals.edit(Slot);
    for (Cell &Each : Variable.Known) {
      const Value Old = Before.find(Each.Offset, Each.Size);
      const Value Stride = Old && Assigned.lookup(Slot)
                               ? Values.subtract(Each.Content, Old)
                               : nullptr;
      if (Stride && !(Stride->VariesBy & ~origin::Computed))
        Counters.emplace_back(Slot, Stride);
      else if (InText || Old != Each.Content)
        Each.Content = Forget(Each.Content, Old ? Old : Each.Content);
    }
    if (Variable.Known.size() != Before.Known.size() ||
        Variable.Rest != Before.Rest) {
      const Value Sample =
          Variable.Rest ? Variable.Rest : Values.threadNumber();
      Variable.Rest = Forget(Sample, Sample);
    }
  }
  return Counters;
}

/// Makes the next two iterations stand for any two in a row from here on.
void Executor::generalise(const Loop &L, LoopRun &Run) {
  Run.GeneralFrom = Run.Iteration + 1;
  Run.Particular = M.Now.Locals;
  const Value Skipped =
      Values.symbol({origin::Iteration, Values.freshTag(), {}, {0, INT32_MAX}});
  for (const auto &[Slot, Stride] : widen(L, Run)) {
    Value &Counter = M.Now.Locals.edit(Slot).Known.front().Content;
    Counter =
        Values.add(Counter, Values.apply(Op::Mul, Int64, Stride, Skipped));
  }
  Run.General = M.Now.Locals;
  forgetWrites(Run);
  // An iteration in between may be the first to write a place.
  Mem.forgetKnownWrites();
  // The test runs again, so what it changes would be changed once too often.
  if (L.Condition && L.Condition->HasSideEffects(M.AST))
    M.Trace.Open.insert(Undecided::Loop);
}

/// Whether the general iterations have changed only what was made general, and
/// kept it as uniform as it was taken to be.
bool Executor::isInvariant(const LoopRun &Run) const {
  for (unsigned Slot = 0; Slot < Run.General.slots(); ++Slot) {
    if (M.Now.Locals.sameAs(Run.General, Slot))
      continue;
    const Cells &Now = M.Now.Locals.get(Slot), &Taken = Run.General.get(Slot);
    const auto Covers = [](Value General, Value Particular, Value Content) {
      return Content == General ||
             (General != Particular && General && Content &&
              (Content->Uniform || !General->Uniform) &&
              objectOf(Content) == objectOf(General));
    };
    if (!Covers(Taken.Rest, Run.Particular.get(Slot).Rest, Now.Rest))
      return false;
    // A variable that had no content yet is one of the body's own.
    for (const Cell &Each : Taken.Known)
      if (!Covers(Each.Content,
                  Run.Particular.get(Slot).find(Each.Offset, Each.Size),
                  Now.find(Each.Offset, Each.Size)))
        return false;
  }
  return true;
}

void Executor::forgetWrites(const LoopRun &Run) {
  for (const MemoryAccess &Each :
       ArrayRef(M.Trace.Accesses).drop_front(Run.FirstAccess))
    if (Each.Kind != MemoryAccess::Read)
      Mem.forgetContents(*Each.Object, /*ByLoop=*/true);
}

/// The iterations that do not run would write and wait as those before them
/// did.
void Executor::skipIterations(const Loop &L, const LoopRun &Run) {
  M.Trace.Open.insert(Undecided::Loop);
  forgetWrites(Run);
  const ArrayRef<Sync> Seen = ArrayRef(M.Trace.Syncs).drop_front(Run.FirstSync);
  const bool WholeBlock =
      Effects.at(L.Whole).HasBarrier ||
      any_of(Seen, [](const Sync &Each) { return !Each.Mask; });
  if (WholeBlock || !Seen.empty())
    M.assumeBarrier(L.Whole, WholeBlock);
  const auto Protocol =
      ArrayRef(M.Trace.Protocol).drop_front(Run.FirstProtocolStep);
  const bool OnBarriers =
      any_of(Protocol, std::mem_fn(&ProtocolStep::isOnBarrier));
  if (!Protocol.empty())
    M.addStep(L.Whole, {{}, ProtocolStep::UnseenWait});
  if (OnBarriers)
    M.addStep(L.Whole, {{}, ProtocolStep::UnseenBarrier});
}

/// A loop that only asks one place again and again waits for another thread.
void Executor::noticePolling(const LoopRun &Run) {
  const MutableArrayRef<MemoryAccess> Seen =
      MutableArrayRef(M.Trace.Accesses).drop_front(Run.FirstAccess);
  if (Run.Counted || Seen.empty() || M.Trace.Syncs.size() > Run.FirstSync ||
      !all_of(Seen, [&](const MemoryAccess &Each) {
        return Each.Address == Seen.front().Address &&
               (Each.Kind == MemoryAccess::Atomic ||
                (Each.Kind == MemoryAccess::Read && Each.Volatile));
      }))
    return;
  for (MemoryAccess &Each : Seen)
    Each.Polls = true;
  M.HasAcquired = true;
}

} // namespace warptidy
