// The memory through which the runner steers the probes in a kernel, and in
// which they leave what they saw. An experiment runs one block at a time.

#ifndef WARPTIDY_CONFIRM_JOB_PLAN_H
#define WARPTIDY_CONFIRM_JOB_PLAN_H

namespace warptidy::device {

// The probes are compiled for the GPU, with no standard library.
using Word = unsigned;
using Wide = unsigned long long;

constexpr const char *PlanSymbol = "warptidyPlan";
constexpr const char *KernelSymbol = "warptidyKernel";

constexpr Word Lanes = 32, MostThreads = 1024, MostVisits = 192;
constexpr Word MostSharedBytes = 256 << 10;
/// In place of the size of an array: it is the dynamic shared memory.
constexpr Wide DynamicExtent = ~0ULL;
constexpr Word Nobody = ~0U;

/// A probe names its site by the index in the job's table, doubled, plus one if
/// the finding is about it. These two values stand for no site.
constexpr Word Running = 0, Exited = ~1U;
constexpr Word siteCode(Word Index, bool IsTarget) {
  return (Index + 1) * 2 + (IsTarget ? 1 : 0);
}
constexpr Word siteIndex(Word Code) { return Code / 2 - 1; }
constexpr bool isTarget(Word Code) { return Code % 2 != 0; }

/// Why the probes ended the kernel early.
enum class Stop : Word { None, TooLong, Stuck, Diverged, BadMask, BadAccess };

/// In place of a ShuffleMode.
constexpr Word NoShuffle = ~0U;

/// How an asynchronous copy is waited for: in a group of either kind, or on an
/// mbarrier.
enum class CopyKind : Word { Plain, Bulk, Counted, None };
constexpr Word NamedBarriers = 16, MostSignals = 8;

/// One thread's passing of one watched access.
struct Visit {
  Wide Address;
  /// From the start of the variable, if the site names one.
  int Offset;
  Word Size, Site;
  /// The block's barriers so far, and the thread's waits of any kind.
  Word Round, Waits;
  /// Of a copy: the groups that its thread had committed. At the wait for it,
  /// the round and the thread's visits, or else Nobody.
  CopyKind Copy;
  Word Group, EndRound, EndVisits;
};

/// A thread's visit, counted from 0.
struct Turn {
  Word Thread, Number;
};

struct ThreadRecord {
  /// The site at which it waits.
  Word Where, Mask;
  Word Visits, Waits, Ticks;
  /// It has come to a site that the finding is about.
  Word Reached;
  /// One more than the absent lane that it shuffled from.
  Word AbsentSource;
  /// How often it has waited for each lane of its warp.
  Word Met[Lanes];
  /// The site of a shift whose count was out of range, and its numbers.
  Word BadShift;
  Wide Count, Operand, Result;
  /// By CopyKind: its groups, and the visits whose end has been logged.
  Word Commits[2], Settled[2];
  /// Its waits in a row for an mbarrier that gave up.
  Word Failures;
};

/// A barrier with a count takes warps, so their lanes gather first.
struct WarpRecord {
  /// As for the block's barrier.
  Word Live, Pending, Round;
  /// The barrier, the warps that it takes, and the phase that this one came in.
  Word Id, Warps, Phase;
};

/// A copy that the probes make in the hardware's place.
struct TakenCopy {
  Wide To, From;
  Word Size, Used, Group;
  CopyKind Kind;
  Word IsDeferred, IsAwaited, IsLanding, HasLanded;
  /// The mbarriers that it completes on, and the parity of each one's phase.
  Word Signals, Parities[MostSignals];
  Wide Barriers[MostSignals];
};

struct Plan {
  Word Threads, BlockIndex[3], GridSize[3];
  /// The tries after which a wait gives up, if no thread gets further.
  Word Patience;
  /// Second is held until First is done.
  Turn First, Second;
  /// The kernel would not come to its end anyway, so the hold ends it.
  Word EndsAtHold;

  /// The launch's dynamic shared memory, and the bytes of an overrun array.
  Word SharedBytes, Extent;

  Word FirstDone, Holding, GaveUp;
  Visit Forced[2];

  Stop Stopped;
  /// The thread that stopped the kernel, and the lane that it disagreed with.
  Word Culprit, Partner;
  Word Progress;

  /// The barrier in software. Pending counts the live threads not yet at it.
  Word Live, Pending, Round, FirstSite, Mixed, WasMixed, AtTarget;

  /// The phase of each barrier with a count, above a byte for its warps so far.
  Word Named[NamedBarriers];
  WarpRecord Warps[MostThreads / Lanes];
  /// Some wait is of a kind that Round does not count.
  Word HasPhases;
  TakenCopy Taken;

  ThreadRecord Each[MostThreads];
};

/// The first visits of each thread follow the plan.
struct PlanAndLog {
  Plan Steering;
  Visit Log[MostThreads][MostVisits];
  /// For each byte of the watched shared array, whether it has been written.
  unsigned char Written[MostSharedBytes];
};

} // namespace warptidy::device

#endif
