// Whether a program may learn of a failure from what a call was to set, and not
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

bool countsDevices(const clang::CallExpr &Call);

class OutParameters {
public:
  OutParameters(const CallerMap &Callers, FunctionBodies &Bodies);

  /// Whether something that \p Call sets may reach a test, anywhere in the
  /// unit.
  bool revealFailure(const clang::CallExpr &Call,
                     const clang::FunctionDecl &Function);

private:
  using Use = std::pair<const clang::Expr *, const clang::FunctionDecl *>;

  struct Answer {
    bool IsTested;
    llvm::DenseSet<const clang::Stmt *> Guards;
  };

  /// Whether \p Place holds a known value if the call that is to set it fails.
  bool isPreset(const clang::Expr &Place, const clang::FunctionDecl &In);
  bool isOutputTested(const clang::Expr &Output, const clang::FunctionDecl &In);
  bool isTargetTested(const clang::Expr &Target, const clang::FunctionDecl &In);
  bool isTested(const clang::Decl *Holder);
  bool reachesTest(const clang::Stmt &Value, const clang::FunctionDecl &In);
  bool isTestedBy(const clang::CallExpr &Call, const clang::Stmt &Value);

  const CallerMap &Callers;
  FunctionBodies &Bodies;
  /// Where each variable and member is named.
  llvm::DenseMap<const clang::Decl *, std::vector<Use>> Uses;
  std::map<const clang::FunctionDecl *, llvm::DenseSet<const clang::Decl *>>
      Assigned;
  /// By the variable, the function that sets it, and whether it is a pointer.
  std::map<std::tuple<const clang::Decl *, const clang::FunctionDecl *, bool>,
           Answer>
      Answers;
  /// These four are for one question.
  const clang::CallExpr *Setter = nullptr;
  bool SetsPointer = false;
  llvm::DenseSet<const void *> Followed;
  /// The branches that were asked whether they hold the setter.
  llvm::DenseSet<const clang::Stmt *> Guards;
};

} // namespace warptidy

#endif
