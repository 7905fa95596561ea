// What the queries find in a trace. Each fault has a witness: threads, and
// numbers for the symbols, with which the kernel really gets there.

#ifndef WARPTIDY_ANALYSIS_QUERIES_FAULTS_H
#define WARPTIDY_ANALYSIS_QUERIES_FAULTS_H

#include "analysis/execution/Trace.h"
#include "analysis/queries/Dismissal.h"
#include "analysis/values/Valuation.h"
#include <map>
#include <set>

namespace warptidy {

struct Witness {
  unsigned Thread = 0, Other = 0;
  /// The parameters and block indices that the way there depends on.
  std::vector<std::pair<std::string, int64_t>> Inputs;
  /// The numbers of all symbols, which say what the other threads do.
  std::shared_ptr<Valuation> Run;
};

/// The witness's Thread makes the earlier access, and Other the later.
struct Race {
  enum KindTy : uint8_t {
    AcrossWarps,
    WithinWarp,
    /// Both threads make one write: no barrier can help.
    Collision,
    /// The earlier access is a copy that nobody has waited for. The two threads
    /// may be one.
    InFlight,
    /// The threads are in different blocks of a cluster.
    AcrossBlocks,
  };
  KindTy Kind;
  const MemoryAccess *Earlier, *Later;
  Witness By;
  /// Of the later access within its object, in bytes.
  int64_t Offset;
  /// The colliding write updates what the place held.
  bool Updates = false;
  /// The wait that completes the earlier access, if that is a copy.
  const ProtocolStep *Completed = nullptr;

  /// The position from which on a barrier would order the two.
  unsigned begin() const {
    return Completed ? Completed->Position : Earlier->Position;
  }
  /// Where the threads meet; see placeIn().
  std::pair<const clang::ValueDecl *, int64_t> place() const;
};

/// The witness's Thread reaches the barrier, and Other does not.
struct Divergence {
  enum KindTy : uint8_t {
    /// The other thread has returned.
    Returned,
    /// It goes past, and waits nowhere afterwards.
    Skips,
    /// It waits at another barrier, or for its warp.
    WaitsElsewhere,
  };
  KindTy Kind;
  const Sync *Barrier;
  /// The condition on which the two part.
  const PathCondition *Split;
  Witness By;
  /// The return, or the other wait.
  const Event *Related;
  /// A write to shared memory that it leaves out, to a cell that is then read.
  const MemoryAccess *Undone = nullptr;
  /// The other wait is one for the whole block.
  bool WaitsAtBarrier = false;
};

/// The witness's Thread waits at a named barrier or an mbarrier for ever.
struct Deadlock {
  const ProtocolStep *Wait;
  Witness By;
  /// The arrivals that the phase needs, and those that it gets.
  int64_t Needed, Arrived;
  /// The bytes that it expects beyond those that are copied.
  int64_t MissingBytes;
};

struct BadShift {
  const Shift *Where;
  Witness By;
  int64_t Count;
  /// The shifted number, if the code fixes it.
  std::optional<int64_t> Operand;
};

/// The witness's Thread makes the call, and Other is the lane concerned.
struct BadMask {
  enum KindTy : uint8_t {
    IsData,
    OmitsCaller,
    /// A named lane never arrives, and waits at Related instead.
    NamesAbsent,
    /// A named lane goes past the call, and carries on at Related.
    NamesPasser,
    /// A value from a lane that takes no part is stored at Related.
    ReadsAbsent,
    /// `__activemask()` in a branch, with lanes that are fixed beforehand.
    TrustsActiveMask,
  };
  KindTy Kind;
  const WarpCall *Call;
  Witness By;
  const Event *Related = nullptr;
};

/// In place of an offset that depends on data, or on a size that is not known.
inline constexpr int64_t UnknownOffset = Interval::Least;

/// The witness's Thread makes the earlier access in Block, and
/// Other the later in OtherBlock.
struct GridRace {
  enum KindTy : uint8_t {
    Unordered,
    /// One of two atomics is for its own block alone.
    NarrowAtomic,
    /// Signal tells other blocks of a write that may not have happened.
    EarlySignal,
    /// No fence lies between the write and Signal, or one for the block alone.
    NoFence,
    NarrowFence,
  };
  KindTy Kind;
  const MemoryAccess *Earlier, *Later;
  Witness By;
  std::array<int64_t, 3> Block, OtherBlock;
  /// Of the later access within its object, in bytes.
  int64_t Offset;
  /// The ticket or the flag.
  const MemoryAccess *Signal = nullptr;
  /// Both blocks update the place in one statement.
  bool Updates = false;
};

/// The witness's Thread goes outside an array.
struct Overrun {
  const MemoryAccess *Access;
  const clang::ValueDecl *Array;
  Witness By;
  /// In bytes.
  int64_t Offset, Extent;
};

/// The witness's Thread reads shared memory that nothing has written, and Other
/// uses the value.
struct UnwrittenRead {
  enum KindTy : uint8_t { Stores, Addresses, Decides, Updates };
  KindTy Kind;
  const MemoryAccess *Read, *Use;
  Witness By;
  int64_t Offset;
};

/// The variable or the parameter at \p Offset of \p Object, and the offset in
/// that. The first is null if the place has no name.
std::pair<const clang::ValueDecl *, int64_t> placeIn(const MemoryObject &Object,
                                                     int64_t Offset);

/// What the search for races leaves beside them.
struct RaceSearch {
  /// An access in the source: its expression, and whether it reads or writes.
  using Source = std::pair<const clang::Stmt *, MemoryAccess::KindTy>;
  using Key = std::set<Source>;
  /// The key of a reason that holds for an access, whatever its partner.
  static Key keyOf(const MemoryAccess &A) {
    return {{A.At.Where, A.Kind}, Source()};
  }
  static Key keyOf(const MemoryAccess &A, const MemoryAccess &B) {
    return {{A.At.Where, A.Kind}, {B.At.Where, B.Kind}};
  }

  bool KeepsReasons = false;
  /// If set, only the races whose later access is one of these are wanted.
  llvm::function_ref<bool(const MemoryAccess &)> IsWanted = nullptr;
  /// Its budget ended before the trace did.
  bool RanOut = false;
  std::map<Key, std::set<Dismissal>> Reasons = {};
};

/// One for each pair of places.
std::vector<Race> findRaces(const KernelTrace &Trace,
                            RaceSearch *Search = nullptr);
/// Threads may also part on the comparisons of \p DataSplits, whatever their
/// operands' origin.
std::vector<Divergence>
findDivergences(const KernelTrace &Trace,
                const llvm::DenseSet<const clang::Stmt *> &DataSplits = {});
/// At most one, since the others may follow from it.
std::vector<Deadlock> findDeadlocks(const KernelTrace &Trace);
std::vector<BadShift> findBadShifts(const KernelTrace &Trace);
std::vector<BadMask> findBadMasks(const KernelTrace &Trace);
/// Its part that adds ReadsAbsent, for the calls that have no other fault.
void addAbsentSources(const KernelTrace &Trace, std::vector<BadMask> &Found);
/// Accesses of two blocks that nothing is meant to order.
std::vector<GridRace> findGridRaces(const KernelTrace &Trace);
/// Tickets and flags that fail to order them; one for each.
std::vector<GridRace> findBadSignals(const KernelTrace &Trace);
/// One for each array.
std::vector<Overrun> findOverruns(const KernelTrace &Trace);
std::vector<UnwrittenRead> findUnwrittenReads(const KernelTrace &Trace);

} // namespace warptidy

#endif
