#include "analysis/UserCode.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warptidy {

void traverseUserCode(ASTContext &AST, DynamicRecursiveASTVisitor &Visitor) {
  std::vector<Decl *> Roots = AST.getTraversalScope();
  const TranslationUnitDecl *Unit = AST.getTranslationUnitDecl();
  if (Roots.size() == 1 && Roots.front() == Unit)
    Roots.assign(Unit->noload_decls_begin(), Unit->noload_decls_end());
  for (Decl *Root : Roots)
    if (!AST.getSourceManager().isInSystemHeader(Root->getLocation()))
      Visitor.TraverseDecl(Root);
}

bool isInSystemHeader(const Decl &Declaration) {
  const SourceManager &Sources = Declaration.getASTContext().getSourceManager();
  return Declaration.getLocation().isInvalid() ||
         Sources.isInSystemHeader(Declaration.getLocation());
}

} // namespace warptidy
