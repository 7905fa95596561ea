#include "pipeline/fix/StatementLines.h"
#include "pipeline/check/RunTexts.h"
#include "rewriters/FileOutline.h"

using namespace llvm;

namespace warptidy {
namespace {

struct LaidToken {
  enum RoleTy : uint8_t { Other, EndsStatement, OpensBlock, ClosesBlock };
  StringRef Word;
  unsigned Offset, LineStart;
  RoleTy Role = Other;
};

/// The braces of an initialiser or a lambda count as brackets, not as a block.
std::vector<LaidToken> rolesIn(StringRef Text) {
  const FileOutline Outline(Text);
  std::vector<LaidToken> Tokens;
  unsigned Brackets = 0;
  bool IsValue = false;
  for (const StringRef Word : Outline.code()) {
    const unsigned Offset = Outline.offsetOf(Word);
    const bool FollowsCapture = !Tokens.empty() && Tokens.back().Word == "]";
    LaidToken &Next = Tokens.emplace_back(LaidToken{
        Word, Offset,
        static_cast<unsigned>(Text.take_front(Offset).rfind('\n') + 1)});
    if (Word == "(" || Word == "[" ||
        (Word == "{" && (Brackets || IsValue || FollowsCapture)))
      ++Brackets;
    else if (Brackets)
      Brackets -= is_contained({")", "]", "}"}, Word);
    else if (Word == "=" || Word == "return")
      IsValue = true;
    else if (is_contained({";", "{", "}"}, Word))
      Next.Role = Word == ";"   ? LaidToken::EndsStatement
                  : Word == "{" ? LaidToken::OpensBlock
                                : LaidToken::ClosesBlock;
    IsValue &= Next.Role == LaidToken::Other;
  }
  return Tokens;
}

StringRef indentOf(const LaidToken &Token, StringRef Text) {
  return Text.substr(Token.LineStart).take_while([](char Each) {
    return Each == ' ' || Each == '\t';
  });
}

/// What the file most often adds for a block.
StringRef stepIn(ArrayRef<LaidToken> Tokens, StringRef Text) {
  std::map<StringRef, unsigned> Counts = {{"  ", 0}};
  for (const auto &[Brace, First] : zip(Tokens, Tokens.drop_front()))
    if (StringRef Inner = indentOf(First, Text);
        Brace.Role == LaidToken::OpensBlock &&
        Inner.consume_front(indentOf(Brace, Text)) && !Inner.empty())
      ++Counts[Inner];
  return max_element(Counts, less_second())->first;
}

bool startsOwnLine(const LaidToken &Last, const LaidToken &Next) {
  if (Last.Role == LaidToken::ClosesBlock)
    return !is_contained({"else", "while", "catch", ";", ","}, Next.Word);
  return Last.Role != LaidToken::Other && Next.Word != ";";
}

} // namespace

std::vector<Edit> spreadStatements(const std::string &File,
                                   const std::string &Text,
                                   const std::set<unsigned> &Added) {
  const std::vector<LaidToken> Tokens = rolesIn(Text);
  std::map<unsigned, unsigned> Statements;
  std::set<unsigned> Touched;
  for (const LaidToken &Each : Tokens)
    if (Each.Role == LaidToken::EndsStatement) {
      ++Statements[Each.LineStart];
      if (Added.contains(Each.Offset))
        Touched.insert(Each.LineStart);
    }
  if (Touched.empty())
    return {};

  const StringRef Step = stepIn(Tokens, Text);
  std::vector<Edit> Edits;
  // Of the line that each open block starts on, and of the current one.
  std::vector<std::string> Openers;
  std::string Indent;
  const LaidToken *Last = nullptr;
  for (const LaidToken &Next : Tokens) {
    const bool Closes = Next.Role == LaidToken::ClosesBlock && !Openers.empty();
    if (!Last || Last->LineStart != Next.LineStart) {
      Indent = indentOf(Next, Text);
    } else if (Touched.contains(Next.LineStart) &&
               Statements[Next.LineStart] > 1 && startsOwnLine(*Last, Next)) {
      if (Closes)
        Indent = Openers.back();
      else if (Last->Role == LaidToken::OpensBlock)
        Indent += Step;
      const unsigned Gap =
          StringRef(Text).take_front(Next.Offset).rtrim(" \t").size();
      Edits.push_back(
          {File, Gap, Next.Offset - Gap, lineEndOf(Text).str() + Indent});
    }
    if (Closes)
      Openers.pop_back();
    else if (Next.Role == LaidToken::OpensBlock)
      Openers.push_back(Indent);
    Last = &Next;
  }
  return Edits;
}

} // namespace warptidy
