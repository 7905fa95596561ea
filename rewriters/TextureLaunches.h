// The launches at which a texture reference's settings count.

#ifndef WARPTIDY_REWRITERS_TEXTURELAUNCHES_H
#define WARPTIDY_REWRITERS_TEXTURELAUNCHES_H

#include "rewriters/FileOutline.h"
#include "clang/AST/ExprCXX.h"

namespace warptidy {

struct TextureLaunches {
  /// Each with the function that holds it.
  std::vector<
      std::pair<const clang::CUDAKernelCallExpr *, const clang::FunctionDecl *>>
      Found;
  /// A function that reads the texture and may also run in another way.
  const clang::FunctionDecl *Unseen = nullptr;
};

/// Those of the kernels that can read \p Texture. \p Resolved has the places of
/// the names that the parse understood.
TextureLaunches
launchesReading(const clang::VarDecl &Texture,
                const llvm::DenseSet<clang::SourceLocation> &Resolved,
                clang::ASTContext &AST, Outlines &Files);

} // namespace warptidy

#endif
