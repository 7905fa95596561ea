#include "rewriters/SourceEditor.h"
#include "analysis/Syntax.h"
#include "rewriters/Jumps.h"
#include "rewriters/Pieces.h"
#include "rewriters/VariableNames.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warptidy {

SourceEditor::SourceEditor(SourceIndex &Index)
    : Index(Index), Sources(Index.AST.getSourceManager()),
      Language(Index.AST.getLangOpts()) {}

CharSourceRange SourceEditor::rangeOf(const Stmt &S) const {
  // A macro's argument may be used twice, or turned into a string.
  if (Sources.isMacroArgExpansion(S.getBeginLoc()) &&
      Sources.isMacroArgExpansion(S.getEndLoc()))
    return {};
  return Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(S.getSourceRange()), Sources, Language);
}

StringRef SourceEditor::textOf(const Stmt &S) const {
  return Lexer::getSourceText(rangeOf(S), Sources, Language);
}

StringRef SourceEditor::textOf(SourceRange Tokens) const {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(Tokens), Sources,
                              Language);
}

StringRef SourceEditor::between(SourceLocation Begin,
                                SourceLocation End) const {
  return Lexer::getSourceText(CharSourceRange::getCharRange(Begin, End),
                              Sources, Language);
}

std::string SourceEditor::dedentedTextOf(CharSourceRange Range) const {
  return reindent(between(Range.getBegin(), Range.getEnd()),
                  indentationAt(Range.getBegin()), "");
}

std::string SourceEditor::commentsBetween(SourceLocation Begin,
                                          SourceLocation End) const {
  SmallVector<StringRef> Lines;
  between(Begin, End).split(Lines, '\n');
  std::string Text;
  for (auto [Number, Line] : llvm::enumerate(Lines)) {
    if (!Line.consume_front(indentationAt(End)) || Number == 0)
      Line = Line.ltrim();
    if (!Line.trim().empty() || (Number > 0 && Number + 1 < Lines.size()))
      Text += "\n" + Line.rtrim().str();
  }
  return Text;
}

CharSourceRange SourceEditor::linesOf(const Stmt &S) const {
  const SourceLocation End = endOf(S);
  if (End.isInvalid())
    return {};
  return CharSourceRange::getCharRange(rangeOf(S).getBegin(),
                                       pastTrailingComment(End));
}

static const Stmt *lastSubstatement(const Stmt &S) {
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return If->getElse() ? If->getElse() : If->getThen();
  if (!isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, AttributedStmt,
           LabelStmt, SwitchCase>(S))
    return nullptr;
  return SmallVector<const Stmt *>(S.children()).back();
}

SourceLocation SourceEditor::endOf(const Stmt &S) const {
  if (const Stmt *Last = lastSubstatement(S))
    return endOf(*Last);
  const CharSourceRange Range = rangeOf(S);
  if (Range.isInvalid())
    return {};
  const bool IsWhole = isa<CompoundStmt, DeclStmt, NullStmt>(S);
  if (IsWhole && S.getEndLoc().isFileID())
    return Range.getEnd();
  const std::optional<Token> Next = Lexer::findNextToken(
      Sources.getExpansionRange(S.getEndLoc()).getEnd(), Sources, Language);
  return !IsWhole && Next && Next->is(tok::semi) ? Next->getEndLoc()
                                                 : SourceLocation();
}

StringRef SourceEditor::indentationAt(SourceLocation Loc) const {
  return Lexer::getIndentationForLine(Loc, Sources);
}

bool SourceEditor::startsLine(SourceLocation Loc) const {
  return Sources.getSpellingColumnNumber(Loc) == indentationAt(Loc).size() + 1;
}

bool SourceEditor::endsLine(SourceLocation Loc) const {
  const auto [File, Offset] = Sources.getDecomposedLoc(Loc);
  return Sources.getBufferData(File)
      .substr(Offset)
      .split('\n')
      .first.trim()
      .empty();
}

std::string SourceEditor::indentationStep(const FunctionDecl &Function) const {
  const Stmt &Body = *Function.getBody();
  const StringRef Outer =
      indentationAt(Sources.getExpansionLoc(Body.getEndLoc()));
  for (const Stmt *Each : substatementsOf(Body))
    if (StringRef Inner =
            indentationAt(Sources.getExpansionLoc(Each->getBeginLoc()));
        Inner.consume_front(Outer) && !Inner.empty())
      return Inner.str();
  return "  ";
}

SourceLocation SourceEditor::pastTrailingComment(SourceLocation Loc) const {
  const auto [File, Offset] = Sources.getDecomposedLoc(Loc);
  const StringRef Rest = Sources.getBufferData(File).substr(Offset).take_until(
      [](char C) { return C == '\n' || C == '\r'; });
  const StringRef Text = Rest.trim();
  return Text.starts_with("//") && !Text.ends_with("\\")
             ? Loc.getLocWithOffset(Rest.size())
             : Loc;
}

static bool isBodyOf(const Stmt &S, const Stmt &Parent) {
  if (const auto *If = dyn_cast<IfStmt>(&Parent))
    return &S == If->getThen() || &S == If->getElse();
  if (const auto *Do = dyn_cast<DoStmt>(&Parent))
    return &S == Do->getBody();
  return !isa<SwitchStmt, AttributedStmt>(Parent) &&
         &S == lastSubstatement(Parent);
}

bool SourceEditor::canSurround(const Stmt &S, const FunctionDecl &Function) {
  const Stmt *Parent = parentOf(S, Function);
  const CharSourceRange Range = rangeOf(S);
  if (!Parent || Range.isInvalid() || endOf(S).isInvalid() ||
      Sources.isInSystemHeader(Range.getBegin()) ||
      Parent->getBeginLoc().isMacroID())
    return false;
  // What goes before `#pragma unroll` must not come between it and its loop.
  if (isa<AttributedStmt>(S) && !textOf(S).starts_with("#"))
    return false;
  if (isa<CompoundStmt>(Parent))
    return !isa_and_nonnull<StmtExpr>(parentOf(*Parent, Function));
  return !isa<CompoundStmt>(S) && isBodyOf(S, *Parent);
}

bool SourceEditor::canDeclareBefore(const Stmt &S,
                                    const FunctionDecl &Function) {
  if (!canSurround(S, Function))
    return false;
  const auto *Block = dyn_cast<CompoundStmt>(parentOf(S, Function));
  return !Block || none_of(Block->body(), llvm::IsaPred<SwitchCase, LabelStmt>);
}

bool SourceEditor::canHoistCondition(const IfStmt &If,
                                     const FunctionDecl &Function) {
  return hasPlainCondition(If) && canDeclareBefore(If, Function) &&
         If.getIfLoc().isFileID() && If.getLParenLoc().isFileID() &&
         If.getRParenLoc().isFileID() && rangeOf(*If.getCond()).isValid();
}

const Stmt &SourceEditor::withAttributes(const Stmt &S,
                                         const FunctionDecl &Function) {
  const Stmt *Parent = parentOf(S, Function);
  return *(isa_and_nonnull<AttributedStmt>(Parent) ? Parent : &S);
}

SourceEditor::Surroundings &
SourceEditor::surroundingsOf(const Stmt &S, const FunctionDecl &Function) {
  const SourceLocation Begin = rangeOf(S).getBegin(), End = endOf(S);
  Surroundings &Around = Changed[{Begin, End}];
  Around.Begin = Begin;
  Around.End = End;
  const Stmt &Parent = *parentOf(S, Function);
  if (!isa<CompoundStmt>(Parent)) {
    const std::optional<Token> Previous =
        Lexer::findPreviousToken(Begin, Sources, Language, false);
    // The token before may be the last of a preprocessor directive.
    const bool Adjoins =
        Previous &&
        Previous->isOneOf(tok::r_paren, tok::colon, tok::raw_identifier) &&
        Sources.getCharacterData(Previous->getLocation().getLocWithOffset(
            1 - Sources.getSpellingColumnNumber(Previous->getLocation()) +
            indentationAt(Previous->getLocation()).size()))[0] != '#';
    Around.Brace = Adjoins ? Previous->getEndLoc() : Begin;
    Around.OuterIndent = indentationAt(Parent.getBeginLoc());
  }
  return Around;
}

void SourceEditor::insertBefore(const Stmt &S, const FunctionDecl &Function,
                                std::string Text) {
  surroundingsOf(S, Function).Before.push_back(std::move(Text));
}

void SourceEditor::insertAfter(const Stmt &S, const FunctionDecl &Function,
                               std::string Text) {
  surroundingsOf(S, Function).After.push_back(std::move(Text));
}

void SourceEditor::insertBeforeArms(const Stmt &S, const FunctionDecl &Function,
                                    std::string Text) {
  surroundingsOf(S, Function).BeforeArms.push_back(std::move(Text));
}

std::string SourceEditor::hoistCondition(const IfStmt &If,
                                         const FunctionDecl &Function) {
  Surroundings &Around = surroundingsOf(If, Function);
  if (!std::exchange(Around.Hoisted, &If))
    Around.Condition =
        freshName("taken", {&If, &Function},
                  nameOfTest(*If.getCond(), /*IsNegated=*/false, *this));
  return Around.Condition;
}

void SourceEditor::insertAt(SourceLocation Loc, std::string Text) {
  replace(CharSourceRange::getCharRange(Loc, Loc), std::move(Text));
}

void SourceEditor::replace(CharSourceRange Range, std::string Text) {
  Replacements.push_back(FixItHint::CreateRemoval(Range));
  Replacements.back().CodeToInsert = std::move(Text);
}

static std::string numbered(StringRef Stem, unsigned Number) {
  return Number == 1
             ? Stem.str()
             : (Stem + (isDigit(Stem.back()) ? "_" : "") + Twine(Number)).str();
}

std::string SourceEditor::freshName(StringRef Stem, Spot Place,
                                    StringRef Other) {
  const SourceLocation Scope = writtenAt(*Place.Function);
  const StringRef Telling = Other.empty() ? Stem : Other;
  const auto Claim = [&](const std::string &Name) {
    return !Index.isTaken(Name, *Place.Function) &&
           Names.try_emplace({Scope, Name}, Variable{Place, Telling.str()})
               .second;
  };
  if (Claim(Stem.str()))
    return Stem.str();
  for (unsigned &Number = Numbers[{Scope, Telling.str()}];;)
    if (std::string Name = numbered(Telling, ++Number); Claim(Name))
      return Name;
}

std::optional<Renaming> SourceEditor::uniqueNames() const {
  Renaming Unique;
  if (Names.empty())
    return Unique;
  // A name is fresh only within its function.
  const FunctionDecl &Function = *Names.begin()->second.Place.Function;
  if (llvm::any_of(edits(), [&](const FixItHint &Each) {
        return !liesIn(Each.RemoveRange.getBegin(),
                       Function.getBody()->getSourceRange(), Sources);
      }))
    return std::nullopt;
  llvm::StringSet<> Given;
  for (const auto &[Key, Declared] : Names) {
    const SourceLocation At = rangeOf(*Declared.Place.Where).getBegin();
    if (Key.first != writtenAt(Function) || At.isInvalid() ||
        Sources.getFileID(At) !=
            Sources.getFileID(Sources.getExpansionLoc(Key.first)))
      return std::nullopt;
    std::string Suffix = "At" + llvm::utostr(Sources.getSpellingLineNumber(At));
    if (!startsLine(At))
      Suffix += "_" + llvm::utostr(Sources.getSpellingColumnNumber(At));
    std::string &Name = Unique[Key.second];
    for (unsigned Number = 1; Name.empty() || Index.isTaken(Name, Function) ||
                              !Given.insert(Name).second;
         ++Number)
      Name = numbered(Declared.Stem, Number) + Suffix;
  }
  return Unique;
}

std::pair<std::string, std::string>
SourceEditor::hoistedHead(const Surroundings &Around,
                          const std::string &Break) const {
  const Expr &Test = *Around.Hoisted->getCond()->IgnoreUnlessSpelledInSource();
  const bool Converts = !Test.getType()->isScalarType() || isComma(Test);
  std::string Close = Converts ? ");" : ";";
  for (const std::string &Text : Around.BeforeArms)
    Close += Break + Text;
  return {"const bool " + Around.Condition + (Converts ? " = !!(" : " = "),
          Close + Break + "if (" + Around.Condition + ")"};
}

/// Of edits that touch, the order in which a tool applies them is not fixed.
static std::vector<FixItHint> mergeTouching(ArrayRef<FixItHint> Edits) {
  std::multimap<std::pair<SourceLocation, SourceLocation>, FixItHint> InOrder;
  for (const FixItHint &Each : Edits)
    InOrder.emplace(
        std::pair(Each.RemoveRange.getBegin(), Each.RemoveRange.getEnd()),
        Each);
  std::vector<FixItHint> Merged;
  for (FixItHint &Next : llvm::make_second_range(InOrder))
    if (Merged.empty() ||
        Merged.back().RemoveRange.getEnd() != Next.RemoveRange.getBegin()) {
      Merged.push_back(std::move(Next));
    } else {
      Merged.back().RemoveRange.setEnd(Next.RemoveRange.getEnd());
      Merged.back().CodeToInsert += Next.CodeToInsert;
    }
  return Merged;
}

std::vector<FixItHint> SourceEditor::edits() const {
  std::vector<FixItHint> Endings, Openings;
  const auto Replacement = [](SourceLocation Begin, SourceLocation End,
                              StringRef Text) {
    return FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(Begin, End), Text);
  };
  for (const auto &[Range, Around] : Changed) {
    const bool OwnLine = startsLine(Around.Begin);
    const bool IsPragma = *Sources.getCharacterData(Around.Begin) == '#';
    const std::string Break =
        OwnLine || IsPragma ? "\n" + indentationAt(Around.Begin).str() : " ";
    if (Around.Brace.isValid())
      Openings.push_back(FixItHint::CreateInsertion(
          Around.Brace, Around.Brace == Around.Begin ? "{" + Break : " {"));
    std::string Opening, Ending;
    for (const std::string &Text : Around.Before)
      Opening += Text + Break;
    if (const IfStmt *If = Around.Hoisted) {
      const auto [Open, Close] = hoistedHead(Around, Break);
      Openings.push_back(Replacement(Around.Begin,
                                     If->getLParenLoc().getLocWithOffset(1),
                                     Opening + Open));
      Openings.push_back(Replacement(
          If->getRParenLoc(), If->getRParenLoc().getLocWithOffset(1), Close));
    } else {
      for (const std::string &Text : Around.BeforeArms)
        Opening += Text + Break;
      if (!Opening.empty())
        Openings.push_back(FixItHint::CreateInsertion(Around.Begin, Opening));
    }
    for (const std::string &Text : Around.After)
      Ending += Break + Text;
    if (Around.Brace.isValid())
      Ending += OwnLine ? "\n" + Around.OuterIndent.str() + "}" : " }";
    // Outer statements come first, so their endings go behind the inner ones'.
    if (!Ending.empty())
      Endings.insert(
          Endings.begin(),
          FixItHint::CreateInsertion(
              OwnLine ? pastTrailingComment(Around.End) : Around.End, Ending));
  }
  llvm::append_range(Endings, Openings);
  llvm::append_range(Endings, Replacements);
  return mergeTouching(Endings);
}

} // namespace warptidy
