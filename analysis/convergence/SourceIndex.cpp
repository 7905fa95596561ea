#include "analysis/convergence/SourceIndex.h"
#include "analysis/Syntax.h"
#include "analysis/convergence/SourceWords.h"

using namespace clang;

namespace warptidy {

const Stmt *SourceIndex::parentOf(const Stmt &S, const FunctionDecl &Function) {
  return Parents.try_emplace(&Function, Function.getBody())
      .first->second.getParent(&S);
}

const SourceIndex::Contents &
SourceIndex::contentsOf(const FunctionDecl &Function) {
  const auto [Known, IsNew] = Functions.try_emplace(&Function);
  Contents &Found = Known->second;
  if (!IsNew)
    return Found;
  for (const Token &Each : tokensOf(Function.getSourceRange(), AST))
    Found.Words.insert(wordOf(Each));
  anyPart(Function.getBody(), [&](const Stmt &Part) {
    Found.HasGoto |= isa<GotoStmt>(Part);
    if (const auto *Declaration = dyn_cast<DeclStmt>(&Part))
      for (const Decl *Each : Declaration->decls())
        if (const auto *Named = dyn_cast<NamedDecl>(Each))
          Found.Declarations[Named->getDeclName()].push_back(Named);
    return false;
  });
  return Found;
}

/// Read from the text, to cover the macros of other builds too.
const llvm::StringSet<> &SourceIndex::wordsOfDirectives() {
  if (!DirectiveWords) {
    DirectiveWords.emplace();
    for (const std::vector<Token> &File : userFilesHolding("", AST))
      for (const ArrayRef<Token> Directive : directivesOf(File))
        DirectiveWords->insert_range(llvm::map_range(Directive, wordOf));
  }
  return *DirectiveWords;
}

bool SourceIndex::isTaken(StringRef Name, const FunctionDecl &Function) {
  if (contentsOf(Function).Words.contains(Name) ||
      wordsOfDirectives().contains(Name))
    return true;
  // A macro may be it, or may bring it in.
  const auto Known = AST.Idents.find(Name);
  return Known != AST.Idents.end() && (Known->second->hadMacroDefinition() ||
                                       usesName(Function.getBody(), Name));
}

bool SourceIndex::hasNamesake(const VarDecl &Variable,
                              const FunctionDecl &Function) {
  return llvm::any_of(
      contentsOf(Function).Declarations.lookup(Variable.getDeclName()),
      [&](const Decl *Other) { return Other != &Variable; });
}

bool SourceIndex::hasGoto(const FunctionDecl &Function) {
  return contentsOf(Function).HasGoto;
}

} // namespace warptidy
