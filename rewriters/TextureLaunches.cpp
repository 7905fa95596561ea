#include "rewriters/TextureLaunches.h"
#include "analysis/Syntax.h"
#include "analysis/host/Functions.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warptidy {
namespace {

/// Which function names what, by canonical declarations.
class NameGraph {
public:
  struct Mention {
    const Stmt *Name;
    const FunctionDecl *In;
  };

  explicit NameGraph(ASTContext &AST) {
    forEachUserStatement(AST, [&](const Stmt &S, const FunctionDecl *In) {
      const auto Add = [&](const Decl *Named) {
        Mentions[Named->getCanonicalDecl()].push_back({&S, In});
      };
      if (const auto *Call = dyn_cast<CallExpr>(&S))
        read(*Call);
      else if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
        Add(Name->getDecl());
      else if (const auto *Member = dyn_cast<MemberExpr>(&S))
        Add(Member->getMemberDecl());
      else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
        Add(Construction->getConstructor());
    });
  }

  llvm::DenseMap<const Decl *, std::vector<Mention>> Mentions;
  /// By the names of their kernels.
  llvm::DenseMap<const Stmt *, const CUDAKernelCallExpr *> Launches;
  /// The names that are given only to set or ask a kernel's attributes.
  llvm::DenseSet<const Stmt *> Queries;

private:
  void read(const CallExpr &Call) {
    const std::string Callee = calleeName(Call);
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call))
      Launches[Launch->getCallee()->IgnoreParenImpCasts()] = Launch;
    else if (Callee.starts_with("cudaFunc") ||
             Callee.starts_with("cudaOccupancy"))
      for (const Expr *Argument : Call.arguments())
        Queries.insert(Argument->IgnoreParenCasts());
  }
};

} // namespace

/// Whether code that the parse left out names \p Kernel.
static bool isNamedUnseen(const FunctionDecl &Kernel,
                          const llvm::DenseSet<SourceLocation> &Resolved,
                          const SourceManager &Sources, Outlines &Files) {
  return llvm::any_of(Files.userFiles(), [&](FileID File) {
    const FileOutline &Outline = Files.of(File);
    const Words Code = Outline.code();
    return llvm::any_of(llvm::zip(Code, llvm::drop_begin(Code, !Code.empty())),
                        [&](const auto &Pair) {
                          const auto &[Word, Next] = Pair;
                          return Word == Kernel.getName() &&
                                 Next.starts_with("<") &&
                                 !Resolved.contains(Sources.getComposedLoc(
                                     File, Outline.offsetOf(Word)));
                        });
  });
}

TextureLaunches launchesReading(const VarDecl &Texture,
                                const llvm::DenseSet<SourceLocation> &Resolved,
                                ASTContext &AST, Outlines &Files) {
  const SourceManager &Sources = AST.getSourceManager();
  NameGraph Graph(AST);
  TextureLaunches Result;
  llvm::SetVector<const FunctionDecl *> Readers;
  const auto AddUsersOf = [&](const Decl &Named) {
    for (const auto &[Name, In] : Graph.Mentions[Named.getCanonicalDecl()])
      if (In && isDeviceCode(*In))
        Readers.insert(In);
      else if (!In)
        Result.Unseen = dyn_cast<FunctionDecl>(&Named);
  };
  AddUsersOf(Texture);
  llvm::DenseSet<SourceLocation> Known = Resolved;
  std::vector<const FunctionDecl *> Kernels;
  // The callers join the list as it is read.
  for (size_t Next = 0; Next < Readers.size();) {
    const FunctionDecl *Reader = Readers[Next++];
    const auto Mentions = Graph.Mentions.lookup(Reader->getCanonicalDecl());
    if (!Reader->hasAttr<CUDAGlobalAttr>()) {
      // A library's kernel may call a function object.
      if (const auto *Method = dyn_cast<CXXMethodDecl>(Reader);
          Method && (Method->isVirtual() || Mentions.empty()))
        Result.Unseen = Reader;
      AddUsersOf(*Reader);
      continue;
    }
    Kernels.push_back(Reader);
    const size_t Before = Result.Found.size();
    for (const auto &[Name, In] : Mentions)
      if (const auto *Launch = Graph.Launches.lookup(Name);
          Launch && In && !isDeviceCode(*In)) {
        Result.Found.emplace_back(Launch, In);
        Known.insert(Sources.getSpellingLoc(cast<Expr>(Name)->getExprLoc()));
      } else if (!Graph.Queries.contains(Name)) {
        Result.Unseen = Reader;
      }
    // A kernel that has a prototype and no launch is there for another file.
    if (Result.Found.size() == Before && Reader->getPreviousDecl())
      Result.Unseen = Reader;
  }
  for (const FunctionDecl *Kernel : Kernels)
    if (Result.Found.empty() || isNamedUnseen(*Kernel, Known, Sources, Files))
      Result.Unseen = Kernel;
  return Result;
}

} // namespace warptidy
