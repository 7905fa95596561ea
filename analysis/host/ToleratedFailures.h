// The failures that a correct program may meet and survive, and the places
// where even a real one must not end it.

#ifndef WARPTIDY_ANALYSIS_HOST_TOLERATEDFAILURES_H
#define WARPTIDY_ANALYSIS_HOST_TOLERATEDFAILURES_H

#include "analysis/host/OutParameters.h"

namespace warptidy {

/// Whether \p Call asks if a stream or an event is done.
bool pollsDevice(const clang::CallExpr &Call);
/// Why a status of \p Call other than success need be no fault, or "".
std::string whyTolerated(const clang::CallExpr &Call);

class ToleratedFailures {
public:
  explicit ToleratedFailures(clang::ASTContext &AST);

  /// Whether the program must go on if \p Call fails: it may handle the
  /// failure, or the call is a hint, or part of a clean-up in a destructor or
  /// at exit.
  bool mustGoOn(const clang::CallExpr &Call,
                const clang::FunctionDecl &Function);
  /// Whether an exception can leave \p Function as it leaves any other.
  bool mayThrowFrom(const clang::FunctionDecl &Function) const;
  /// Whether the runtime may still hold a tolerated failure as its last error
  /// when \p Place is reached.
  bool mayBePendingAt(const clang::CallExpr &Place,
                      const clang::FunctionDecl &Function);
  HostFunction &bodyOf(const clang::FunctionDecl &Definition) {
    return Bodies.of(Definition);
  }

private:
  /// Where a call may have left a failure behind.
  struct Pending {
    bool IsEverywhere = false, IsOutsideMain = false;
    llvm::DenseSet<const clang::Stmt *> InMain;
  };

  Pending findPending();
  bool survivesFailure(const clang::CallExpr &Call,
                       const clang::FunctionDecl &Function);
  bool runsAtTeardown(const clang::FunctionDecl &Function) const;

  CallerMap Callers;
  FunctionBodies Bodies;
  OutParameters Outputs;
  std::optional<Pending> Survived;
};

} // namespace warptidy

#endif
