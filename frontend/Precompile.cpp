#include "frontend/Precompile.h"
#include "frontend/Abridging.h"
#include "support/Drafts.h"
#include "support/Files.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;
using namespace llvm;

namespace warptidy {
namespace {

constexpr llvm::StringLiteral EmptyFile = "/dev/null";

/// Sema lists functions to look at again when the unit ends, for diagnostics
/// only. Stored, those lists make every unit load most of the header.
class ForgetfulConsumer : public BodySkipper {
public:
  using BodySkipper::BodySkipper;

  void InitializeSema(Sema &S) override {
    Semantics = &S;
    BodySkipper::InitializeSema(S);
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    Semantics->DeclsToCheckForDeferredDiags.clear();
    auto &Unused = Semantics->UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
    BodySkipper::HandleTranslationUnit(AST);
  }

private:
  Sema *Semantics = nullptr;
};

/// Writes to memory: no file lies half-made while the headers are parsed.
class PrecompileAction : public GeneratePCHAction {
public:
  explicit PrecompileAction(const Libraries &Headers) : Headers(Headers) {}

  const std::shared_ptr<PCHBuffer> Written = std::make_shared<PCHBuffer>();

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<ForgetfulConsumer>(std::make_unique<PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(),
        /*OutputFile=*/"",
        /*isysroot=*/"", Written, Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>()));
  }

  void ExecuteAction() override {
    includeFirst(Headers, getCompilerInstance().getPreprocessor());
    GeneratePCHAction::ExecuteAction();
  }

  const Libraries &Headers;
};

} // namespace

Expected<std::vector<std::string>>
precompile(const Arguments &Args, const Libraries &Headers, StringRef Output) {
  TextDiagnosticBuffer Complaints;
  Expected<std::unique_ptr<CompilerInstance>> Compiler =
      createCompiler(Args, EmptyFile, Complaints);
  if (!Compiler)
    return Compiler.takeError();
  // Libraries must come out as from a unit that includes them as text.
  (*Compiler)->getFrontendOpts().SkipFunctionBodies = !Headers.empty();
  (*Compiler)->getLangOpts().PCHInstantiateTemplates = true;
  PrecompileAction Action(Headers);
  if (!(*Compiler)->ExecuteAction(Action) || !Action.Written->IsComplete)
    return createStringError("the CUDA headers do not compile");
  if (Error Failure = writeFile(
          Output, {Action.Written->Data.data(), Action.Written->Data.size()}))
    return Failure;

  std::vector<std::string> Inputs;
  const SourceManager &SM = (*Compiler)->getSourceManager();
  for (const auto &[File, Contents] :
       make_range(SM.fileinfo_begin(), SM.fileinfo_end()))
    if (File.getName() != EmptyFile)
      Inputs.emplace_back(File.getName());
  return Inputs;
}

} // namespace warptidy
