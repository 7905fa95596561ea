// A progress bar on standard error, if that is a terminal.
// Anywhere else, such as in a CI log, it writes nothing.

#ifndef WARPTIDY_SUPPORT_PROGRESS_H
#define WARPTIDY_SUPPORT_PROGRESS_H

#include <chrono>
#include <cstddef>

namespace warptidy {

class Progress {
public:
  explicit Progress(size_t Total);

  void show(size_t Done);
  /// Frees the line for other output.
  void hide();

private:
  size_t Total, Columns = 0;
  bool OnTerminal;
  std::chrono::steady_clock::time_point Start;
};

} // namespace warptidy

#endif
