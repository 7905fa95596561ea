// Declares outside a guard what is needed on both sides of a barrier.

#ifndef WARPTIDY_REWRITERS_HOISTING_H
#define WARPTIDY_REWRITERS_HOISTING_H

#include "analysis/convergence/Spot.h"
#include "rewriters/Draft.h"

namespace warptidy {

/// The text of \p Declaration for all threads to run, such that only those that
/// pass \p Guard evaluate anything that matters: `T x = e;` becomes
/// `T x = guard ? (e) : 0;`, which keeps its `const`.
llvm::Expected<std::string>
declareForAll(Spot Declaration, const std::string &Guard, Draft &Work);

} // namespace warptidy

#endif
