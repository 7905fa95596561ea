// Answers a contributor's questions about a run: see CONTRIBUTING.md.

#ifndef WARPTIDY_ANALYSIS_DEBUGGING_H
#define WARPTIDY_ANALYSIS_DEBUGGING_H

#include "analysis/execution/Trace.h"

namespace warptidy {

bool isDebugging();

/// Prints what WARPTIDY_DUMP and WARPTIDY_WHY ask for to standard error.
void debugIfAsked(const KernelTrace &Trace);

} // namespace warptidy

#endif
