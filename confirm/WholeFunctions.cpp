#include "confirm/WholeFunctions.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/FrontendAction.h"

using namespace clang;
using namespace llvm;

namespace warptidy {
namespace {

class ErrorPlaces : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || Info.getLocation().isInvalid())
      return;
    const SourceManager &Sources = Info.getSourceManager();
    Places.push_back(Sources.getExpansionLoc(Info.getLocation()));
    if (const PresumedLoc At = Sources.getPresumedLoc(Places.back());
        First.empty() && At.isValid())
      First = displayPath(At.getFilename()) + ":" + utostr(At.getLine()) +
              ": " + messageOf(Info);
  }

  bool anyWithin(const Decl &Declared) const {
    const SourceManager &Sources = Declared.getASTContext().getSourceManager();
    const CharSourceRange Range =
        Sources.getExpansionRange(Declared.getSourceRange());
    return Range.isValid() && any_of(Places, [&](SourceLocation Place) {
             return Sources.isPointWithin(Place, Range.getBegin(),
                                          Range.getEnd());
           });
  }

  std::vector<SourceLocation> Places;
  std::string First;
};

/// What is built on an invalid declaration draws no error of its own.
class DamageFinder : public DynamicRecursiveASTVisitor {
public:
  DamageFinder() { ShouldVisitImplicitCode = true; }

  static bool isSound(QualType Type) {
    const RecordDecl *Record =
        Type.isNull() ? nullptr
                      : Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
    return !Record || !Record->isInvalidDecl();
  }
  bool VisitExpr(Expr *Part) override {
    return !Part->containsErrors() && isSound(Part->getType());
  }
  bool VisitValueDecl(ValueDecl *Declared) override {
    return !Declared->isInvalidDecl() && isSound(Declared->getType());
  }
  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    return !Use->getDecl()->isInvalidDecl();
  }
};

/// Holds everything back until all errors are known, and then gives Clang's
/// generator the sound part.
class Sieve : public ASTConsumer {
public:
  Sieve(CompilerInstance &Compiler, const ErrorPlaces &Errors,
        LLVMContext &Context, std::unique_ptr<llvm::Module> &Result)
      : Errors(Errors), Result(Result),
        Unaware(DiagnosticIDs::create(), Compiler.getDiagnosticOpts(), &Deaf,
                /*ShouldOwnClient=*/false),
        Generator(CreateLLVMCodeGen(
            Unaware, "kernels", Compiler.getVirtualFileSystemPtr(),
            Compiler.getHeaderSearchOpts(), Compiler.getPreprocessorOpts(),
            Compiler.getCodeGenOpts(), Context)) {
    Unaware.setSourceManager(&Compiler.getSourceManager());
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Each : Group)
      if (IsGenerating)
        pass(*Each);
      else
        Held.push_back(Each);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *Member) override {
    HandleTopLevelDecl(DeclGroupRef(Member));
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Member) override {
    HandleTopLevelDecl(DeclGroupRef(Member));
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    for (size_t Next = 0; Next < Held.size();)
      if (Decl *Each = Held[Next++]; isa<NamespaceDecl, LinkageSpecDecl>(Each))
        append_range(Held, cast<DeclContext>(Each)->noload_decls());
      else if (!Errors.Places.empty())
        discardIfDamaged(*Each);
    Generator->Initialize(AST);
    IsGenerating = true;
    for (Decl *Each : Held)
      pass(*Each);
    Generator->HandleTranslationUnit(AST);
    Result = Generator->ReleaseModule();
  }

private:
  static bool mayBeOnDevice(const Decl &Declared) {
    return isa<FunctionDecl, VarDecl>(Declared) && !Declared.isTemplated() &&
           (isa<VarDecl>(Declared) || Declared.hasAttr<CUDADeviceAttr>() ||
            Declared.hasAttr<CUDAGlobalAttr>());
  }

  void discardIfDamaged(Decl &Declared) const {
    if (!mayBeOnDevice(Declared) || Declared.isFromASTFile() ||
        (!Errors.anyWithin(Declared) && DamageFinder().TraverseDecl(&Declared)))
      return;
    if (auto *Function = dyn_cast<FunctionDecl>(&Declared))
      Function->setBody(nullptr);
    Declared.setInvalidDecl();
  }

  void pass(Decl &Declared) {
    if (mayBeOnDevice(Declared) && !Declared.isInvalidDecl())
      Generator->HandleTopLevelDecl(DeclGroupRef(&Declared));
  }

  const ErrorPlaces &Errors;
  std::unique_ptr<llvm::Module> &Result;
  IgnoringDiagConsumer Deaf;
  /// The generator stops if its diagnostics have seen an error.
  DiagnosticsEngine Unaware;
  std::unique_ptr<CodeGenerator> Generator;
  std::vector<Decl *> Held;
  bool IsGenerating = false;
};

class SieveAction : public ASTFrontendAction {
public:
  explicit SieveAction(LLVMContext &Context) : Context(Context) {}

  ErrorPlaces Errors;
  std::unique_ptr<llvm::Module> IR;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Sieve>(Compiler, Errors, Context, IR);
  }

  LLVMContext &Context;
};

} // namespace

Expected<WholeFunctions> compileWholeFunctions(const Arguments &Args,
                                               StringRef File,
                                               LLVMContext &Context) {
  SieveAction Action(Context);
  Arguments Unlimited = Args;
  Unlimited.emplace_back("-ferror-limit=0");
  Expected<std::unique_ptr<CompilerInstance>> Compiler =
      createCompiler(Unlimited, File, Action.Errors);
  if (!Compiler)
    return Compiler.takeError();
  (*Compiler)->getDiagnosticOpts().ShowCarets = false;
  (*Compiler)->ExecuteAction(Action);
  if (!Action.IR)
    return createStringError("Clang could not generate its device code");
  return WholeFunctions{std::move(Action.IR), std::move(Action.Errors.First)};
}

} // namespace warptidy
