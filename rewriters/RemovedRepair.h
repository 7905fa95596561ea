// Puts the successor in the place of what CUDA has removed.

#ifndef WARPTIDY_REWRITERS_REMOVEDREPAIR_H
#define WARPTIDY_REWRITERS_REMOVEDREPAIR_H

#include "analysis/removed/RemovedUses.h"
#include "rewriters/FileOutline.h"
#include "rewriters/Repair.h"

namespace warptidy {

/// For every kind but references, which are repaired together.
Repair repairRemoved(const RemovedUse &Use, clang::ASTContext &AST,
                     Outlines &Files);

/// The text of \p Tokens in the user's files, which may be within the body of a
/// macro; invalid if no one piece of text is all of them and no more.
clang::CharSourceRange spellingOf(clang::SourceRange Tokens,
                                  const clang::ASTContext &AST);

} // namespace warptidy

#endif
