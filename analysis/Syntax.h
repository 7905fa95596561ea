// Small questions about the AST that the analyses, repairs and checks share.

#ifndef WARPTIDY_ANALYSIS_SYNTAX_H
#define WARPTIDY_ANALYSIS_SYNTAX_H

#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"

namespace warptidy {

/// Searches \p S and all the statements and expressions within it. A null
/// statement has no parts.
bool anyPart(const clang::Stmt *S,
             llvm::function_ref<bool(const clang::Stmt &)> Test);

/// Null unless \p S is just the name of a variable.
const clang::VarDecl *variableOf(const clang::Stmt *S);

/// The template that \p Function instantiates, or else the function itself.
const clang::FunctionDecl *patternOf(const clang::FunctionDecl &Function);
/// Where the body of \p Function is written, the same for all instantiations.
clang::SourceLocation writtenAt(const clang::FunctionDecl &Function);

/// Clang adds `__host__` and `__device__` of its own to lambdas and to
/// constexpr functions.
template <typename Attribute> bool hasWritten(const clang::Decl &Declaration) {
  const auto *Found = Declaration.getAttr<Attribute>();
  return Found && !Found->isImplicit();
}

/// A kernel, or a function that its author marked for the device.
bool isDeviceCode(const clang::FunctionDecl &Function);
/// Also what Clang makes device code unasked: lambdas, constexpr functions.
bool runsOnDevice(const clang::FunctionDecl &Function);

/// What a macro expands to lies where the macro is used.
bool liesIn(clang::SourceLocation Loc, clang::SourceRange Range,
            const clang::SourceManager &Sources);

/// Whether \p S declares, or refers to, anything of that name.
bool usesName(const clang::Stmt *S, llvm::StringRef Name);
/// Whether \p S declares something else with the name of \p Declared.
bool declaresNamesake(const clang::Stmt *S, const clang::NamedDecl &Declared);
bool isComma(const clang::Expr &E);

/// Null unless \p S is a direct call or a construction.
const clang::FunctionDecl *calleeOf(const clang::Stmt &S);
/// Whether the first argument of \p Call is the object of \p Callee, so that
/// the others lie one place after their parameters.
bool passesObject(const clang::CallExpr &Call,
                  const clang::FunctionDecl *Callee);
/// Null for a loop without one, and for other statements.
const clang::Expr *conditionOfLoop(const clang::Stmt &S);
const clang::Stmt *bodyOfLoop(const clang::Stmt &Loop);

/// The `threadIdx` of `threadIdx.x`, and its kin; null for anything else.
const clang::DeclRefExpr *builtinVariableOf(const clang::Stmt &S);
bool isBuiltinVariable(const clang::ValueDecl &Variable, llvm::StringRef Name);

} // namespace warptidy

#endif
