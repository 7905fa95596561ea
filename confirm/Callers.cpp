#include "confirm/Callers.h"
#include "support/Files.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warptidy {

static unsigned mentionsIn(const std::string &File, StringRef Name) {
  const std::string Text = expectedToOptional(readText(File)).value_or("");
  if (!StringRef(Text).contains(Name))
    return 0;
  LangOptions Language;
  Language.CPlusPlus = Language.LineComment = true;
  Lexer Raw(SourceLocation(), Language, Text.data(), Text.data(),
            Text.data() + Text.size());
  unsigned Mentions = 0;
  Token Next;
  do {
    Raw.LexFromRawLexer(Next);
    Mentions += Next.is(tok::raw_identifier) && Next.getRawIdentifier() == Name;
  } while (Next.isNot(tok::eof));
  return Mentions;
}

static bool hasLaunches(const std::string &File) {
  const std::string Text = expectedToOptional(readText(File)).value_or("");
  return StringRef(Text).contains("<<<") ||
         StringRef(Text).contains("cudaLaunch");
}

bool mayCall(ArrayRef<UnitFiles> Units, StringRef Name, StringRef Home) {
  return any_of(Units, [&](const UnitFiles &Files) {
    unsigned Mentions = 0;
    for (const std::string &File : Files)
      Mentions += mentionsIn(File, Name);
    // One of them is the declaration.
    return Mentions > 1 &&
           (is_contained(Files, Home) || any_of(Files, hasLaunches));
  });
}

} // namespace warptidy
