// Bounds the work on one build file. Variables can refer to each other without
// end, or double in size on every line, and no worker's limit covers this.

#ifndef WARPTIDY_PROJECT_BUILD_BUDGET_H
#define WARPTIDY_PROJECT_BUILD_BUDGET_H

#include <algorithm>
#include <cstddef>

namespace warptidy {

class Budget {
public:
  /// What reading a folder counts as.
  static constexpr size_t Listing = 16 << 10;

  /// Whether that much text may still be made. After one no, all are no.
  bool spend(size_t Bytes) {
    Left -= std::min(Left, Bytes + Overhead);
    return Left > 0;
  }

private:
  static constexpr size_t Overhead = 32;
  size_t Left = 32 << 20;
};

} // namespace warptidy

#endif
