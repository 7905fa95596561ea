// A plugin for linting this project. Without it clang-tidy walks all of LLVM's
// headers for every file, which takes most of its time and reports nothing.

#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class Narrower : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &AST) override {
    std::vector<Decl *> Own;
    for (Decl *Each : AST.getTranslationUnitDecl()->noload_decls())
      if (Each->getLocation().isValid() &&
          !AST.getSourceManager().isInSystemHeader(Each->getLocation()))
        Own.push_back(Each);
    AST.setTraversalScope(Own);
  }
};

class OwnCodeOnly : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<Narrower>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<OwnCodeOnly> Registered("own-code-only", "");

} // namespace
