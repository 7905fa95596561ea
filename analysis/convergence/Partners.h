// Whether an exchange that stays within a warp in the runs seen does so in all.

#ifndef WARPTIDY_ANALYSIS_CONVERGENCE_PARTNERS_H
#define WARPTIDY_ANALYSIS_CONVERGENCE_PARTNERS_H

#include "analysis/convergence/MacroVariants.h"
#include "analysis/execution/Trace.h"

namespace warptidy {

/// Whether the distance between the places of \p Accesses rests on the block's
/// shape, a parameter, data, a macro's default or a template's argument. What
/// all of them have in common, such as the thread's number, does not count.
bool distanceMayVary(llvm::ArrayRef<Site> Accesses,
                     const MacroVariants &Macros);

} // namespace warptidy

#endif
