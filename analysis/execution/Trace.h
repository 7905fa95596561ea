// What the threads of one block did in one abstract execution of a kernel.
// The queries read nothing else.

#ifndef WARPTIDY_ANALYSIS_EXECUTION_TRACE_H
#define WARPTIDY_ANALYSIS_EXECUTION_TRACE_H

#include "analysis/Undecided.h"
#include "analysis/execution/PathCondition.h"
#include "analysis/launches/Launch.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/MapVector.h"

namespace warptidy {

enum class Space : uint8_t { Local, Shared, Global, ReadOnly };

struct MemoryObject {
  Space Where;
  /// The variable or the pointer parameter, if there is one. A local has it
  /// only while it is an array.
  const clang::ValueDecl *Decl = nullptr;
  Value Base = nullptr;
  /// In bytes, where the declaration gives it.
  std::optional<int64_t> Size;
  /// A local's place in the LocalMemory.
  unsigned Slot = 0;
  /// It has writes that are not in the trace.
  bool PartlyTraced = false;
  /// Some of those are not just further iterations of a loop.
  bool IsClobbered = false;
  /// The position of the last iterations with such writes.
  unsigned SkippedAt = 0;
  /// Further parameters that point into it, by their offsets.
  llvm::SmallVector<std::pair<int64_t, const clang::ValueDecl *>, 0> Parts = {};
  /// Set if it stands for that shared object in another block of the cluster.
  MemoryObject *RemoteOf = nullptr;
  /// It is all `extern __shared__` arrays.
  bool IsDynamic = false;
};

struct CallSite {
  const clang::FunctionDecl *Callee;
  /// Both null for the kernel itself.
  const clang::Expr *Call;
  const CallSite *Caller;
};

/// A place in the user's code. What a library does lies at the call into it.
struct Site {
  const clang::Stmt *Where = nullptr;
  const CallSite *Stack = nullptr;
};

struct Event {
  /// Positions lie this far apart, so that a repair can try waits between them.
  static constexpr unsigned Spacing = 4;

  /// Orders the events of all kinds. Of two branches, the first comes first.
  unsigned Position = 0;
  Site At;
  /// Never null.
  const PathCondition *Path = nullptr;
};

/// What tells that an access has taken effect.
enum class Completion : uint8_t {
  AtOnce,
  /// Its thread waits for the commit group of the copy.
  Group,
  BulkGroup,
  /// The phase of an mbarrier ends. The next protocol step says of which.
  Barrier,
};

struct MemoryAccess : Event {
  enum KindTy : uint8_t { Read, Write, Atomic };
  KindTy Kind = Read;
  bool Volatile = false;
  /// Since the last barrier, its threads have waited for a lock or a flag.
  bool FollowsAcquire = false;
  unsigned Size = 0;
  MemoryObject *Object = nullptr;
  Value Address = nullptr;
  /// What a write stores; null for a read. A structure is stored as one value,
  /// which is a function of its fields.
  Value Stored = nullptr;
  /// It is that wait.
  bool Polls = false;
  /// A read that tells whether an atomic operation on the place is needed.
  bool GuardsAtomic = false;
  /// A write that adds to what the place held.
  bool Increments = false;
  Completion Completes = Completion::AtOnce;
  /// The lanes of a warp make it together, as with `ldmatrix`.
  bool ByWarp = false;
  /// It goes to Object as another block of the cluster has it.
  bool Remote = false;
  /// It is atomic only for the threads of its block.
  bool BlockScoped = false;
  /// An atomic operation whose outcome need not depend on the old value.
  bool MayInitialise = false;
  /// What a read of a scalar, or an atomic operation, gives.
  Value Loaded = nullptr;

  bool isAsync() const { return Completes != Completion::AtOnce; }
};

/// An access to a thread's own array that may lie outside it.
struct LocalAccess : MemoryAccess {
  const clang::VarDecl *Array = nullptr;
};

/// Orders a thread's accesses as others see them.
struct Fence : Event {
  enum KindTy : uint8_t { ForBlock, ForDevice, GridBarrier };
  KindTy Kind = ForDevice;
};

struct Sync : Event {
  /// The lanes that meet; null if the block does.
  Value Mask = nullptr;
  /// A barrier that every thread must reach. The others only order accesses:
  /// a group's, and whatever may hide in code that was not followed.
  bool NeedsAll = false;
  /// Stands for code that was not followed.
  bool Assumed = false;
  /// If not, the threads may meet at different barriers of this kind.
  bool Aligned = true;
  /// The other blocks of the cluster meet there too.
  bool SpansCluster = false;
};

/// An operation on commit groups, a named barrier or an mbarrier. Unlike a
/// Sync, it orders nothing by its place alone: it pairs with others by its
/// object, its count and its phase.
struct ProtocolStep : Event {
  enum KindTy : uint8_t {
    Commit,
    /// Until at most Count groups are pending.
    WaitGroups,
    /// Code that was not followed may have waited for all groups.
    UnseenWait,

    // Object is a named barrier's number, and Count its threads.
    NamedArrive,
    NamedSync,

    // Object is an mbarrier's address.
    Init,
    /// Count arrivals, after Bytes more are expected.
    Arrive,
    /// A copy of Bytes ends. They are null for a share of those expected.
    Deliver,
    /// Count arrivals, once the thread's earlier copies in groups have ended.
    ArriveAfterCopies,
    /// For the end of a phase whose parity is Count. If that is null, of the
    /// phase of the thread's last arrival.
    WaitPhase,
    /// The same, but the code may be able to go on without.
    TestPhase,
    /// Code that was not followed may have done any of these.
    UnseenBarrier,
  };
  KindTy Kind = Commit;
  Value Object = nullptr, Count = nullptr, Bytes = nullptr;
  /// The groups that it is about.
  Completion Groups = Completion::Group;

  bool isOnBarrier() const { return Kind >= NamedArrive; }
};

/// A shuffle, a vote or a `__syncwarp`.
struct WarpCall : Event {
  enum KindTy : uint8_t { Meet, Shuffle, Vote };
  KindTy Kind = Meet;
  /// Null for the forms without `_sync`.
  Value Mask = nullptr;
  /// The thread that each one reads from, if a shuffle's is known.
  Value Source = nullptr;
  llvm::StringRef Name;
  /// Made by a library, which chose the mask.
  bool InLibrary = false;
  /// What a shuffle passes on, and what it gives.
  Value Data = nullptr, Result = nullptr;
};

struct Shift : Event {
  IntType Type;
  Value Operand = nullptr, Count = nullptr;
};

/// One execution of a statement, which begins at Position.
struct Statement : Event {
  unsigned End = 0;
  /// The threads that ran to its end.
  const PathCondition *After = nullptr;
};

/// The events from \p From on and before \p To, of a list that is in order.
template <typename Kind>
llvm::ArrayRef<Kind> between(const std::vector<Kind> &Events, unsigned From,
                             unsigned To = UINT_MAX) {
  const auto At = [&](unsigned Position) {
    return std::ranges::lower_bound(Events, Position, {}, &Event::Position) -
           Events.begin();
  };
  return llvm::ArrayRef(Events)
      .take_front(At(std::max(From, To)))
      .drop_front(At(From));
}

/// Each list of events is in the order of their positions. Only the executor
/// adds to a trace, and a repair to one that it has made anew; a query takes it
/// const.
struct KernelTrace {
  KernelTrace(const clang::FunctionDecl &Root, const Launch &Start)
      : Root(Root), Start(Start), Values(Start.Block.volume()), Paths(Values) {
    Values.TabulatesFloats = Start.Input.has_value();
  }
  KernelTrace(const KernelTrace &) = delete;
  KernelTrace &operator=(const KernelTrace &) = delete;

  unsigned threads() const { return Values.threads(); }
  bool isWellFormed() const;

  // For debugging.
  void print(llvm::raw_ostream &Out, Value Shown) const;
  void print(llvm::raw_ostream &Out, const MemoryAccess &Shown) const;
  void print(llvm::raw_ostream &Out) const;
  void dump() const;

  const clang::FunctionDecl &Root;
  Launch Start;
  /// A query may build more values, which changes none that exists.
  mutable Algebra Values;
  PathTree Paths;
  std::deque<MemoryObject> Objects;
  std::deque<CallSite> Calls;

  std::vector<MemoryAccess> Accesses;
  std::vector<LocalAccess> LocalAccesses;
  std::vector<Sync> Syncs;
  std::vector<Fence> Fences;
  std::vector<ProtocolStep> Protocol;
  std::vector<WarpCall> WarpCalls;
  std::vector<Shift> Shifts;
  std::vector<Statement> Statements;
  /// Returns from the kernel.
  std::vector<Event> Exits;
  /// Failed assertions and traps: no witness goes there.
  std::vector<Event> Failures;
  /// Hold in every run, such as `blockIdx.x < gridDim.x`.
  std::vector<Value> Facts;
  /// What `__activemask()` has returned.
  llvm::DenseSet<Value> ActiveMasks;
  /// The parameters that end a loop which halves or doubles its counter.
  llvm::SmallSetVector<unsigned, 2> TreeSizes;
  /// The symbols of the parameters, by index.
  llvm::MapVector<Value, unsigned> Parameters;
  /// Null for an axis on which it is a constant, or is never read.
  std::array<Value, 3> BlockIndex{}, GridExtent{};
  /// The launch's dynamic shared memory; null if it is not known.
  Value DynamicBytes = nullptr;
  /// The symbols that a witness can name.
  llvm::DenseMap<Value, std::string> Names;

  /// The position of the last release through a library or PTX, or 0.
  unsigned LastRelease = 0;
  /// The comparisons of floats whose operands a concrete run saw differ between
  /// threads.
  llvm::DenseSet<const clang::Stmt *> DataSplits;
  /// What the execution itself has left open.
  Doubts Open;

  /// Other blocks take part in its mbarriers, so the trace has only some steps.
  bool SharesBarriers = false;
  std::array<bool, 3> ReadsThreadIndex{};
  /// It divides a thread's index by the size of a warp.
  bool NumbersWarps = false;
  /// The number of expressions and statements executed.
  unsigned Steps = 0;
  /// The first thing that was not understood; empty if all was.
  std::string Unmodelled;
  /// More than the insides of calls is missing, so paths may be wrong too.
  bool LostControlFlow = false;
};

/// Of \p Access within its object.
inline Value offsetOf(const KernelTrace &Trace, const MemoryAccess &Access) {
  return Trace.Values.subtract(Access.Address, Access.Object->Base);
}

} // namespace warptidy

#endif
