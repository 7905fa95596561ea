#include "frontend/Libraries.h"
#include "frontend/CudaHeaders.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warptidy {
namespace {

bool isLargeStandardHeader(StringRef Name) {
  // <cstdio> and its kin are small, and would only multiply the sets.
  return !Name.contains('.') && !Name.contains('/') &&
         (!Name.starts_with("c") ||
          is_contained({"chrono", "complex", "condition_variable"}, Name));
}

/// Not the C libraries: code tests their include guards, to see if it has them.
bool isLargeCudaHeader(StringRef Name) {
  return any_of(ArrayRef<StringRef>{"thrust/", "cub/", "cuda/", "cuda_fp",
                                    "cuda_bf", "cooperative_groups", "mma.h"},
                [&](StringRef Start) { return Name.starts_with(Start); }) &&
         !Name.contains("detail/");
}

/// Collects the includes of libraries, and makes their files empty.
class Surveyor : public PPCallbacks {
public:
  Surveyor(Preprocessor &PP, ArrayRef<std::string> CudaFolders)
      : PP(PP), SM(PP.getSourceManager()), CudaFolders(CudaFolders) {}

  /// From here on it matters that a library comes where it is included.
  void stop() { Stopped = true; }
  bool hasStopped() const { return Stopped; }
  LibraryUse take() { return {std::move(Found), std::move(UserText)}; }

  bool FileNotFound(StringRef) override {
    // The errors that follow would have an abridged parse repeated.
    UserText.reset();
    return true;
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef File,
                          StringRef Folder, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (Stopped || !File)
      return;
    const bool IsCuda = isLargeCudaHeader(Name);
    if (IsCuda && !is_contained(CudaFolders, Folder)) {
      // The project's own copy must also serve the libraries that build on it.
      Found.clear();
      return stop();
    }
    if (!IsCuda && !(SrcMgr::isSystem(Kind) && Folder.contains("/c++/") &&
                     isLargeStandardHeader(Name)))
      return;
    Emptied.try_emplace(*File, Name);
    SM.overrideFileContents(*File, MemoryBufferRef("", Name));
  }

  /// Not called for a header that the prelude holds already.
  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (UserText && Reason == LexedFileChangeReason::EnterFile &&
        !SrcMgr::isSystem(Kind))
      *UserText += SM.getBufferData(File);
    if (const OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File))
      if (const auto Known = Emptied.find(*Entry);
          Known != Emptied.end() && !Stopped)
        Found.insert(Known->second);
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    // The command line's macros are part of the prelude's flags.
    if (!SM.isWrittenInCommandLineFile(Name.getLocation()) &&
        !SM.isWrittenInBuiltinFile(Name.getLocation()))
      changes(Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    changes(Name);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    tests(Name.getLocation());
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    tests(Name.getLocation());
  }
  void If(SourceLocation, SourceRange Condition, ConditionValueKind) override {
    tests(Condition);
  }
  void Elif(SourceLocation, SourceRange Condition, ConditionValueKind,
            SourceLocation) override {
    tests(Condition);
  }

private:
  void changes(const Token &Name) {
    const StringRef Macro = Name.getIdentifierInfo()->getName();
    Stopped |= !SM.isInSystemHeader(Name.getLocation()) &&
               (Macro == "NDEBUG" || belongsToLibrary(Macro));
  }

  void tests(SourceRange Condition) {
    if (SM.isInSystemHeader(SM.getExpansionLoc(Condition.getBegin())))
      return;
    SmallVector<StringRef> Words;
    SplitString(Lexer::getSourceText(SM.getExpansionRange(Condition), SM,
                                     PP.getLangOpts()),
                Words, " \t\r\n\\()!&|<>=+-*/");
    Stopped |= any_of(Words, belongsToLibrary);
  }

  Preprocessor &PP;
  SourceManager &SM;
  ArrayRef<std::string> CudaFolders;
  DenseMap<const FileEntry *, std::string> Emptied;
  Libraries Found;
  std::optional<std::string> UserText = "";
  bool Stopped = false;
};

/// A mere preprocessor's action would not load the precompiled prelude.
class SurveyAction : public ASTFrontendAction {
public:
  explicit SurveyAction(ArrayRef<std::string> CudaFolders)
      : CudaFolders(CudaFolders) {}

  LibraryUse Found;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    auto Owned = std::make_unique<Surveyor>(PP, CudaFolders);
    Surveyor &Survey = *Owned;
    PP.addPPCallbacks(std::move(Owned));
    PP.SetMacroExpansionOnlyInDirectives();
    PP.EnterMainSourceFile();
    Token Next;
    for (bool AfterUsing = false; !Survey.hasStopped();
         AfterUsing = Next.is(tok::kw_using)) {
      PP.Lex(Next);
      // After `using namespace std`, a name that comes early may clash.
      if (Next.is(tok::eof) || (AfterUsing && Next.is(tok::kw_namespace)))
        Survey.stop();
    }
    Found = Survey.take();
  }

  ArrayRef<std::string> CudaFolders;
};

} // namespace

LibraryUse surveyLibraries(CompilerInstance &Compiler,
                           ArrayRef<std::string> CudaFolders) {
  SurveyAction Survey(CudaFolders);
  Compiler.ExecuteAction(Survey);
  return std::move(Survey.Found);
}

void includeFirst(const Libraries &Headers, Preprocessor &PP) {
  std::string Lines;
  for (const std::string &Header : Headers)
    Lines += "#include <" + Header + ">\n";
  PP.setPredefines(Lines + PP.getPredefines());
}

} // namespace warptidy
