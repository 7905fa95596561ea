#include "rewriters/PtxMasks.h"
#include "cuda/PtxSyntax.h"
#include "rewriters/LaneMasks.h"

using namespace clang;

namespace warptidy {

bool canMaskPtx(const GCCAsmStmt &Asm, const ASTContext &AST) {
  const auto *Literal = dyn_cast<clang::StringLiteral>(Asm.getAsmStringExpr());
  if (!Literal || !Asm.getNumInputs() || Asm.getRParenLoc().isMacroID() ||
      SourceEditor(AST)
          .rangeOf(*Asm.getInputExpr(Asm.getNumInputs() - 1))
          .isInvalid() ||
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
    // The new operand takes over the last one's closing parenthesis.
    Editor.insertAt(
        Editor.rangeOf(*Asm.getInputExpr(Asm.getNumInputs() - 1)).getEnd(),
        "), \"r\"(" + Mask);
  }
  for (const PtxStatement &Each : ptxInstructions(Text))
    if (Each.lacksMask()) {
      Editor.insertAt(Past(Each.Opcode.front()), ".sync");
      Editor.insertAt(Past(Each.Operands.back().Text), ", " + Operand);
    }
}

} // namespace warptidy
