#include "cuda/PtxSyntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {

bool PtxStatement::has(StringRef Modifier) const {
  return is_contained(Opcode, Modifier);
}

PtxBarrier PtxStatement::barrier() const {
  if (!is("bar") && !is("barrier"))
    return is("mbarrier") ? PtxBarrier::Partial : PtxBarrier::None;
  if (has("warp"))
    return PtxBarrier::Warp;
  return has("sync") && Operands.size() == 1 && Guard.empty()
             ? PtxBarrier::Block
             : PtxBarrier::Partial;
}

/// Spaces stand for the comments, so that offsets stay as they are.
static std::string withoutComments(StringRef Text) {
  std::string Plain = Text.str();
  for (size_t At = 0; (At = Text.find('/', At)) != StringRef::npos;) {
    size_t Length = 0;
    if (Text.substr(At).starts_with("//"))
      Length = Text.substr(At).split('\n').first.size();
    else if (Text.substr(At).starts_with("/*"))
      Length = std::min(Text.substr(At + 2).split("*/").first.size() + 4,
                        Text.size() - At);
    Plain.replace(At, Length, Length, ' ');
    At += std::max<size_t>(Length, 1);
  }
  return Plain;
}

static SmallVector<StringRef> splitAtCommas(StringRef Text) {
  SmallVector<StringRef> Parts;
  int Depth = 0;
  size_t Start = 0;
  for (const auto [At, Letter] : enumerate(Text)) {
    Depth +=
        StringRef("{[").contains(Letter) - StringRef("}]").contains(Letter);
    if (Letter == ',' && Depth == 0)
      Parts.push_back(Text.slice(std::exchange(Start, At + 1), At).trim());
  }
  if (!Text.trim().empty())
    Parts.push_back(Text.substr(Start).trim());
  return Parts;
}

SmallVector<StringRef> ptxElements(StringRef Operand) {
  if (Operand.starts_with("{") || Operand.starts_with("["))
    return splitAtCommas(Operand.drop_front().drop_back(Operand.size() > 1));
  return {Operand};
}

/// A colon ends a label, but two of them join the parts of `shared::cta`.
static StringRef takeWord(StringRef &Text) {
  StringRef Rest = Text;
  do
    Rest = Rest.drop_while([](char Letter) {
      return isAlnum(Letter) || StringRef("._!%$=").contains(Letter);
    });
  while (Rest.consume_front("::"));
  const StringRef Word = Text.drop_back(Rest.size());
  Text = Rest.ltrim();
  return Word;
}

SmallVector<PtxStatement> parsePtx(StringRef Text) {
  const std::string Plain = withoutComments(Text);
  const auto InText = [&](StringRef Part) {
    return Text.substr(Part.data() - Plain.data(), Part.size());
  };
  SmallVector<PtxStatement> Statements;
  for (StringRef Line : split(Plain, ';')) {
    while (!(Line = Line.ltrim("{} \t\n\v\f\r")).empty()) {
      PtxStatement &Next = Statements.emplace_back();
      if (Line.consume_front("@"))
        Next.Guard = InText(takeWord(Line));
      Next.Head = InText(takeWord(Line));
      Next.Head.ltrim('.').split(Next.Opcode, '.');
      if (Line.consume_front(":")) {
        Next.Is = PtxStatement::Label;
        continue;
      }
      if (Next.Head.starts_with(".")) {
        Next.Is = PtxStatement::Directive;
        while (Line.consume_front("."))
          InText(takeWord(Line)).split(Next.Opcode, '.');
      }
      append_range(Next.Operands, map_range(splitAtCommas(Line), InText));
      break;
    }
  }
  return Statements;
}

SmallVector<PtxStatement> ptxInstructions(StringRef Text) {
  SmallVector<PtxStatement> Statements = parsePtx(Text);
  erase_if(Statements, [](const PtxStatement &Each) {
    return Each.Is != PtxStatement::Instruction;
  });
  return Statements;
}

} // namespace warptidy
