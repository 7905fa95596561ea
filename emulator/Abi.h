// What retargeted device code and the runtime library agree on: the records
// that describe a module, and the operations that its hooks name.

#ifndef WARPTIDY_EMULATOR_ABI_H
#define WARPTIDY_EMULATOR_ABI_H

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace warptidy::emulator {

/// Changes whenever a record or a hook does, since objects outlive a build.
constexpr uint64_t AbiVersion = 5;

/// A place where device code calls the runtime. A module's sites lie in source
/// order, so comparing addresses tells which of two lanes is behind.
struct Site {
  enum Flag : uint32_t {
    Reads = 1 << 0,
    Writes = 1 << 1,
    /// Also a volatile read that a loop waits on.
    Atomic = 1 << 2,
    Volatile = 1 << 3,
    /// Moves bytes without looking at them, padding included.
    Copies = 1 << 4,
    /// In lockstep, no lane passes before those behind it have caught up.
    Steps = 1 << 5,
    /// The same under every schedule: an operation on the active lanes follows.
    Rejoins = 1 << 6,
    /// A read that may be repeated until another thread writes.
    Polls = 1 << 7,
    /// A poll in a loop that would do exactly the same again.
    Stateless = 1 << 8,
    /// No line of the user's code leads here.
    Library = 1 << 9,
    /// The result of a strong read is used, or that of a shuffle is, whichever
    /// lane it came from.
    ResultUsed = 1 << 10,
    /// The scope and the memory order of an atomic access or a fence.
    BlockScoped = 1 << 11,
    Acquires = 1 << 12,
    Releases = 1 << 13,
    /// As in AccessTraits.
    Decides = 1 << 14,
    Optimistic = 1 << 15,
    /// A compare-and-swap, and an exchange.
    Compares = 1 << 16,
    Replaces = 1 << 17,
    /// Stores a scalar of the source, not a piece of a structure that is
    /// copied.
    Assigns = 1 << 18,
    /// Writes what the thread's last copying read has read.
    Pastes = 1 << 19,
    /// No access: it only tells that a thread has got here.
    Passes = 1 << 20,
    /// One side of an asynchronous copy, at the moment that it starts.
    Async = 1 << 21,
    /// A read that a warp makes as one: no lane goes on before it is over.
    WarpWide = 1 << 22,
    /// A lane that spins here waits for an mbarrier or for its cluster.
    Meets = 1 << 23,

    Strong = Atomic | Volatile,
  };
  const char *File;
  uint32_t Line, Column, Flags, Alignment;
  /// Unique in the program; set when the module is registered.
  uint64_t Id;
};

/// Goes with each value that may come from unwritten memory, and is 0 if it
/// does not. The low half has a bit for each byte that does; the high half is
/// the mark (Marks.h) that a store leaves on those bytes.
using Taint = uint32_t;
constexpr unsigned TaintedBytesLimit = 16, TaintMarkShift = TaintedBytesLimit;
constexpr Taint TaintBytes = (1 << TaintedBytesLimit) - 1;
/// The value is no mere copy: arithmetic has been done on it.
constexpr Taint TaintComputed = 1 << TaintMarkShift;

struct ReadLog;

/// What `__warptidy_thread` points to. Dynamic shared memory starts at Shared.
struct Registers {
  std::array<uint32_t, 3> ThreadIdx, BlockIdx, BlockDim, GridDim;
  char *Shared;
  /// The block's; null if the detectors are off.
  ReadLog *Reads;
  /// Within the block.
  uint16_t Index;
};

/// Where a thread of a stackless kernel goes on: the number of a stretch. Those
/// numbers are in source order.
using ThreadState = int16_t;
constexpr ThreadState WaitsForLanes = 1 << 13, WaitsAtBarrier = 1 << 14,
                      StretchNumber = WaitsForLanes - 1, HasEnded = INT16_MAX;

/// Runs \p Count threads of one row of the block, from \p First, up to their
/// next pause, and leaves their \p States. For the whole block, \p Slots has
/// \p Stride times SlotBytes, and \p Locals has FrameBytes for each thread.
using StretchFunction = void (*)(void **Arguments, const Registers *First,
                                 uint8_t Count, ThreadState *States,
                                 char *Slots, uint64_t Stride, char *Locals);

struct StretchRecord {
  StretchFunction Run;
  /// The one that it follows.
  const Site *Pause;
};

struct KernelRecord {
  const char *Symbol, *Name;
  /// A kernel has either an entry, which each thread runs on a fiber, or
  /// stretches.
  void (*Entry)(void **Arguments);
  const StretchRecord *Stretches;
  uint64_t SlotBytes, FrameBytes;
  uint64_t SharedBytes, LocalBytes;
  /// From __launch_bounds__, or 0.
  uint64_t MaxThreads;
  const uint64_t *ParameterSizes;
  uint64_t ParameterCount;
  /// From __cluster_dims__, or zeros.
  std::array<uint64_t, 3> ClusterShape;
};

enum class Storage : uint64_t { Global, Managed, Shared };

/// Unused bytes after each variable, where a small overrun does no harm.
constexpr uint64_t VariablePadding = 1024;

struct VariableRecord {
  const char *Symbol, *Name;
  /// Code reaches a managed variable through this field.
  char *Address;
  uint64_t Size;
  Storage Kind;
  /// Of a shared variable, from its module's SharedOffset.
  uint64_t Offset;
};

enum class Schedule : uint64_t { Lockstep, Serial, Random };

inline std::optional<Schedule> scheduleNamed(std::string_view Name) {
  if (Name == "lockstep")
    return Schedule::Lockstep;
  if (Name == "serial")
    return Schedule::Serial;
  if (Name == "random")
    return Schedule::Random;
  return std::nullopt;
}

struct ModuleRecord {
  uint64_t Version;
  /// Where its variables lie in a block's shared memory; set on registration.
  uint64_t SharedOffset;
  uint64_t SharedBytes;
  /// The text that the host side registers in place of a GPU binary.
  const char *Id;
  /// The devices, as `Settings::Profiles` has them.
  const char *Profiles;
  uint64_t WarpSize;
  Schedule Order;
  uint64_t Seed, Detects, Debugs;
  Site *Sites;
  uint64_t SiteCount;
  const KernelRecord *Kernels;
  uint64_t KernelCount;
  VariableRecord *Variables;
  uint64_t VariableCount;
  /// Those that a pointer can lead to.
  const void *const *Functions;
  uint64_t FunctionCount;
  /// One on each line, as `Settings::LibraryFolders` has them.
  const char *LibraryFolders;
  const char *Symbolizer;
};

enum class Special : uint32_t {
  Lane,
  Warp,
  WarpSize,
  Multiprocessor,
  Multiprocessors,
  Clock,
  Nanoseconds,
  DynamicShared,
  GridWorkspace,
  ClusterIndex,
  ClustersInGrid,
  BlockInCluster,
  ClusterExtent,
  BlockRank,
  BlocksInCluster,
  HasClusters
};

/// Neighbour is the shared memory of another block of the cluster.
enum class Residence : uint32_t { Global, Shared, Local, Neighbour };

enum class BarrierKind : uint32_t { Sync, Arrive, Count, All, Any };

enum class Collective : uint32_t {
  Sync,
  ShuffleIndex,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  All,
  Any,
  Uniform,
  Ballot,
  MatchAny,
  MatchAll,
  Add,
  Min,
  Max,
  And,
  Or,
  Xor,
  /// The value is the address of a MatrixCall.
  Matrix
};

/// The two kinds of copy that a thread commits in groups.
enum class CopyQueue : uint32_t { Plain, Bulk };

enum class MBarrierStep : uint32_t {
  Init,
  Invalidate,
  Arrive,
  ArriveAndDrop,
  ExpectBytes,
  CompleteBytes,
  /// The phase ends only after the thread's copies so far have.
  TrackCopies,
  /// Gives whether the phase of that parity has ended.
  Test
};
/// An arrival's token has the phase's parity here, and below it the count that
/// was pending.
constexpr unsigned TokenParityShift = 32;

enum class Rounding : uint32_t { Nearest, Zero, Down, Up };
enum class RoundedOperation : uint32_t { Add, Multiply, Divide, Fma, Sqrt };
enum class FloatFormat : uint32_t { Half, Bfloat, Single, Double };

/// The mode of a texture or surface access. Its low bits count the dimensions.
enum ImageMode : uint32_t {
  ImageDimensions = 3,
  ImageLayered = 1 << 2,
  ImageIntegerCoordinates = 1 << 3,
  ImageGather = 1 << 4,
  ImageWrite = 1 << 5,
  ImageClamp = 1 << 6,
  ImageZero = 1 << 7,
};

} // namespace warptidy::emulator

#endif
