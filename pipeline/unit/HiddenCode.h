// Finds the kernel code that false `#if`s hide from one parse, by its tokens.

#ifndef WARPTIDY_PIPELINE_UNIT_HIDDENCODE_H
#define WARPTIDY_PIPELINE_UNIT_HIDDENCODE_H

#include "frontend/Unit.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

namespace warptidy {

/// The user's files, with the ranges of offsets that false `#if`s hide.
using SkippedRanges =
    std::map<clang::FileID, std::vector<std::pair<unsigned, unsigned>>>;

/// The settings that would turn on a kernel, or device code that synchronises
/// or writes to memory. Kernels come first, and the main file before headers.
/// They name an architecture only if \p IsTargetFree.
std::vector<Switches> switchesForHiddenCode(const SkippedRanges &Skipped,
                                            bool IsTargetFree,
                                            clang::ASTContext &AST,
                                            clang::Preprocessor &PP);

} // namespace warptidy

#endif
