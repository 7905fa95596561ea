// The forms of a report that other tools and people browse. docs/audits.md
// describes them.

#ifndef WARPTIDY_REPORT_FORMATS_H
#define WARPTIDY_REPORT_FORMATS_H

#include "report/Report.h"

namespace warptidy {

/// One page that needs nothing else. Fails if the files in page/ are missing.
llvm::Error writeHtml(const Report &Outcome, llvm::raw_ostream &Out);

/// SARIF 2.1.0, within GitHub's limits. \p Version is the program's. Gives a
/// sentence on what was left out, or "".
std::string writeSarif(const Report &Outcome, llvm::StringRef Version,
                       llvm::raw_ostream &Out);

} // namespace warptidy

#endif
