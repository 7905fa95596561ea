#include "rewriters/FileOutline.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warptidy {

bool isIdentifier(StringRef Word) { return isValidAsciiIdentifier(Word); }

size_t closingBracket(Words Text, size_t Open) {
  int Depth = 0;
  for (size_t Index = Open; Index < Text.size(); ++Index) {
    Depth += llvm::is_contained({"(", "[", "{"}, Text[Index]);
    Depth -= llvm::is_contained({")", "]", "}"}, Text[Index]);
    if (Depth <= 0)
      return Index;
  }
  return Text.size();
}

SmallVector<Words> splitArguments(Words Text) {
  SmallVector<Words> Arguments;
  size_t First = 0;
  for (size_t Index = 0; Index < Text.size(); ++Index)
    if (Text[Index] == "(") {
      Index = closingBracket(Text, Index);
    } else if (Text[Index] == ",") {
      Arguments.push_back(Text.slice(First, Index - First));
      First = Index + 1;
    }
  Arguments.push_back(Text.drop_front(First));
  return Arguments;
}

bool Directive::isFunctionLike() const {
  return Operands.size() > 2 && Operands[1] == "(" &&
         Operands[0].end() == Operands[1].begin();
}

SmallVector<StringRef> Directive::parameters() const {
  SmallVector<StringRef> Names;
  if (isFunctionLike())
    for (const Words Each :
         splitArguments(Words(Operands)
                            .take_front(closingBracket(Operands, 1))
                            .drop_front(2)))
      if (!Each.empty())
        Names.push_back(Each[0] == "..." ? "__VA_ARGS__" : Each[0]);
  return Names;
}

Words Directive::body() const {
  const size_t Head = isFunctionLike() ? closingBracket(Operands, 1) + 1 : 1;
  return Words(Operands).drop_front(std::min(Head, Operands.size()));
}

StringRef Directive::includedName() const {
  if (Name != "include" || Operands.empty() ||
      !StringRef("<\"").contains(Operands.front().front()))
    return "";
  return StringRef(Operands.front().begin(),
                   Operands.back().end() - Operands.front().begin())
      .drop_front()
      .take_until([](char Each) { return Each == '>' || Each == '"'; });
}

static LangOptions plainCxx() {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  return Language;
}

FileOutline::FileOutline(StringRef Text) : FileOutline(Text, plainCxx()) {}

FileOutline::FileOutline(StringRef Text, const LangOptions &Language)
    : Text(Text) {
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  Token Next;
  const auto Lex = [&] {
    Raw.LexFromRawLexer(Next);
    StringRef Word(Raw.getBufferLocation() - Next.getLength(),
                   Next.getLength());
    // A token that opens a continued line includes the continuation.
    while (Word.consume_front("\\\n") || Word.consume_front("\\\r\n"))
      ;
    return Word;
  };
  for (StringRef Word = Lex(); Next.isNot(tok::eof); Word = Lex()) {
    if (Next.isNot(tok::hash) || !Next.isAtStartOfLine()) {
      Code.push_back(Word);
      continue;
    }
    Directive &Line = Directives.emplace_back();
    Line.Begin = offsetOf(Word);
    Raw.setParsingPreprocessorDirective(true);
    for (Word = Lex(); !Next.isOneOf(tok::eod, tok::eof); Word = Lex())
      if (Line.Name.empty())
        Line.Name = Word;
      else
        Line.Operands.push_back(Word);
    Line.End = std::min(Text.find('\n', offsetOf(Word)), Text.size() - 1) + 1;
  }
  Guard = findGuard();
}

/// A guard holds the whole file in its only branch.
const Directive *FileOutline::findGuard() const {
  const auto Lines = ArrayRef(Directives).drop_while([](const Directive &Each) {
    return Each.Name == "pragma";
  });
  if (Lines.size() < 3 || !Lines[0].Name.starts_with("if") ||
      Lines.back().Name != "endif" || Lines[1].Name != "define" ||
      Lines[1].Operands.empty() ||
      !llvm::is_contained(Lines[0].Operands, Lines[1].Operands[0]) ||
      codeBetween(Lines[1].End, Lines.back().Begin).size() != Code.size())
    return nullptr;
  const auto Around = conditionsAt(Lines.back().Begin);
  return !Around.empty() && Around[0] == &Lines[0] ? &Lines[0] : nullptr;
}

bool FileOutline::hasInCode(StringRef Word) const {
  if (Vocabulary.empty())
    Vocabulary.insert_range(Code);
  return Vocabulary.contains(Word);
}

Words FileOutline::codeBetween(unsigned Begin, unsigned End) const {
  const auto From = [&](unsigned Offset) {
    return llvm::partition_point(
        code(), [&](StringRef Word) { return offsetOf(Word) < Offset; });
  };
  return {From(Begin), From(End)};
}

const Directive *FileOutline::directiveAt(unsigned Offset) const {
  const auto Found = llvm::partition_point(
      Directives, [&](const Directive &Each) { return Each.End <= Offset; });
  return Found != Directives.end() && Found->Begin <= Offset ? &*Found
                                                             : nullptr;
}

SmallVector<const Directive *>
FileOutline::conditionsAt(unsigned Offset) const {
  SmallVector<const Directive *> Open;
  for (const Directive &Line : Directives) {
    if (Line.End > Offset)
      break;
    const bool Continues = Line.Name.starts_with("el");
    if ((Continues || Line.Name == "endif") && !Open.empty())
      Open.pop_back();
    if (Continues || Line.Name.starts_with("if"))
      Open.push_back(&Line);
  }
  llvm::erase(Open, Guard);
  return Open;
}

unsigned FileOutline::top() const {
  if (Guard)
    return std::next(Guard)->End;
  const unsigned First = Code.empty() ? Text.size() : offsetOf(Code.front());
  if (Directives.empty() || Directives[0].Begin > First)
    return First;
  const Directive &Line = Directives[0];
  return Line.Name == "pragma" && llvm::is_contained(Line.Operands, "once")
             ? Line.End
             : Line.Begin;
}

Outlines::Outlines(const ASTContext &AST) : AST(AST) {
  const SourceManager &Sources = AST.getSourceManager();
  for (unsigned Index = 1; Index < Sources.local_sloc_entry_size(); ++Index) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (Entry.isFile() && Entry.getFile().getContentCache().OrigEntry &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      UserFiles.push_back(Sources.getFileID(
          SourceLocation::getFromRawEncoding(Entry.getOffset())));
  }
  for (const FileID File : UserFiles)
    of(File);
}

const FileOutline &Outlines::of(FileID File) {
  const StringRef Text = AST.getSourceManager().getBufferData(File);
  const auto [Entry, IsNew] =
      ByText.try_emplace(Text.data(), Text, AST.getLangOpts());
  if (IsNew)
    for (const Directive &Line : Entry->second.directives())
      if (Line.Name == "define" && !Line.Operands.empty())
        Definitions[Line.Operands[0]].push_back(&Line);
  return Entry->second;
}

const FileOutline &Outlines::around(SourceLocation Loc) {
  return of(AST.getSourceManager().getFileID(Loc));
}

const Directive *Outlines::directiveAt(SourceLocation Loc) {
  return around(Loc).directiveAt(AST.getSourceManager().getFileOffset(Loc));
}

SmallVector<const Directive *> Outlines::conditionsAt(SourceLocation Loc) {
  return around(Loc).conditionsAt(AST.getSourceManager().getFileOffset(Loc));
}

ArrayRef<const Directive *> Outlines::definitionsOf(StringRef Macro) {
  return Definitions[Macro];
}

/// \p Condition without the operands of `defined`.
static SmallVector<StringRef> evaluatedWords(Words Condition) {
  SmallVector<StringRef> Kept;
  for (size_t Index = 0; Index < Condition.size(); ++Index)
    if (Condition[Index] == "defined")
      Index = closingBracket(Condition, Index + 1);
    else
      Kept.push_back(Condition[Index]);
  return Kept;
}

bool Outlines::anyMention(StringRef Name,
                          llvm::function_ref<bool(SourceLocation)> Test) {
  llvm::SmallSetVector<StringRef, 4> Names;
  Names.insert(Name);
  for (size_t Index = 0; Index < Names.size(); ++Index)
    for (const FileID File : UserFiles) {
      const FileOutline &Outline = of(File);
      const auto Matches = [&](StringRef Word) {
        return Word == Names[Index] &&
               Test(AST.getSourceManager().getComposedLoc(
                   File, Outline.offsetOf(Word)));
      };
      if (llvm::any_of(Outline.code(), Matches))
        return true;
      for (const Directive &Line : Outline.directives())
        if (Line.Name == "define") {
          if (llvm::is_contained(Line.body(), Names[Index]))
            Names.insert(Line.Operands[0]);
        } else if (llvm::is_contained({"if", "elif"}, Line.Name) &&
                   llvm::any_of(evaluatedWords(Line.Operands), Matches)) {
          return true;
        }
    }
  return false;
}

} // namespace warptidy
