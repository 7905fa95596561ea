// Hands a lost status to a checking macro. A program that went on after a
// failure now stops, or at least speaks, so none of these repairs is safe.

#ifndef WARPTIDY_REWRITERS_STATUSREPAIR_H
#define WARPTIDY_REWRITERS_STATUSREPAIR_H

#include "analysis/convergence/SourceIndex.h"
#include "analysis/host/ToleratedFailures.h"
#include "rewriters/MacroChoice.h"

namespace warptidy {

class StatusRepair {
public:
  /// \p Configured names the macro for the runtime's statuses, or is empty.
  StatusRepair(clang::ASTContext &AST, clang::Preprocessor &Macros,
               std::string Configured);

  /// \p Holder is the variable that takes the status, if one does.
  Repair checkCall(const clang::CallExpr &Call, const clang::VarDecl *Holder,
                   const clang::FunctionDecl &Function);
  Repair checkLaunch(const clang::CallExpr &Launch,
                     const clang::FunctionDecl &Function);
  /// The macro defined at \p Definition expands to its argument alone.
  Repair checkInMacro(clang::SourceLocation Definition);

private:
  using Copy = std::pair<const clang::CallExpr *, const clang::FunctionDecl *>;

  Repair checkInDefinition(const clang::CallExpr &Call,
                           const clang::FunctionDecl &Function);
  Repair checkInHead(const clang::CallExpr &Call, clang::CharSourceRange Range,
                     const clang::FunctionDecl &Function);
  CheckSite siteOf(const clang::CallExpr &Call, clang::SourceLocation Loc,
                   const clang::FunctionDecl &Function);
  Words wordsOf(clang::CharSourceRange Range);
  std::string obstacleToWrapping(const clang::CallExpr &Call,
                                 clang::CharSourceRange Range);

  clang::ASTContext &AST;
  SourceIndex Index;
  Outlines Files;
  ToleratedFailures Failures;
  MacroChoice Choice;
  /// What each call in a template returns, over all instantiations. Null
  /// stands for any type that is no enumeration.
  llvm::DenseMap<clang::SourceLocation,
                 llvm::SmallPtrSet<const clang::EnumDecl *, 1>>
      ResultTypes;
  /// The calls that macros make, by where their closing parenthesis is spelled.
  llvm::DenseMap<clang::SourceLocation, std::vector<Copy>> Copies;
};

} // namespace warptidy

#endif
