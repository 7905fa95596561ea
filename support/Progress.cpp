#include "support/Progress.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace std::chrono;

namespace warptidy {

static constexpr size_t BarColumns = 24;

Progress::Progress(size_t Total)
    : Total(Total), OnTerminal(sys::Process::StandardErrIsDisplayed()),
      Start(steady_clock::now()) {}

void Progress::show(size_t Done) {
  if (!OnTerminal || Done >= Total)
    return hide();
  std::string Bar(BarColumns * Done / Total, '#');
  Bar.resize(BarColumns, '.');
  std::string Line = formatv("[{0}] {1}/{2}", Bar, Done, Total);
  if (const auto Spent = steady_clock::now() - Start; Done && Spent > 3s) {
    const auto Left = ceil<seconds>(Spent / Done * (Total - Done));
    Line += formatv(", {0}:{1,0+2} left", Left.count() / 60, Left.count() % 60);
  }
  // Spaces erase, so that no escape sequence is needed.
  Line.resize(Columns = std::max(Columns, Line.size()), ' ');
  errs() << "\r" + Line;
}

void Progress::hide() {
  if (Columns)
    errs() << "\r" + std::string(std::exchange(Columns, 0), ' ') + "\r";
}

} // namespace warptidy
