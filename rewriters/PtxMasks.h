// Gives the shuffles and votes of an `asm` statement `.sync` and a mask.

#ifndef WARPTIDY_REWRITERS_PTXMASKS_H
#define WARPTIDY_REWRITERS_PTXMASKS_H

#include "rewriters/SourceEditor.h"

namespace warptidy {

/// Whether its text is written out, and every lane at \p Asm runs each of them.
bool canMaskPtx(const clang::GCCAsmStmt &Asm, const clang::ASTContext &AST,
                const SourceEditor &Editor);

/// \p Mask is an expression of the code around \p Asm.
void maskPtx(const clang::GCCAsmStmt &Asm, const std::string &Mask,
             const clang::ASTContext &AST, SourceEditor &Editor);

} // namespace warptidy

#endif
