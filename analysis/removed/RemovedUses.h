// Finds where the user's code relies on what some CUDA version has removed.

#ifndef WARPTIDY_ANALYSIS_REMOVED_REMOVEDUSES_H
#define WARPTIDY_ANALYSIS_REMOVED_REMOVEDUSES_H

#include "cuda/Removed.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace warptidy {

struct RemovedUse {
  const RemovedFeature *Feature;
  /// Of the name, the qualifier, the string or the whole type.
  clang::SourceRange Tokens;
  /// The function's name, the field's access, or the string.
  const clang::Expr *Node = nullptr;
  /// The function around it, the class that has it for a base, or the variable
  /// that is a reference; or null.
  const clang::NamedDecl *Owner = nullptr;

  /// Where the user wrote it, which may be in the body of a macro.
  clang::SourceLocation place(const clang::SourceManager &Sources) const;
};

/// Those that the CUDA version \p Target lacks. The headers that were parsed
/// are of the version \p Parsed. If that is another, the code under a test of
/// the version may not be what the target gets, and is left out.
std::vector<RemovedUse> findRemovedUses(clang::ASTContext &AST, unsigned Target,
                                        unsigned Parsed);

/// Null unless \p Type is that of a texture or a surface reference.
const RemovedFeature *referenceKindOf(clang::QualType Type);

} // namespace warptidy

#endif
