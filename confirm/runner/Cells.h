// Names, prints and compares the numbers in a launch's buffers.

#ifndef WARPTIDY_CONFIRM_RUNNER_CELLS_H
#define WARPTIDY_CONFIRM_RUNNER_CELLS_H

#include "confirm/job/Job.h"

namespace warptidy::device {

/// The number that a byte of a buffer belongs to.
struct Cell {
  std::string Name;
  /// Its offset counts from the start of the buffer.
  Member Number;
  bool IsPadding = false;
};

Cell cellAt(const LaunchData &Launch, uint64_t Buffer, uint64_t Offset);
std::string textOf(const Member &Number, const std::string &Bytes);
/// For a cell whose bytes are not the same in two copies of its buffer.
bool differs(const Cell &At, const std::string &One, const std::string &Other,
             double Tolerance);

} // namespace warptidy::device

#endif
