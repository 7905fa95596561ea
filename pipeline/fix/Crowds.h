// A repair that rewrites a function has it to itself for a round of `fix`, and
// the next one can then use its variables, or turn out not to be needed. Each
// round analyses the function anew, so that is too slow for many repairs.

#ifndef WARPTIDY_PIPELINE_FIX_CROWDS_H
#define WARPTIDY_PIPELINE_FIX_CROWDS_H

#include "report/Report.h"

namespace warptidy {

/// Findings with the same edits, which stand or fall together. The repair of
/// the first is the one that is applied.
using Candidate = std::vector<ReportedFinding *>;

/// Where the repairs of many findings keep the control flow of one function,
/// gives their variables names that cannot clash, so that one round can apply
/// them all. They then come first.
void letCrowdsGoTogether(std::vector<Candidate> &Candidates);
/// Whether it has done so for \p Fix.
bool goesWithCrowd(const ReportedRepair &Fix);

} // namespace warptidy

#endif
