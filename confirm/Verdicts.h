// Enters the results of experiments in the report.

#ifndef WARPTIDY_CONFIRM_VERDICTS_H
#define WARPTIDY_CONFIRM_VERDICTS_H

#include "confirm/Cases.h"

namespace warptidy {

void enter(const device::Result &Done, ReportedFinding &Found);

/// A GPU's results, matched by contents so that the checkout may have moved.
void enterAll(llvm::ArrayRef<device::Result> Results,
              llvm::ArrayRef<Case> Cases, Report &Outcome);

/// Results about other files are no concern of this run, unless all are.
llvm::Error requireSameSource(llvm::ArrayRef<device::Result> Results,
                              const Run &Current, const std::string &Path);

} // namespace warptidy

#endif
