#include "rewriters/TextureRepair.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/Functions.h"
#include "rewriters/Support.h"
#include "rewriters/TextureConverter.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {
namespace {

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

} // namespace

Repair TextureConverter::convert() && {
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
      Seen.ConstantBytes + References.size() * sizeof(uint64_t) <= ConstantRoom;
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
        Provided.emplace(Sources.getFileID(Reference->getLocation()), IsTexture)
            .second)
      provide(Fix, Reference->getLocation(),
              IsTexture ? "TextureBinding" : "SurfaceBinding", AST, Files);
  return Fix;
}

void TextureConverter::declare(const VarDecl &Reference, StringRef Space) {
  const SourceLocation Name = Reference.getLocation();
  const std::string Binding = (Reference.getName() + Suffix).str();
  const auto *Initial = dyn_cast_or_null<CXXConstructExpr>(Reference.getInit());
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
      (Reference.getStorageClass() == SC_Static ? "" : "static ") + Space.str();
  const FileOutline &Outline = Files.around(Name);
  const Words Rest =
      Outline.codeBetween(Sources.getFileOffset(Name), ~0U)
          .drop_until([](StringRef Word) { return Word == ";"; });
  if (Rest.empty())
    return refuse(Name,
                  "'" + Reference.getName() + "' has no plain declaration");
  const SourceLocation End = Editor.pastTrailingComment(Sources.getComposedLoc(
      Sources.getFileID(Name), Outline.offsetOf(Rest.front()) + 1));
  const bool IsTexture = isTexture(Reference.getType());
  textBefore(End) +=
      "\n" + Editor.indentationAt(Type).str() + "static " +
      (IsTexture
           ? "TextureBinding<" + texelOf(Reference.getType(), &Reference) + "> "
           : "SurfaceBinding ") +
      Binding + "(&" + Reference.getName().str() +
      (IsTexture && readsFloats(Reference.getType())
           ? ", cudaReadModeNormalizedFloat);"
           : ");");
}

Repair repairReferences(ArrayRef<const VarDecl *> References, ASTContext &AST,
                        Outlines &Files) {
  return TextureConverter(References, AST, Files).convert();
}

} // namespace warptidy
