// A repair in the terms of those who show it: by file, and by whole lines.

#ifndef WARPTIDY_REPORT_HUNKS_H
#define WARPTIDY_REPORT_HUNKS_H

#include "report/SourceTexts.h"

namespace warptidy {

/// The lines that take the place of some others, from `Line` on.
struct Hunk {
  std::string File;
  unsigned Line = 0, Removed = 0;
  std::vector<std::string> Added;

  auto operator<=>(const Hunk &) const = default;
};

/// Each file's edits, in the order in which their texts end up.
std::map<std::string, std::vector<Edit>> editsByFile(const ReportedRepair &Fix);

/// In order of place. None for a file that cannot be read.
std::vector<Hunk> hunksOf(const ReportedRepair &Fix, SourceTexts &Texts);

} // namespace warptidy

#endif
