#include "rewriters/ShiftText.h"
#include "analysis/UserCode.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warptidy {

/// Where the token at \p Edge is written within the text that holds the
/// operator: a file, a macro's argument or a macro's body.
static SourceLocation inTextOf(SourceLocation Operator, SourceLocation Edge,
                               bool IsEnd, const SourceManager &Sources,
                               const LangOptions &Language) {
  const FileID Text = Sources.getFileID(Operator);
  while (Edge.isMacroID() && Sources.getFileID(Edge) != Text) {
    // An argument's tokens may lie in several expansions, one after another.
    if (Sources.isMacroArgExpansion(Edge) &&
        Sources.isMacroArgExpansion(Operator) &&
        Sources.getImmediateExpansionRange(Edge).getBegin() ==
            Sources.getImmediateExpansionRange(Operator).getBegin())
      return inTextOf(Sources.getImmediateSpellingLoc(Operator),
                      Sources.getImmediateSpellingLoc(Edge), IsEnd, Sources,
                      Language);
    const unsigned Length = Lexer::MeasureTokenLength(
        Sources.getSpellingLoc(Edge), Sources, Language);
    SourceLocation Outer;
    if (IsEnd ? !Sources.isAtEndOfImmediateMacroExpansion(
                    Edge.getLocWithOffset(Length), &Outer)
              : !Sources.isAtStartOfImmediateMacroExpansion(Edge, &Outer))
      return {};
    Edge = Outer;
  }
  return Sources.getFileID(Edge) == Text ? Sources.getSpellingLoc(Edge)
                                         : SourceLocation();
}

CharSourceRange rangeBeside(const Expr &Part, SourceLocation Operator,
                            const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  const LangOptions &Language = AST.getLangOpts();
  const SourceLocation First = inTextOf(Operator, Part.getBeginLoc(), false,
                                        Sources, Language),
                       Last = inTextOf(Operator, Part.getEndLoc(), true,
                                       Sources, Language);
  if (First.isInvalid() || Last.isInvalid() ||
      Sources.isInSystemHeader(First) ||
      !Sources.getFileEntryForID(Sources.getFileID(First)))
    return {};
  return CharSourceRange::getCharRange(
      First, Lexer::getLocForEndOfToken(Last, 0, Sources, Language));
}

unsigned promotedWidth(const BinaryOperator &Shift, const ASTContext &AST) {
  const auto *Compound = dyn_cast<CompoundAssignOperator>(&Shift);
  return AST.getTypeSize(Compound ? Compound->getComputationLHSType()
                                  : Shift.getType());
}

ShiftText::ShiftText(const BinaryOperator &Shift, const ASTContext &AST)
    : Shift(Shift), AST(AST),
      Left(rangeBeside(*Shift.getLHS(), Shift.getOperatorLoc(), AST)),
      Count(rangeBeside(*Shift.getRHS(), Shift.getOperatorLoc(), AST)) {}

std::string ShiftText::textOf(CharSourceRange Range) const {
  return Lexer::getSourceText(Range, AST.getSourceManager(), AST.getLangOpts())
      .str();
}

bool ShiftText::hasSameOperands(const ShiftText &Other) const {
  return Other.isWhole() && left() == Other.left() && count() == Other.count();
}

std::string ShiftText::enclose(const Expr &Part, CharSourceRange Range) const {
  const SourceManager &Sources = AST.getSourceManager();
  const Expr *Written = Part.IgnoreImplicit();
  // What a macro or a parameter stands for may differ from use to use.
  const bool IsAtomic =
      isa<ParenExpr, DeclRefExpr, IntegerLiteral, MemberExpr, CallExpr,
          ArraySubscriptExpr, PseudoObjectExpr>(Written) &&
      !isa<CXXOperatorCallExpr>(Written) &&
      Sources.getSpellingLoc(Written->getBeginLoc()) == Range.getBegin();
  return IsAtomic ? textOf(Range) : "(" + textOf(Range) + ")";
}

std::string ShiftText::gap(StringRef Operator) const {
  const SourceLocation Token =
      AST.getSourceManager().getSpellingLoc(Shift.getOperatorLoc());
  const std::string Before =
      textOf(CharSourceRange::getCharRange(Left.getEnd(), Token));
  const std::string After = textOf(CharSourceRange::getCharRange(
      Token.getLocWithOffset(Shift.getOpcodeStr().size()), Count.getBegin()));
  if (StringRef(Before + After).trim(" \t").empty())
    return ((Operator == "," ? "" : " ") + Operator + " ").str();
  return Before + Operator.str() + After;
}

static bool isFixed(QualType Type) {
  static const llvm::Regex Exact("^u?int[0-9]+_t$");
  if (const auto *Alias = Type->getAs<TypedefType>())
    return isInSystemHeader(*Alias->getDecl()) &&
           Exact.match(Alias->getDecl()->getName());
  // The width of `long` depends on the platform.
  const auto *Builtin = dyn_cast<BuiltinType>(Type);
  return Builtin && Builtin->getKind() != BuiltinType::Long &&
         Builtin->getKind() != BuiltinType::ULong;
}

bool ShiftText::hasFixedType() const {
  const Expr *Value = Shift.getLHS()->IgnoreParenImpCasts();
  if (Shift.getOperatorLoc().isMacroID() || Value->getBeginLoc().isMacroID() ||
      !isFixed(Value->getType()))
    return false;
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Value))
    Value = Element->getBase()->IgnoreParenImpCasts();
  const auto *Declared =
      dyn_cast_or_null<DeclaratorDecl>(Value->getReferencedDeclOfCallee());
  if (!Declared)
    return isa<IntegerLiteral>(Value);
  return Declared->getTypeSpecStartLoc().isFileID() &&
         !Declared->getType()->getContainedAutoType();
}

std::string ShiftText::width(unsigned Less) const {
  if (hasFixedType())
    return std::to_string(promotedWidth(Shift, AST) - Less);
  const std::string Bits = "8 * sizeof(+" + enclosedLeft() + ")";
  return Less ? llvm::formatv("({0} - {1})", Bits, Less) : Bits;
}

} // namespace warptidy
