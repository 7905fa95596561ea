#include "frontend/Libraries.h"
#include "frontend/CudaHeaders.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"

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

/// The header of a name that an absent library would have brought along.
StringRef usualHeaderOf(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Cases({"half", "half2", "__half", "__half2"}, "cuda_fp16.h")
      .EndsWith("nv_bfloat16", "cuda_bf16.h")
      .EndsWith("nv_bfloat162", "cuda_bf16.h")
      .StartsWith("__nv_fp8", "cuda_fp8.h")
      .Cases({"uint8_t", "uint16_t", "uint32_t", "uint64_t", "uintptr_t"},
             "cstdint")
      .Cases({"FLT_MAX", "FLT_EPSILON", "DBL_MAX"}, "cfloat")
      .Cases({"is_same", "is_same_v", "conditional_t", "enable_if_t"},
             "type_traits")
      .Case("numeric_limits", "limits")
      .Case("CUtensorMap", "cuda.h")
      .Case("cooperative_groups", "cooperative_groups.h")
      .Default("");
}

/// The header of a name in `std` that other versions of the C++ library bring
/// along with other headers.
StringRef standardHeaderOf(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Cases({"tuple", "make_tuple", "tie"}, "tuple")
      .Case("function", "functional")
      .Case("array", "array")
      .Case("vector", "vector")
      .Default("");
}

/// Collects the includes of libraries, and makes their files empty.
class Surveyor : public PPCallbacks {
public:
  Surveyor(Preprocessor &PP, ArrayRef<std::string> CudaFolders)
      : PP(PP), SM(PP.getSourceManager()), CudaFolders(CudaFolders) {}

  /// From here on it matters that a library comes where it is included.
  void stop() { Stopped = true; }
  bool hasStopped() const { return Stopped && !LacksHeader; }

  void see(const Token &Previous, const Token &Name) {
    const bool IsInStd = std::exchange(
        FollowsStd, Name.is(tok::coloncolon) && Previous.is(tok::identifier) &&
                        Previous.getIdentifierInfo()->isStr("std"));
    if (Name.isNot(tok::identifier))
      return;
    const StringRef Word = Name.getIdentifierInfo()->getName();
    StringRef Header = LacksHeader ? usualHeaderOf(Word) : "";
    if (Header.empty() && IsInStd)
      Header = standardHeaderOf(Word);
    if (Header.empty() || SM.isInSystemHeader(Name.getLocation()))
      return;
    // The project has a type of its own by that name.
    const bool IsDeclared = Previous.isOneOf(
        tok::kw_struct, tok::kw_class, tok::kw_using, tok::kw_char,
        tok::kw_short, tok::kw_int, tok::kw_long, tok::kw_float);
    Usual.try_emplace(Header, true).first->second &= !IsDeclared;
  }

  LibraryUse take() {
    for (const auto &[Header, IsWanted] : Usual)
      if (IsWanted)
        Found.insert(Header.str());
    return {std::move(Found), std::move(UserText)};
  }

  bool FileNotFound(StringRef) override {
    // The errors that follow would have an abridged parse repeated.
    UserText.reset();
    LacksHeader = true;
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
  std::map<StringRef, bool> Usual;
  bool Stopped = false, LacksHeader = false, FollowsStd = false;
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
    Next.startToken();
    while (!Survey.hasStopped() && Next.isNot(tok::eof)) {
      const Token Previous = Next;
      PP.Lex(Next);
      Survey.see(Previous, Next);
      // After `using namespace std`, a name that comes early may clash.
      if (Previous.is(tok::kw_using) && Next.is(tok::kw_namespace))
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
