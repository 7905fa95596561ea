#include "analysis/host/UnseenCode.h"
#include "analysis/OpaqueCode.h"
#include "analysis/Syntax.h"
#include "analysis/convergence/SourceWords.h"
#include "analysis/host/Functions.h"
#include "analysis/host/Names.h"
#include "analysis/host/StatusFlow.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {

UnseenCode::UnseenCode(Preprocessor &PP, const UnitFacts *Facts)
    : PP(PP), Sources(PP.getSourceManager()), Facts(Facts) {}

std::vector<Token> UnseenCode::definitionAt(SourceLocation Name) const {
  const auto [File, Offset] = Sources.getDecomposedLoc(Name);
  const StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(),
            Text.begin() + Offset, Text.end());
  std::vector<Token> Tokens;
  Token Next;
  Raw.LexFromRawLexer(Next);
  for (Raw.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && !Next.isAtStartOfLine();
       Raw.LexFromRawLexer(Next))
    Tokens.push_back(Next);
  return Tokens;
}

ArrayRef<SourceLocation> UnseenCode::alternativesTo(const MacroInfo &Macro,
                                                    StringRef Name) {
  const auto [Known, IsNew] = Alternatives.try_emplace(&Macro);
  if (!IsNew)
    return Known->second;
  const auto [File, Active] =
      Sources.getDecomposedLoc(Macro.getDefinitionLoc());
  const StringRef Text = Sources.getBufferData(File);
  for (size_t At = Text.find(Name); At != StringRef::npos;
       At = Text.find(Name, At + 1)) {
    const StringRef Rest = Text.substr(At + Name.size());
    if (At != Active && Text.take_front(At).rtrim(" \t").ends_with("define") &&
        !Rest.empty() && !isAsciiIdentifierContinue(Rest.front()))
      Known->second.push_back(Sources.getComposedLoc(File, At));
  }
  return Known->second;
}

std::optional<DormantCheck> UnseenCode::dormant(const Word &Use,
                                                MacroTest Checks) {
  const auto [Name, UseLoc] = Use;
  const MacroInfo *Macro =
      PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name), UseLoc)
          .getMacroInfo();
  if (!Macro || Macro->getDefinitionLoc().isInvalid())
    return std::nullopt;
  for (const SourceLocation Other : alternativesTo(*Macro, Name))
    if (Checks(definitionAt(Other)))
      return DormantCheck{Name.str(), Macro->getDefinitionLoc(), Other, UseLoc};
  return std::nullopt;
}

/// Whether a macro tests, stores or passes on its argument number \p Index, and
/// does not just run it as a statement.
static bool usesValueOf(unsigned Index, ArrayRef<Token> Definition) {
  const ArrayRef<Token> Head = Definition.take_until(
      [](const Token &Each) { return Each.is(tok::r_paren); });
  const size_t Position = 2 * size_t(Index) + 1;
  if (Position >= Head.size() || Head.size() == Definition.size())
    return false;
  const StringRef Name =
      Head[Position].is(tok::ellipsis) ? "__VA_ARGS__" : wordOf(Head[Position]);
  const ArrayRef<Token> Body = Definition.drop_front(Head.size() + 1);
  for (const auto [At, Each] : llvm::enumerate(Body)) {
    if (wordOf(Each) != Name)
      continue;
    ArrayRef<Token> Before = Body.take_front(At),
                    After = Body.drop_front(At + 1);
    while (!Before.empty() && !After.empty() &&
           Before.back().is(tok::l_paren) && After.front().is(tok::r_paren)) {
      Before = Before.drop_back();
      After = After.drop_front();
    }
    if (!Before.empty() && Before.back().is(tok::hash))
      continue;
    const bool Begins = Before.empty() || wordOf(Before.back()) == "else" ||
                        Before.back().isOneOf(tok::semi, tok::l_brace,
                                              tok::r_brace, tok::r_paren);
    if (!Begins || !(After.empty() || After.front().is(tok::semi)))
      return true;
  }
  return false;
}

std::optional<DormantCheck> UnseenCode::macroAround(const CallExpr &Call) {
  const auto TextAt = [&](SourceLocation Loc) {
    return Lexer::getSourceText(
        CharSourceRange::getTokenRange(Sources.getSpellingLoc(Loc)), Sources,
        PP.getLangOpts());
  };
  for (SourceLocation Loc = Call.getRParenLoc();
       Sources.isMacroArgExpansion(Loc);
       Loc = Sources.getImmediateSpellingLoc(Loc)) {
    const SourceLocation Parameter =
        Sources.getImmediateExpansionRange(Loc).getBegin();
    const SourceLocation Use =
        Sources.getImmediateExpansionRange(Parameter).getBegin();
    const Word Name{TextAt(Use), Sources.getExpansionLoc(Use)};
    const MacroInfo *Active =
        PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name.first),
                                   Name.second)
            .getMacroInfo();
    const int Index =
        Active
            ? Active->getParameterNum(PP.getIdentifierInfo(TextAt(Parameter)))
            : -1;
    if (Index < 0)
      continue;
    if (auto Macro = dormant(Name, [&](ArrayRef<Token> Definition) {
          return usesValueOf(Index, Definition);
        }))
      return Macro;
  }
  return std::nullopt;
}

std::vector<UnseenCode::Word> UnseenCode::wordsOf(const FunctionDecl &Function,
                                                  FileID File) const {
  const auto [BeginFile, Begin] =
      Sources.getDecomposedExpansionLoc(Function.getBody()->getBeginLoc());
  const auto [EndFile, End] =
      Sources.getDecomposedExpansionLoc(Function.getBody()->getEndLoc());
  std::vector<Word> Words;
  if (File.isInvalid() || File != EndFile)
    return Words;
  const StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(),
            Text.begin() + (BeginFile == File ? Begin : 0), Text.end());
  for (Token Next;
       !Raw.LexFromRawLexer(Next) && Raw.getCurrentBufferOffset() <= End;)
    if (Next.is(tok::raw_identifier))
      Words.emplace_back(Next.getRawIdentifier(), Next.getLocation());
  return Words;
}

std::vector<DormantCheck> UnseenCode::launchChecksAmong(ArrayRef<Word> Words) {
  const auto Reads = [](ArrayRef<Token> Definition) {
    return llvm::any_of(Definition, [](const Token &Each) {
      return namesLastError(wordOf(Each));
    });
  };
  std::vector<DormantCheck> Checks;
  for (const Word &Next : Words)
    if (auto Macro = dormant(Next, Reads);
        Macro && !Reads(definitionAt(Macro->Definition)))
      Checks.push_back(std::move(*Macro));
  return Checks;
}

std::optional<DormantCheck>
UnseenCode::launchCheckAfter(const Stmt &Start, const FunctionDecl &Function) {
  const SourceLocation From = Sources.getExpansionLoc(Start.getEndLoc());
  const FileID File = Sources.getFileID(From);
  auto &Checks = Texts[{&Function, File}].LaunchChecks;
  if (!Checks)
    Checks = launchChecksAmong(wordsOf(Function, File));
  const auto Next = llvm::partition_point(
      *Checks, [&](const DormantCheck &Each) { return Each.Use < From; });
  return Next == Checks->end() ? std::nullopt : std::optional(*Next);
}

DormantCheck UnseenCode::blameOn(const FunctionDecl &Function,
                                 SourceLocation Check) const {
  return {functionName(Function),
          Sources.getFileLoc(Function.getLocation()),
          Check,
          {},
          /*IsFunction=*/true};
}

std::optional<DormantCheck>
UnseenCode::launchCheckIn(const FunctionDecl &Helper, unsigned Depth) {
  constexpr unsigned MaxDepth = 2;
  const std::vector<const Stmt *> Statements = statementsOf(Helper.getBody());
  // The checks in a launcher are for its own launches.
  if (llvm::any_of(Statements, llvm::IsaPred<CUDAKernelCallExpr>) ||
      hasErrorsIn(Helper))
    return std::nullopt;
  const std::vector<Word> Words = wordsOf(
      Helper,
      Sources.getDecomposedExpansionLoc(Helper.getBody()->getBeginLoc()).first);
  if (const auto Macros = launchChecksAmong(Words); !Macros.empty())
    return Macros.front();
  for (const auto &[Name, Loc] : Words)
    if (llvm::is_contained({"cudaGetLastError", "cudaPeekAtLastError"}, Name) &&
        llvm::none_of(Statements, [&](const Stmt *Each) {
          return Sources.getFileLoc(Each->getBeginLoc()) == Loc;
        }))
      return blameOn(Helper, Loc);
  for (const Stmt *Next : Statements)
    if (const FunctionDecl *Callee = userBodyCalledBy(Next);
        Callee && Depth < MaxDepth)
      if (auto Inner = launchCheckIn(*Callee, Depth + 1))
        return Inner;
  return std::nullopt;
}

std::optional<DormantCheck>
UnseenCode::culpritAmong(ArrayRef<const ParmVarDecl *> Receivers) const {
  const auto OwnerOf = [](const ParmVarDecl *Each) -> const FunctionDecl & {
    return *cast<FunctionDecl>(Each->getDeclContext());
  };
  if (llvm::any_of(Receivers, [&](const ParmVarDecl *Each) {
        return hasErrorsIn(OwnerOf(Each));
      }))
    return std::nullopt;
  for (const ParmVarDecl *Each : Receivers)
    if (const SourceLocation Use = unseenUseOf(*Each); Use.isValid())
      return blameOn(OwnerOf(Each), Use);
  return blameOn(OwnerOf(Receivers.back()), {});
}

bool UnseenCode::hasErrorsIn(const FunctionDecl &Function) const {
  if (!Facts)
    return PP.getDiagnostics().hasErrorOccurred();
  if (anyPart(Function.getBody(), isOpaquePart))
    return true;
  return llvm::any_of(Facts->Errors, [&](const ParseError &Error) {
    return liesIn(Error.Loc, Function.getSourceRange(), Sources);
  });
}

const llvm::StringMap<SourceLocation> &
UnseenCode::opaqueCallsIn(const FunctionDecl &Function) {
  const auto [Known, IsNew] = OpaqueCalls.try_emplace(&Function);
  const ASTContext &AST = Function.getASTContext();
  if (IsNew && mayHaveOpaqueCode(AST))
    anyPart(Function.getBody(), [&](const Stmt &Part) {
      if (isa<CallExpr>(Part) && isOpaquePart(Part))
        if (SourceLocation &Last =
                Known->second[opaqueName(cast<Expr>(Part), AST)];
            Last.isInvalid() ||
            Sources.isBeforeInTranslationUnit(Last, Part.getEndLoc()))
          Last = Part.getEndLoc();
      return false;
    });
  return Known->second;
}

llvm::StringMap<SourceLocation>
UnseenCode::rejectedAmong(ArrayRef<Word> Words) const {
  const auto LineOf = [&](SourceLocation Loc) {
    return std::pair(Sources.getFileID(Sources.getExpansionLoc(Loc)),
                     Sources.getExpansionLineNumber(Loc));
  };
  llvm::DenseSet<std::pair<FileID, unsigned>> Lines;
  if (Facts)
    for (const ParseError &Error : Facts->Errors)
      if (Error.Loc.isValid())
        Lines.insert(LineOf(Error.Loc));
  llvm::StringMap<SourceLocation> Rejected;
  for (const auto &[Name, Loc] : Words)
    if (!Facts || Lines.contains(LineOf(Loc)))
      Rejected[Name] = Loc;
  return Rejected;
}

bool UnseenCode::rejectedAfter(const Stmt &Start, const FunctionDecl &Function,
                               llvm::function_ref<bool(StringRef)> Matters) {
  if (llvm::any_of(opaqueCallsIn(Function), [&](const auto &Call) {
        return Matters(Call.getKey()) &&
               Sources.isBeforeInTranslationUnit(Start.getBeginLoc(),
                                                 Call.getValue());
      }))
    return true;
  if (Facts ? Facts->Errors.empty() : !PP.getDiagnostics().hasErrorOccurred())
    return false;
  const SourceLocation From = Sources.getExpansionLoc(Start.getEndLoc());
  const FileID File = Sources.getFileID(From);
  auto &Rejected = Texts[{&Function, File}].Rejected;
  if (!Rejected)
    Rejected = rejectedAmong(wordsOf(Function, File));
  return llvm::any_of(*Rejected, [&](const auto &Each) {
    return From <= Each.getValue() && Matters(Each.getKey());
  });
}

} // namespace warptidy
