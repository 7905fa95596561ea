// Finds the architectures of a build that get other code than the one parsed.

#ifndef WARPTIDY_PIPELINE_UNIT_OTHERTARGETS_H
#define WARPTIDY_PIPELINE_UNIT_OTHERTARGETS_H

#include "pipeline/unit/HiddenCode.h"

namespace warptidy {

/// Groups \p Targets by the outcomes of the `#if`s in the user's \p Files, and
/// names the newest of each group but that of the first, which was parsed.
std::vector<std::string> targetsThatDiffer(const Architectures &Targets,
                                           const SkippedRanges &Files,
                                           const clang::ASTContext &AST,
                                           clang::Preprocessor &PP);

} // namespace warptidy

#endif
