// The conditions of `#if` directives, and the flags that would change their
// outcome.

#ifndef WARPTIDY_PIPELINE_UNIT_CONDITIONS_H
#define WARPTIDY_PIPELINE_UNIT_CONDITIONS_H

#include "frontend/Unit.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace warptidy {

struct BranchTest {
  /// The raw tokens of an `#if`, `#ifdef`, `#elif` or the like, after the `#`.
  llvm::ArrayRef<clang::Token> Directive;
  bool Wanted;
};

struct BranchDefinition {
  /// What it takes to reach the `#define`.
  std::vector<BranchTest> Path;
  llvm::ArrayRef<clang::Token> Body;
};

/// What the user's files do with names, in every branch of every `#if`.
struct MacroRoles {
  /// Defined or undefined other than by a default under the name's `#ifndef`.
  llvm::StringSet<> Fixed;
  /// Named in code or in the body of a macro.
  llvm::StringSet<> Expanded;
  /// Defined under a test of the architecture.
  llvm::StringMap<std::vector<BranchDefinition>> ByArchitecture;
};

/// The fewest flags that give all \p Conditions their wanted outcomes; empty if
/// no simple ones do. They set only macros that are the user's to choose, and
/// on which the unit's command is silent, and the first of \p Targets that
/// will do. Call it after the parse.
Switches switchesFor(llvm::ArrayRef<BranchTest> Conditions,
                     const MacroRoles &Roles,
                     llvm::ArrayRef<Architecture> Targets,
                     clang::Preprocessor &PP);

/// That of \p Directive in a parse for \p Target; empty if it cannot be told.
std::optional<bool> outcomeFor(Architecture Target,
                               llvm::ArrayRef<clang::Token> Directive,
                               clang::Preprocessor &PP);

} // namespace warptidy

#endif
