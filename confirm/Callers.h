// Tells from the text of a run's files whether one of its programs may launch a
// kernel, for when no launch was seen.

#ifndef WARPTIDY_CONFIRM_CALLERS_H
#define WARPTIDY_CONFIRM_CALLERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace warptidy {

/// The user's files that one unit reads.
using UnitFiles = std::vector<std::string>;

/// Whether a unit uses \p Name besides declaring it. Only those count that read
/// \p Home or launch something.
bool mayCall(llvm::ArrayRef<UnitFiles> Units, llvm::StringRef Name,
             llvm::StringRef Home);

} // namespace warptidy

#endif
