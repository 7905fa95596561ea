// Tells which device a `cudaDeviceProp` describes.

#ifndef WARPTIDY_ANALYSIS_REMOVED_DEVICENUMBER_H
#define WARPTIDY_ANALYSIS_REMOVED_DEVICENUMBER_H

#include "clang/AST/Expr.h"

namespace warptidy {

/// The argument of the one `cudaGetDeviceProperties` that fills the structure
/// of \p Access, if the same text gives the same number there; or null.
const clang::Expr *deviceNumberAt(const clang::MemberExpr &Access,
                                  const clang::FunctionDecl &In);

/// Whether \p Access is assigned to, or has its address taken.
bool isWritten(const clang::MemberExpr &Access, const clang::FunctionDecl &In);

} // namespace warptidy

#endif
