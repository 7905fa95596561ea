#include "pipeline/unit/CallingKernels.h"
#include "analysis/Syntax.h"
#include "analysis/host/Functions.h"

using namespace clang;

namespace warptidy {

CallingKernels::CallingKernels(ASTContext &AST) : AST(AST) {
  llvm::DenseSet<SourceLocation> Seen;
  for (const FunctionDecl *Function : userFunctions(AST))
    if (Function->hasAttr<CUDADeviceAttr>() &&
        Seen.insert(writtenAt(*Function)).second)
      for (const std::string &Name :
           std::set{Function->getNameAsString(), functionName(*Function)})
        Helpers[Name].push_back(Function);
}

std::vector<const FunctionDecl *> CallingKernels::of(const Finding &Found) {
  std::vector<const FunctionDecl *> Kernels;
  for (const FunctionDecl *Helper : Helpers.lookup(Found.Function)) {
    if (!liesIn(Found.Loc, Helper->getSourceRange(), AST.getSourceManager()))
      continue;
    if (!Uses)
      Uses.emplace(AST);
    Uses->anyCaller(*Helper, [&](const FunctionDecl &Caller) {
      if (Caller.hasAttr<CUDAGlobalAttr>())
        Kernels.push_back(&Caller);
      return false;
    });
  }
  return Kernels;
}

} // namespace warptidy
