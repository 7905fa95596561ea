#include "cuda/Barriers.h"

using namespace llvm;

namespace warptidy {

ArrayRef<BarrierFunction> barrierFunctions() {
  using enum BarrierScope;
  static constexpr BarrierFunction Table[] = {
      {"__syncwarp", Warp},
      {"__nvvm_bar_warp_sync", Warp},

      {"__syncthreads", Block},
      {"__syncthreads_count", Block},
      {"__syncthreads_and", Block},
      {"__syncthreads_or", Block},
      {"syncthreads", Block},
      {"__barrier_sync", Block, false},
      {"__nvvm_bar_sync", Block},
      {"__nvvm_barrier_sync", Block, false},

      {"__warptidy_sync_tile", Partial},
      {"__barrier_sync_count", Partial},
      {"__nvvm_barrier_sync_cnt", Partial},

      {"__warptidy_sync_grid", Cluster},
      {"__cluster_barrier_wait", Cluster},
      {"__nvvm_barrier_cluster_wait", Cluster},
  };
  return Table;
}

std::optional<PtxBarrier> barrierOf(const PtxStatement &Instruction) {
  if (Instruction.is("mbarrier"))
    return PtxBarrier();
  if (!Instruction.is("bar") && !Instruction.is("barrier"))
    return std::nullopt;
  if (Instruction.has("warp"))
    return PtxBarrier{BarrierScope::Warp};

  PtxBarrier Barrier;
  Barrier.Aligned = Instruction.is("bar") || Instruction.has("aligned");
  Barrier.Waits = !Instruction.has("arrive");
  ArrayRef<PtxOperand> Operands = Instruction.Operands;
  if (Instruction.has("red") && Operands.size() > 2) {
    Barrier.Vote = &Operands.back();
    Operands = Operands.drop_front().drop_back();
  }
  Barrier.Number = Operands.empty() ? nullptr : &Operands[0];
  Barrier.Threads = Operands.size() < 2 ? nullptr : &Operands[1];
  if (Barrier.Waits && Operands.size() == 1 && !Instruction.Guard)
    Barrier.Scope = BarrierScope::Block;
  return Barrier;
}

} // namespace warptidy
