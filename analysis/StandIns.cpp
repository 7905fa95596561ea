#include "analysis/StandIns.h"
#include "analysis/OpaqueCode.h"
#include "analysis/Syntax.h"
#include "analysis/TemplateGuesses.h"
#include "analysis/UserCode.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

/// Launchers that are followed outwards, and launches that are read.
static constexpr unsigned MaxLauncherDepth = 2, MaxMentions = 4;

namespace {

/// Lets Sema instantiate, in silence, after the unit has ended.
class Reopening {
public:
  explicit Reopening(Sema &Semantics)
      : Diagnostics(Semantics.getDiagnostics()),
        WasSilent(Diagnostics.getSuppressAllDiagnostics()),
        UnitScope(Semantics.TUScope) {
    Diagnostics.setSuppressAllDiagnostics(true);
    // Sema instantiates in the unit's scope, and declares there the builtins
    // that it needs. It lets go of that scope at the unit's end, and clangd has
    // also destroyed the parser that owned it.
    if (!Semantics.getCurScope()) {
      ScopeOwner.emplace(Semantics.getPreprocessor(), Semantics,
                         /*SkipFunctionBodies=*/false);
      ScopeOwner->EnterScope(Scope::DeclScope);
      Semantics.getCurScope()->setEntity(
          Semantics.Context.getTranslationUnitDecl());
    }
    Semantics.TUScope = Semantics.getCurScope();
  }
  ~Reopening() { Diagnostics.setSuppressAllDiagnostics(WasSilent); }

private:
  DiagnosticsEngine &Diagnostics;
  bool WasSilent;
  std::optional<Parser> ScopeOwner;
  llvm::SaveAndRestore<Scope *> UnitScope;
};

} // namespace

class StandIns::MentionFinder : public DynamicRecursiveASTVisitor {
public:
  bool TraverseFunctionTemplateDecl(FunctionTemplateDecl *Template) override {
    const llvm::SaveAndRestore Outer(Within, Within ? Within : Template);
    return DynamicRecursiveASTVisitor::TraverseFunctionTemplateDecl(Template);
  }

  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *Name) override {
    for (const NamedDecl *Each : Name->decls())
      if (isa<FunctionTemplateDecl>(Each->getUnderlyingDecl()))
        Found[Each->getUnderlyingDecl()->getCanonicalDecl()].push_back(
            {Name, Within});
    return true;
  }

  llvm::DenseMap<const Decl *, SmallVector<Mention>> Found;

private:
  FunctionTemplateDecl *Within = nullptr;
};

static std::string describeArguments(const FunctionDecl &Function) {
  const ASTContext &AST = Function.getASTContext();
  SmallVector<std::string> Described;
  for (const auto [Parameter, Argument] :
       zip(*Function.getPrimaryTemplate()->getTemplateParameters(),
           Function.getTemplateSpecializationArgs()->asArray())) {
    if (Parameter->isParameterPack() || Parameter->getName().empty())
      continue;
    llvm::raw_string_ostream Text(Described.emplace_back());
    Text << Parameter->getName() << " = ";
    Argument.print(AST.getPrintingPolicy(), Text, false);
  }
  return hideOpaqueTypes(llvm::join(Described, ", "));
}

/// Host code is there for its launches, which an error elsewhere leaves be.
bool StandIns::define(FunctionDecl &Function) {
  const bool IsLauncher = !isDeviceCode(Function);
  const DiagnosticErrorTrap Trap(Semantics.getDiagnostics());
  if (!Function.isInvalidDecl())
    Semantics.InstantiateFunctionDefinition(Function.getLocation(), &Function,
                                            /*Recursive=*/!IsLauncher);
  if (Trap.hasErrorOccurred() && !IsLauncher)
    Function.setInvalidDecl();
  return !Function.isInvalidDecl() && Function.hasBody();
}

/// Those that depend on nothing; the others are null.
static SmallVector<TemplateArgument>
writtenArguments(const OverloadExpr *Name) {
  SmallVector<TemplateArgument> Given;
  if (Name)
    for (const TemplateArgumentLoc &Each : Name->template_arguments())
      Given.push_back(Each.getArgument().isInstantiationDependent()
                          ? TemplateArgument()
                          : Each.getArgument());
  return Given;
}

std::optional<StandIn> StandIns::guess(FunctionTemplateDecl &Template,
                                       const OverloadExpr *Written,
                                       unsigned Variant) {
  const SourceLocation Loc = Template.getLocation();
  const SmallVector<TemplateArgument> Given = writtenArguments(Written);
  for (const auto &Arguments : guessArguments(Template, Given, Variant)) {
    // A template that nothing names may be meant for any arguments.
    StandIn Result{nullptr, "", !Written, std::nullopt, 0, Variant};
    TemplateArgumentListInfo List(Loc, Loc);
    for (const auto [Index, Each] : enumerate(Arguments)) {
      List.addArgument(
          Semantics.getTrivialTemplateArgumentLoc(Each, QualType(), Loc));
      if (Index < Given.size() && !Given[Index].isNull())
        continue;
      Result.IsGuess = true;
      Result.GuessedNumbers += Each.getKind() == TemplateArgument::Integral &&
                               !Each.getIntegralType()->isBooleanType() &&
                               !Each.getIntegralType()->isEnumeralType();
    }
    if (Result.GuessedNumbers)
      Result.Number = likelyNumber(Template, Variant);
    sema::TemplateDeductionInfo Deduction(Loc);
    if (Semantics.DeduceTemplateArguments(&Template, &List, Result.Function,
                                          Deduction) ==
            TemplateDeductionResult::Success &&
        define(*Result.Function))
      return Result;
  }
  return std::nullopt;
}

std::vector<StandIn> StandIns::throughLauncher(FunctionTemplateDecl &Template,
                                               FunctionTemplateDecl &Launcher,
                                               unsigned Variant,
                                               unsigned Depth) {
  std::vector<StandIn> Named;
  for (const StandIn &Outer : instantiate(Launcher, Variant, Depth + 1))
    anyPart(Outer.Function->getBody(), [&](const Stmt &Part) {
      const auto *Name = dyn_cast<DeclRefExpr>(&Part);
      const auto *Function =
          Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
      if (Function &&
          declaresSameEntity(Function->getPrimaryTemplate(), &Template))
        Named.emplace_back(Outer).Function =
            const_cast<FunctionDecl *>(Function);
      return false;
    });
  // The two ends of a dispatch differ most.
  if (Named.size() > 2)
    Named.erase(Named.begin() + 1, Named.end() - 1);
  if (Named.size() == 2 && Named[0].Function == Named[1].Function)
    Named.pop_back();
  llvm::erase_if(Named, [&](StandIn &Each) {
    Each.IsGuess = true;
    return !define(*Each.Function);
  });
  return Named;
}

std::vector<StandIn> StandIns::instantiate(FunctionTemplateDecl &Template,
                                           unsigned Variant, unsigned Depth) {
  if (Template.isInvalidDecl() ||
      Template.getDeclContext()->isDependentContext())
    return {};
  const std::pair<const Decl *, unsigned> Key(Template.getCanonicalDecl(),
                                              Variant);
  if (const auto [Known, IsNew] = Made.try_emplace(Key); !IsNew)
    return Known->second;
  if (!Mentions) {
    MentionFinder Finder;
    traverseUserCode(Semantics.Context, Finder);
    Mentions = std::move(Finder.Found);
  }
  SmallVector<Mention> Uses = Mentions->lookup(Key.first);
  if (!Template.getTemplatedDecl()->hasAttr<CUDAGlobalAttr>() && !Depth)
    Uses.clear();
  // A launch outside templates has the real arguments.
  if (const auto IsReal =
          [](const Mention &Each) {
            return !Each.Within && Each.Name->getNumTemplateArgs();
          };
      llvm::any_of(Uses, IsReal))
    llvm::erase_if(Uses, std::not_fn(IsReal));
  Uses.truncate(std::min<size_t>(Uses.size(), MaxMentions));

  std::vector<StandIn> Found;
  for (const auto &[Name, Within] : Uses) {
    if (Within && Found.empty() && Depth < MaxLauncherDepth &&
        !isDeviceCode(*Within->getTemplatedDecl()))
      Found = throughLauncher(Template, *Within, Variant, Depth);
    if (Within ? !Found.empty() : !Name->getNumTemplateArgs())
      continue;
    if (std::optional<StandIn> One = guess(Template, Name, Variant);
        One && llvm::none_of(Found, [&](const StandIn &Each) {
          return Each.Function == One->Function;
        }))
      Found.push_back(std::move(*One));
  }
  if (Found.empty())
    if (std::optional<StandIn> One = guess(Template, nullptr, Variant))
      Found.push_back(std::move(*One));
  for (StandIn &Each : Found)
    Each.Arguments = describeArguments(*Each.Function);
  return Made[Key] = Found;
}

std::vector<StandIn> StandIns::instantiate(FunctionTemplateDecl &Template) {
  const Reopening Open(Semantics);
  std::vector<StandIn> Found;
  for (unsigned Variant = 0; Variant < GuessVariants && Found.empty();
       ++Variant)
    Found = instantiate(Template, Variant, 0);
  return Found;
}

std::vector<StandIn> StandIns::others(const StandIn &First) {
  const Reopening Open(Semantics);
  std::vector<StandIn> Others;
  for (unsigned Variant = 0; Variant < GuessVariants; ++Variant)
    for (const StandIn &Other :
         instantiate(*First.Function->getPrimaryTemplate(), Variant, 0))
      if (Variant != First.Variant && Other.Function != First.Function)
        Others.push_back(Other);
  return Others;
}

bool StandIns::complete(FunctionDecl &Instance) {
  const Reopening Open(Semantics);
  return define(Instance);
}

} // namespace warptidy
