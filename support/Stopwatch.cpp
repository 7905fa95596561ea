#include "support/Stopwatch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <fstream>

using namespace llvm;

namespace warptidy {

Stopwatch::~Stopwatch() {
  static const std::optional<std::string> Log =
      sys::Process::GetEnv("WARPTIDY_TIMES");
  if (!Log)
    return;
  const double Seconds = double(std::clock() - Start) / CLOCKS_PER_SEC;
  // One write a line, since all workers append to the same file.
  std::ofstream(*Log, std::ios::app)
      << formatv("{0}\t{1:f6}\t{2}\n", Kind, Seconds, Subject).str();
}

} // namespace warptidy
