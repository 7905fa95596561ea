// Walks the user's own declarations, and not the libraries' that outnumber
// them.

#ifndef WARPTIDY_ANALYSIS_USERCODE_H
#define WARPTIDY_ANALYSIS_USERCODE_H

#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace warptidy {

/// Loads nothing from a precompiled header.
void traverseUserCode(clang::ASTContext &AST,
                      clang::DynamicRecursiveASTVisitor &Visitor);

/// Also true for what the compiler declares itself.
bool isInSystemHeader(const clang::Decl &Declaration);

} // namespace warptidy

#endif
