#include "analysis/convergence/SourceWords.h"
#include "analysis/Syntax.h"
#include "analysis/convergence/MacroVariants.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {

std::vector<Token> tokensOf(SourceRange Range, const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  const CharSourceRange InFile = Sources.getExpansionRange(Range);
  const auto [File, Begin] = Sources.getDecomposedLoc(InFile.getBegin());
  std::vector<Token> Tokens;
  if (File.isInvalid())
    return Tokens;
  const StringRef Text = Sources.getBufferData(File);
  Lexer Reader(Sources.getLocForStartOfFile(File), AST.getLangOpts(),
               Text.begin(), Text.begin() + Begin, Text.end());
  Token Next;
  for (Reader.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Next.getLocation() <= InFile.getEnd();
       Reader.LexFromRawLexer(Next))
    Tokens.push_back(Next);
  return Tokens;
}

std::vector<std::vector<Token>> userFilesHolding(StringRef Text,
                                                 const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  std::vector<std::vector<Token>> Files;
  llvm::SmallPtrSet<const SrcMgr::ContentCache *, 16> Seen;
  for (unsigned Index = 1; Index < Sources.local_sloc_entry_size(); ++Index) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    // A header with a guard is entered again, and then holds nothing.
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()) ||
        !Entry.getFile().getContentCache().OrigEntry ||
        !Seen.insert(&Entry.getFile().getContentCache()).second)
      continue;
    const SourceLocation Start =
        SourceLocation::getFromRawEncoding(Entry.getOffset());
    if (const FileID File = Sources.getFileID(Start);
        Sources.getBufferData(File).contains(Text))
      Files.push_back(tokensOf({Start, Sources.getLocForEndOfFile(File)}, AST));
  }
  return Files;
}

std::vector<ArrayRef<Token>> directivesOf(ArrayRef<Token> File) {
  std::vector<ArrayRef<Token>> Directives;
  while (!File.empty()) {
    const size_t Length = 1 + File.drop_front()
                                  .take_until([](const Token &Each) {
                                    return Each.isAtStartOfLine();
                                  })
                                  .size();
    if (File.front().is(tok::hash) && Length > 1)
      Directives.push_back(File.slice(1, Length - 1));
    File = File.drop_front(Length);
  }
  return Directives;
}

StringRef wordOf(const Token &Raw) {
  return Raw.is(tok::raw_identifier) ? Raw.getRawIdentifier() : "";
}

static bool jumps(StringRef Word) {
  return llvm::is_contained({"return", "break", "continue", "goto"}, Word);
}

/// Under `#if`, the head of a branch or a loop may govern what follows
/// `#endif`.
static bool isOpenEnded(ArrayRef<Token> Arm) {
  const auto Count = [&](tok::TokenKind Kind) {
    return count_if(Arm, [&](const Token &Each) { return Each.is(Kind); });
  };
  return Count(tok::l_brace) != Count(tok::r_brace) ||
         (!Arm.empty() && !Arm.back().isOneOf(tok::semi, tok::r_brace));
}

ConditionalText::ConditionalText(const FunctionDecl &Function,
                                 const MacroVariants &Macros) {
  const Stmt *Body = patternOf(Function)->getBody();
  if (!Body)
    return;
  const ASTContext &AST = Function.getASTContext();
  const auto Add = [&](const Token &Each) {
    if (!wordOf(Each).empty())
      Words.insert(wordOf(Each));
    Branches |= jumps(wordOf(Each));
  };

  const std::vector<Token> Tokens = tokensOf(Body->getSourceRange(), AST);
  SmallVector<std::vector<Token>, 2> OpenArms;
  bool InDirective = false;
  for (const auto [Index, Each] : llvm::enumerate(Tokens)) {
    if (Each.isAtStartOfLine())
      InDirective = Each.is(tok::hash);
    if (!InDirective && !OpenArms.empty()) {
      OpenArms.back().push_back(Each);
      Add(Each);
    }
    if (!Each.is(tok::hash) || Index + 1 == Tokens.size())
      continue;
    const StringRef Directive = wordOf(Tokens[Index + 1]);
    if ((Directive.starts_with("el") || Directive == "endif") &&
        !OpenArms.empty())
      Branches |= isOpenEnded(OpenArms.pop_back_val());
    if (Directive.starts_with("if") || Directive.starts_with("el"))
      OpenArms.emplace_back();
  }

  for (const ArrayRef<Token> Variant : Macros.variantsIn(Tokens)) {
    llvm::for_each(Variant, Add);
    // It may also be the head of a branch, as in `FIRST_LANES stmt;`.
    Branches |=
        !Variant.empty() && Variant.back().is(tok::r_paren) &&
        llvm::is_contained({"if", "for", "while"}, wordOf(Variant.front())) &&
        none_of(Variant, [](const Token &Each) {
          return Each.isOneOf(tok::l_brace, tok::string_literal);
        });
  }

  anyPart(Body, [&](const Stmt &Part) {
    if (const auto *If = dyn_cast<IfStmt>(&Part); If && If->isConstexpr())
      llvm::for_each(tokensOf({If->getRParenLoc(), If->getEndLoc()}, AST), Add);
    return false;
  });
}

} // namespace warptidy
