// Searches the files of a project that a unit does not read, for callers that
// it cannot see.

#ifndef WARPTIDY_FRONTEND_OTHERFILES_H
#define WARPTIDY_FRONTEND_OTHERFILES_H

#include "clang/Basic/SourceManager.h"
#include <functional>

namespace warptidy {

/// For UnitFacts::IsInOtherFiles. It reads nothing until it is called, which
/// must be after the parse.
std::function<bool(llvm::StringRef, llvm::StringRef)>
searchOfOtherFiles(const clang::SourceManager &Sources);

} // namespace warptidy

#endif
