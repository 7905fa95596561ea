#include "analysis/convergence/MacroVariants.h"
#include "analysis/convergence/SourceWords.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {

static constexpr unsigned MaxNesting = 16;

MacroVariants::MacroVariants(const ASTContext &AST) : AST(AST) {
  for (const std::vector<Token> &File : userFilesHolding("define", AST))
    read(File);
}

void MacroVariants::read(ArrayRef<Token> File) {
  const std::vector<ArrayRef<Token>> Directives = directivesOf(File);
  const bool HasGuard =
      Directives.size() > 1 && Directives[1].size() == 2 &&
      wordOf(Directives[0][0]) == "ifndef" &&
      wordOf(Directives[0].back()) == wordOf(Directives[1][1]);
  int Depth = 0;
  bool InGuard = HasGuard;
  for (ArrayRef<Token> Line : Directives) {
    const StringRef Directive = wordOf(Line.consume_front());
    Depth += Directive.starts_with("if") - (Directive == "endif");
    InGuard &= Depth > 0;
    if (Directive != "define" || Line.empty())
      continue;
    Macro &Defined = Macros[wordOf(Line.consume_front())];
    if (!Line.empty() && Line.front().is(tok::l_paren) &&
        !Line.front().hasLeadingSpace())
      while (!Line.empty() && Line.consume_front().isNot(tok::r_paren))
        ;
    Defined.Bodies.push_back(Line.vec());
    Defined.IsConditional |= Depth > InGuard;
  }
}

bool MacroVariants::isConstant(ArrayRef<Token> Body, unsigned Depth) const {
  return all_of(Body, [&](const Token &Each) {
    const StringRef Word = wordOf(Each);
    const auto Inner = Macros.find(Word);
    return Word.empty() || Word == "true" || Word == "false" ||
           (Inner != Macros.end() && Depth < MaxNesting &&
            llvm::all_of(
                Inner->second.Bodies,
                [&](ArrayRef<Token> Other) {
                  return isConstant(Other, Depth + 1);
                }));
  });
}

bool MacroVariants::comesFrom(
    SourceLocation Loc, llvm::function_ref<bool(const Macro &)> Test) const {
  const SourceManager &Sources = AST.getSourceManager();
  if (!Loc.isMacroID())
    return false;
  // An argument's token has been through the macro, and through its own.
  const bool IsArgument = Sources.isMacroArgExpansion(Loc);
  const SourceLocation Outer =
      Sources.getImmediateExpansionRange(Loc).getBegin();
  if (IsArgument)
    return comesFrom(Outer, Test) ||
           comesFrom(Sources.getImmediateSpellingLoc(Loc), Test);
  const auto Found = Macros.find(
      Lexer::getImmediateMacroName(Loc, Sources, AST.getLangOpts()));
  return (Found != Macros.end() && Test(Found->second)) ||
         comesFrom(Outer, Test);
}

bool MacroVariants::mayChangeValue(SourceLocation Loc) const {
  return comesFrom(Loc, [](const Macro &Each) { return Each.IsConditional; });
}

bool MacroVariants::mayChangeMeaning(SourceLocation Loc) const {
  return comesFrom(Loc, [&](const Macro &Each) {
    return Each.Bodies.size() > 1 &&
           !llvm::all_of(Each.Bodies, [&](ArrayRef<Token> Body) {
             return isConstant(Body);
           });
  });
}

std::vector<ArrayRef<Token>>
MacroVariants::variantsIn(ArrayRef<Token> Use) const {
  std::vector<ArrayRef<Token>> Variants, Pending{Use};
  llvm::SmallPtrSet<const Macro *, 8> Seen;
  while (!Pending.empty()) {
    const ArrayRef<Token> Next = Pending.back();
    Pending.pop_back();
    for (const Token &Each : Next) {
      const auto Found = Macros.find(wordOf(Each));
      if (Found == Macros.end() || !Seen.insert(&Found->second).second)
        continue;
      llvm::append_range(Pending, Found->second.Bodies);
      if (Found->second.Bodies.size() > 1)
        llvm::append_range(Variants, Found->second.Bodies);
    }
  }
  return Variants;
}

} // namespace warptidy
