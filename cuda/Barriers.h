// What each barrier of CUDA C++ and of PTX waits for. An NVVM intrinsic is
// looked up by its PTX (Nvvm.h).

#ifndef WARPTIDY_CUDA_BARRIERS_H
#define WARPTIDY_CUDA_BARRIERS_H

#include "cuda/PtxSyntax.h"
#include "llvm/ADT/ArrayRef.h"

namespace warptidy {

enum class BarrierScope : uint8_t {
  /// The lanes of a mask.
  Warp,
  /// Every thread of the block, whatever the barrier's number.
  Block,
  /// Threads that the code picks, by a count, a predicate or an object; or it
  /// only arrives.
  Partial,
  /// Every thread of the cluster, or of the grid.
  Cluster,
};

struct BarrierFunction {
  llvm::StringLiteral Name;
  BarrierScope Scope;
  /// All threads of a warp must make this very call.
  bool Aligned = true;
};

/// A warp barrier's first argument is its mask.
llvm::ArrayRef<BarrierFunction> barrierFunctions();

/// Its operands point into the statement, and are null where it has none.
struct PtxBarrier {
  BarrierScope Scope = BarrierScope::Partial;
  /// All threads of a warp must run this very instruction.
  bool Aligned = false;
  /// False for one that only arrives.
  bool Waits = true;
  const PtxOperand *Number = nullptr, *Threads = nullptr;
  /// The predicate that `bar.red` combines.
  const PtxOperand *Vote = nullptr;
};

/// For the `bar`, `barrier` and `mbarrier` families.
std::optional<PtxBarrier> barrierOf(const PtxStatement &Instruction);

} // namespace warptidy

#endif
