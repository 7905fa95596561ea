// Shuffles and votes without `_sync`. They are wrong wherever they stand, so
// they are found in the text, in code that no kernel reaches too.

#ifndef WARPTIDY_ANALYSIS_QUERIES_MASKLESSCALLS_H
#define WARPTIDY_ANALYSIS_QUERIES_MASKLESSCALLS_H

#include "clang/AST/Decl.h"
#include <vector>

namespace warptidy {

struct MasklessCall {
  /// A call, or an `asm` statement.
  const clang::Stmt *Where;
  const clang::FunctionDecl *Function;
  /// As written, and the form with a mask.
  std::string Name, Successor;
};

/// A list for each function in the source, from one of its instantiations.
std::vector<std::vector<MasklessCall>>
findMasklessCalls(clang::ASTContext &AST);

} // namespace warptidy

#endif
