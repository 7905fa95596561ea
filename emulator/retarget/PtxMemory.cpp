// PTX's loads, stores, atomics, textures, barriers and warp operations.

#include "cuda/Barriers.h"
#include "emulator/retarget/Ptx.h"

using namespace llvm;

namespace warptidy::emulator {

Value *PtxTranslator::address(const PtxOperand &Operand, bool IsShared) {
  Value *Sum = Operand.Kind == PtxOperand::Address && Operand.Parts.size() == 1
                   ? read(Operand.Parts[0], Long)
                   : fail(B.getInt64Ty());
  // An address in the shared window has 32 bits, whatever its register.
  if (IsShared)
    Sum = B.CreateAnd(Sum, UINT32_MAX);
  return B.CreateIntToPtr(Sum, B.getPtrTy(IsShared ? SharedSpace : 0));
}

Value *PtxTranslator::genericAddress(size_t Index, bool IsShared) {
  return B.CreateAddrSpaceCast(address(operand(Index), IsShared), B.getPtrTy());
}

bool PtxTranslator::takeShared() {
  return takeOneOf({"shared", "shared::cta", "shared::cluster"}) >= 0;
}

void PtxTranslator::ignoreCacheHints() {
  // Caches make no difference where all memory is coherent.
  ignore({"ca", "cs", "lu", "wb", "wt", "nc", "weak"});
  erase_if(Modifiers, [](StringRef Each) {
    return Each.starts_with("L1") || Each.starts_with("L2");
  });
}

uint32_t PtxTranslator::takeOrdering() {
  constexpr uint32_t Both = Site::Acquires | Site::Releases;
  constexpr uint32_t Orders[] = {Site::Atomic, Site::Atomic | Site::Acquires,
                                 Site::Atomic | Site::Releases,
                                 Site::Atomic | Both, Site::Atomic | Both};
  const int Order =
      takeOneOf({"relaxed", "acquire", "release", "acq_rel", "sc"});
  // One device runs at a time, so its scope is as good as the system's. A
  // cluster's is not told from it.
  ignore({"cluster", "gl", "gpu", "sys"});
  return (Order < 0 ? 0 : Orders[Order]) |
         (take("cta") ? Site::BlockScoped : 0u);
}

void PtxTranslator::loadOrStore(Value *Address, bool IsLoad) {
  const PtxType T = type().packed();
  const unsigned Count = 1 << (1 + takeOneOf({"v2", "v4"}));
  const uint32_t Ordering = takeOrdering();
  const bool IsAtomic = Ordering & Site::Atomic;
  // Code that bypasses the first cache does so to see other blocks' writes.
  const bool IsVolatile = takeOneOf({"volatile", "cg", "cv"}) >= 0 || IsAtomic;
  const ArrayRef<PtxOperand> Parts = operand(!IsLoad).elements();
  Failed |= Parts.size() != Count || T.Bits == 1;
  if (Failed)
    return;

  // One access, since code relies on a vector's arriving whole.
  Type *Elements = FixedVectorType::get(irType(T), Count);
  const unsigned Bits = T.Bits * Count;
  Type *Whole = Bits <= 64 ? B.getIntNTy(Bits) : Elements;
  const Align Natural(std::min(Bits / 8, 16u));
  Instruction *Access = nullptr;
  if (IsLoad) {
    Access = B.CreateAlignedLoad(Whole, Address, Natural, IsVolatile);
    for (const auto [I, Part] : enumerate(Parts))
      write(Part, B.CreateExtractElement(B.CreateBitCast(Access, Elements), I),
            type().isSigned());
    // The host's loads and stores are ordered enough, if its compiler agrees.
    if (Ordering & Site::Acquires)
      B.CreateFence(AtomicOrdering::Acquire, SyncScope::SingleThread);
  } else {
    Value *Stored = PoisonValue::get(Elements);
    for (const auto [I, Part] : enumerate(Parts))
      Stored = B.CreateInsertElement(
          Stored, B.CreateBitCast(read(Part, type()), irType(T)), I);
    if (Ordering & Site::Releases)
      B.CreateFence(AtomicOrdering::Release, SyncScope::SingleThread);
    Access = B.CreateAlignedStore(B.CreateBitCast(Stored, Whole), Address,
                                  Natural, IsVolatile);
  }
  addSiteFlags(*Access, Ordering);
}

void PtxTranslator::atomic(Value *Address) {
  using Rmw = AtomicRMWInst;
  const PtxType T = type();
  const size_t First = Opcode == "atom" ? 2 : 1;
  constexpr AtomicOrdering Order = AtomicOrdering::SequentiallyConsistent;
  const uint32_t Ordering = takeOrdering();
  ignore({"noftz"});
  Value *Old = nullptr;
  if (take("cas")) {
    Instruction *Swap = B.CreateAtomicCmpXchg(Address, read(First, T.packed()),
                                              read(First + 1, T.packed()),
                                              std::nullopt, Order, Order);
    addSiteFlags(*Swap, Ordering);
    Old = B.CreateExtractValue(Swap, 0);
  } else {
    const Rmw::BinOp Operations[] = {T.isReal() ? Rmw::FAdd : Rmw::Add,
                                     Rmw::Xchg,
                                     Rmw::And,
                                     Rmw::Or,
                                     Rmw::Xor,
                                     Rmw::UIncWrap,
                                     Rmw::UDecWrap,
                                     T.isSigned() ? Rmw::Min : Rmw::UMin,
                                     T.isSigned() ? Rmw::Max : Rmw::UMax};
    const int Which = takeOneOf(
        {"add", "exch", "and", "or", "xor", "inc", "dec", "min", "max"});
    Failed |= Which < 0 || (T.isReal() && Which > 1);
    if (Failed)
      return;
    Value *Given = read(First, T);
    if (T.Count > 1)
      Given = B.CreateBitCast(
          Given, FixedVectorType::get(irType({T.Kind, T.Bits}), T.Count));
    Old = B.CreateAtomicRMW(Operations[Which], Address, Given, std::nullopt,
                            Order);
    addSiteFlags(*cast<Instruction>(Old), Ordering);
  }
  if (Opcode == "atom")
    produce(Old);
}

bool PtxTranslator::memoryOperation() {
  if (!is_contained(
          {"ld", "ldu", "st", "atom", "red", "cvta", "isspacep", "prefetch"},
          Opcode))
    return false;
  const bool IsShared = takeShared();
  const int Space = takeOneOf({"global", "local", "const"});
  if (Opcode == "isspacep") {
    Failed |= !IsShared && Space != 0 && Space != 1;
    const Residence Wanted = IsShared     ? Residence::Shared
                             : Space == 0 ? Residence::Global
                                          : Residence::Local;
    Value *Found = callRuntime(B, "residence", B.getInt32Ty(), {read(1, Long)});
    const auto Is = [&](Residence Which) {
      return B.CreateICmpEQ(Found, B.getInt32(uint32_t(Which)));
    };
    return produce(Current->has("shared::cluster")
                       ? B.CreateOr(Is(Wanted), Is(Residence::Neighbour))
                       : Is(Wanted));
  }
  if (Opcode == "cvta") {
    Type *From = B.getPtrTy(IsShared ? SharedSpace : 0), *To = B.getPtrTy();
    if (take("to"))
      std::swap(From, To);
    return produce(
        B.CreateAddrSpaceCast(B.CreateIntToPtr(read(1, type()), From), To));
  }
  ignoreCacheHints();
  if (Opcode == "prefetch")
    return true;
  Value *Address =
      address(operand(Opcode != "st" && Opcode != "red"), IsShared);
  // st.async and red.async write at once, and then count their bytes.
  const auto Signal = [&] {
    if (take("async") && take("mbarrier::complete_tx::bytes"))
      mbarrierStep(MBarrierStep::CompleteBytes, genericAddress(2, IsShared),
                   B.getInt32(operand(1).elements().size() * type().Bits / 8),
                   Site::Releases);
    return true;
  };
  if (Opcode != "atom" && Opcode != "red") {
    loadOrStore(Address, Opcode != "st");
    return Signal();
  }
  // A vector is atomic only element by element.
  const unsigned Count = 1 << (1 + takeOneOf({"v2", "v4", "v8"}));
  const ArrayRef<PtxOperand> Whole = Operands;
  const SmallVector<StringRef> Given = Modifiers;
  for (unsigned I = 0; I < Count; ++I) {
    std::vector<PtxOperand> Own;
    for (const PtxOperand &Each : Whole)
      Own.push_back(Count > 1 && Each.elements().size() == Count ? Each.Parts[I]
                                                                 : Each);
    Operands = Own;
    Modifiers = Given;
    atomic(I ? B.CreateConstGEP1_32(irType(type().packed()), Address, I)
             : Address);
  }
  Operands = Whole;
  return Signal();
}

bool PtxTranslator::imageOperation() {
  if (!is_contained({"tex", "tld4", "suld", "sust"}, Opcode))
    return false;
  const bool Writes = Opcode == "sust";
  const int Geometry = takeOneOf({"1d", "2d", "3d", "a1d", "a2d"});
  const ArrayRef<PtxOperand> Where = operand(!Writes).Parts;
  const ArrayRef<PtxOperand> Parts = operand(Writes).elements();
  Failed |= Geometry < 0 || Where.size() != 2 || Parts.size() > 4 ||
            Where.back().elements().size() > 4;
  if (Failed)
    return true;
  uint32_t Mode = (Geometry % 3 + 1) | (Geometry >= 3 ? ImageLayered : 0u);
  Type *Buffer = ArrayType::get(B.getInt64Ty(), 4);
  const auto Element = [&](Value *Array, PtxType T, size_t Index) {
    return B.CreateConstGEP1_64(irType(T), Array, Index);
  };
  const auto Fill = [&](Value *Array, ArrayRef<PtxOperand> From, PtxType T) {
    for (const auto [I, Part] : enumerate(From))
      B.CreateStore(read(Part, T), Element(Array, T, I));
  };
  Value *Coordinates = slot(Buffer), *Values = slot(Buffer);
  Fill(Coordinates, Where[1].elements(), Word);
  Value *Handle = read(Where[0], Long);
  const PtxType T = type();
  ignore({"v2", "v4"});

  if (Opcode[0] == 't') {
    // Without mipmaps there is one level, whichever is asked for.
    Failed |= T.Bits != 32 ||
              (takeOneOf({"level", "grad"}) < 0 && Operands.size() > 2);
    Mode |= (Opcode == "tld4" ? ImageGather : 0u) |
            (type(1).isReal() ? 0u : ImageIntegerCoordinates);
    const int Channel = std::max(takeOneOf({"r", "g", "b", "a"}), 0);
    callHook(
        B, "texture", B.getVoidTy(),
        {Handle, B.getInt32(Mode), Coordinates, B.getInt32(Channel), Values});
  } else {
    Failed |= !take("b");
    constexpr uint32_t Boundaries[] = {0, 0, ImageClamp, ImageZero};
    Mode |= (Writes ? ImageWrite : 0u) |
            Boundaries[1 + takeOneOf({"trap", "clamp", "zero"})];
    if (Writes)
      Fill(Values, Parts, T);
    callHook(B, "surface", B.getVoidTy(),
             {Handle, B.getInt32(Mode), Coordinates,
              B.getInt32(Parts.size() * T.Bits / 8), Values});
  }
  if (!Writes)
    for (const auto [I, Part] : enumerate(Parts))
      write(Part, B.CreateLoad(irType(T), Element(Values, T, I)));
  return true;
}

bool PtxTranslator::synchronisation() {
  // A copy sees what is ordered before its start, with or without these.
  const bool IsFence = Opcode == "membar" || Opcode == "fence";
  if (IsFence && take("proxy")) {
    Modifiers.clear();
    return true;
  }
  if (IsFence) {
    // A fence for some accesses is taken for one that orders all.
    ignore({"mbarrier_init", "sync_restrict::shared::cta",
            "sync_restrict::shared::cluster"});
    addSiteFlags(*B.CreateFence(AtomicOrdering::SequentiallyConsistent),
                 takeOrdering());
    return true;
  }
  if (Opcode == "trap" || Opcode == "exit")
    return callHook(B, Opcode, B.getVoidTy());
  // A sleep may be of no length, and a launch begins after the last has ended.
  if (is_contained({"nanosleep", "griddepcontrol", "pmevent", "setmaxnreg"},
                   Opcode)) {
    Modifiers.clear();
    return true;
  }
  const std::optional<PtxBarrier> Barrier = barrierOf(*Current);
  if (!Barrier || !Barrier->Number)
    return false;
  ignore({"cta", "aligned", "red", "sync", "arrive"});
  const BarrierKind Kind = Barrier->Vote
                               ? BarrierKind(int(BarrierKind::Count) +
                                             takeOneOf({"popc", "and", "or"}))
                           : Barrier->Waits ? BarrierKind::Sync
                                            : BarrierKind::Arrive;
  Value *Vote = Barrier->Vote ? read(*Barrier->Vote, Predicate) : B.getFalse();
  Value *Result = callHook(
      B, "barrier", B.getInt32Ty(),
      {B.getInt32(uint32_t(Kind)), read(*Barrier->Number, Word),
       Barrier->Threads ? read(*Barrier->Threads, Word) : B.getInt32(0),
       B.CreateZExt(Vote, B.getInt32Ty()), B.getInt32(Barrier->Aligned)});
  return !Barrier->Vote || produce(Result);
}

bool PtxTranslator::warpOperation() {
  const auto ActiveLanes = [&] {
    return callHook(B, "rejoin", B.getInt32Ty());
  };
  if (Opcode == "activemask")
    return produce(ActiveLanes());
  if (Opcode == "elect" && take("sync")) {
    Value *Present =
        callHook(B, "collective", B.getInt64Ty(),
                 {B.getInt32(uint32_t(Collective::Ballot)), read(1, Word),
                  B.getInt64(1), B.getInt32(0), B.getInt32(0)});
    Value *Leader =
        B.CreateBinaryIntrinsic(Intrinsic::cttz, Present, B.getFalse());
    producePair(Leader, B.CreateICmpEQ(Leader, specialRegister("laneid")));
    return true;
  }
  const auto From = [&](Collective First, ArrayRef<StringRef> Names) {
    const int Index = takeOneOf(Names);
    Failed |= Index < 0;
    return Collective(int(First) + Index);
  };
  Collective Operation = Collective::Sync;
  Value *Given = B.getInt64(0), *Source = B.getInt32(0), *Bounds = Source;
  if (Opcode == "shfl") {
    Operation = From(Collective::ShuffleIndex, {"idx", "up", "down", "bfly"});
    Given = read(1, Word);
    Source = read(2, Word);
    Bounds = read(3, Word);
  } else if (Opcode == "vote") {
    Operation = From(Collective::All, {"all", "any", "uni", "ballot"});
    Given = read(1, Predicate);
  } else if (Opcode == "match") {
    Operation = From(Collective::MatchAny, {"any", "all"});
    Given = read(1, type());
  } else if (Opcode == "redux") {
    Operation =
        From(Collective::Add, {"add", "min", "max", "and", "or", "xor"});
    Failed |= type().isReal();
    Given = toBits(read(1, type()), type().isSigned());
  } else if (Opcode != "bar" || !take("warp")) {
    return false;
  }
  Value *Mask = take("sync") ? read(Operands.size() - 1, Word) : ActiveLanes();
  Value *Result = callHook(
      B, "collective", B.getInt64Ty(),
      {B.getInt32(uint32_t(Operation)), Mask, toBits(Given), Source, Bounds});
  if (Opcode == "bar")
    return true;
  producePair(B.CreateTrunc(Result, B.getInt32Ty()), B.CreateLShr(Result, 32));
  return true;
}

} // namespace warptidy::emulator
