#include "analysis/host/Functions.h"
#include "checkers/common/CudaCheck.h"
#include "checkers/common/Registration.h"
#include "rewriters/RemovedRepair.h"
#include "rewriters/TextureRepair.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warptidy {
namespace {

/// Finds what the target CUDA version no longer has. The architectures of a
/// build are found by project/build, and reported under this name too.
class RemovedFeatureCheck : public CudaCheck {
public:
  static constexpr llvm::StringLiteral CheckName = RemovedCheck;

  RemovedFeatureCheck(StringRef Name, tidy::ClangTidyContext *Context)
      : CudaCheck(Name, Context),
        Chosen(Options.getLocalOrGlobal(TargetVersionOption, "")) {
    if (!Chosen.empty() && !parseCudaVersion(Chosen))
      configurationDiag("option '%0': '%1' is not a CUDA version from %2 to %3")
          << TargetVersionOption << Chosen << OldestCuda << NewestCuda;
  }

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    Options.store(Map, TargetVersionOption, Chosen);
  }
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    Macros = PP;
  }
  void check(const ast_matchers::MatchFinder::MatchResult &Result) override;

private:
  unsigned parsedVersion() const;

  std::string Chosen;
  Preprocessor *Macros = nullptr;
};

const Registration<RemovedFeatureCheck>
    RemovedFeatureRegistration({CheckTraits::Both, CheckTraits::NoExperiment});

} // namespace

/// What the target lacks, in words that are the same for each of its uses.
static std::string describe(const RemovedFeature &Feature) {
  const std::string Name = "'" + Feature.Name.str() + "'";
  switch (Feature.Kind) {
  case RemovedFeature::Function:
  case RemovedFeature::Class:
    return "has " + Name;
  case RemovedFeature::Overload:
    return "has this form of " + Name;
  case RemovedFeature::Property:
    return "has " + Name + " in cudaDeviceProp";
  case RemovedFeature::Reference:
    return "has " + Feature.Name.str() + " references";
  case RemovedFeature::Qualifier:
    return "takes '__device__' on a kernel";
  case RemovedFeature::SymbolName:
    return "takes a name as a string in " + Name + ", so the call fails";
  }
  llvm_unreachable("every kind has its words");
}

unsigned RemovedFeatureCheck::parsedVersion() const {
  const MacroInfo *Runtime =
      Macros->getMacroInfo(Macros->getIdentifierInfo("CUDART_VERSION"));
  unsigned Value = 0;
  return Runtime && Runtime->getNumTokens() == 1 &&
                 llvm::to_integer(
                     Macros->getSpelling(Runtime->tokens().front()), Value)
             ? cudaVersionOf(Value)
             : NewestCuda;
}

void RemovedFeatureCheck::check(
    const ast_matchers::MatchFinder::MatchResult &Result) {
  ASTContext &AST = *Result.Context;
  const unsigned Parsed = parsedVersion();
  const unsigned Target = parseCudaVersion(Chosen).value_or(
      Macros->isMacroDefined("__WARPTIDY_BUNDLED_H") ? NewestCuda : Parsed);
  const std::vector<RemovedUse> Uses = findRemovedUses(AST, Target, Parsed);
  if (Uses.empty())
    return;
  Outlines Files(AST);
  std::vector<const VarDecl *> References;
  for (const RemovedUse &Use : Uses)
    if (Use.Feature->Kind == RemovedFeature::Reference)
      References.push_back(cast<VarDecl>(Use.Owner));
  const Repair Objects =
      References.empty() ? Repair() : repairReferences(References, AST, Files);
  for (const RemovedUse &Use : Uses) {
    Finding Found;
    Found.Loc = Use.place(AST.getSourceManager());
    if (isReported(Found.Loc, AST))
      continue;
    Found.Message =
        llvm::formatv("CUDA {0} no longer {1}", Target, describe(*Use.Feature));
    // The others stop the build, where nobody can overlook them.
    if (Use.Feature->Kind == RemovedFeature::SymbolName)
      Found.Level = Severity::High;
    if (const auto *In = dyn_cast_or_null<FunctionDecl>(Use.Owner))
      Found.Function = functionName(*In);
    Found.Fix = Use.Feature->Kind == RemovedFeature::Reference
                    ? Objects
                    : repairRemoved(Use, AST, Files);
    report(std::move(Found), AST);
  }
}

} // namespace warptidy
