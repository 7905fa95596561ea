#include "checkers/common/KernelCheck.h"
#include "checkers/common/LentCompiler.h"
#include "checkers/common/RunObserver.h"
#include "checkers/common/SharedAnalysis.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Parse/Parser.h"

using namespace clang;

namespace warptidy {

/// A check is not given Sema. The parser has it, and is the preprocessor's
/// completion handler for as long as it lives.
static Sema *findSema(const Preprocessor *Tokens) {
  if (LentCompiler)
    return &LentCompiler->getSema();
  auto *Reader = Tokens
                     ? static_cast<Parser *>(Tokens->getCodeCompletionHandler())
                     : nullptr;
  return Reader ? &Reader->getActions() : nullptr;
}

KernelCheck::KernelCheck(StringRef Name, tidy::ClangTidyContext *Context)
    : CudaCheck(Name, Context),
      BlockShape(Options.getLocalOrGlobal("CudaBlockShape", "")) {
  if (BlockShape.empty())
    return;
  if (Expected<Dim3> Shape = parseBlockShape(BlockShape))
    Block = *Shape;
  else
    configurationDiag("option 'CudaBlockShape': %0")
        << toString(Shape.takeError());
}

void KernelCheck::storeOptions(tidy::ClangTidyOptions::OptionMap &Map) {
  Options.store(Map, "CudaBlockShape", BlockShape);
}

void KernelCheck::registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                                      Preprocessor *) {
  Tokens = PP;
}

void KernelCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

std::shared_ptr<UnitAnalysis> KernelCheck::analyse(ASTContext &AST) const {
  RunObserver *Observer = RunObserver::current();
  UnitFacts Facts = Observer ? Observer->facts() : UnitFacts();
  if (!Facts.Block)
    Facts.Block = Block;
  auto Unit =
      std::make_shared<UnitAnalysis>(AST, findSema(Tokens), std::move(Facts));
  if (Observer) {
    for (const KernelSummary &Kernel : Unit->kernels())
      Observer->covered(Kernel, AST);
    Observer->launched(Unit->foreignLaunches());
  }
  return Unit;
}

void KernelCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  Analysis = shareAnalysis<UnitAnalysis>(
      *Result.Context, [&] { return analyse(*Result.Context); });
  checkUnit(*Analysis, *Result.Context);
}

} // namespace warptidy
