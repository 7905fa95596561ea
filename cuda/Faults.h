// The faults of a running program and their names, which the checks and the
// emulator share. Each name has a page in docs/checks. The emulator's runtime
// includes this, so it needs no LLVM.

#ifndef WARPTIDY_CUDA_FAULTS_H
#define WARPTIDY_CUDA_FAULTS_H

#include <algorithm>
#include <string_view>

namespace warptidy {

/// The data races within a launch come first, in the order of their reach.
enum class Fault {
  WarpSynchronous,
  MissingBarrier,
  WriteCollision,
  GridRace,
  DivergentBarrier,
  WarpMask,
  ShiftRange,
  OutOfBounds,
  UnwrittenShared,
  UnwrittenGlobal,
  Deadlock,
  StreamRace,
  MemorySpace,
  LaunchLimits,
  AsyncCopy,
};

struct NamedFault {
  Fault Kind;
  std::string_view Name;
  bool IsDataRace = false;
};

inline constexpr NamedFault Faults[] = {
    {Fault::WarpSynchronous, "cuda-warp-synchronous", true},
    {Fault::MissingBarrier, "cuda-missing-barrier", true},
    {Fault::WriteCollision, "cuda-write-collision", true},
    {Fault::GridRace, "cuda-grid-race", true},
    {Fault::DivergentBarrier, "cuda-divergent-barrier"},
    {Fault::WarpMask, "cuda-warp-mask"},
    {Fault::ShiftRange, "cuda-shift-range"},
    {Fault::OutOfBounds, "cuda-out-of-bounds"},
    {Fault::UnwrittenShared, "cuda-unwritten-shared"},
    {Fault::UnwrittenGlobal, "cuda-unwritten-global"},
    {Fault::Deadlock, "cuda-deadlock"},
    {Fault::StreamRace, "cuda-stream-race"},
    {Fault::MemorySpace, "cuda-memory-space"},
    {Fault::LaunchLimits, "cuda-launch-limits"},
    {Fault::AsyncCopy, "cuda-async-copy", true},
};

constexpr const NamedFault &describe(Fault Kind) {
  return *std::ranges::find(Faults, Kind, &NamedFault::Kind);
}

} // namespace warptidy

#endif
