#include "rewriters/ShiftClamp.h"
#include "analysis/Syntax.h"
#include "analysis/shifts/Footprint.h"
#include "analysis/shifts/Rotations.h"
#include "rewriters/Definitions.h"
#include "rewriters/Support.h"
#include "support/FileKind.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {

static constexpr StringRef ShiftHelpers[] = {
    "gpu_shl", "gpu_shr", "gpu_shl_assign", "gpu_shr_assign"};

/// Whether \p Place, or what holds it, is a member that \p Test accepts.
static bool liesInField(const Expr &Place,
                        llvm::function_ref<bool(const FieldDecl &)> Test) {
  const Expr *Bare = Place.IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Bare))
    return Element->getBase()->IgnoreImpCasts()->getType()->isArrayType() &&
           liesInField(*Element->getBase(), Test);
  const auto *Member = dyn_cast<MemberExpr>(Bare);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && (Test(*Field) || (!Member->isArrow() &&
                                    liesInField(*Member->getBase(), Test)));
}

static bool refusesReference(const FieldDecl &Field) {
  return Field.isBitField() || Field.hasAttr<PackedAttr>() ||
         Field.getParent()->hasAttr<PackedAttr>() ||
         Field.getParent()->hasAttr<MaxFieldAlignmentAttr>();
}

ShiftClamp::ShiftClamp(const WrittenShift &Shift, StringRef HelperHeader,
                       Outlines &Files)
    : Shift(Shift), Text(Shift.Operator, Shift.AST), HelperHeader(HelperHeader),
      Files(Files), AST(Shift.AST),
      FileName(llvm::sys::path::filename(
          AST.getSourceManager().getFilename(Shift.Loc))) {
  for (const ShiftCopy &Copy : Shift.Copies) {
    const Expr &Target = *Copy.Operator->getLHS();
    const bool Assigns = Copy.Operator->isShiftAssignOp();
    Footprint Left(Target);
    const Footprint Count(*Copy.Operator->getRHS());
    LeftWrites |= Left.writes();
    CountWrites |= Count.writes();
    AddressNeedsOrder |= !Left.commutesWith(Count);
    if (Assigns)
      Left.read(Target);
    ValueNeedsOrder |= !Left.commutesWith(Count);
    IsMember |= liesInField(Target, [](const FieldDecl &) { return true; });
    IsVolatile |= Assigns && Target.getType().isVolatileQualified();
    RefusesReference |=
        liesInField(Target, refusesReference) || Target.refersToVectorElement();
    // The operator promotes these by rules that deduction does not follow.
    const Expr *Spelled = Target.IgnoreUnlessSpelledInSource();
    NeedsPromotion |=
        Spelled->getSourceBitField() || Spelled->getType()->isRecordType();
  }
}

bool ShiftClamp::mayBeReadAsC() const {
  const FileKind Kind = kindOf(FileName);
  if (Kind == FileKind::Cuda || Kind == FileKind::Cxx)
    return false;
  const FileOutline &Outline = Files.around(Shift.Loc);
  return llvm::none_of(Outline.code(), [&](StringRef Word) {
    // The runtime's header lets a C compiler read `__device__`.
    return (llvm::is_contained({"template", "namespace", "::", "constexpr",
                                "static_cast", "public", "threadIdx"},
                               Word) ||
            (Word == "__device__" && FileName.ends_with(".cuh"))) &&
           Outline.conditionsAt(Outline.offsetOf(Word)).empty();
  });
}

bool ShiftClamp::includesHelperHeader() const {
  return !HelperHeader.empty() &&
         isProvidedBefore(
             Shift.Loc, "",
             [&](const Directive &Line) {
               return Line.includedName() == HelperHeader;
             },
             AST, Files);
}

std::string ShiftClamp::obstacleToHelpers() const {
  if (!AST.getLangOpts().CPlusPlus11)
    return "the helper functions need C++11";
  if (mayBeReadAsC())
    return "a C file may include '" + FileName.str() + "'";
  if (includesHelperHeader())
    return "";
  for (const StringRef Name : {"T", "value", "count", "gpu_shl", "gpu_shr",
                               "gpu_shl_assign", "gpu_shr_assign"})
    if (AST.Idents.get(Name).hadMacroDefinition() ||
        !Files.definitionsOf(Name).empty())
      return "the macro '" + Name.str() + "' would break the helper functions";
  for (const StringRef Name : ShiftHelpers)
    if (HelperHeader.empty() &&
        !AST.Idents.get(definitionOf(Name).Guard).hadMacroDefinition() &&
        !AST.getTranslationUnitDecl()->lookup(&AST.Idents.get(Name)).empty())
      return "the name '" + Name.str() + "' is taken";
  return "";
}

Repair ShiftClamp::replaceBy(StringRef Code, std::string Description) const {
  return {{FixItHint::CreateReplacement(Text.range(), Code)},
          {},
          std::move(Description)};
}

Repair ShiftClamp::callHelper(const std::optional<std::string> &Wide) const {
  const bool Assigns = Shift.Operator.isShiftAssignOp();
  // In another build or instantiation, any member may be packed.
  const bool SpellsOut = Assigns &&
                         (IsMember || RefusesReference || IsVolatile) &&
                         !LeftWrites && !ValueNeedsOrder;
  const bool ByReference = Assigns && !SpellsOut;
  if (ByReference ? AddressNeedsOrder : ValueNeedsOrder)
    return Repair::none("the order of its operands matters, and a call would "
                        "leave it open");
  if (ByReference && (RefusesReference || IsVolatile))
    return Repair::none("its target has side effects, and a reference cannot "
                        "stand for it");

  const std::string Name =
      std::string(shiftsLeft(Shift.Operator) ? "gpu_shl" : "gpu_shr") +
      (ByReference ? "_assign" : "");
  const std::string Left =
      Wide.value_or(NeedsPromotion ? "+" + Text.enclosedLeft() : Text.left());
  Repair Result = replaceBy(
      (SpellsOut ? Text.left() + " = " : "") + Name + "(" + Left +
          Text.gap(",") + Text.count() + ")",
      Wide ? "shift a 64-bit value with " + Name + "()"
           : "call " + Name + "(), which gives the GPU's result everywhere");
  if (Shift.Macro && Shift.HasUnseenCopies)
    Result.assume("the macro's other uses pass integers without side effects");
  if (includesHelperHeader() || hasDefinition(Shift.Loc, Name, AST, Files))
    return Result;
  if (kindOf(FileName) != FileKind::Cuda && !FileName.ends_with(".cuh") &&
      HelperHeader.empty())
    Result.assume("every file that includes '" + FileName +
                  "' is C++11 or later");
  addSupport(Result, Shift.Loc,
             HelperHeader.empty() ? definitionOf(Name).text()
                                  : "#include \"" + HelperHeader.str() + "\"\n",
             AST, Files);
  return Result;
}

Repair ShiftClamp::testCount(const std::optional<std::string> &Wide) const {
  const bool IsLeft = shiftsLeft(Shift.Operator);
  const std::string Left = Wide.value_or(Text.enclosedLeft());
  const QualType CountType = Shift.Operator.getRHS()->getType();
  const bool IsUnsigned =
      !Shift.Macro && CountType.getUnqualifiedType() == AST.UnsignedIntTy;
  const std::string Count =
      (IsUnsigned ? "" : "(unsigned)") + Text.enclosedCount();
  const bool FillsWithZero =
      IsLeft || Wide ||
      (Text.hasFixedType() &&
       Shift.Operator.getLHS()->getType()->isUnsignedIntegerType());
  Repair Result = replaceBy(
      formatv("{0}({1} < {2} ? {3}{4}{1} : {5})",
              Shift.Operator.isShiftAssignOp() ? Text.left() + " = " : "",
              Count, Wide ? "64" : Text.width(), Left,
              Text.gap(IsLeft ? "<<" : ">>"),
              FillsWithZero ? "0" : Left + " >> " + Text.width(1) + " >> 1")
          .str(),
      Wide ? "shift a 64-bit value, and test the count"
           : "test the count, which gives the GPU's result everywhere");
  if (Shift.Macro && Shift.HasUnseenCopies)
    Result.assume("the macro's other uses pass integers without side effects");
  return Result;
}

Repair ShiftClamp::repair(const std::optional<std::string> &Wide) const {
  const std::string Obstacle = obstacleToHelpers();
  const bool CanTest = !LeftWrites && !CountWrites;
  if (!Obstacle.empty())
    return CanTest ? testCount(Wide)
                   : Repair::none(Obstacle + ", and a test of the count would "
                                             "repeat a side effect");
  Repair Call = callHelper(Wide);
  if (!CanTest || (Call.exists() && Call.Safe))
    return Call;
  Repair Test = testCount(Wide);
  return Test.Safe || !Call.exists() ? Test : Call;
}

} // namespace warptidy
