// What of a report fits into a SARIF file that GitHub's code scanning accepts.

#ifndef WARPTIDY_REPORT_SARIFLIMITS_H
#define WARPTIDY_REPORT_SARIFLIMITS_H

#include "report/Report.h"

namespace warptidy {

/// GitHub shows 100 locations of a result, and refuses more than 1,000.
inline constexpr size_t MostRelatedLocations = 99;

struct SarifContents {
  /// The worst first.
  llvm::ArrayRef<const ReportedFinding *> Findings;
  llvm::ArrayRef<PlacedMessage> Gaps;
  /// Says what is left out and why; empty if nothing is.
  std::string Omission;
};

/// Has \p Render write ever less of \p Outcome until the file fits. The last
/// call is the one that counts.
void fitSarif(
    const Report &Outcome,
    llvm::function_ref<llvm::StringRef(const SarifContents &)> Render);

} // namespace warptidy

#endif
