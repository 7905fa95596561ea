#include "analysis/host/IncludedSources.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/Functions.h"
#include "analysis/host/HostFunction.h"
#include "cuda/SourceScan.h"
#include "support/FileKind.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warptidy {

static bool needsCuda(const FunctionDecl &Function,
                      llvm::DenseSet<const FunctionDecl *> &Seen);

static bool needsCuda(const Stmt *Statement,
                      llvm::DenseSet<const FunctionDecl *> &Seen) {
  if (isa<CUDAKernelCallExpr>(Statement))
    return true;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Statement)) {
    const ValueDecl &Named = *Reference->getDecl();
    if (Named.hasAttr<CUDAGlobalAttr>() ||
        (isa<VarDecl>(Named) && (hasWritten<CUDADeviceAttr>(Named) ||
                                 hasWritten<CUDAConstantAttr>(Named))))
      return true;
  }
  // Templates and inline functions are compiled with the file that uses them.
  return llvm::any_of(
      namedFunctions(Statement), [&](const FunctionDecl *Callee) {
        const FunctionDecl *Definition = nullptr;
        if (isInSystemHeader(*Callee))
          return Callee->getQualifiedNameAsString().starts_with("thrust::") ||
                 Callee->getQualifiedNameAsString().starts_with("cub::");
        return Callee->getBody(Definition) &&
               (Definition->isInlined() ||
                Definition->isTemplateInstantiation()) &&
               needsCuda(*Definition, Seen);
      });
}

static bool needsCuda(const FunctionDecl &Function,
                      llvm::DenseSet<const FunctionDecl *> &Seen) {
  return Seen.insert(&Function).second &&
         llvm::any_of(HostFunction(Function).statements(),
                      [&](const Stmt *Next) { return needsCuda(Next, Seen); });
}

/// The included source files in which \p Loc lies, innermost first.
static SmallVector<FileID> sourcesAround(SourceLocation Loc,
                                         const SourceManager &Sources) {
  SmallVector<FileID> Files;
  for (FileID File = Sources.getFileID(Sources.getExpansionLoc(Loc));
       Sources.getIncludeLoc(File).isValid();
       File = Sources.getFileID(Sources.getIncludeLoc(File)))
    if (const auto Entry = Sources.getFileEntryRefForID(File);
        Entry && isHostSource(Entry->getName()))
      Files.push_back(File);
  return Files;
}

std::vector<IncludedSource> includedHostSources(ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  // A host file may be parsed as CUDA although its build does not do so.
  const auto Main = Sources.getFileEntryRefForID(Sources.getMainFileID());
  if (!AST.getLangOpts().CUDA || !Main || !Main->getName().ends_with(".cu"))
    return {};

  llvm::SetVector<FileID> Candidates;
  llvm::DenseSet<FileID> Cuda;
  for (const FunctionDecl *Function : userFunctions(AST)) {
    const SmallVector<FileID> Files =
        sourcesAround(Function->getBody()->getBeginLoc(), Sources);
    if (Files.empty())
      continue;
    llvm::DenseSet<const FunctionDecl *> Seen;
    if (isDeviceCode(*Function) || needsCuda(*Function, Seen))
      Cuda.insert_range(Files);
    else if (!Function->isInlined() && !Function->isTemplated() &&
             !Function->isTemplateInstantiation())
      Candidates.insert_range(Files);
  }
  Candidates.remove_if([&](FileID File) {
    return Cuda.contains(File) ||
           scanTokens(Sources.getBufferData(File)).NeedsNvcc;
  });

  std::vector<IncludedSource> Found;
  for (const FileID File : Candidates)
    if (llvm::none_of(sourcesAround(Sources.getIncludeLoc(File), Sources),
                      [&](FileID Outer) { return Candidates.contains(Outer); }))
      Found.push_back(
          {File, scanTokens(Sources.getBufferData(File)).OpenMPLine != 0});
  return Found;
}

} // namespace warptidy
