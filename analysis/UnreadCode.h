// Tells whether Clang read all of a kernel. It drops a statement that it
// rejects, and does so without a word if the statement uses a declaration that
// it rejected.

#ifndef WARPTIDY_ANALYSIS_UNREADCODE_H
#define WARPTIDY_ANALYSIS_UNREADCODE_H

#include "analysis/UnitFacts.h"
#include "clang/AST/Decl.h"

namespace warptidy {

/// The first error in \p Kernel or in the user's code that it depends on, in
/// words; empty if there is none. Unlike an execution, this has no budget.
std::string findUnreadCode(const clang::FunctionDecl &Kernel,
                           llvm::ArrayRef<ParseError> Errors);

} // namespace warptidy

#endif
