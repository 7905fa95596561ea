#include "analysis/models/PtxFrame.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace warptidy {

unsigned bitsOf(StringRef Type) {
  unsigned Bits = 0;
  return Type.size() > 1 && StringRef("busf").contains(Type[0]) &&
                 !Type.drop_front().getAsInteger(10, Bits)
             ? Bits
             : 0;
}

Value PtxFrame::find(const PtxOperand &Operand) const {
  Value Found = nullptr;
  switch (Operand.Kind) {
  case PtxOperand::Integer:
    Found = M.Values.constant(Operand.Number);
    break;
  case PtxOperand::Placeholder:
    Found =
        Operand.Number < Operands.size() ? Operands[Operand.Number] : nullptr;
    break;
  case PtxOperand::Name:
    Found = Registers.contains(Operand.Text) ? Registers.at(Operand.Text)
                                             : ReadSpecial(Operand.Text);
    break;
  case PtxOperand::Address:
    return Operand.Parts.size() == 1 ? find(Operand.Parts[0]) : nullptr;
  case PtxOperand::Sum:
    Found = M.Values.constant(0);
    for (const PtxOperand &Part : Operand.Parts) {
      const Value Summand = find(Part);
      if (!Summand)
        return nullptr;
      Found = M.Values.add(Found, Summand);
    }
    break;
  default:
    break;
  }
  return Found && Operand.Negated ? M.Values.isZero(Found) : Found;
}

Value PtxFrame::read(const PtxOperand &Operand) const {
  const Value Found = find(Operand);
  return Found ? Found : M.unknown(clang::QualType());
}

Value PtxFrame::read(const PtxStatement &Instruction, size_t Index) const {
  return Index < Instruction.Operands.size() ? read(Instruction.Operands[Index])
                                             : M.unknown(clang::QualType());
}

void PtxFrame::set(const PtxOperand &Operand, Value Content) {
  if (Operand.Kind == PtxOperand::Name) {
    Registers[Operand.Text] = Content;
  } else if (Operand.Kind == PtxOperand::Placeholder &&
             Operand.Number < Written.size()) {
    Operands[Operand.Number] = Content;
    Written[Operand.Number] = Content;
  }
}

void PtxFrame::write(const PtxOperand &Operand, Value Content) {
  Results.emplace_back(&Operand, Content);
}

void PtxFrame::write(Value Content) {
  if (!Running->Operands.empty() && !Running->Operands[0].elements().empty())
    write(Running->Operands[0].elements().front(), Content);
}

void PtxFrame::run(const PtxStatement &Instruction,
                   function_ref<void()> Action) {
  Running = &Instruction;
  Results.clear();
  const Value Guard = IsLost              ? nullptr
                      : Instruction.Guard ? find(*Instruction.Guard)
                                          : M.Values.constant(1);
  if (Guard && Guard->is(0))
    return;
  const Value Runs =
      M.Values.truth(Guard ? Guard : M.unknown(clang::QualType()));
  M.onlyIf(Runs, nullptr, Action);
  for (auto &[Operand, Content] : Results)
    if (!Runs->is(1)) {
      const Value Old = find(*Operand);
      Content = Guard && Old ? M.Values.select(Runs, Content, Old) : nullptr;
    }
  // These begin with an input.
  const bool HasResult =
      !Instruction.Operands.empty() &&
      (Instruction.has("red") ||
       !(Instruction.is("bar") || Instruction.is("barrier") ||
         Instruction.is("nanosleep") || Instruction.is("cp")));
  if (HasResult)
    for (const PtxOperand &Each : Instruction.Operands[0].elements())
      set(Each, nullptr);
  for (const auto &[Operand, Content] : Results)
    set(*Operand, Content);
}

static Value compare(Algebra &Values, StringRef Relation, IntType Type, Value A,
                     Value B) {
  const auto Less = [&](Value Left, Value Right) {
    return Values.apply(Op::Less, Type, Left, Right);
  };
  if (Relation == "eq" || Relation == "ne") {
    const Value Equal = Values.apply(Op::Equal, Type, A, B);
    return Relation == "eq" ? Equal : Values.negate(Equal);
  }
  if (Relation == "lt" || Relation == "ge")
    return Relation == "lt" ? Less(A, B) : Values.negate(Less(A, B));
  if (Relation == "gt" || Relation == "le")
    return Relation == "gt" ? Less(B, A) : Values.negate(Less(B, A));
  return nullptr;
}

Value PtxFrame::computed(const PtxStatement &Instruction) const {
  const ArrayRef<StringRef> Opcode = Instruction.Opcode;
  const StringRef Name = Opcode.front(), Last = Opcode.back();
  const bool IsTruth = Last == "pred";
  const unsigned Bits = IsTruth ? 64 : bitsOf(Last);
  if (!Bits || Bits > 64 || Last[0] == 'f' || Instruction.Operands.size() < 2 ||
      Instruction.Operands[0].elements().size() != 1)
    return nullptr;
  Algebra &Values = M.Values;
  const IntType Type{uint8_t(Bits), Last[0] == 's'};
  SmallVector<Value, 3> In;
  for (const PtxOperand &Each : drop_begin(Instruction.Operands)) {
    const Value Known = find(Each);
    if (!Known)
      return nullptr;
    In.push_back(Values.convert(Known, Type));
  }
  if (Name == "cvta")
    return In[0];
  if (Name == "setp")
    return Opcode.size() == 3 && In.size() == 2
               ? compare(Values, Opcode[1], Type, In[0], In[1])
               : nullptr;
  if (Name == "cvt" && Opcode.size() == 3 && Opcode[1][0] != 'f')
    if (const unsigned To = bitsOf(Opcode[1]); To && To <= 64)
      return Values.convert(In[0], {uint8_t(To), Opcode[1][0] == 's'});
  // A modifier may ask for a carry, or for saturation.
  if (Opcode.size() != 2)
    return nullptr;
  if (In.size() == 1 && Name == "mov")
    return In[0];
  if (In.size() == 1 && Name == "not" && IsTruth)
    return Values.isZero(In[0]);
  if (In.size() == 3 && Name == "selp")
    return Values.select(Values.truth(In[2]), In[0], In[1]);
  if (In.size() != 2)
    return nullptr;
  if (Name == "add" || Name == "sub")
    return Name == "add" ? Values.add(In[0], In[1], Type)
                         : Values.subtract(In[0], In[1], Type);
  const std::optional<Op> Operation = StringSwitch<std::optional<Op>>(Name)
                                          .Case("and", Op::And)
                                          .Case("or", Op::Or)
                                          .Case("xor", Op::Xor)
                                          .Default(std::nullopt);
  return Operation ? Values.apply(*Operation, Type, In[0], In[1]) : nullptr;
}

bool PtxFrame::compute() {
  const Value Result = computed(*Running);
  if (Result)
    write(Result);
  return Result;
}

} // namespace warptidy
