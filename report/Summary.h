// A report at a glance: its findings by cause and in order of harm, and what
// would let more be analysed.

#ifndef WARPTIDY_REPORT_SUMMARY_H
#define WARPTIDY_REPORT_SUMMARY_H

#include "report/Report.h"

namespace warptidy {

inline constexpr Severity WorstFirst[] = {Severity::High, Severity::Medium,
                                          Severity::Low};

/// Findings that repeat one cause, such as the same call left unchecked. A
/// finding in a kernel is a cause of its own.
struct Cause {
  std::string Title;
  bool IsInKernel;
  /// The most harmful first, then in order of place.
  std::vector<const ReportedFinding *> Findings;
};

/// Kernels before host code; then by severity, verdict and number.
std::vector<Cause> rankedCauses(const Report &Outcome);

/// By severity and verdict; then kernels before host code, and by place.
std::vector<const ReportedFinding *> rankedFindings(const Report &Outcome);

/// Each file and kernel that was not fully analysed. A file has no line.
std::vector<PlacedMessage> gapsOf(const Report &Outcome);

/// The one flag or header that most of the unanalysed code needs, as a
/// sentence. Empty if none is known.
std::string bestRemedy(const Report &Outcome);

/// How much was found and analysed, on one line.
std::string totalsOf(const Report &Outcome);

/// The end of a text report.
void writeSummary(const Report &Outcome, llvm::raw_ostream &Out);

/// "repair: add a barrier".
std::string describe(const ReportedRepair &Fix);
/// A line for the verdict, and one for that of the repaired code.
std::vector<std::string> describe(const Confirmation &Tried);

} // namespace warptidy

#endif
