#include "frontend/opaque/OpaqueNames.h"
#include "analysis/OpaqueCode.h"
#include "frontend/opaque/Outline.h"
#include "frontend/opaque/Respelling.h"
#include "frontend/opaque/TemplateKeywords.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {
namespace {

/// Stands between the preprocessor and the parser, and hands on each of the
/// user's declarations only when it has been respelt as a whole.
class Interposer : public PPCallbacks {
public:
  Interposer(CompilerInstance &Compiler, Guess Numbers)
      : Compiler(Compiler), PP(Compiler.getPreprocessor()), Numbers(Numbers) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    LacksLibrary |= !File;
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    LacksLibrary |=
        Name.getIdentifierInfo()->isStr("__WARPTIDY_INCOMPLETE_LIBRARY");
  }

  /// \p Next is on its way to the parser.
  void pass(Token &Next) {
    if (IsReading)
      return;
    if (Held)
      return readDeclaration(Next);
    const bool Begins = std::exchange(HasEnded, Around.add(Next));
    HasEnded |= Begins && Next.isAnnotation();
    if (!Begins || HasEnded || Next.is(tok::eof) || PP.isBacktrackEnabled() ||
        !needsRespelling(Next.getLocation()))
      return;
    // The parser reads a token ahead. Once it is past an empty declaration, it
    // has acted on all that came before.
    Held = Next;
    Next.startToken();
    Next.setKind(tok::semi);
    Next.setLocation(Held->getLocation());
  }

private:
  bool needsRespelling(SourceLocation Start) {
    const SourceManager &Sources = PP.getSourceManager();
    if (!PP.getLangOpts().CPlusPlus || Sources.isInSystemHeader(Start))
      return false;
    if (LacksLibrary)
      return true;
    const FileID File = Sources.getFileID(Sources.getExpansionLoc(Start));
    const auto [Entry, IsNew] = LacksKeywords.try_emplace(File);
    if (IsNew)
      Entry->second = mayLackTemplateKeyword(Sources.getBufferData(File));
    return Entry->second;
  }

  void readDeclaration(Token &Next) {
    const llvm::SaveAndRestore Reading(IsReading, true);
    std::vector<Token> Tokens = {*std::exchange(Held, std::nullopt), Next};
    while (!Around.add(Tokens.back()) && Tokens.back().isNot(tok::eof))
      PP.Lex(Tokens.emplace_back());
    HasEnded = true;
    TokenList Code(std::move(Tokens), PP.getIdentifierTable());
    if (Placeholders *Names = LacksLibrary ? placeholders() : nullptr)
      respellUnknownNames(Code, *Names, PP.getDiagnostics());
    addTemplateKeywords(Code);
    Tokens = Code.edited();
    Next = Tokens.front();
    auto Rest = std::make_unique<Token[]>(Tokens.size() - 1);
    llvm::copy(llvm::drop_begin(Tokens), Rest.get());
    PP.EnterTokenStream(std::move(Rest), Tokens.size() - 1,
                        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

  /// Null in a C++ that is too old for the opaque types.
  Placeholders *placeholders() {
    if (Source)
      return Source.get();
    NamespaceDecl *Opaque = opaqueNamespace(Compiler.getASTContext());
    if (!Opaque)
      return nullptr;
    Opaque->setReferenced();
    Source = llvm::makeIntrusiveRefCnt<Placeholders>(Compiler.getSema(),
                                                     *Opaque, Numbers);
    Compiler.getSema().addExternalSource(Source);
    return Source.get();
  }

  CompilerInstance &Compiler;
  Preprocessor &PP;
  Guess Numbers;
  IntrusiveRefCntPtr<Placeholders> Source;
  Outline Around;
  llvm::DenseMap<FileID, bool> LacksKeywords;
  /// The first token of a declaration.
  std::optional<Token> Held;
  bool LacksLibrary = false, HasEnded = true, IsReading = false;
};

} // namespace

void makeUnknownNamesOpaque(CompilerInstance &Compiler, Guess Numbers) {
  auto Owned = std::make_unique<Interposer>(Compiler, Numbers);
  Preprocessor &PP = Compiler.getPreprocessor();
  // The watcher is shown the parser's own token, and Clang has no other hook.
  PP.setTokenWatcher([&Between = *Owned](const Token &Next) {
    Between.pass(const_cast<Token &>(Next));
  });
  PP.addPPCallbacks(std::move(Owned));
}

} // namespace warptidy
