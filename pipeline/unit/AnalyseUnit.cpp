#include "pipeline/unit/AnalyseUnit.h"
#include "analysis/OpaqueCode.h"
#include "analysis/UserCode.h"
#include "checkers/common/Checks.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "frontend/Abridging.h"
#include "frontend/opaque/OpaqueNames.h"
#include "pipeline/unit/Recorder.h"
#include "support/Stopwatch.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/BuryPointer.h"

using namespace clang;
using namespace llvm;

namespace warptidy {
namespace {

/// Keeps the parser and the checks away from what is not the user's.
class UserCodeConsumer : public BodySkipper {
public:
  using BodySkipper::BodySkipper;

  void InitializeSema(Sema &Given) override {
    Semantics = &Given;
    BodySkipper::InitializeSema(Given);
  }

  /// Dispatch macros name thousands of instantiations. The analysis makes the
  /// later ones itself, as far as its budget goes.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) override {
    auto &Queue = Semantics->PendingInstantiations;
    if (Function->hasAttr<CUDAGlobalAttr>() && Function->getPrimaryTemplate() &&
        ++Requests[Function->getPrimaryTemplate()->getCanonicalDecl()] >
            MaxEagerInstances &&
        !Queue.empty() && Queue.back().first == Function)
      Queue.pop_back();
    BodySkipper::HandleCXXImplicitFunctionInstantiation(Function);
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    const Stopwatch Timed("checks", "");
    // A walk from the root would load every declaration of the prelude.
    std::vector<Decl *> Scope;
    for (Decl *Declared : AST.getTranslationUnitDecl()->noload_decls())
      if (!Declared->isFromASTFile() && !isInSystemHeader(*Declared))
        Scope.push_back(Declared);
    AST.setTraversalScope(Scope);
    BodySkipper::HandleTranslationUnit(AST);
  }

private:
  static constexpr unsigned MaxEagerInstances = 16;

  Sema *Semantics = nullptr;
  DenseMap<const Decl *, unsigned> Requests;
};

class CheckAction : public ASTFrontendAction {
public:
  CheckAction(const tidy::ClangTidyOptions &Options, Recorder &Record,
              const LibraryUse &Use, const Architectures &Targets,
              bool ReadsKernels, Guess Numbers)
      : Context(std::make_unique<tidy::DefaultOptionsProvider>(
            tidy::ClangTidyGlobalOptions(), Options)),
        Record(Record), Use(Use), Targets(Targets), ReadsKernels(ReadsKernels),
        Numbers(Numbers) {
    auto Style = std::make_unique<DiagnosticOptions>();
    Engine.emplace(DiagnosticIDs::create(), *Style, &NoLint,
                   /*ShouldOwnClient=*/false);
    Context.setDiagnosticsEngine(std::move(Style), &*Engine);
  }

  bool Abridged = false, IsOpaque = false;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Record.watch(PP);
    Context.setSourceManager(&Compiler.getSourceManager());
    Context.setCurrentFile(File);
    Context.setASTContext(&Compiler.getASTContext());
    // Not clang-tidy's own factory, which weighs the hundreds of checks that
    // the language server brings along.
    tidy::ClangTidyCheckFactories Ours;
    const std::vector<std::string> Names = allChecks();
    for (const auto &Module : tidy::ClangTidyModuleRegistry::entries())
      if (is_contained(Names, Module.getName()))
        Module.instantiate()->addCheckFactories(Ours);
    Checks = Ours.createChecksForLanguage(&Context);
    for (const auto &Check : Checks) {
      Check->registerMatchers(&Finder);
      Check->registerPPCallbacks(Compiler.getSourceManager(), &PP, &PP);
    }
    return std::make_unique<UserCodeConsumer>(Finder.newASTConsumer());
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    includeFirst(Use.First, PP);
    if (Use.UserText)
      abridgeHeaders(PP, *Use.UserText, Abridged);
    makeUnknownNamesOpaque(getCompilerInstance(), Numbers);
    ASTFrontendAction::ExecuteAction();
  }

  void EndSourceFileAction() override {
    if (!ReadsKernels)
      return;
    Record.addLostKernels();
    CompilerInstance &Compiler = getCompilerInstance();
    IsOpaque = mayHaveOpaqueCode(Compiler.getASTContext());
    Record.addStrayErrors(Compiler.getASTContext());
    Record.addSwitches(Targets, Compiler.getASTContext(),
                       Compiler.getPreprocessor());
  }

  tidy::ClangTidyContext Context;
  /// Findings reach the Recorder directly; this tells the checks of NOLINT.
  tidy::ClangTidyDiagnosticConsumer NoLint{Context};
  std::optional<DiagnosticsEngine> Engine;
  std::vector<std::unique_ptr<tidy::ClangTidyCheck>> Checks;
  ast_matchers::MatchFinder Finder;
  Recorder &Record;
  const LibraryUse &Use;
  const Architectures &Targets;
  bool ReadsKernels;
  Guess Numbers;
};

Error requireText(StringRef File) {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readBuffer(File);
  if (Buffer && (*Buffer)->getBuffer().take_front(64).contains('\0'))
    return createStringError(
        "it is binary, or UTF-16, which Clang cannot read");
  return Buffer.takeError();
}

/// A template that fails with stand-in arguments leaves no error behind.
bool isWhole(const UnitResult &Result) {
  return Result.Errors.empty() &&
         all_of(Result.Kernels, [](const ReportedKernel &Kernel) {
           return Kernel.Status == Coverage::Analysed;
         });
}

UnitResult failure(Error Cause) {
  UnitResult Result;
  Result.Failure = toString(std::move(Cause));
  return Result;
}

UnitResult parseAndCheck(const Unit &Source, const Arguments &Args,
                         const LibraryUse &Use, const Settings &Config,
                         std::optional<Dim3> Block, const FileTexts &Texts,
                         Guess Numbers, bool &IsOpaque) {
  if (Error Unreadable = requireText(Source.Command.File))
    return failure(std::move(Unreadable));
  UnitFacts Facts{Block, Source.LaunchesElsewhere, {}};
  for (const Architecture &Each : Source.Command.Targets)
    Facts.Architectures.push_back(Each.Number);
  Recorder Record(std::move(Facts));
  Expected<std::unique_ptr<CompilerInstance>> Compiler =
      createCompiler(Args, Source.Command.File, Record);
  if (!Compiler)
    return failure(Compiler.takeError());
  (*Compiler)->getFrontendOpts().SkipFunctionBodies = true;
  substituteTexts(**Compiler, Texts);

  tidy::ClangTidyOptions Options = tidy::ClangTidyOptions::getDefaults();
  Options.Checks = "-*";
  // Headers are filtered when the results are merged.
  Options.HeaderFilterRegex = ".*";
  Options.SystemHeaders = true;
  Options.CheckOptions = Config.CheckOptions;
  bool ReadsKernels = false;
  for (const std::string &Check : Config.Checks)
    if (isHostCheck(Check) ? Source.readsHostCode() : Source.isDeviceSide()) {
      *Options.Checks += "," + Check;
      ReadsKernels |= !isHostCheck(Check);
    }

  auto Action = std::make_unique<CheckAction>(
      Options, Record, Use, Source.Command.Targets, ReadsKernels, Numbers);
  (*Compiler)->ExecuteAction(*Action);
  const bool Abridged = Action->Abridged;
  IsOpaque = Action->IsOpaque;
  BuryPointer(std::move(Action));
  BuryPointer(std::move(*Compiler));

  UnitResult Result = Record.take();
  if (Abridged && !isWhole(Result))
    return parseAndCheck(Source, Args, {Use.First}, Config, Block, Texts,
                         Numbers, IsOpaque);
  if (Result.Files.empty() && Result.Failure.empty())
    Result.Failure = Result.Errors.empty() ? "Clang could not open it"
                                           : Result.Errors.front().Message;
  return Result;
}

bool hasFindingOnGuess(const UnitResult &Result) {
  return any_of(Result.Kernels, [](const ReportedKernel &Kernel) {
    return Kernel.Open.contains(nameOf(Undecided::Finding).str()) &&
           Kernel.HasUnreadCode;
  });
}

/// A block of another size turns a race of warps into one of lanes, and may
/// move it to the other access.
bool isAlike(const ReportedFinding &A, const ReportedFinding &B) {
  return A.At == B.At ||
         any_of(B.Notes, [&](const auto &Detail) { return Detail.At == A.At; });
}

} // namespace

UnitResult analyseUnit(const Unit &Source, const Arguments &Args,
                       const LibraryUse &Use, const Settings &Config,
                       std::optional<Dim3> Block, const FileTexts &Texts) {
  bool IsOpaque = false;
  const auto With = [&](Guess Numbers) {
    return parseAndCheck(Source, Args, Use, Config, Block, Texts, Numbers,
                         IsOpaque);
  };
  UnitResult Result = With(Guess::Likely);
  if (!IsOpaque || !hasFindingOnGuess(Result))
    return Result;
  for (const Guess Numbers : {Guess::Small, Guess::Large}) {
    const UnitResult Other = With(Numbers);
    erase_if(Result.Findings, [&](const ReportedFinding &Found) {
      return !isHostCheck(Found.Check) &&
             none_of(Other.Findings, [&](const ReportedFinding &Theirs) {
               return isAlike(Found, Theirs);
             });
    });
    if (!hasFindingOnGuess(Other))
      break;
  }
  return Result;
}

} // namespace warptidy
