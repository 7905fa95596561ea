// PTX's matrix instructions, and the conversions to the formats that only they
// compute with.

#include "emulator/retarget/Ptx.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy::emulator {

static std::optional<Element> elementNamed(StringRef Name) {
  static constexpr StringRef Names[] = {"b1",   "u4",   "s4",   "u8",  "s8",
                                        "s32",  "e4m3", "e5m2", "f16", "bf16",
                                        "tf32", "f32",  "f64"};
  const StringRef *Found = find(Names, Name);
  return Found == std::end(Names) ? std::nullopt
                                  : std::optional(Element(Found - Names));
}

static bool readShape(StringRef Name, MatrixOperation &Into) {
  return Name.consume_front("m") && !Name.consumeInteger(10, Into.M) &&
         Name.consume_front("n") && !Name.consumeInteger(10, Into.N) &&
         Name.consume_front("k") && to_integer(Name, Into.K, 10);
}

/// Whether the fragment is made of whole tiles, and fits a MatrixCall.
static bool fits(const MatrixOperation &Operation, MatrixRole Role) {
  const Element Type = Operation.Types[Role];
  const bool IsWhole =
      Role < MatrixC
          ? Operation.K && Operation.K * std::min(bitsOf(Type), 32u) % 128 == 0
          : is_contained(
                {Element::S32, Element::F16, Element::F32, Element::F64}, Type);
  return IsWhole && is_contained({8, 16, 32}, Operation.M) &&
         is_contained({8, 16, 32}, Operation.N) &&
         Operation.elements(Role) * bitsOf(Type) <= 32 * MostWords;
}

static std::optional<MatrixOperation>
rowsOperationOf(const PtxStatement &Statement) {
  if (!Statement.has("m8n8") || !Statement.has("b16"))
    return std::nullopt;
  MatrixOperation Operation = {};
  Operation.Kind = Statement.is("ldmatrix")   ? MatrixOperation::LoadRows
                   : Statement.is("stmatrix") ? MatrixOperation::StoreRows
                                              : MatrixOperation::Transpose;
  Operation.Words = Statement.has("x4") ? 4 : Statement.has("x2") ? 2 : 1;
  Operation.ByColumns = Statement.has("trans");
  return Operation;
}

std::optional<MatrixOperation>
matrixOperationOf(const PtxStatement &Statement) {
  if (is_contained({"ldmatrix", "stmatrix", "movmatrix"},
                   Statement.Opcode.front()))
    return rowsOperationOf(Statement);
  if (!Statement.is("mma") && !Statement.is("wmma"))
    return std::nullopt;
  MatrixOperation Operation = {};
  Operation.IsWmma = Statement.is("wmma");
  SmallVector<Element> Named;
  for (const StringRef Part : Statement.Opcode)
    if (const std::optional<Element> Type = elementNamed(Part))
      Named.push_back(*Type);
    else if (MatrixOperation Shaped = Operation; readShape(Part, Shaped))
      Operation = Shaped;
  if (Named.empty())
    return std::nullopt;

  if (Statement.has("load") || Statement.has("store")) {
    Operation.Kind = Statement.has("load") ? MatrixOperation::LoadFragment
                                           : MatrixOperation::StoreFragment;
    Operation.Moved = Statement.has("a")   ? MatrixA
                      : Statement.has("b") ? MatrixB
                                           : MatrixC;
    Operation.Types.fill(Named[0]);
    Operation.ByColumns = Statement.has("col");
    Operation.Words = Operation.words(Operation.Moved);
    return fits(Operation, Operation.Moved) ? std::optional(Operation)
                                            : std::nullopt;
  }

  // wmma may leave out the types that follow from the others.
  if (Named.size() == 1) {
    const Element Sum = isInteger(Named[0])        ? Element::S32
                        : Named[0] == Element::F64 ? Element::F64
                                                   : Element::F32;
    Named = {Sum, Named[0], Named[0], Sum};
  } else if (Named.size() == 2) {
    Named.insert(Named.begin() + 1, 2, Element::F16);
  }
  if (Named.size() != 4)
    return std::nullopt;
  Operation.Kind = MatrixOperation::Multiply;
  Operation.Types = {Named[1], Named[2], Named[3], Named[0]};
  Operation.Saturates = Statement.has("satfinite");
  Operation.Xors = Statement.has("xor");
  for (const MatrixRole Role : {MatrixA, MatrixB, MatrixC, MatrixD})
    if (!fits(Operation, Role))
      return std::nullopt;
  return Operation;
}

std::string ptxOfWmma(const Function &Intrinsic) {
  const Type *Result = Intrinsic.getReturnType();
  const unsigned Results = Result->isStructTy() ? Result->getStructNumElements()
                                                : !Result->isVoidTy();
  const unsigned End = Results + Intrinsic.arg_size();
  const auto List = [](unsigned First, unsigned Stop) {
    return "{" +
           join(map_range(seq(First, Stop),
                          [](unsigned I) { return "$" + utostr(I); }),
                ", ") +
           "}";
  };
  SmallVector<StringRef> Parts;
  Intrinsic.getName().substr(strlen("llvm.nvvm.")).split(Parts, '.');
  if (is_contained(Parts, "mma"))
    return join(Parts, ".") + " " + List(0, Results) + ", " +
           List(Results, End);
  // The name ends with the pointer's address space.
  if (Parts.pop_back_val() == "p3")
    Parts.push_back("shared");
  const bool HasStride = is_contained(Parts, "stride");
  erase(Parts, "stride");
  return join(Parts, ".") + " " +
         (Results ? List(0, Results) + ", [$" + utostr(Results) + "]"
                  : "[$0], " + List(1, End - HasStride)) +
         (HasStride ? ", $" + utostr(End - 1) : "");
}

bool PtxTranslator::matrixOperation() {
  const std::optional<MatrixOperation> Known = matrixOperationOf(*Current);
  if (!Known)
    return false;
  const MatrixOperation &Operation = *Known;
  const bool IsShared = takeShared();
  ignore({"sync", "aligned", "row",    "col",  "trans", "x1",  "x2",
          "x4",   "m8n8",    "global", "load", "store", "mma", "a",
          "b",    "c",       "d",      "rn",   "xor",   "and", "popc"});
  if (isInteger(Operation.Types[MatrixD]))
    take("satfinite");
  erase_if(Modifiers, [](StringRef Each) {
    MatrixOperation Unused = {};
    return elementNamed(Each) || readShape(Each, Unused);
  });

  Value *Call = slot(ArrayType::get(B.getInt64Ty(), sizeof(MatrixCall) / 8));
  const auto Field = [&](size_t Offset) {
    return B.CreateConstGEP1_64(B.getInt8Ty(), Call, Offset);
  };
  std::array<uint16_t, sizeof Operation / 2> Halves;
  std::memcpy(Halves.data(), &Operation, sizeof Operation);
  B.CreateAlignedStore(ConstantDataVector::get(F.getContext(), Halves), Call,
                       Align(8));

  // Takes the registers of a fragment from the front of a list.
  const auto Move = [&](ArrayRef<PtxOperand> &List, MatrixRole Role,
                        unsigned Words, bool IsResult) {
    const PtxType T = Operation.Types[Role] == Element::F64
                          ? PtxType{PtxType::Float, 64}
                          : Word;
    const unsigned Count = Words * 32 / T.Bits;
    Failed |= List.size() < Count;
    for (unsigned I = 0; I < Count && !Failed; ++I) {
      Value *Place = Field(offsetof(MatrixCall, Registers) +
                           4 * MostWords * Role + I * T.Bits / 8);
      if (IsResult)
        write(List.consume_front(),
              B.CreateAlignedLoad(irType(T), Place, Align(4)));
      else
        B.CreateAlignedStore(read(List.consume_front(), T), Place, Align(4));
    }
  };

  const bool Multiplies = Operation.Kind == MatrixOperation::Multiply;
  const bool Loads =
      is_contained({MatrixOperation::LoadRows, MatrixOperation::LoadFragment},
                   Operation.Kind);
  const bool Stores =
      is_contained({MatrixOperation::StoreRows, MatrixOperation::StoreFragment},
                   Operation.Kind);
  if (Loads || Stores) {
    B.CreateStore(genericAddress(Loads, IsShared),
                  Field(offsetof(MatrixCall, Address)));
    B.CreateStore(Operands.size() > 2
                      ? read(2, Word)
                      : B.getInt32(Operation.ByColumns
                                       ? Operation.rows(Operation.Moved)
                                       : Operation.columns(Operation.Moved)),
                  Field(offsetof(MatrixCall, Stride)));
  }
  std::vector<PtxOperand> Given;
  for (size_t I = 1; !Loads && I < (Multiplies ? Operands.size() : 2); ++I)
    append_range(Given, operand(I).elements());
  ArrayRef<PtxOperand> Sources = Given;
  ArrayRef<PtxOperand> Results =
      Stores ? ArrayRef<PtxOperand>() : operand(0).elements();

  if (Multiplies)
    for (const MatrixRole Role : {MatrixA, MatrixB, MatrixC})
      Move(Sources, Role, Operation.words(Role), /*IsResult=*/false);
  else if (!Loads)
    Move(Sources, Operation.Moved, Operation.Words, /*IsResult=*/false);
  flaggedHook("matrix",
              Loads    ? Site::Copies | Site::Reads | Site::WarpWide
              : Stores ? Site::Copies | Site::Writes
                       : 0,
              B.getVoidTy(), {Call});
  if (Multiplies)
    Move(Results, MatrixD, Operation.words(MatrixD), /*IsResult=*/true);
  else if (!Stores)
    Move(Results, Operation.Moved, Operation.Words, /*IsResult=*/true);
  Failed |= !Sources.empty() || !Results.empty();
  return true;
}

bool PtxTranslator::narrowConversion() {
  if (Opcode != "cvt")
    return false;
  constexpr PtxType Single{PtxType::Float, 32};
  if (take("tf32")) {
    constexpr uint32_t Dropped = (1 << 13) - 1;
    Value *Real = read(1, Single), *Bits = read(1, Word);
    const int Mode = takeOneOf({"rz", "rna", "rn"});
    Value *Half = B.getInt32(Mode == 0 ? 0 : Dropped / 2 + (Mode == 1));
    if (Mode == 2)
      Half = B.CreateAdd(Half, B.CreateAnd(B.CreateLShr(Bits, 13), 1));
    return produce(B.CreateAnd(B.CreateSelect(B.CreateFCmpUNO(Real, Real),
                                              B.getInt32(INT32_MAX),
                                              B.CreateAdd(Bits, Half)),
                               ~Dropped));
  }
  const int Format = takeOneOf({"e4m3x2", "e5m2x2"});
  if (Format < 0)
    return false;
  ignore({"rn", "satfinite"});
  Value *Type = B.getInt32(uint32_t(Format ? Element::E5M2 : Element::E4M3));
  const bool Widens = Current->Opcode.back().starts_with("e");
  const bool Rectifies = take("relu");
  SmallVector<Value *> Results;
  for (unsigned I = 0; I < 2; ++I) {
    if (Widens) {
      Value *Real = callRuntime(B, "from_fp8", B.getFloatTy(),
                                {B.CreateLShr(read(1, Word), 8 * I), Type});
      Results.push_back(
          narrow(clampReal(Real, false, Rectifies), type(), Rounding::Nearest));
      continue;
    }
    // The first of two sources goes to the upper half.
    Value *Real = type().Count > 1
                      ? B.CreateFPExt(readElement(1, type(), I), B.getFloatTy())
                      : read(2 - I, Single);
    Results.push_back(
        B.CreateTrunc(callRuntime(B, "to_fp8", B.getInt32Ty(),
                                  {clampReal(Real, false, Rectifies), Type}),
                      B.getInt8Ty()));
  }
  return produce(pack(Results));
}

} // namespace warptidy::emulator
