// Tells a profiler what each unit and kernel costs. It does nothing unless
// WARPTIDY_TIMES names a file, and never affects a finding.

#ifndef WARPTIDY_SUPPORT_STOPWATCH_H
#define WARPTIDY_SUPPORT_STOPWATCH_H

#include "llvm/ADT/StringRef.h"
#include <ctime>

namespace warptidy {

/// Appends a line when it dies: its kind, the seconds of CPU that the process
/// spent meanwhile, and its subject, with tabs between.
class Stopwatch {
public:
  Stopwatch(llvm::StringRef Kind, llvm::StringRef Subject)
      : Kind(Kind), Subject(Subject) {}
  Stopwatch(const Stopwatch &) = delete;
  Stopwatch &operator=(const Stopwatch &) = delete;
  ~Stopwatch();

private:
  llvm::StringRef Kind, Subject;
  std::clock_t Start = std::clock();
};

} // namespace warptidy

#endif
