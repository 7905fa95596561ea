// The numbers that host expressions can have, as far as plain definitions tell:
// constants, variables, fields of a `dim3`, and arguments of callers in the
// unit.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_HOSTVALUES_H
#define WARPTIDY_ANALYSIS_LAUNCHES_HOSTVALUES_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include <set>

namespace warptidy {

struct Numbers {
  std::set<int64_t> Possible;
  /// There are no others.
  bool Complete = false;
  /// The variable that the expression is a plain copy of, if any.
  const clang::VarDecl *Source = nullptr;

  std::optional<int64_t> single() const;
};

class HostValues {
public:
  /// Variables whose value is known at the place that is asked about.
  using Assumptions =
      llvm::SmallVector<std::pair<const clang::VarDecl *, int64_t>>;

  explicit HostValues(clang::ASTContext &AST);

  /// With an \p Axis, \p E is a `dim3` or converts to one.
  Numbers evaluate(const clang::Expr *E, std::optional<unsigned> Axis,
                   const Assumptions &Known) const;
  /// The same where all that the unit does not compute is \p Input. It is not
  /// Complete if that stands for a function of other numbers.
  Numbers example(const clang::Expr *E, std::optional<unsigned> Axis,
                  const Assumptions &Known, int64_t Input) const;
  /// By the rules of the language alone.
  std::optional<int64_t> constantOf(const clang::Expr *E) const;
  /// Whether \p Variable can be assigned on the way from one place to the
  /// other.
  bool mayChange(const clang::VarDecl &Variable, clang::SourceLocation From,
                 clang::SourceLocation To) const;
  /// The one expression whose value a local holds at \p Use, or null; and
  /// whether that was assigned to the field on \p Axis alone.
  std::pair<const clang::Expr *, bool>
  definitionOf(const clang::VarDecl &Variable, std::optional<unsigned> Axis,
               clang::SourceLocation Use) const;

private:
  class Collector;
  class Evaluation;
  struct Definition {
    /// Null if the new value is not plain to see.
    const clang::Expr *Content;
    /// Set if only that field of a `dim3` changes.
    std::optional<unsigned> Axis;
    clang::SourceLocation Loc;
    /// The innermost branch and loop around it, if any.
    const clang::Stmt *Branch, *Loop;
    /// Another function sets it.
    bool IsFromOutside;
  };

  bool isBefore(clang::SourceLocation A, clang::SourceLocation B) const;
  bool within(clang::SourceLocation Place, const clang::Stmt *Region) const;

  clang::ASTContext &AST;
  llvm::DenseMap<const clang::VarDecl *, llvm::SmallVector<Definition, 1>>
      Assignments;
  llvm::DenseMap<const clang::FunctionDecl *,
                 llvm::SmallVector<const clang::CallExpr *, 1>>
      Callers;
  /// How often each function is named, in calls or otherwise.
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> Mentions;
  /// Variables that can change where the text does not show it.
  llvm::DenseSet<const clang::VarDecl *> Aliased;
};

/// The variable that \p E names, under any casts.
const clang::VarDecl *namedVariable(const clang::Expr *E);
/// The value of the `return` that is the whole body of \p Callee, or null; and
/// the definition that has it.
std::pair<const clang::Expr *, const clang::FunctionDecl *>
soleResultOf(const clang::FunctionDecl *Callee);
bool isDim3(clang::QualType Type);
/// Of a member expression such as `block.x`.
std::optional<unsigned> axisOf(const clang::Expr *E);
/// The part of a `dim3`'s construction that gives \p Axis, or null; and whether
/// that is the whole shape again.
std::pair<const clang::Expr *, bool> extentIn(const clang::Expr &Shape,
                                              unsigned Axis);

} // namespace warptidy

#endif
