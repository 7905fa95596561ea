// Whether a program learns of a failure from what a call was to set, and not
// from its status: it retries until a pointer is not null, or falls back when
// a count stays 0.

#ifndef WARPTIDY_ANALYSIS_HOST_OUTPARAMETERS_H
#define WARPTIDY_ANALYSIS_HOST_OUTPARAMETERS_H

#include "analysis/CallerMap.h"
#include "analysis/host/Functions.h"

namespace warptidy {

/// \p Value with the parentheses and casts around it.
const clang::Stmt *outermostCarrier(const clang::Stmt *Value,
                                    HostFunction &Body);
/// The comparison, negation or branch that \p Value decides, if it does.
const clang::Stmt *testOf(const clang::Stmt &Value, HostFunction &Body);
const clang::IfStmt *branchOn(const clang::Stmt *Test, HostFunction &Body);

class OutParameters {
public:
  OutParameters(const CallerMap &Callers, FunctionBodies &Bodies)
      : Callers(Callers), Bodies(Bodies) {}

  /// Whether \p Function, or a caller, tests something that \p Call sets.
  bool revealFailure(const clang::CallExpr &Call,
                     const clang::FunctionDecl &Function);

private:
  bool isArgumentTested(const clang::CallExpr &Call,
                        const clang::Expr &Argument,
                        const clang::FunctionDecl &Function, unsigned Depth);
  bool isOutcomeTested(const clang::Stmt &Start, const clang::Expr &Place,
                       const clang::FunctionDecl &Function, unsigned Depth);
  bool isTestedByCallers(const clang::ParmVarDecl &Parameter,
                         const clang::FunctionDecl &Function, unsigned Depth);
  bool isResultTested(const clang::FunctionDecl &Function, unsigned Depth);
  bool isTestedAnywhere(const clang::Expr &Place, const clang::Stmt &Start);

  const CallerMap &Callers;
  FunctionBodies &Bodies;
};

} // namespace warptidy

#endif
