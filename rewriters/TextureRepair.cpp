#include "rewriters/TextureRepair.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/Functions.h"
#include "rewriters/RemovedRepair.h"
#include "rewriters/SourceEditor.h"
#include "rewriters/Support.h"
#include "rewriters/TextureLaunches.h"
#include "rewriters/TextureSyntax.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warptidy {
namespace {

constexpr llvm::StringLiteral Suffix = "Binding";
/// Constant memory has 64 KiB, of which padding may take some.
constexpr uint64_t ConstantRoom = 63 << 10;

/// The types of references as written, and the names that the parse resolved.
class Survey : public DynamicRecursiveASTVisitor {
public:
  explicit Survey(const SourceManager &Sources) : Sources(Sources) {}

  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Written) override {
    const TemplateDecl *Template =
        Written.getTypePtr()->getTemplateName().getAsTemplateDecl();
    if (Template && isInSystemHeader(*Template) &&
        Template->getDeclContext()->isTranslationUnit() &&
        findRemoved(RemovedFeature::Reference, Template->getName()))
      Types.push_back(Written);
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    return resolve(Name->getLocation());
  }
  bool VisitMemberExpr(MemberExpr *Name) override {
    return resolve(Name->getMemberLoc());
  }
  bool VisitNamedDecl(NamedDecl *Name) override {
    return resolve(Name->getLocation());
  }
  bool VisitVarDecl(VarDecl *Variable) override {
    const QualType Type = Variable->getType();
    if (const auto *Space = Variable->getAttr<CUDAConstantAttr>();
        Space && !Space->isImplicit() && !Variable->isInvalidDecl() &&
        !Type->isDependentType() && !Type->isIncompleteType())
      ConstantBytes +=
          Variable->getASTContext().getTypeSizeInChars(Type).getQuantity();
    return true;
  }

  uint64_t ConstantBytes = 0;
  std::vector<TypeLoc> Types;
  llvm::DenseSet<SourceLocation> Resolved;

private:
  bool resolve(SourceLocation Loc) {
    Resolved.insert(Sources.getSpellingLoc(Loc));
    return true;
  }

  const SourceManager &Sources;
};

class Converter {
public:
  Converter(ArrayRef<const VarDecl *> References, ASTContext &AST,
            Outlines &Files)
      : References(References), AST(AST), Sources(AST.getSourceManager()),
        Files(Files), Index(AST), Editor(Index) {}

  Repair convert() && {
    Survey Seen(Sources);
    traverseUserCode(AST, Seen);
    forEachUserStatement(AST, [&](const Stmt &S, const FunctionDecl *In) {
      if (In && isDeviceCode(*In))
        convertDeviceUse(S);
      else
        convertHostUse(S, In);
    });
    for (const TypeLoc Written : Seen.Types)
      convertType(Written);
    const bool HasRoom =
        Seen.ConstantBytes + References.size() * sizeof(uint64_t) <=
        ConstantRoom;
    for (const VarDecl *Reference : References) {
      declare(*Reference, HasRoom ? "__constant__ " : "__device__ ");
      convertUnseen(*Reference, Seen.Resolved);
    }
    for (const VarDecl *Reference : References)
      if (Unapplied.contains(Reference))
        applyAtLaunches(*Reference, Seen.Resolved);
    if (!Obstacle.empty())
      return Repair::none(Obstacle);

    Repair Fix;
    Fix.Description = "turn the references into objects";
    for (const auto &[Begin, Change] : Changes)
      Fix.Edits.push_back(FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(Begin, Change.End),
          Change.Before + Change.Text));
    Fix.assume(
        std::string(
            "each is used on one device, and is not bound when that is reset") +
        (Unapplied.empty() ? ""
                           : ", and that its kernels are launched only here "
                             "and not after its memory is freed"));
    std::set<std::pair<FileID, bool>> Provided;
    for (const VarDecl *Reference : References)
      if (const bool IsTexture = isTexture(Reference->getType());
          Provided
              .emplace(Sources.getFileID(Reference->getLocation()), IsTexture)
              .second)
        provide(Fix, Reference->getLocation(),
                IsTexture ? "TextureBinding" : "SurfaceBinding", AST, Files);
    return Fix;
  }

private:
  struct Change {
    SourceLocation End;
    std::string Text, Before = {};
  };

  void refuse(SourceLocation Loc, const Twine &Why) {
    if (!Obstacle.empty())
      return;
    Loc = Sources.getFileLoc(Loc);
    Obstacle =
        (Why + " (" + llvm::sys::path::filename(Sources.getFilename(Loc)) +
         ":" + Twine(Sources.getSpellingLineNumber(Loc)) + ")")
            .str();
  }

  /// A macro or a template may lead to one place several times.
  void replace(SourceLocation Begin, SourceLocation End, const Twine &Text) {
    const auto [Known, IsNew] =
        Changes.try_emplace(Begin, Change{End, Text.str()});
    if (Known->second.End != End || Known->second.Text != Text.str())
      refuse(Begin, "the same text serves references of different kinds");
  }

  std::string &textBefore(SourceLocation Loc) {
    return Changes.try_emplace(Loc, Change{Loc, ""}).first->second.Before;
  }

  CharSourceRange rangeOf(SourceRange Tokens) {
    const CharSourceRange Range = spellingOf(Tokens, AST);
    if (Range.isInvalid())
      refuse(Tokens.getBegin(), "a macro puts a use together");
    return Range;
  }

  void replace(SourceRange Tokens, const Twine &Text) {
    if (const CharSourceRange Range = rangeOf(Tokens); Range.isValid())
      replace(Range.getBegin(), Range.getEnd(), Text);
  }

  StringRef textOf(CharSourceRange Range) const {
    return Range.isValid() ? Editor.between(Range.getBegin(), Range.getEnd())
                           : "";
  }

  /// As it is written, since another build may give it another meaning.
  std::string texelOf(QualType Texture, const VarDecl *Variable) const {
    if (const TemplateSpecializationTypeLoc Written = writtenTypeOf(Variable);
        Written && (isa<ParmVarDecl>(Variable) ||
                    Written.getArgLoc(0).getLocation().isMacroID()))
      if (const StringRef Text =
              Editor.textOf(Written.getArgLoc(0).getSourceRange());
          !Text.empty())
        return Text.str();
    const auto *Sugar = Texture.getNonReferenceType()
                            ->getAsNonAliasTemplateSpecializationType();
    return (Sugar ? Sugar->template_arguments()[0]
                  : textureArgumentsOf(Texture)[0])
        .getAsType()
        .getAsString(AST.getPrintingPolicy());
  }

  /// A template's fetches are converted only through its instantiations.
  void convertType(TypeLoc Written) {
    const RemovedFeature *Kind =
        Written.getType()->isDependentType()
            ? Instantiated.lookup(Written.getBeginLoc())
            : referenceKindOf(Written.getType());
    if (Kind)
      replace(Written.getSourceRange(), Kind->Successor);
    else
      refuse(Written.getBeginLoc(), "a reference's type depends on a template "
                                    "that this build does not instantiate");
  }

  void declare(const VarDecl &Reference, StringRef Space) {
    const SourceLocation Name = Reference.getLocation();
    const std::string Binding = (Reference.getName() + Suffix).str();
    const auto *Initial =
        dyn_cast_or_null<CXXConstructExpr>(Reference.getInit());
    if (Name.isMacroID() || Reference.getBeginLoc().isMacroID() ||
        Reference.isStaticDataMember() ||
        Reference.getStorageClass() == SC_Extern || Reference.isInvalidDecl() ||
        (Initial && Initial->getParenOrBraceRange().isValid()))
      return refuse(Name,
                    "'" + Reference.getName() + "' has no plain declaration");
    if (AST.Idents.find(Binding) != AST.Idents.end())
      return refuse(Name, "the name '" + Binding + "' is taken");

    const SourceLocation Type = Reference.getTypeSpecStartLoc();
    textBefore(Type) =
        (Reference.getStorageClass() == SC_Static ? "" : "static ") +
        Space.str();
    const FileOutline &Outline = Files.around(Name);
    const Words Rest =
        Outline.codeBetween(Sources.getFileOffset(Name), ~0U)
            .drop_until([](StringRef Word) { return Word == ";"; });
    if (Rest.empty())
      return refuse(Name,
                    "'" + Reference.getName() + "' has no plain declaration");
    const SourceLocation End =
        Editor.pastTrailingComment(Sources.getComposedLoc(
            Sources.getFileID(Name), Outline.offsetOf(Rest.front()) + 1));
    const bool IsTexture = isTexture(Reference.getType());
    textBefore(End) +=
        "\n" + Editor.indentationAt(Type).str() + "static " +
        (IsTexture ? "TextureBinding<" +
                         texelOf(Reference.getType(), &Reference) + "> "
                   : "SurfaceBinding ") +
        Binding + "(&" + Reference.getName().str() +
        (IsTexture && readsFloats(Reference.getType())
             ? ", cudaReadModeNormalizedFloat);"
             : ");");
  }

  /// Under a false `#if` and in a macro that is not used, there are only words.
  void convertUnseen(const VarDecl &Reference,
                     const llvm::DenseSet<SourceLocation> &Resolved) {
    for (const FileID File : Files.userFiles()) {
      const FileOutline &Outline = Files.of(File);
      const auto PlaceOf = [&](StringRef Word) {
        return Sources.getComposedLoc(File, Outline.offsetOf(Word));
      };
      const auto Convert = [&](Words Text) {
        for (const auto [Index, Word] : llvm::enumerate(Text))
          if (Word == Reference.getName() &&
              !Resolved.contains(PlaceOf(Word)) &&
              !convertWords(Reference, Text, Index, PlaceOf))
            refuse(PlaceOf(Word), "'" + Word +
                                      "' is also named in code that this build "
                                      "leaves out or cannot parse");
      };
      Convert(Outline.code());
      for (const Directive &Line : Outline.directives())
        if (Line.Name == "define" && !Line.Operands.empty() &&
            !llvm::is_contained(Line.parameters(), Reference.getName()))
          Convert(Line.body());
    }
  }

  /// Whether the name at \p At is an argument of a fetch, a store or a binding.
  bool convertWords(const VarDecl &Reference, Words Text, size_t At,
                    llvm::function_ref<SourceLocation(StringRef)> PlaceOf) {
    static const llvm::Regex Fetch("^tex([123]D|Cubemap)(fetch|Layered)?$"),
        Store("^surf([123]D|Cubemap)(Layered)?(read|write)$");
    size_t Open = At;
    unsigned Position = 0;
    for (int Depth = 0; Open > 0 && Depth >= 0;) {
      const StringRef Word = Text[--Open];
      Depth += (Word == ")") - (Word == "(");
      Position += Depth == 0 && Word == ",";
    }
    if (Open == 0 || At + 2 > Text.size() ||
        !llvm::is_contained({"(", ","}, Text[At - 1]) ||
        !llvm::is_contained({")", ","}, Text[At + 1]))
      return false;
    const StringRef Callee = Text[Open - 1], Method = methodFor(Callee);
    const auto ReplaceCallee = [&](const Twine &Name) {
      replace(PlaceOf(Callee), PlaceOf(Callee).getLocWithOffset(Callee.size()),
              Name);
    };
    if (!Method.empty() && Position == placeOfReference(Method)) {
      ReplaceCallee(Reference.getName() + Suffix + "." + Method);
      dropArgument(PlaceOf(Text[At]),
                   PlaceOf(Text[At]).getLocWithOffset(Text[At].size()));
      return true;
    }
    if (!isTexture(Reference.getType()))
      return Store.match(Callee);
    if (Position != 0 || !Fetch.match(Callee))
      return false;
    ReplaceCallee(Callee + "<" + resultOf(Reference.getType(), &Reference) +
                  ">");
    return true;
  }

  /// What a fetch gives.
  std::string resultOf(QualType Texture, const VarDecl *Variable) const {
    if (!readsFloats(Texture))
      return texelOf(Texture, Variable);
    const auto *Vector =
        textureArgumentsOf(Texture)[0].getAsType()->getAsRecordDecl();
    return "float" + (Vector ? Vector->getName().take_back() : "").str();
  }

  /// An object does not know the type of its texels, so each fetch must.
  void convertDeviceUse(const Stmt &S) {
    if (const VarDecl *Variable = variableOf(&S))
      if (const TypeLoc Written = writtenTypeOf(Variable))
        Instantiated[Written.getBeginLoc()] =
            referenceKindOf(Variable->getType());
    const auto *Call = dyn_cast<CallExpr>(&S);
    if (!Call || !Call->getNumArgs())
      return;
    const Expr &Callee = *Call->getCallee()->IgnoreParenImpCasts();
    const auto Functions = namedFunctions(&Callee);
    if (Functions.empty())
      return;
    if (!isInSystemHeader(*Functions.front()))
      return nameDeducedTexel(*Call);
    const Expr *Texture = Call->getArg(0)->IgnoreUnlessSpelledInSource();
    if (isTexture(Call->getArg(0)->getType()) &&
        calleeName(*Call).starts_with("tex"))
      replace(Callee.getSourceRange(),
              calleeName(*Call) + "<" +
                  resultOf(Texture->getType(), variableOf(Texture)) + ">");
  }

  /// Nor can a template deduce that type from an object.
  void nameDeducedTexel(const CallExpr &Call) {
    const auto *Name =
        dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
    const FunctionTemplateDecl *Template =
        Name && Call.getDirectCallee()
            ? Call.getDirectCallee()->getPrimaryTemplate()
            : nullptr;
    if (!Template || Name->hasExplicitTemplateArgs())
      return;
    for (const auto [Parameter, Argument] : llvm::zip(
             Template->getTemplatedDecl()->parameters(), Call.arguments())) {
      const TemplateSpecializationTypeLoc Written = writtenTypeOf(Parameter);
      if (!Written || !isTexture(Argument->getType()))
        continue;
      const auto *Texel = Written.getArgLoc(0)
                              .getArgument()
                              .getAsType()
                              ->getAs<TemplateTypeParmType>();
      const Expr *Texture = Argument->IgnoreUnlessSpelledInSource();
      if (Texel && Texel->getIndex() == 0)
        return replace(Name->getLocation(),
                       Template->getName() + "<" +
                           texelOf(Texture->getType(), variableOf(Texture)) +
                           ">");
    }
  }

  /// With the comma behind it.
  void dropArgument(SourceLocation Begin, SourceLocation End) {
    const StringRef Behind = Sources.getCharacterData(End);
    StringRef Rest = Behind.ltrim();
    if (!Rest.consume_front(",") && !Rest.starts_with(")"))
      return refuse(Begin, "a comment lies among the arguments");
    replace(Begin, End.getLocWithOffset(Behind.size() - Rest.ltrim().size()),
            "");
  }

  const VarDecl *referenceOf(const Expr &E) const {
    const VarDecl *Variable = variableOf(withoutAddress(&E));
    return llvm::is_contained(References, Variable) ? Variable : nullptr;
  }

  /// Outer statements come first, and claim the names within them.
  void convertHostUse(const Stmt &S, const FunctionDecl *In) {
    if (const auto *Call = dyn_cast<CallExpr>(&S))
      convertCall(*Call);
    else if (const auto *Member = dyn_cast<MemberExpr>(&S);
             Member && In && !Member->isArrow())
      convertSetting(*Member, *In);
    else if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
             Name && referenceKindOf(Name->getType()) &&
             !Claimed.contains(Name))
      refuse(Name->getLocation(), "host code does more with '" +
                                      Name->getDecl()->getName() +
                                      "' than set and bind it");
  }

  void convertCall(const CallExpr &Call) {
    const StringRef Method = methodFor(calleeName(Call));
    const unsigned Index = placeOfReference(Method);
    if (Method.empty() || Call.getNumArgs() <= Index ||
        !referenceOf(*Call.getArg(Index)))
      return;
    const Expr &Name = *withoutAddress(Call.getArg(Index));
    Claimed.insert(&Name);
    const CharSourceRange Callee = rangeOf(Call.getCallee()->getSourceRange()),
                          Argument =
                              rangeOf(Call.getArg(Index)->getSourceRange());
    if (Callee.isInvalid() || Argument.isInvalid())
      return;
    if (Files.directiveAt(Callee.getBegin()) !=
        Files.directiveAt(Argument.getBegin()))
      return refuse(Call.getBeginLoc(),
                    "a macro binds the reference that it is given");
    replace(Callee.getBegin(), Callee.getEnd(),
            textOf(rangeOf(Name.getSourceRange())) + Suffix + "." + Method);
    dropArgument(Argument.getBegin(), Argument.getEnd());

    // The C form of the function takes its format by a pointer too.
    const unsigned Format = Index + 2;
    if (!Call.getArg(Index)->getType()->isPointerType() ||
        Call.getNumArgs() <= Format)
      return;
    const Expr *Pointer = Call.getArg(Format)->IgnoreParenImpCasts();
    if (withoutAddress(Pointer) == Pointer)
      return refuse(Call.getBeginLoc(), "its format is given by a pointer");
    replace(Pointer->getBeginLoc(), "");
  }

  void convertSetting(const MemberExpr &Member, const FunctionDecl &In) {
    const VarDecl *Reference = referenceOf(*Member.getBase());
    if (!Reference)
      return;
    const StringRef Field = Member.getMemberDecl()->getName();
    if (!isTexture(Reference->getType()) ||
        !llvm::is_contained(
            {"normalized", "filterMode", "addressMode", "channelDesc"}, Field))
      return refuse(Member.getBeginLoc(),
                    "the setting '" + Field + "' is not converted");
    const Expr &Name = *withoutAddress(Member.getBase());
    Claimed.insert(&Name);
    const std::string Binding =
        (textOf(rangeOf(Name.getSourceRange())) + Suffix).str();
    replace(Name.getSourceRange(), Binding);
    if (Field == "channelDesc")
      return;

    const Stmt *Whole = &Member, *Parent = Editor.parentOf(Member, In);
    if (Field == "addressMode" && isa_and_present<ImplicitCastExpr>(Parent)) {
      Whole = Editor.parentOf(*Parent, In);
      Parent = Editor.parentOf(*Whole, In);
    }
    if (const auto *Read = dyn_cast_or_null<ImplicitCastExpr>(Parent);
        Read && Read->getCastKind() == CK_LValueToRValue)
      return;
    if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Parent);
        !Assignment || !Assignment->isAssignmentOp())
      return refuse(
          Member.getBeginLoc(),
          "a setting may be changed through a pointer or a reference");
    for (; isa_and_present<Expr>(Parent); Parent = Editor.parentOf(*Whole, In))
      Whole = Parent;
    applySetting(*Reference, Binding, *Whole, Parent);
  }

  /// A reference's settings counted at each launch, and an object's do only
  /// when it is created. That must wait for a launch, unless the memory is
  /// known not to have been freed.
  void applySetting(const VarDecl &Reference, StringRef Binding,
                    const Stmt &Setting, const Stmt *Parent) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(Parent);
    if (Block && isAppliedNext(Reference, Setting, *Block))
      return;
    if (!Block || !followsBinding(Reference, Setting, *Block)) {
      Unapplied.insert(&Reference);
      return;
    }
    const CharSourceRange Range = rangeOf(Setting.getSourceRange());
    if (Range.isInvalid())
      return;
    if (Setting.getEndLoc().isMacroID() || Files.directiveAt(Range.getBegin()))
      return replace(Range.getEnd(), Range.getEnd(),
                     ", " + Binding + ".refresh()");
    const SourceLocation End =
        Editor.pastTrailingComment(Editor.endOf(Setting));
    replace(End, End,
            "\n" + Editor.indentationAt(Range.getBegin()) + Binding +
                ".refresh();");
  }

  void applyAtLaunches(const VarDecl &Reference,
                       const llvm::DenseSet<SourceLocation> &Resolved) {
    const auto [Launches, Unseen] =
        launchesReading(Reference, Resolved, AST, Files);
    if (Unseen)
      return refuse(Unseen->getLocation(),
                    "a setting of '" + Reference.getName() +
                        "' must be applied where '" + functionName(*Unseen) +
                        "' is launched, and not all such places are known");
    PrintingPolicy Policy = AST.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    std::string Refresh;
    llvm::raw_string_ostream Out(Refresh);
    Reference.printQualifiedName(Out, Policy);
    Out << Suffix << ".refresh()";
    llvm::DenseSet<SourceLocation> Done;
    for (const auto &[Launch, In] : Launches) {
      const CharSourceRange Range = rangeOf(Launch->getSourceRange());
      if (Range.isInvalid() || !Done.insert(Range.getBegin()).second)
        continue;
      if (Launch->getBeginLoc().isFileID() &&
          isa_and_present<CompoundStmt>(Editor.parentOf(*Launch, *In))) {
        textBefore(Range.getBegin()) +=
            Refresh + ";\n" + Editor.indentationAt(Range.getBegin()).str();
      } else {
        textBefore(Range.getBegin()) += "(" + Refresh + ", ";
        textBefore(Range.getEnd()) += ")";
      }
    }
  }

  bool binds(const Stmt &S, const VarDecl &Reference) const {
    return (isa<Expr>(S) || S.getBeginLoc().isMacroID()) &&
           anyPart(&S, [&](const Stmt &Part) {
             const auto *Call = dyn_cast<CallExpr>(&Part);
             const StringRef Method = Call ? methodFor(calleeName(*Call)) : "";
             return Method.starts_with("bind") && Call->getNumArgs() > 1 &&
                    referenceOf(*Call->getArg(placeOfReference(Method))) ==
                        &Reference;
           });
  }

  /// Whether \p Block binds \p Reference and calls nothing up to \p Setting.
  bool followsBinding(const VarDecl &Reference, const Stmt &Setting,
                      const CompoundStmt &Block) const {
    for (const Stmt *Earlier : llvm::reverse(llvm::make_range(
             Block.body_begin(), llvm::find(Block.body(), &Setting))))
      if (!isa<Expr>(Earlier) || anyPart(Earlier, [](const Stmt &Part) {
            return isa<CallExpr>(Part);
          }))
        return binds(*Earlier, Reference);
    return false;
  }

  /// Whether the next statement of \p Block to do more than declare a format
  /// binds \p Reference, or is a further setting that sees to it.
  bool isAppliedNext(const VarDecl &Reference, const Stmt &Setting,
                     const CompoundStmt &Block) const {
    for (const Stmt *Next : llvm::make_range(
             llvm::find(Block.body(), &Setting) + 1, Block.body_end())) {
      const auto *Assignment = dyn_cast<BinaryOperator>(Next);
      const bool Sets =
          Assignment && Assignment->isAssignmentOp() &&
          anyPart(Assignment->getLHS(), [&](const Stmt &Part) {
            const auto *Member = dyn_cast<MemberExpr>(&Part);
            return Member && referenceOf(*Member->getBase()) == &Reference &&
                   Member->getMemberDecl()->getName() != "channelDesc";
          });
      if (Sets)
        return !anyPart(Next,
                        [](const Stmt &Part) { return isa<CallExpr>(Part); });
      if (isa<DeclStmt>(Next) && !anyPart(Next, [](const Stmt &Part) {
            const auto *Call = dyn_cast<CallExpr>(&Part);
            return Call && calleeName(*Call) != "cudaCreateChannelDesc";
          }))
        continue;
      return binds(*Next, Reference);
    }
    return false;
  }

  ArrayRef<const VarDecl *> References;
  ASTContext &AST;
  const SourceManager &Sources;
  Outlines &Files;
  SourceIndex Index;
  SourceEditor Editor;
  std::map<SourceLocation, Change> Changes;
  llvm::DenseSet<const Expr *> Claimed;
  /// The references with a setting that only a launch can apply.
  llvm::DenseSet<const VarDecl *> Unapplied;
  /// The kinds of the types that templates spell, by their places.
  llvm::DenseMap<SourceLocation, const RemovedFeature *> Instantiated;
  /// The first reason why there can be no repair.
  std::string Obstacle;
};

} // namespace

Repair repairReferences(ArrayRef<const VarDecl *> References, ASTContext &AST,
                        Outlines &Files) {
  return Converter(References, AST, Files).convert();
}

} // namespace warptidy
