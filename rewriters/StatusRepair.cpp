#include "rewriters/StatusRepair.h"
#include "analysis/Syntax.h"
#include "analysis/host/StatusFlow.h"
#include "rewriters/Support.h"

using namespace clang;

namespace warptidy {

// Users' source holds this, so its name and meaning never change.
static constexpr llvm::StringLiteral AddedName = "CUDA_STATUS_CHECK";
static constexpr llvm::StringLiteral AddedMacro = R"(#ifndef CUDA_STATUS_CHECK
#include <stdio.h>
#include <stdlib.h>
/* Success is 0 in the runtime, the driver and the CUDA libraries. */
#define CUDA_STATUS_CHECK(...) \
  do { \
    const int checked_status = (int)(__VA_ARGS__); \
    if (checked_status != 0) { \
      fprintf(stderr, "%s:%d: %s failed with status %d\n", __FILE__, __LINE__, \
              #__VA_ARGS__, checked_status); \
      exit(EXIT_FAILURE); \
    } \
  } while (0)
#endif
)";

StatusRepair::StatusRepair(const ASTContext &AST, Preprocessor &Macros,
                           std::string Configured)
    : AST(AST), Macros(Macros), Configured(std::move(Configured)) {}

static unsigned countOf(const MacroInfo &Macro, StringRef Word) {
  return count_if(Macro.tokens(), [&](const Token &Each) {
    return Each.getIdentifierInfo() &&
           Each.getIdentifierInfo()->getName() == Word;
  });
}

/// It evaluates its one argument once, and compares it with `cudaSuccess`.
static bool checksStatus(const MacroInfo &Macro) {
  if (Macro.getNumParams() != 1 || !countOf(Macro, "cudaSuccess") ||
      countOf(Macro, "cudaGetLastError") || countOf(Macro, "assert") ||
      countOf(Macro, "goto") || Macro.getReplacementToken(0).isNot(tok::kw_do))
    return false;
  const unsigned Quoted = count_if(
      Macro.tokens(), [](const Token &Each) { return Each.is(tok::hash); });
  return countOf(Macro, Macro.params()[0]->getName()) == Quoted + 1;
}

std::optional<std::string>
StatusRepair::ownMacro(SourceLocation Use, const FunctionDecl &Function) const {
  if (!Configured.empty())
    return Configured;
  std::optional<std::string> Best;
  for (const auto &[Name, State] :
       Macros.macros(/*IncludeExternalMacros=*/false)) {
    const MacroInfo *Macro =
        Macros.getMacroDefinitionAtLoc(Name, Use).getMacroInfo();
    if (Macro && checksStatus(*Macro) &&
        !AST.getSourceManager().isInSystemHeader(Macro->getDefinitionLoc()) &&
        (!countOf(*Macro, "return") ||
         isStatusType(Function.getReturnType())) &&
        (!Best || Name->getName() < *Best))
      Best = Name->getName();
  }
  return Best;
}

Repair StatusRepair::finish(std::vector<FixItHint> Edits,
                            const std::optional<std::string> &Own,
                            SourceLocation Use) const {
  Repair Result{std::move(Edits),
                {},
                "check it with " + Own.value_or(AddedName.str()),
                false};
  if (!Own &&
      !Macros.getMacroDefinitionAtLoc(Macros.getIdentifierInfo(AddedName), Use))
    Result.Support = {supportBefore(Use, AST, AddedMacro)};
  return Result;
}

static const Stmt *statementOf(const Stmt &Inner, SourceEditor &Editor,
                               const FunctionDecl &Function) {
  const Stmt *S = &Inner;
  while (isa_and_nonnull<FullExpr, CXXBindTemporaryExpr>(
      Editor.parentOf(*S, Function)))
    S = Editor.parentOf(*S, Function);
  return S;
}

static constexpr llvm::StringLiteral NotAStatement =
    "it is not a statement of host code outside any macro";

Repair StatusRepair::checkCall(const CallExpr &Call, const VarDecl *Holder,
                               const FunctionDecl &Function) const {
  SourceEditor Editor(AST);
  const Stmt *Whole = statementOf(Call, Editor, Function);
  if (Holder)
    if (const Stmt *Store = Editor.parentOf(*Whole, Function))
      Whole = statementOf(*Store, Editor, Function);
  if (isDeviceCode(Function) || !Editor.canSurround(*Whole, Function) ||
      (Holder && !isa<DeclStmt, BinaryOperator>(Whole)))
    return Repair::none(NotAStatement.str());
  const CharSourceRange Range = Editor.rangeOf(*Whole);
  const std::optional<std::string> Own =
      setsLastError(Call) ? ownMacro(Range.getBegin(), Function) : std::nullopt;
  const std::string Name = Own.value_or(AddedName.str());
  if (!Holder)
    return finish({FixItHint::CreateInsertion(Range.getBegin(), Name + "("),
                   FixItHint::CreateInsertion(Range.getEnd(), ")")},
                  Own, Range.getBegin());
  // A macro's own variable would hide one of the same name.
  const MacroInfo *Macro =
      Macros
          .getMacroDefinitionAtLoc(Macros.getIdentifierInfo(Name),
                                   Range.getBegin())
          .getMacroInfo();
  const bool Hides = Macro && countOf(*Macro, Holder->getName());
  Editor.insertAfter(*Whole, Function,
                     (Hides ? AddedName.str() : Name) + "(" +
                         Holder->getNameAsString() + ");");
  return finish(Editor.edits(), Hides ? std::nullopt : Own, Range.getBegin());
}

Repair StatusRepair::checkLaunch(const Expr &Launch,
                                 const FunctionDecl &Function) const {
  SourceEditor Editor(AST);
  const Stmt *Whole = statementOf(Launch, Editor, Function);
  if (isDeviceCode(Function) || !Editor.canSurround(*Whole, Function))
    return Repair::none(NotAStatement.str());
  const SourceLocation Use = Editor.rangeOf(*Whole).getBegin();
  const std::optional<std::string> Own = ownMacro(Use, Function);
  Editor.insertAfter(*Whole, Function,
                     Own.value_or(AddedName.str()) + "(cudaGetLastError());");
  return finish(Editor.edits(), Own, Use);
}

Repair StatusRepair::checkInMacro(SourceLocation Definition) const {
  const SourceManager &Sources = AST.getSourceManager();
  if (Definition.isValid() && !Sources.isInSystemHeader(Definition))
    for (const auto &[Name, State] :
         Macros.macros(/*IncludeExternalMacros=*/false)) {
      const MacroInfo *Macro = Macros.getMacroInfo(Name);
      if (!Macro || Macro->getDefinitionLoc() != Definition ||
          Macro->getNumParams() != 1 || Macro->getNumTokens() == 0)
        continue;
      const IdentifierInfo *Parameter = Macro->params()[0];
      const Token *Use = find_if(Macro->tokens(), [&](const Token &Each) {
        return Each.getIdentifierInfo() == Parameter;
      });
      if (Use == Macro->tokens_begin() &&
          all_of(Macro->tokens().drop_front(),
                 [](const Token &Each) { return Each.is(tok::semi); }))
        return finish(
            {FixItHint::CreateReplacement(
                SourceRange(Use->getLocation()),
                (AddedName + "(" + Parameter->getName() + ")").str())},
            std::nullopt, Definition);
    }
  return Repair::none("define the macro so that it checks in every build");
}

} // namespace warptidy
