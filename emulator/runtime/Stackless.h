// Runs a block of a kernel that was cut into stretches, and needs no fibers.
// The order is that of Block.h: one warp after the other goes on to the next
// barrier, and in a warp the lanes that are furthest behind run first.

#ifndef WARPTIDY_EMULATOR_RUNTIME_STACKLESS_H
#define WARPTIDY_EMULATOR_RUNTIME_STACKLESS_H

#include "emulator/Abi.h"
#include <span>
#include <vector>

namespace warptidy::emulator {

class Block;
struct Warp;

class StacklessRunner {
public:
  /// Returns false at a deadlock, and then leaves the lanes as fibers would.
  /// The locals of the threads go into \p Room.
  bool run(Block &Whole, std::span<char> Room);

private:
  /// Of a fixed size, so that a search is a few vector instructions. A lane
  /// that the warp lacks has ended.
  using WarpStates = std::array<ThreadState, 32>;

  /// Returns whether any lane waits.
  bool runWarp(Warp &Group, WarpStates &Own);
  void runLanes(const Warp &Group, WarpStates &Own, unsigned First,
                unsigned End);
  void runBatch(const Warp &Group, WarpStates &Own, ThreadState Behind);
  void collect(Warp &Group, WarpStates &Own);
  void start(Block &Whole, std::span<char> Room);
  void showDeadlock();
  static uint32_t liveLanes(const WarpStates &Own);

  Block *Owner = nullptr;
  std::array<uint32_t, 3> BlockIdx = {};
  std::vector<WarpStates> States;
  std::vector<char> Slots;
  uint64_t Stride = 0;
  char *Locals = nullptr;
};

} // namespace warptidy::emulator

#endif
