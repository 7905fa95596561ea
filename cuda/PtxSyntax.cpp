#include "cuda/PtxSyntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {

bool PtxInstruction::has(StringRef Modifier) const {
  return is_contained(Opcode, Modifier);
}

static StringRef takeWord(StringRef &Text) {
  const StringRef Word = Text.take_until(isSpace);
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

static StringRef skipToInstruction(StringRef Text) {
  while (true) {
    Text = Text.ltrim(" \t\r\n{}");
    if (Text.starts_with("//"))
      Text = Text.split('\n').second;
    else if (Text.take_until(isSpace).ends_with(":"))
      takeWord(Text);
    else
      return Text;
  }
}

SmallVector<PtxInstruction> parsePtx(StringRef Text) {
  SmallVector<PtxInstruction> Instructions;
  while (!(Text = skipToInstruction(Text)).empty()) {
    StringRef Line;
    std::tie(Line, Text) = Text.split(';');
    PtxInstruction Next;
    Next.Predicated = Line.starts_with("@");
    if (Next.Predicated)
      takeWord(Line);
    if (Line.empty() || Line.starts_with("."))
      continue;
    takeWord(Line).split(Next.Opcode, '.');
    for (const StringRef Operand : split(Line, ','))
      if (!Operand.trim().empty())
        Next.Operands.push_back(Operand.trim());
    Instructions.push_back(std::move(Next));
  }
  return Instructions;
}

} // namespace warptidy
