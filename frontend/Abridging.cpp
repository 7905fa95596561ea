#include "frontend/Abridging.h"
#include "analysis/UserCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/HeaderSearch.h"

using namespace clang;
using namespace llvm;

namespace warptidy {

namespace {

/// Such a function is one of Thrust's algorithms, wherever it may run.
bool takesPolicy(const FunctionDecl &Function) {
  if (Function.param_empty())
    return false;
  const auto *Policy = Function.getParamDecl(0)
                           ->getType()
                           .getNonReferenceType()
                           ->getAs<TemplateSpecializationType>();
  const TemplateDecl *Template =
      Policy ? Policy->getTemplateName().getAsTemplateDecl() : nullptr;
  return Template && Template->getName().starts_with("execution_policy");
}

/// Library code that the checks never follow: host functions, and the
/// algorithms of Thrust and CUB. Their small device helpers are free functions.
bool isOpaqueLibraryCode(const FunctionDecl &Function) {
  StringRef Library;
  for (const DeclContext *Scope = Function.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Library = Namespace->getName();
  const bool IsHelper = Function.hasAttr<CUDADeviceAttr>();
  if (Library == "thrust" || Library == "cub")
    return !IsHelper || isa<CXXMethodDecl>(Function) || takesPolicy(Function);
  return !IsHelper && is_contained({"std", "__gnu_cxx", "boost"}, Library);
}

/// `#include <cub/block/block_radix_sort.cuh>` is there for `BlockRadixSort`.
bool includesUnnamedClass(StringRef Line, StringRef UserText) {
  if (!Line.consume_front("#include <cub/"))
    return false;
  const auto [Folder, Class] = Line.split('.').first.split('/');
  return is_contained({"device", "block", "warp", "iterator"}, Folder) &&
         !UserText.contains(
             convertToCamelFromSnakeCase(Class, /*capitalizeFirst=*/true));
}

/// The libraries' own switch for `__half` and the types narrower than it.
constexpr llvm::StringLiteral NoNarrowFloats = "CCCL_DISABLE_FP16_SUPPORT";

bool mayUseNarrowFloats(StringRef UserText) {
  return any_of(
      ArrayRef<StringRef>{"half", "bfloat", "fp16", "bf16", "fp8", "fp6", "fp4",
                          "mma.h"},
      [&](StringRef Word) { return UserText.contains_insensitive(Word); });
}

class HeaderAbridger : public PPCallbacks {
public:
  HeaderAbridger(Preprocessor &PP, StringRef UserText, bool &Abridged)
      : PP(PP), UserText(UserText), Abridged(Abridged) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    const bool IsBackend = Name.starts_with("thrust/system/detail/adl/");
    if ((!IsBackend && Name != "cub/cub.cuh") || !File ||
        !SrcMgr::isSystem(Kind) || isKnown(*File))
      return;
    SourceManager &SM = PP.getSourceManager();
    std::string Kept;
    if (const auto Whole =
            IsBackend ? std::nullopt : SM.getMemoryBufferForFileOrNone(*File))
      for (const StringRef Line : split(Whole->getBuffer(), '\n'))
        Kept += (includesUnnamedClass(Line, UserText) ? "" : Line.str()) + '\n';
    SM.overrideFileContents(*File, MemoryBuffer::getMemBufferCopy(Kept, Name));
    Abridged = true;
  }

  void Defined(const Token &Name, const MacroDefinition &Macro,
               SourceRange) override {
    Abridged |= Macro && Name.getIdentifierInfo()->getName() == NoNarrowFloats;
  }

private:
  /// A precompiled layer refers to the whole text of the files in it.
  bool isKnown(FileEntryRef File) const {
    return PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(File) ||
           PP.getSourceManager().isFileOverridden(File);
  }

  Preprocessor &PP;
  StringRef UserText;
  bool &Abridged;
};

} // namespace

bool BodySkipper::shouldSkipFunctionBody(Decl *Declared) {
  const FunctionDecl *Function = Declared->getAsFunction();
  return Function && isInSystemHeader(*Function) &&
         isOpaqueLibraryCode(*Function);
}

void abridgeHeaders(Preprocessor &PP, StringRef UserText, bool &Abridged) {
  if ((UserText.contains("<cub/") || UserText.contains("<thrust/")) &&
      !mayUseNarrowFloats(UserText))
    PP.setPredefines(
        ("#define " + NoNarrowFloats + "\n" + PP.getPredefines()).str());
  PP.addPPCallbacks(std::make_unique<HeaderAbridger>(PP, UserText, Abridged));
}

} // namespace warptidy
