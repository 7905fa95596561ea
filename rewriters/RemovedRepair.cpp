#include "rewriters/RemovedRepair.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/removed/DeviceNumber.h"
#include "rewriters/Support.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warptidy {

CharSourceRange spellingOf(SourceRange Tokens, const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Tokens), Sources, AST.getLangOpts());
  if (Range.isInvalid() &&
      Sources.isWrittenInSameFile(Tokens.getBegin(), Tokens.getEnd()))
    Range =
        Lexer::makeFileCharRange(CharSourceRange::getTokenRange(
                                     Sources.getSpellingLoc(Tokens.getBegin()),
                                     Sources.getSpellingLoc(Tokens.getEnd())),
                                 Sources, AST.getLangOpts());
  const SourceLocation Begin = Range.getBegin();
  return Range.isInvalid() || Sources.isInSystemHeader(Begin) ||
                 !Sources.getFileEntryRefForID(Sources.getFileID(Begin))
             ? CharSourceRange()
             : Range;
}

namespace {

class Rewriter {
public:
  Rewriter(const RemovedUse &Use, ASTContext &AST, Outlines &Files)
      : Use(Use), Feature(*Use.Feature), AST(AST),
        Sources(AST.getSourceManager()), Files(Files) {}

  Repair rename() const {
    Repair Fix =
        replace(Sources.getSpellingLoc(Use.Tokens.getBegin()),
                Feature.Successor, "write '" + Feature.Successor + "'");
    // The same text may name one of those in a template or a macro.
    if (Fix.exists() &&
        llvm::any_of(lookUp(Feature.Name), [](const NamedDecl *Each) {
          return !isInSystemHeader(*Each);
        }))
      Fix.assume("this never means the project's own '" + Feature.Name + "'");
    return Fix;
  }

  Repair queryAttribute() const {
    const auto &Access = *cast<MemberExpr>(Use.Node);
    const auto *In = dyn_cast_or_null<FunctionDecl>(Use.Owner);
    if (Feature.Successor.empty())
      return Repair::none("no attribute takes its place");
    if (!In || isDeviceCode(*In))
      return Repair::none("only a host function can ask for the attribute");
    if (isWritten(Access, *In))
      return Repair::none("the code does more than read the field");
    // A macro's other uses may be about other devices.
    const CharSourceRange Whole = Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(Access.getSourceRange()), Sources,
        AST.getLangOpts());
    const StringRef Structure = textOf(*Access.getBase());
    if (Whole.isInvalid() || Structure.empty() ||
        Files.directiveAt(Use.place(Sources)))
      return Repair::none("it is part of a macro");

    const Expr *Number = deviceNumberAt(Access, *In);
    const bool IsKnown = Number && !textOf(*Number).empty();
    const std::string Device =
        IsKnown ? textOf(*Number).str()
                : ("deviceNumber(" + Twine(Access.isArrow() ? "" : "&") +
                   Structure + ")")
                      .str();
    Repair Fix{{FixItHint::CreateReplacement(Whole, ("deviceAttribute(" +
                                                     Feature.Successor + ", " +
                                                     Device + ")")
                                                        .str())},
               {},
               ("ask for " + Feature.Successor).str()};
    if (!IsKnown)
      Fix.assume("cudaGetDeviceProperties has filled the structure");
    const SourceLocation At = Whole.getBegin();
    if (!Sources.getFilename(At).ends_with(".cu") &&
        !Files.conditionsAt(At).empty())
      Fix.assume("every build of this file has CUDA's headers");
    provide(Fix, At, "deviceAttribute", AST, Files);
    if (!IsKnown)
      provide(Fix, At, "deviceNumber", AST, Files);
    return Fix;
  }

  Repair dropQualifier() const {
    const SourceLocation Begin = Use.Tokens.getBegin();
    const StringRef Rest = Sources.getCharacterData(Begin);
    const size_t Length =
        Rest.find_first_not_of(" \t", IgnoredDeviceQualifier.size());
    if (spellingOf(Begin, AST).isInvalid())
      return Repair::none("it is part of a library's macro");
    return {{FixItHint::CreateRemoval(CharSourceRange::getCharRange(
                Begin, Begin.getLocWithOffset(Length)))},
            {},
            "remove '__device__'"};
  }

  Repair nameSymbol() const {
    const StringRef Name = cast<clang::StringLiteral>(Use.Node)->getString();
    const DeclContextLookupResult Found = lookUp(Name);
    const NamedDecl *Symbol = Found.isSingleResult() ? Found.front() : nullptr;
    if (!Symbol || !isa<VarDecl, FunctionDecl>(Symbol) ||
        !Sources.isBeforeInTranslationUnit(
            Symbol->getCanonicalDecl()->getLocation(), Use.Tokens.getBegin()) ||
        !(isa<VarDecl>(Symbol) ? Symbol->hasAttr<CUDAConstantAttr>() ||
                                     Symbol->hasAttr<CUDADeviceAttr>()
                               : Symbol->hasAttr<CUDAGlobalAttr>()))
      return Repair::none(
          "no device variable or kernel of that name is declared here");
    // Any scope between may have something else of that name.
    const auto *In = dyn_cast_or_null<FunctionDecl>(Use.Owner);
    const bool MayBeHidden =
        !In || !In->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
        declaresNamesake(In->getBody(), *Symbol) ||
        llvm::any_of(In->parameters(), [&](const ParmVarDecl *Each) {
          return Each->getName() == Name;
        });
    return replace(Use.Tokens, (MayBeHidden ? "::" : "") + Name.str(),
                   "pass '" + Name + "' itself");
  }

  Repair replaceClass() const {
    if (Feature.Successor.empty())
      return dropBase();
    Repair Fix = replace(Use.Tokens, Feature.Successor,
                         "write '" + Feature.Successor + "'");
    if (!Fix.exists())
      return Fix;
    Fix.assume(Feature.Name == "thrust::identity"
                   ? "it is given values of its own type, and that no build "
                     "uses an older CUDA"
                   : "no build uses an older CUDA");
    const std::string Include = ("#include <" + Feature.Header + ">").str();
    const SourceLocation At = Fix.Edits.front().RemoveRange.getBegin();
    const auto IsThatInclude = [&](const Directive &Line) {
      return "#" + Line.Name.str() + " " + llvm::join(Line.Operands, "") ==
             Include;
    };
    if (!isProvidedBefore(At, "", IsThatInclude, AST, Files))
      addSupport(Fix, At, Include + "\n", AST, Files);
    return Fix;
  }

private:
  DeclContextLookupResult lookUp(StringRef Name) const {
    return AST.getTranslationUnitDecl()->lookup(&AST.Idents.get(Name));
  }

  StringRef textOf(const Expr &E) const {
    return Lexer::getSourceText(
        CharSourceRange::getTokenRange(E.getSourceRange()), Sources,
        AST.getLangOpts());
  }

  Repair replace(SourceRange Tokens, StringRef Text,
                 const Twine &Description) const {
    const CharSourceRange Range = spellingOf(Tokens, AST);
    if (Range.isInvalid())
      return Repair::none("a macro puts it together");
    return {{FixItHint::CreateReplacement(Range, Text)}, {}, Description.str()};
  }

  Repair dropBase() const {
    const auto *Heir = dyn_cast_or_null<CXXRecordDecl>(Use.Owner);
    if (!Heir)
      return Repair::none("nothing takes its place");
    const CXXBaseSpecifier *Base =
        llvm::find_if(Heir->bases(), [&](const CXXBaseSpecifier &Each) {
          return Each.getBaseTypeLoc() == Use.Tokens.getBegin();
        });
    CharSourceRange Range = Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(Base->getSourceRange()), Sources,
        AST.getLangOpts());
    if (Range.isInvalid() || Heir->getBraceRange().getBegin().isMacroID())
      return Repair::none("it is part of a macro");
    // The last base takes the colon or comma before it along, any other the
    // comma behind it.
    const bool IsLast = Base + 1 == Heir->bases_end();
    const auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
    const StringRef Text = Sources.getBufferData(File);
    StringRef Before = Text.take_front(Begin).rtrim();
    StringRef After =
        Text.substr(Sources.getFileOffset(Range.getEnd())).ltrim();
    if (IsLast && (Before.consume_back(":") || Before.consume_back(",")) &&
        (Before.rtrim().size() == Before.rtrim(" \t").size() ||
         !Before.rtrim().rsplit('\n').second.contains("//")))
      Range.setBegin(Sources.getComposedLoc(File, Before.rtrim().size()));
    else if (!IsLast && After.consume_front(","))
      Range.setEnd(
          Sources.getComposedLoc(File, Text.size() - After.ltrim().size()));
    else
      return Repair::none("a comment or a directive lies among the bases");
    Repair Fix{{FixItHint::CreateRemoval(Range)}, {}, "remove the base class"};
    Fix.assume(
        "no code outside this run needs its typedefs, such as result_type");
    return Fix;
  }

  const RemovedUse &Use;
  const RemovedFeature &Feature;
  ASTContext &AST;
  const SourceManager &Sources;
  Outlines &Files;
};

} // namespace

Repair repairRemoved(const RemovedUse &Use, ASTContext &AST, Outlines &Files) {
  const Rewriter Rewrite(Use, AST, Files);
  switch (Use.Feature->Kind) {
  case RemovedFeature::Function:
    return Rewrite.rename();
  case RemovedFeature::Overload:
    return Repair::none(Use.Feature->Successor.str());
  case RemovedFeature::Property:
    return Rewrite.queryAttribute();
  case RemovedFeature::Class:
    return Rewrite.replaceClass();
  case RemovedFeature::Qualifier:
    return Rewrite.dropQualifier();
  case RemovedFeature::SymbolName:
    return Rewrite.nameSymbol();
  case RemovedFeature::Reference:
    break;
  }
  llvm_unreachable("references are repaired together");
}

} // namespace warptidy
