// Likely arguments for a template, from the names of its parameters and from
// what its body asks of them.

#ifndef WARPTIDY_ANALYSIS_TEMPLATEGUESSES_H
#define WARPTIDY_ANALYSIS_TEMPLATEGUESSES_H

#include "clang/AST/DeclTemplate.h"

namespace warptidy {

/// The sets of numbers that there are to try.
constexpr unsigned GuessVariants = 3;

/// The number for a parameter whose name says nothing.
int64_t likelyNumber(const clang::FunctionTemplateDecl &Template,
                     unsigned Variant);

/// Lists of arguments for the parameters without a default, the likeliest
/// first. Those of \p Given that are not null are kept.
std::vector<llvm::SmallVector<clang::TemplateArgument>>
guessArguments(const clang::FunctionTemplateDecl &Template,
               llvm::ArrayRef<clang::TemplateArgument> Given, unsigned Variant);

} // namespace warptidy

#endif
