// A statement, with the function whose body holds it.

#ifndef WARPTIDY_ANALYSIS_CONVERGENCE_SPOT_H
#define WARPTIDY_ANALYSIS_CONVERGENCE_SPOT_H

#include "clang/AST/Expr.h"

namespace warptidy {

struct Spot {
  const clang::Stmt *Where;
  const clang::FunctionDecl *Function;

  /// The same in all instantiations of the function.
  using Key = std::tuple<clang::SourceLocation, clang::SourceLocation, bool>;
  Key key() const {
    return {Where->getBeginLoc(), Where->getEndLoc(),
            llvm::isa<clang::Expr>(Where)};
  }
};

} // namespace warptidy

#endif
