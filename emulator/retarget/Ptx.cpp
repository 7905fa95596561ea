// The translation of PTX's statements, registers and operands.

#include "emulator/retarget/Ptx.h"
#include "cuda/SpecialRegisters.h"
#include "emulator/retarget/PtxText.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy::emulator {

static constexpr uint64_t MaxRegisters = 1 << 14;

static std::optional<PtxType> typeNamed(StringRef Name) {
  if (Name == "pred")
    return Predicate;
  const unsigned Count = Name.consume_back("x2") ? 2 : 1;
  if (Name == "bf16")
    return PtxType{PtxType::Bfloat, 16, Count};
  const size_t Kind = StringRef("busf").find(Name.take_front());
  unsigned Bits = 0;
  if (Kind == StringRef::npos || Name.substr(1).getAsInteger(10, Bits) ||
      !is_contained({8u, 16u, 32u, 64u}, Bits) ||
      (Kind == PtxType::Float ? Bits == 8 || (Count == 2 && Bits != 16)
                              : Count == 2))
    return std::nullopt;
  return PtxType{PtxType::Family(Kind), Bits, Count};
}

PtxTranslator::PtxTranslator(Function &F)
    : F(F), B(BasicBlock::Create(F.getContext(), "", &F)) {}

void PtxTranslator::refuse(Function &F, const Twine &What) {
  F.deleteBody();
  F.setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  callHook(B, "unsupported", B.getVoidTy(), {B.CreateGlobalString(What.str())});
  if (F.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Constant::getNullValue(F.getReturnType()));
}

std::string plainPtx(StringRef Text) {
  static const Regex Escape(R"(\$\{:uid\}|(\$)\{([0-9]+)(:[a-z])?\}|\$(\|))");
  std::string Plain = Text.str();
  while (Escape.match(Plain))
    Plain = Escape.sub(R"(\1\2\4)", Plain);
  return Plain;
}

/// The name of what a whole family of refused instructions belongs to.
static StringRef featureOf(const PtxStatement &Refused) {
  if (Refused.Head.contains("tensor"))
    return "tensor maps: ";
  return Refused.is("wgmma") ? "wgmma: " : "";
}

void PtxTranslator::translate(Function &F, StringRef Text, ArrayRef<int> Ties) {
  assert(F.isDeclaration());
  F.setLinkage(GlobalValue::InternalLinkage);
  PtxTranslator Self(F);
  IRBuilder<> &B = Self.B;
  Type *Result = F.getReturnType();
  SmallVector<Type *> Results(Result->isStructTy() ? Result->subtypes()
                                                   : ArrayRef(Result));
  erase(Results, B.getVoidTy());
  const auto Name = [](size_t Number) { return "$" + utostr(Number); };
  for (size_t I = 0; I < Results.size() + F.arg_size(); ++I)
    Self.declare(Name(I));
  for (const auto [I, Given] : enumerate(F.args())) {
    const std::string Own = Name(Results.size() + I);
    if (I < Ties.size() && Ties[I] >= 0)
      Self.Slots[Own] = Self.Slots.lookup(Name(Ties[I]));
    Self.writeNamed(Own, Self.toBits(&Given));
  }

  const std::string Plain = plainPtx(Text);
  for (const PtxStatement &Each : parsePtx(Plain)) {
    Self.statement(Each);
    if (Self.Failed)
      return refuse(F, featureOf(Each) + "the PTX instruction '" + Each.Head +
                           (Each.Kind == PtxStatement::Label ? ":'" : "'"));
  }
  Value *Returned = Results.empty() ? nullptr : PoisonValue::get(Result);
  for (const auto [I, T] : enumerate(Results)) {
    Value *Part = Self.readNamed(Name(I), T);
    Returned =
        Result->isStructTy() ? B.CreateInsertValue(Returned, Part, I) : Part;
  }
  B.Insert(ReturnInst::Create(F.getContext(), Returned));
  if (Self.Failed ||
      any_of(F, [](const BasicBlock &Block) { return Block.empty(); }))
    refuse(F, "the PTX '" + Text.trim() + "'");
}

void defineAsPtx(Function &Declared, StringRef Ptx) {
  PtxTranslator::translate(Declared, Ptx);
}

BasicBlock *PtxTranslator::label(StringRef Name) {
  BasicBlock *&Block = Labels[Name];
  if (!Block)
    Block = BasicBlock::Create(F.getContext(), "", &F);
  return Block;
}

void PtxTranslator::declare(StringRef Registers) {
  const auto [Name, Range] = Registers.split('<');
  unsigned Count = 0;
  if (!to_integer(Range.rtrim('>'), Count))
    B.CreateStore(B.getInt64(0), Slots[Name] = slot(B.getInt64Ty()));
  Failed |= uint64_t(Slots.size()) + Count > MaxRegisters;
  for (unsigned I = 0; I < Count && !Failed; ++I)
    declare((Name + Twine(I)).str());
}

void PtxTranslator::statement(const PtxStatement &Next) {
  // Blocks are kept in the order of the text, which the scheduler relies on.
  const auto GoOnIn = [&](BasicBlock *Block) {
    B.CreateBr(Block);
    Block->moveAfter(B.GetInsertBlock());
    B.SetInsertPoint(Block);
  };
  if (Next.Kind == PtxStatement::Directive) {
    if (Next.is("pragma"))
      return;
    Failed |=
        !Next.is("reg") || !all_of(drop_begin(Next.Opcode), [](StringRef Name) {
          return typeNamed(Name).has_value();
        });
    for (const PtxOperand &Registers : Next.Operands) {
      declare(Registers.Text);
      if (Next.has("pred"))
        Predicates.insert(Registers.Text.split('<').first.rtrim("0123456789"));
    }
    return;
  }
  if (Next.Kind == PtxStatement::Label) {
    BasicBlock *Place = label(Next.Head);
    Failed |= !Place->empty() || Place == B.GetInsertBlock();
    if (!Failed)
      GoOnIn(Place);
    return;
  }
  BasicBlock *After = nullptr;
  if (Next.Guard) {
    BasicBlock *Then = BasicBlock::Create(F.getContext(), "", &F);
    After = BasicBlock::Create(F.getContext(), "", &F);
    B.CreateCondBr(read(*Next.Guard, Predicate), Then, After);
    Then->moveAfter(B.GetInsertBlock());
    B.SetInsertPoint(Then);
  }

  Opcode = Next.Opcode.front();
  Modifiers.clear();
  Types.clear();
  for (const StringRef Part : drop_begin(Next.Opcode))
    if (const std::optional<PtxType> T = typeNamed(Part))
      Types.push_back(*T);
    else
      Modifiers.push_back(Part);
  Current = &Next;
  Operands = Next.Operands;
  instruction();
  Failed |= !Modifiers.empty();
  if (After)
    GoOnIn(After);
}

void PtxTranslator::instruction() {
  ignore({"ftz", "uni"});
  if (Opcode == "bra") {
    B.CreateBr(label(operand(0).Text));
    BasicBlock *Rest = BasicBlock::Create(F.getContext(), "", &F);
    Rest->moveAfter(B.GetInsertBlock());
    return B.SetInsertPoint(Rest);
  }
  if (moveOrCompare() || narrowConversion() || conversion() ||
      memoryOperation() || imageOperation() || asyncCopy() || mbarrier() ||
      clusterOperation() || matrixOperation() || synchronisation() ||
      warpOperation())
    return;
  if (type().isReal()
          ? realOperation()
          : integerOperation() || bitOperation() || videoOperation())
    return;
  Failed = true;
}

bool PtxTranslator::take(StringRef Modifier) {
  return takeOneOf({Modifier}) == 0;
}

int PtxTranslator::takeOneOf(ArrayRef<StringRef> Choices) {
  for (const auto [Index, Choice] : enumerate(Choices))
    if (auto *Found = find(Modifiers, Choice); Found != Modifiers.end()) {
      Modifiers.erase(Found);
      return Index;
    }
  return -1;
}

void PtxTranslator::ignore(ArrayRef<StringRef> Hints) {
  // A vote's .uni is its operation.
  if (Opcode != "vote")
    erase_if(Modifiers,
             [&](StringRef Each) { return is_contained(Hints, Each); });
}

PtxType PtxTranslator::type(size_t Index) {
  Failed |= Index >= Types.size();
  return Index < Types.size() ? Types[Index] : Word;
}

const PtxOperand &PtxTranslator::operand(size_t Index) {
  static const PtxOperand Zero{PtxOperand::Integer, "0"};
  Failed |= Index >= Operands.size();
  return Index < Operands.size() ? Operands[Index] : Zero;
}

Type *PtxTranslator::irType(PtxType T) {
  if (!T.isReal() || T.Count > 1)
    return B.getIntNTy(T.Bits * T.Count);
  if (T.Bits == 16)
    return T.Kind == PtxType::Bfloat ? B.getBFloatTy() : B.getHalfTy();
  return T.Bits == 32 ? B.getFloatTy() : B.getDoubleTy();
}

AllocaInst *PtxTranslator::slot(Type *T) {
  return IRBuilder<>(&F.front(), F.front().begin()).CreateAlloca(T);
}

Value *PtxTranslator::fail(Type *T) {
  Failed = true;
  return Constant::getNullValue(T);
}

Value *PtxTranslator::toBits(Value *Any, bool IsSigned) {
  Type *T = Any->getType();
  if (T->isPointerTy())
    return B.CreatePtrToInt(Any, B.getInt64Ty());
  const unsigned Bits = T->getPrimitiveSizeInBits();
  if (!Bits || Bits > 64)
    return fail(B.getInt64Ty());
  return B.CreateIntCast(B.CreateBitCast(Any, B.getIntNTy(Bits)),
                         B.getInt64Ty(), IsSigned);
}

Value *PtxTranslator::fromBits(Value *Bits, Type *T) {
  if (T->isPointerTy())
    return B.CreateIntToPtr(Bits, T);
  const unsigned Width = T->getPrimitiveSizeInBits();
  if (!Width || Width > 64)
    return fail(T);
  return B.CreateBitCast(B.CreateTrunc(Bits, B.getIntNTy(Width)), T);
}

Value *PtxTranslator::pack(ArrayRef<Value *> Parts) {
  Value *Whole = B.getInt64(0);
  for (const auto [I, Part] : enumerate(Parts))
    Whole = B.CreateOr(
        Whole, B.CreateShl(toBits(Part),
                           I * Part->getType()->getPrimitiveSizeInBits()));
  return Whole;
}

Value *PtxTranslator::readNamed(StringRef Name, Type *Wanted) {
  AllocaInst *Register = Slots.lookup(Name);
  return fromBits(Register ? B.CreateLoad(B.getInt64Ty(), Register)
                           : specialRegister(Name),
                  Wanted);
}

Value *PtxTranslator::read(const PtxOperand &Operand, PtxType T) {
  Type *Wanted = irType(T);
  const ArrayRef<PtxOperand> Parts = Operand.Parts;
  if (Operand.Negated) {
    PtxOperand Plain = Operand;
    Plain.Negated = false;
    return T.Bits == 1 ? B.CreateNot(read(Plain, T)) : fail(Wanted);
  }
  switch (Operand.Kind) {
  case PtxOperand::Name:
  case PtxOperand::Placeholder:
    return readNamed(Operand.Text, Wanted);
  case PtxOperand::Integer:
  case PtxOperand::Real:
    // ptxas takes neither `1.5` for bits nor `0x3f800000` for a float.
    if (Operand.Kind == PtxOperand::Real
            ? !T.isReal() && !Operand.Text.starts_with_insensitive("0f") &&
                  !Operand.Text.starts_with_insensitive("0d")
            : Wanted->isFloatingPointTy() &&
                  Operand.Text.starts_with_insensitive("0x"))
      return fail(Wanted);
    return Wanted->isFloatingPointTy()
               ? ConstantFP::get(Wanted, Operand.RealValue)
               : fromBits(B.getInt64(Operand.Number), Wanted);
  case PtxOperand::Vector: {
    if (Parts.empty() || Parts.size() > T.Bits)
      return fail(Wanted);
    const PtxType Each{PtxType::Untyped,
                       T.packed().Bits / unsigned(Parts.size())};
    return fromBits(
        pack(map_to_vector(
            Parts, [&](const PtxOperand &Part) { return read(Part, Each); })),
        Wanted);
  }
  case PtxOperand::Sum: {
    Value *Sum = B.getInt64(0);
    for (const PtxOperand &Term : Parts)
      Sum = B.CreateAdd(Sum, read(Term, Long));
    return fromBits(Sum, Wanted);
  }
  default:
    return fail(Wanted);
  }
}

Value *PtxTranslator::readElement(size_t Index, PtxType T, unsigned Element) {
  if (T.Count == 1)
    return read(Index, T);
  return fromBits(B.CreateLShr(read(Index, Long), Element * T.Bits),
                  irType({T.Kind, T.Bits}));
}

void PtxTranslator::writeNamed(StringRef Name, Value *Bits) {
  if (AllocaInst *Register = Slots.lookup(Name))
    B.CreateStore(Bits, Register);
  else
    Failed |= Name != "_";
}

void PtxTranslator::write(const PtxOperand &Operand, Value *Result,
                          bool IsSigned) {
  Value *Bits = toBits(Result, IsSigned);
  if (Operand.Kind != PtxOperand::Vector)
    return writeNamed(Operand.Text, Bits);
  const unsigned Width = Result->getType()->getPrimitiveSizeInBits();
  for (const auto [I, Part] : enumerate(Operand.Parts))
    write(Part, B.CreateLShr(Bits, I * (Width / Operand.Parts.size())));
}

void PtxTranslator::producePair(Value *First, Value *Second) {
  const ArrayRef<PtxOperand> Results = operand(0).elements();
  Failed |= Results.empty() || Results.size() > 2;
  for (const auto [To, Result] : zip(Results, std::array{First, Second}))
    write(To, Result);
}

bool PtxTranslator::produce(Value *Result, bool IsSigned) {
  write(operand(0), Result, IsSigned);
  return true;
}

Value *PtxTranslator::specialRegister(StringRef Name) {
  const auto Ask = [&](Special Which, unsigned Axis = 0) -> Value * {
    CallInst *Call =
        callRuntime(B, "special", B.getInt64Ty(),
                    {B.getInt32(uint32_t(Which)), B.getInt32(Axis)});
    if (Which != Special::Clock && Which != Special::Nanoseconds)
      Call->setDoesNotAccessMemory();
    return Call;
  };
  const auto LanesBelow = [&](unsigned Beyond) {
    return B.CreateSub(B.CreateShl(B.getInt64(1 << Beyond), Ask(Special::Lane)),
                       B.getInt64(1));
  };
  const std::optional<SpecialRegister> Named = findRegister(Name);
  if (!Named)
    return fail(B.getInt64Ty());
  const auto Vector = [&](unsigned Index) {
    return toBits(callRuntime(B, "register", B.getInt32Ty(),
                              {B.getInt32(Index * 3 + Named->Axis)}));
  };
  switch (Named->Which) {
  case Register::ThreadIndex:
    return Vector(0);
  case Register::BlockIndex:
    return Vector(1);
  case Register::BlockExtent:
    return Vector(2);
  case Register::GridExtent:
    return Vector(3);
  case Register::Lane:
    return Ask(Special::Lane);
  case Register::Warp:
    return Ask(Special::Warp);
  case Register::WarpWidth:
    return Ask(Special::WarpSize);
  case Register::LanesBelow:
    return LanesBelow(0);
  case Register::LanesUpTo:
    return LanesBelow(1);
  case Register::LanesAbove:
    return B.CreateNot(LanesBelow(1));
  case Register::LanesFrom:
    return B.CreateNot(LanesBelow(0));
  case Register::OwnLane:
    return B.CreateShl(B.getInt64(1), Ask(Special::Lane));
  case Register::Multiprocessor:
    return Ask(Special::Multiprocessor);
  case Register::Multiprocessors:
    return Ask(Special::Multiprocessors);
  case Register::Clock:
    return Ask(Special::Clock);
  case Register::Nanoseconds:
    return Ask(Special::Nanoseconds);
  case Register::DynamicSharedBytes:
    return Ask(Special::DynamicShared);
  case Register::ReservedShared:
    return B.getInt64(SharedWindowBytes);
  case Register::WorkspaceHigh:
    return B.CreateLShr(Ask(Special::GridWorkspace), 32);
  case Register::WorkspaceLow:
    return Ask(Special::GridWorkspace);
  case Register::ClusterIndex:
    return Ask(Special::ClusterIndex, Named->Axis);
  case Register::ClustersInGrid:
    return Ask(Special::ClustersInGrid, Named->Axis);
  case Register::BlockInCluster:
    return Ask(Special::BlockInCluster, Named->Axis);
  case Register::ClusterExtent:
    return Ask(Special::ClusterExtent, Named->Axis);
  case Register::BlockRank:
    return Ask(Special::BlockRank);
  case Register::BlocksInCluster:
    return Ask(Special::BlocksInCluster);
  case Register::HasClusters:
    return Ask(Special::HasClusters);
  }
  llvm_unreachable("unknown register");
}

} // namespace warptidy::emulator
