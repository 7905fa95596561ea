// nvcc takes a local `__shared__` variable with a constructor, such as a
// `cuda::barrier`, and never runs the constructor. Clang rejects the variable
// and drops every statement that names it. The prelude therefore adds this
// attribute to `__shared__`, wherever Clang has it.

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace warptidy {
namespace {

class Unconstructed : public ParsedAttrInfo {
public:
  Unconstructed() {
    static constexpr Spelling Name[] = {
        {ParsedAttr::AS_GNU, "warptidy_unconstructed"}};
    Spellings = Name;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *Declared,
                                   const ParsedAttr &Given) const override {
    auto *Variable = dyn_cast<VarDecl>(Declared);
    if (!Variable || !Variable->isLocalVarDecl() ||
        Variable->hasExternalStorage())
      return AttributeApplied;
    const QualType Element = S.Context.getBaseElementType(Variable->getType());
    if (!Element->isRecordType() && !Element->isDependentType())
      return AttributeApplied;
    // Clang does not initialise an alias, and otherwise ignores a local one.
    Variable->addAttr(AliasAttr::CreateImplicit(S.Context, "", Given.getLoc()));
    // Nor does it complete an alias's type. Asking for the natural alignment
    // does that, in each instantiation too.
    TypeSourceInfo *Type =
        S.Context.getTrivialTypeSourceInfo(Element, Given.getLoc());
    if (!Element->isDependentType() &&
        S.RequireCompleteType(Variable->getLocation(), Element,
                              diag::err_typecheck_decl_incomplete_type))
      Variable->setInvalidDecl();
    else
      Variable->addAttr(AlignedAttr::CreateImplicit(
          S.Context, /*IsAlignmentExpr=*/false, Type, Given.getLoc()));
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<Unconstructed> Registered("unconstructed",
                                                            "");

} // namespace
} // namespace warptidy
