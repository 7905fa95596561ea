#include "rewriters/PtxMasks.h"
#include "cuda/PtxSyntax.h"
#include "rewriters/LaneMasks.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {

static const Expr *lastOperandOf(const GCCAsmStmt &Asm) {
  if (Asm.getNumInputs())
    return Asm.getInputExpr(Asm.getNumInputs() - 1);
  return Asm.getNumOutputs() ? Asm.getOutputExpr(Asm.getNumOutputs() - 1)
                             : nullptr;
}

/// The colon or the parenthesis that follows the last operand's own.
static std::optional<Token> tokenBehindOperands(const GCCAsmStmt &Asm,
                                                const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  std::optional<Token> Next = Lexer::findNextToken(
      lastOperandOf(Asm)->getEndLoc(), Sources, AST.getLangOpts());
  if (Next && Next->is(tok::r_paren))
    Next =
        Lexer::findNextToken(Next->getLocation(), Sources, AST.getLangOpts());
  return Next && Next->isOneOf(tok::r_paren, tok::colon, tok::coloncolon)
             ? Next
             : std::nullopt;
}

bool canMaskPtx(const GCCAsmStmt &Asm, const ASTContext &AST,
                const SourceEditor &Editor) {
  const auto *Literal = dyn_cast<clang::StringLiteral>(Asm.getAsmStringExpr());
  if (!Literal || !lastOperandOf(Asm) || Asm.getRParenLoc().isMacroID() ||
      Editor.rangeOf(*lastOperandOf(Asm)).isInvalid() ||
      (!Asm.getNumInputs() && !tokenBehindOperands(Asm, AST)) ||
      !std::all_of(Literal->tokloc_begin(), Literal->tokloc_end(),
                   [](SourceLocation Loc) { return Loc.isFileID(); }))
    return false;
  return llvm::none_of(
      ptxInstructions(Literal->getString()), [](const PtxStatement &Each) {
        return Each.is("bra") ||
               (Each.lacksMask() && (Each.Guard || Each.Operands.empty()));
      });
}

void maskPtx(const GCCAsmStmt &Asm, const std::string &Mask,
             const ASTContext &AST, SourceEditor &Editor) {
  const auto &Literal = *cast<clang::StringLiteral>(Asm.getAsmStringExpr());
  const StringRef Text = Literal.getString();
  const auto Past = [&](StringRef Part) {
    return Literal
        .getLocationOfByte(Part.end() - Text.begin() - 1,
                           AST.getSourceManager(), AST.getLangOpts(),
                           AST.getTargetInfo())
        .getLocWithOffset(1);
  };
  std::string Operand = "0xffffffff";
  if (Mask != FullMask) {
    Operand = "%" + std::to_string(Asm.getNumOutputs() + Asm.getNumInputs());
    if (Asm.getNumInputs()) {
      // The new operand takes over the last one's closing parenthesis.
      Editor.insertAt(Editor.rangeOf(*lastOperandOf(Asm)).getEnd(),
                      "), \"r\"(" + Mask);
    } else {
      const Token Behind = *tokenBehindOperands(Asm, AST);
      const bool HasColon = Behind.isNot(tok::r_paren);
      Editor.insertAt(Behind.getLocation().getLocWithOffset(HasColon),
                      (HasColon ? " \"r\"(" : " : \"r\"(") + Mask + ")");
    }
  }
  for (const PtxStatement &Each : ptxInstructions(Text))
    if (Each.lacksMask()) {
      Editor.insertAt(Past(Each.Opcode.front()), ".sync");
      Editor.insertAt(Past(Each.Operands.back().Text), ", " + Operand);
    }
}

} // namespace warptidy
