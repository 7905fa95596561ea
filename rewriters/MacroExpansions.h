// What a macro of the user's may expand to, over all builds: every definition
// in every branch counts, of the macro and of those that it uses.

#ifndef WARPTIDY_REWRITERS_MACROEXPANSIONS_H
#define WARPTIDY_REWRITERS_MACROEXPANSIONS_H

#include "rewriters/FileOutline.h"

namespace warptidy {

using Expansion = std::vector<llvm::StringRef>;

/// Empty if there are too many, or if one pastes tokens together.
std::vector<Expansion> expansionsOf(Words Text, Outlines &Files);

} // namespace warptidy

#endif
