// What an expression is worth in every thread of a block at once.
//
// A value is a node of an immutable graph. Most are sums: a number known for
// each thread, plus multiples of other nodes. Symbols stand for what only a run
// can tell, and are functions of their operands: two threads that load from one
// address get one value. Equal expressions are the same node. Truth is 0 or 1,
// and a pointer is its object's symbol plus a byte offset.

#ifndef WARPTIDY_ANALYSIS_VALUES_VALUE_H
#define WARPTIDY_ANALYSIS_VALUES_VALUE_H

#include "analysis/values/Arithmetic.h"
#include "analysis/values/ThreadSet.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace warptidy {

struct MemoryObject;
struct Node;
using Value = const Node *;

/// Where symbols come from, which says how freely a witness may choose them.
using Origins = uint16_t;
namespace origin {
enum : Origins {
  /// The address of an object.
  Address = 1 << 0,
  Parameter = 1 << 1,
  BlockIndex = 1 << 2,
  GridSize = 1 << 3,
  /// Global memory and textures: anything that the host put there.
  Input = 1 << 4,
  /// Shared memory, and other lanes' registers: whatever the kernel put there.
  Exchanged = 1 << 5,
  Atomic = 1 << 6,
  /// A ballot or the like, which tells the truth about the warp.
  Vote = 1 << 7,
  /// A function of the operands that is not modelled, such as float arithmetic.
  Computed = 1 << 8,
  /// Nothing is known, not even whether threads differ.
  Opaque = 1 << 9,
  /// It depends on which iteration a general one stands for.
  Iteration = 1 << 10,
};
/// What the kernel may constrain in ways that the analysis has not followed.
inline constexpr Origins Untracked = Exchanged | Atomic | Vote | Opaque;
/// What a launch fixes, whatever the data.
inline constexpr Origins Sizes = Parameter | BlockIndex | GridSize;
} // namespace origin

/// A number for each thread, that of thread 0 being 0.
struct ThreadNumbers {
  llvm::ArrayRef<int64_t> Numbers;
  Interval Bounds;
  unsigned Id;
  /// No two threads have the same number.
  bool Distinct;
};

struct Term {
  /// Never a sum.
  Value Part;
  int64_t Factor;
  bool operator==(const Term &) const = default;
};

/// The threads whose value stems from a lane that took no part in a shuffle.
struct Undefined {
  ThreadSet Threads;
  /// The index of that shuffle among the trace's warp operations.
  unsigned Cause;
};

struct Node {
  Op Kind = Op::Sum;
  IntType Type;
  /// The same in all threads, by construction.
  bool Uniform = true;
  /// The index of the block goes into it, if only by way of an address.
  bool ByBlock = false;
  /// Of all symbols below, and of those that differ between threads.
  Origins From = 0, VariesBy = 0;
  unsigned Id = 0, Depth = 0;
  /// Holds in every thread.
  Interval Bounds;
  const Undefined *Garbage = nullptr;

  // A sum.
  int64_t Offset = 0;
  const ThreadNumbers *PerThread = nullptr;
  llvm::ArrayRef<Term> Terms;

  llvm::ArrayRef<Value> Operands;

  // A symbol. Those with one tag are one function of their operands.
  uint64_t Tag = 0;
  /// What an unmodelled function was given. No valuation looks at them.
  llvm::ArrayRef<Value> Inputs;
  /// What the symbol points at, if it is a pointer.
  MemoryObject *Pointee = nullptr;

  /// Known for each thread without a symbol.
  bool isConcrete() const { return Kind == Op::Sum && Terms.empty(); }
  bool isConstant() const { return isConcrete() && !PerThread; }
  bool is(int64_t Number) const { return isConstant() && Offset == Number; }
  bool isBoolean() const { return Interval{0, 1}.contains(Bounds); }
  /// The known part of a sum.
  int64_t at(unsigned Thread) const {
    assert(!PerThread || Thread < PerThread->Numbers.size());
    return PerThread ? wrappingAdd(Offset, PerThread->Numbers[Thread]) : Offset;
  }
  /// The one number that all of \p Threads hold, if that is known.
  std::optional<int64_t> constantIn(const ThreadSet &Threads) const;

  /// For debugging. `{0, 4, ..., 252}` has a number for each thread. A symbol
  /// for which \p NameOf gives nothing is shown by its origin and its Id.
  void print(llvm::raw_ostream &Out,
             llvm::function_ref<std::string(Value)> NameOf = nullptr) const;
  void dump() const;
};

/// Calls \p Visit once on each node of the graph under \p Root.
void forEachNode(Value Root, llvm::function_ref<void(Value)> Visit);
/// Whether \p Part goes into \p Whole, also through unmodelled functions.
/// Either may be null.
bool isMadeFrom(Value Whole, Value Part);

/// Whether the concrete \p Mask, as \p Caller gives it, has the lane of \p
/// Whom.
inline bool namesLane(Value Mask, unsigned Caller, unsigned Whom) {
  assert(Mask->isConcrete() && "the mask has a symbol");
  return (Mask->at(Caller) >> laneOf(Whom)) & 1;
}

} // namespace warptidy

#endif
