// Declares outside a guard what is needed on both sides of a barrier.

#ifndef WARPTIDY_REWRITERS_HOISTING_H
#define WARPTIDY_REWRITERS_HOISTING_H

#include "analysis/convergence/Spot.h"
#include "rewriters/Draft.h"

namespace warptidy {

/// Whether \p S takes its type from one that the user names by a macro
/// or a typedef, which another build may define otherwise.
bool hasAdjustableType(const clang::Stmt *S);

/// The text of \p Declaration for all threads to run, such that only those that
/// pass \p Guard evaluate anything that matters: `T x = e;` becomes
/// `T x = guard ? (e) : 0;`, which keeps its `const`.
llvm::Expected<std::string>
declareForAll(Spot Declaration, const std::string &Guard, Draft &Work);

} // namespace warptidy

#endif
