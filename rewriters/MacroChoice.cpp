#include "rewriters/MacroChoice.h"
#include "analysis/CallerMap.h"
#include "analysis/Syntax.h"
#include "rewriters/Definitions.h"
#include "rewriters/Support.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warptidy {

/// The SDK's macros that check a status of the runtime in every build. Their
/// definitions may lie in a system header, or in a stand-in.
static constexpr StringRef SdkChecks[] = {"checkCudaErrors", "cutilSafeCall"};

const MacroInfo *MacroChoice::definitionAt(StringRef Name,
                                           SourceLocation Use) const {
  return Macros.getMacroDefinitionAtLoc(Macros.getIdentifierInfo(Name), Use)
      .getMacroInfo();
}

const CheckingMacro &MacroChoice::read(StringRef Name, const EnumDecl &Status) {
  return Known.try_emplace({Name, &Status}, Name, Status, Files).first->second;
}

bool MacroChoice::isDefinedInEveryBuild(StringRef Name, SourceLocation Use) {
  static const llvm::Regex WithCuda(
      "^(__CUDACC__|__NVCC__|__cplusplus|__(CUDA_RUNTIME|DRIVER_TYPES)_H__)$");
  const SourceManager &Sources = AST.getSourceManager();
  const MacroInfo *Macro = definitionAt(Name, Use);
  if (!Macro ||
      !Sources.getFileEntryForID(Sources.getFileID(Macro->getDefinitionLoc())))
    return false;
  const FileOutline &User = Files.around(Use);
  const auto AroundUse = Files.conditionsAt(Use);
  const auto HasAlternative = [&](const FileOutline &Outline,
                                  const Directive *Condition) {
    return llvm::any_of(Outline.directives(), [&](const Directive &Line) {
      if (!Line.defines(Name))
        return false;
      const auto Around = Outline.conditionsAt(Line.Begin);
      return !Around.empty() && Around.back()->Name == "else" &&
             (Around.back() != Condition ||
              Files.definitionsOf(Name).size() > 1);
    });
  };
  // A header cannot count on a macro that its includer happens to define.
  bool Reaches = !isInSharedFile(Use, Sources) || User.hasInCode(Name);
  for (SourceLocation Loc = Macro->getDefinitionLoc();
       Loc.isValid() && Sources.getFileEntryForID(Sources.getFileID(Loc));
       Loc = Sources.getIncludeLoc(Sources.getFileID(Loc))) {
    const FileOutline &Outline = Files.around(Loc);
    for (const Directive *Condition : Files.conditionsAt(Loc))
      if (!llvm::is_contained(AroundUse, Condition) &&
          !llvm::is_contained(Condition->Operands, Name) &&
          !(Condition->Name != "ifndef" && llvm::any_of(Condition->Operands,
                                                        [](StringRef Word) {
                                                          return WithCuda.match(
                                                              Word);
                                                        })) &&
          !HasAlternative(Outline, Condition))
        return false;
    const StringRef FileName =
        llvm::sys::path::filename(Sources.getFilename(Loc));
    Reaches |=
        &Outline == &User ||
        llvm::any_of(User.directives(), [&](const Directive &Line) {
          return Line.Name == "include" &&
                 Line.End <= Sources.getFileOffset(Use) &&
                 StringRef(llvm::join(Line.Operands, "")).contains(FileName);
        });
  }
  return Reaches;
}

/// Whether \p Name means something at file scope by the time of \p Use.
bool MacroChoice::isVisible(StringRef Name, SourceLocation Use) const {
  const SourceManager &Sources = AST.getSourceManager();
  const auto Precedes = [&](const Decl *Found) {
    const SourceLocation First = Found->getCanonicalDecl()->getLocation();
    return First.isInvalid() || Sources.isBeforeInTranslationUnit(First, Use);
  };
  return Name.starts_with("__builtin") || definitionAt(Name, Use) ||
         llvm::any_of(lookUpGlobal(Name, AST), Precedes) ||
         llvm::any_of(AST.getTranslationUnitDecl()->using_directives(),
                      [&](const UsingDirectiveDecl *Using) {
                        return Precedes(Using) &&
                               llvm::any_of(
                                   Using->getNominatedNamespace()->lookup(
                                       &AST.Idents.get(Name)),
                                   Precedes);
                      });
}

/// Whether \p Scope itself gives \p Name a meaning.
static bool declares(const DeclContext &Scope, StringRef Name) {
  const DeclarationName Wanted = &Scope.getParentASTContext().Idents.get(Name);
  const auto IsWanted = [&](const Decl *Each) {
    const auto *Named = dyn_cast<NamedDecl>(Each);
    return Named && Named->getDeclName() == Wanted;
  };
  if (const auto *Function = dyn_cast<FunctionDecl>(&Scope))
    return llvm::any_of(Function->parameters(), IsWanted) ||
           llvm::any_of(Function->decls(), IsWanted);
  return !Scope.isTransparentContext() && !Scope.lookup(Wanted).empty();
}

bool MacroChoice::hides(const FunctionDecl &Function, StringRef Name) {
  for (const DeclContext *Scope = &Function; !Scope->isTranslationUnit();
       Scope = Scope->getParent()) {
    const auto [Known, IsNew] = Hidden[Scope].try_emplace(Name);
    if (IsNew)
      Known->second = declares(*Scope, Name);
    if (Known->second)
      return true;
  }
  return false;
}

static bool hasOpenMPRegion(const CheckSite &Site, Outlines &Files) {
  const SourceManager &Sources =
      Site.Function.getASTContext().getSourceManager();
  const unsigned Begin =
      Sources.getDecomposedExpansionLoc(Site.Function.getBeginLoc()).second;
  return llvm::any_of(Files.around(Site.Loc).directives(),
                      [&](const Directive &Line) {
                        return Line.Name == "pragma" && Begin < Line.Begin &&
                               Line.Begin < Sources.getFileOffset(Site.Loc) &&
                               llvm::is_contained(Line.Operands, "omp");
                      });
}

bool MacroChoice::fits(const CheckingMacro &Macro, const CheckSite &Site) {
  const FunctionDecl &Function = Site.Function;
  const bool CanReturnStatus =
      !isLambdaCallOperator(&Function) &&
      patternOf(Function)->getDeclaredReturnType()->getAsEnumDecl() ==
          Site.Status;
  return Macro.IsSound && !Macro.Jumps &&
         (Macro.IsOneStatement || !Site.NeedsOneStatement) &&
         (!Macro.Throws || Site.MayThrow) &&
         (!Macro.ReturnsStatus || CanReturnStatus) &&
         (!Macro.ReturnsExitCode || Function.isMain()) &&
         (!(Macro.Throws || Macro.ReturnsStatus || Macro.ReturnsExitCode) ||
          !hasOpenMPRegion(Site, Files)) &&
         llvm::none_of(
             Macro.Declared.keys(),
             [&](StringRef Name) { return Site.Names.contains(Name); }) &&
         llvm::none_of(Macro.Borrowed.keys(),
                       [&](StringRef Name) { return hides(Function, Name); });
}

/// The macros of the user's that \p File may know, those it uses most first.
ArrayRef<StringRef> MacroChoice::candidatesIn(FileID File) {
  const auto [Entry, IsNew] = Candidates.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  std::map<StringRef, int> Uses;
  for (const FileID Each : Files.userFiles())
    for (const Directive &Line : Files.of(Each).directives())
      if (Line.Name == "define" && Line.parameters().size() == 1)
        Uses.try_emplace(Line.Operands[0], 0);
  for (const StringRef Name : SdkChecks)
    Uses.try_emplace(Name, 0);
  // An editor has precompiled the headers, so their macros show only by use.
  const Words Code = Files.of(File).code();
  for (const auto [Word, Next] :
       llvm::zip(Code, llvm::drop_begin(Code, !Code.empty())))
    if (Next == "(" && isIdentifier(Word) &&
        Macros.getIdentifierInfo(Word)->hadMacroDefinition())
      ++Uses[Word];
  llvm::append_range(Entry->second, llvm::make_first_range(Uses));
  llvm::sort(Entry->second, [&](StringRef A, StringRef B) {
    return std::pair(-Uses[A], A) < std::pair(-Uses[B], B);
  });
  return Entry->second;
}

StringRef MacroChoice::ownMacro(const CheckSite &Site) {
  const SourceManager &Sources = AST.getSourceManager();
  if (!Site.Status || Site.MustGoOn)
    return "";
  const auto IsUsers = [&](StringRef Name) {
    const MacroInfo *Macro = definitionAt(Name, Site.Loc);
    return Macro && Macro->getNumParams() == 1 &&
           !Sources.isInSystemHeader(Macro->getDefinitionLoc()) &&
           isDefinedInEveryBuild(Name, Site.Loc);
  };
  // The user vouches for the configured one, as far as it cannot be seen.
  if (!Configured.empty() && Site.Status->getName() == "cudaError" &&
      isVisible(Configured, Site.Loc)) {
    if (const MacroInfo *Macro = definitionAt(Configured, Site.Loc))
      Files.around(Macro->getDefinitionLoc());
    if (fits(read(Configured, *Site.Status), Site))
      return Configured;
  }
  const FileOutline &User = Files.around(Site.Loc);
  for (const StringRef Name : candidatesIn(Sources.getFileID(Site.Loc))) {
    if (Site.IsOfRuntime && llvm::is_contained(SdkChecks, Name) &&
        isDefinedInEveryBuild(Name, Site.Loc) &&
        Sources.isInSystemHeader(
            definitionAt(Name, Site.Loc)->getDefinitionLoc()))
      return Name;
    if (!IsUsers(Name))
      continue;
    // What only another build of the macro needs, that build has for the file's
    // other uses too, unless the file declares it.
    const auto IsThere = [&](StringRef Each) {
      return isVisible(Each, Site.Loc) ||
             (User.hasInCode(Name) && !User.hasInCode(Each));
    };
    const CheckingMacro &Macro = read(Name, *Site.Status);
    if (Macro.Checks && fits(Macro, Site) &&
        llvm::all_of(Macro.Borrowed.keys(), IsThere))
      return Name;
  }
  return "";
}

Repair MacroChoice::check(
    const CheckSite &Site,
    llvm::function_ref<std::vector<FixItHint>(StringRef)> Write) {
  const StringRef Own = ownMacro(Site);
  const std::string Added =
      std::string(Site.IsOfRuntime ? "CUDA_STATUS" : "CUDA_LIBRARY") +
      (Site.MustGoOn ? "_WARN" : "_CHECK");
  const StringRef Name = Own.empty() ? StringRef(Added) : Own;
  Repair Result{Write(Name), {}, "check it with " + Name.str()};
  Result.assume(Site.MustGoOn ? "a failure here is worth a message"
                              : "the program should stop at a failure here");
  if (!Own.empty())
    return Result;

  // The definition that counts may be one that the files hold already.
  for (const StringRef Variable : Site.Names.keys())
    if (Variable == Name.lower() + "_" ||
        llvm::any_of(Files.definitionsOf(Name), [&](const Directive *Each) {
          const Words Body = Each->body();
          return !std::ranges::search(Body, Words{Variable, "="}).empty();
        }))
      return Repair::none(("the variable that " + Name +
                           " declares would hide '" + Variable + "'")
                              .str());
  for (const StringRef Needed : {"fprintf", "stderr", "exit"})
    if (hides(Site.Function, Needed))
      return Repair::none(
          ("'" + Needed + "', which " + Name + " needs, is hidden here").str());
  if (!isDefinedInEveryBuild(Name, Site.Loc))
    addSupport(Result, Site.Loc, definitionOf(Name).text(), AST, Files);
  return Result;
}

} // namespace warptidy
