#include "analysis/convergence/CallGraph.h"
#include "analysis/CallerMap.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/convergence/SourceWords.h"
#include "analysis/host/Functions.h"
#include "support/FileKind.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace warptidy {

namespace {

class DeclarationFinder : public DynamicRecursiveASTVisitor {
public:
  explicit DeclarationFinder(llvm::function_ref<void(SourceLocation)> Add)
      : Add(Add) {}

  bool VisitNamedDecl(NamedDecl *Declared) override {
    Add(Declared->getLocation());
    return true;
  }

private:
  llvm::function_ref<void(SourceLocation)> Add;
};

} // namespace

static bool isCompiled(const FunctionDecl *Function) {
  return !Function || !Function->isDependentContext();
}

CallGraph::CallGraph(ASTContext &AST, const UnitFacts &Facts)
    : AST(AST), Facts(Facts) {
  const CallerMap Uses(AST);
  for (const FunctionDecl *Function : userFunctions(AST)) {
    if (!isCompiled(Function))
      continue;
    Node &Own = Nodes[writtenAt(*Function)];
    Own.Instances.push_back(Function);
    if (Own.Instances.size() > 1)
      continue;
    for (const FunctionUse &Use : Uses.usesOf(*Function))
      if (isCompiled(Use.In) && Use.In && isa_and_nonnull<CallExpr>(Use.Call))
        Own.Calls.push_back({Use.Call, Use.In});
      else if (isCompiled(Use.In) && !isLambdaCallOperator(Function))
        Own.Known = Callers::Indirect;
  }

  const auto Explain = [&](SourceLocation Loc) {
    Explained.insert(AST.getSourceManager().getSpellingLoc(Loc));
  };
  DeclarationFinder Declarations(Explain);
  traverseUserCode(AST, Declarations);
  forEachUserStatement(AST, [&](const Stmt &Next, const FunctionDecl *In) {
    if (isCompiled(In) && isa<DeclRefExpr, MemberExpr>(Next))
      Explain(isa<MemberExpr>(Next) ? cast<MemberExpr>(Next).getMemberLoc()
                                    : cast<DeclRefExpr>(Next).getLocation());
  });
}

const CallGraph::Node &CallGraph::nodeOf(const FunctionDecl &Function) const {
  static const Node Unused;
  const auto Found = Nodes.find(writtenAt(Function));
  return Found == Nodes.end() ? Unused : Found->second;
}

ArrayRef<Spot> CallGraph::callsOf(const FunctionDecl &Function) const {
  return nodeOf(Function).Calls;
}

/// A call under a false `#if`, in an unused macro or in a template that nothing
/// instantiates is in the text but not in the tree.
bool CallGraph::hasUnexplainedMention(StringRef Name) const {
  for (const std::vector<Token> &File : userFilesHolding(Name, AST))
    for (const Token &Each : File)
      if (wordOf(Each) == Name && !Explained.contains(Each.getLocation()))
        return true;
  return false;
}

Callers CallGraph::searchOtherFiles(const FunctionDecl &Function) const {
  const SourceManager &Sources = AST.getSourceManager();
  const auto FileOf = [&](const Decl *Declared) {
    return Sources.getFilename(Sources.getFileLoc(Declared->getLocation()));
  };
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const bool IsPrivate =
      all_of((Pattern ? Pattern : &Function)->redecls(), [&](const Decl *Each) {
        return Sources.isInMainFile(Sources.getFileLoc(Each->getLocation())) &&
               kindOf(FileOf(Each)) != FileKind::Header;
      });
  const bool IsKernel = Function.hasAttr<CUDAGlobalAttr>();
  const bool Links = Function.isExternallyVisible() &&
                     (IsKernel || !(Function.isInlined() || Pattern));
  if (!Facts.IsInOtherFiles) {
    const bool LinksDeviceCode =
        AST.getLangOpts().GPURelocatableDeviceCode ||
        AST.Idents.get("__CUDACC_RDC__").hasMacroDefinition();
    return IsPrivate && !(Links && (IsKernel || LinksDeviceCode))
               ? Callers::Seen
               : Callers::Unknown;
  }
  // Unless it links, a namesake in an unrelated file is another function.
  return any_of((Pattern ? Pattern : &Function)->redecls(),
                [&](const Decl *Each) {
                  return Facts.IsInOtherFiles(Function.getName(),
                                              Links ? "" : FileOf(Each));
                })
             ? Callers::Elsewhere
             : Callers::Seen;
}

bool CallGraph::isLocalLambda(const FunctionDecl &Function) const {
  const ArrayRef<Spot> Calls = callsOf(Function);
  return isLambdaCallOperator(&Function) && !Calls.empty() &&
         all_of(Calls, [&](Spot Each) {
           const auto *Call = dyn_cast<CXXOperatorCallExpr>(Each.Where);
           const VarDecl *Closure =
               Call ? variableOf(Call->getArg(0)) : nullptr;
           if (!Closure || !Closure->isLocalVarDecl() || !Closure->getInit() ||
               !isa<LambdaExpr>(
                   Closure->getInit()->IgnoreUnlessSpelledInSource()))
             return false;
           // Its declaration, and the calls.
           return count(llvm::map_range(
                            tokensOf(Each.Function->getSourceRange(), AST),
                            wordOf),
                        Closure->getName()) ==
                  1 + count_if(Calls, [&](Spot Other) {
                    return Other.Function == Each.Function;
                  });
         });
}

Callers CallGraph::callersOf(const FunctionDecl &Function) {
  std::optional<Callers> &Known = Nodes[writtenAt(Function)].Known;
  if (Known)
    return *Known;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Method && Method->isVirtual())
    Known = Callers::Indirect;
  else if (!Function.getIdentifier())
    Known = isLocalLambda(Function) ? Callers::Seen : Callers::Unknown;
  else if (hasUnexplainedMention(Function.getName()))
    Known = Callers::Elsewhere;
  else
    Known = searchOtherFiles(Function);
  return *Known;
}

std::vector<const FunctionDecl *>
CallGraph::withCallers(const FunctionDecl &Function) const {
  llvm::SetVector<const FunctionDecl *, std::vector<const FunctionDecl *>> All;
  All.insert(&Function);
  for (size_t Index = 0; Index < All.size(); ++Index) {
    const Node &Next = nodeOf(*All[Index]);
    All.insert_range(Next.Instances);
    if (!All[Index]->hasAttr<CUDAGlobalAttr>())
      for (const Spot &Call : Next.Calls)
        if (runsOnDevice(*Call.Function))
          All.insert(Call.Function);
  }
  return All.takeVector();
}

SmallVector<Spot> CallGraph::instancesOf(Spot Statement) const {
  SmallVector<Spot> All{Statement};
  for (const FunctionDecl *Instance : nodeOf(*Statement.Function).Instances)
    if (Instance != Statement.Function)
      anyPart(Instance->getBody(), [&](const Stmt &Part) {
        const Spot Twin{&Part, Instance};
        if (Twin.key() == Statement.key())
          All.push_back(Twin);
        return Twin.key() == Statement.key();
      });
  return All;
}

} // namespace warptidy
