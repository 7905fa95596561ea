// What a finding claims that a kernel does, which is also what an experiment
// asks of a device.

#ifndef WARPTIDY_CUDA_QUESTION_H
#define WARPTIDY_CUDA_QUESTION_H

#include <cstdint>

namespace warptidy {

enum class Question : uint8_t {
  /// The finding is in host code.
  None,
  RaceInWarp,
  RaceAcrossWarps,
  Collision,
  Divergence,
  Mask,
  /// The code counts on lanes being together that nothing brings together.
  Convergence,
  Shift,
  /// A shuffle reads from a lane that takes no part.
  AbsentSource,
  /// Does a launch leave what it left in the emulator?
  Replay,
  /// An access meets an asynchronous copy that nobody has waited for.
  CopyInFlight,
  RaceAcrossBlocks,
  /// An access lies outside its array.
  Bounds,
  /// A read meets shared memory that nothing has written.
  Unwritten,
};

constexpr bool isAboutAccesses(Question Asked) {
  return Asked == Question::RaceInWarp || Asked == Question::RaceAcrossWarps ||
         Asked == Question::Collision || Asked == Question::RaceAcrossBlocks;
}

} // namespace warptidy

#endif
