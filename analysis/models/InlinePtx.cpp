// The meaning of inline PTX. The outputs of an instruction that is not modelled
// are functions of the statement's inputs.

#include "analysis/models/DeviceModel.h"
#include "analysis/models/Protocols.h"
#include "analysis/models/PtxMemory.h"
#include "cuda/Barriers.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace warptidy {

void DeviceModel::runPtxBarrier(const PtxStatement &Instruction,
                                const GCCAsmStmt &Asm, PtxFrame &Frame) {
  const PtxBarrier Barrier = barrierOf(Instruction).value_or(PtxBarrier());
  if (Barrier.Scope == BarrierScope::Warp)
    meet(WarpCall::Meet, Frame.read(Instruction, 0), "bar.warp.sync", &Asm);
  else if (Barrier.Threads)
    Protocols(M, Mem, &Asm)
        .named(Barrier.Waits, Frame.read(*Barrier.Number),
               Frame.read(*Barrier.Threads));
  else if (!Instruction.has("cluster"))
    M.blockBarrier(&Asm, Barrier.Scope == BarrierScope::Block, Barrier.Aligned);
  else if (Barrier.Waits)
    M.clusterBarrier(&Asm);
}

/// Whether the instruction's result is a function of its own thread's inputs.
bool DeviceModel::runInstruction(const PtxStatement &Instruction,
                                 const GCCAsmStmt &Asm, PtxFrame &Frame) {
  const auto Read = [&](size_t Index) {
    return Frame.read(Instruction, Index);
  };
  const auto Mask = [&] {
    return Instruction.lacksMask() ? nullptr
                                   : Read(Instruction.Operands.size() - 1);
  };
  if (Frame.compute())
    return true;
  if (runPtxOnMemory(M, Mem, Instruction, &Asm, Frame))
    return false;
  if (barrierOf(Instruction)) {
    runPtxBarrier(Instruction, Asm, Frame);
    return false;
  }
  if (Instruction.is("shfl")) {
    WarpCall *Call = meet(WarpCall::Shuffle, Mask(), "shfl", &Asm);
    const ShuffleMode Mode = Instruction.shuffleMode();
    // The fourth operand packs a segment mask and the last lane. Only the
    // packings that CUDA's own intrinsics use are a plain width.
    const Value Packed = Read(3);
    const bool Plain =
        Packed->isConstant() &&
        (Packed->Offset & 31) == (Mode == ShuffleMode::Up ? 0 : 31);
    const Value Width =
        Plain ? Values.constant(WarpSize - ((Packed->Offset >> 8) & 31))
              : M.unknown(QualType());
    Frame.write(shuffle(Call, Mode, Read(1), Read(2), Width, {}));
    return false;
  }
  if (Instruction.is("vote") || Instruction.is("redux") ||
      Instruction.is("match")) {
    meet(WarpCall::Vote, Mask(), "vote", &Asm);
    Frame.write(
        vote(Instruction.is("match") ? VoteMode::Match : VoteMode::Reduce,
             Mask(), Read(1)));
    return false;
  }
  if (Instruction.is("activemask")) {
    Frame.write(activeMask());
    return false;
  }
  if (Instruction.is("elect") && Read(1)->isConstant() && !Read(1)->is(0)) {
    // The hardware picks one lane of the mask, and always the same.
    M.Trace.ReadsThreadIndex[0] = true;
    Frame.write(Instruction.Operands[0].elements().back(),
                Values.apply(Op::Equal, Int64, M.lane(),
                             Values.constant(llvm::countr_zero(
                                 uint32_t(Read(1)->Offset)))));
    return false;
  }
  if (Instruction.is("trap") && M.recording() &&
      (!Instruction.Guard || Frame.find(*Instruction.Guard)))
    M.Trace.Failures.push_back(M.event(&Asm));
  if (Instruction.is("fence") || Instruction.is("membar"))
    M.fence(&Asm, Instruction.has("cta") ? Fence::ForBlock : Fence::ForDevice);
  if (Instruction.is("exit") || Instruction.is("call"))
    M.Trace.Open.insert(Undecided::UntracedAccess);
  if (Instruction.has("aligned"))
    M.Trace.Open.insert(Undecided::Mask);
  return !Instruction.has("sync");
}

/// The statements that run after \p Branch, which \p Rest follows. That of a
/// loop which polls a barrier is known, since the poll succeeds.
static ArrayRef<PtxStatement> follow(const PtxStatement &Branch,
                                     ArrayRef<PtxStatement> Rest, Machine &M,
                                     PtxFrame &Frame) {
  const Value Taken =
      Branch.Guard ? Frame.find(*Branch.Guard) : M.Values.constant(1);
  if (Taken && Taken->is(0))
    return Rest;
  const ArrayRef<PtxStatement> Target =
      Rest.drop_until([&](const PtxStatement &Each) {
        return Each.Kind == PtxStatement::Label && !Branch.Operands.empty() &&
               Each.Head == Branch.Operands[0].Text;
      });
  if (Taken && Taken->isConstant() && !Target.empty())
    return Target;
  M.Trace.Open.insert(Undecided::UntracedAccess);
  Frame.loseTrack();
  return Rest;
}

void DeviceModel::runPtx(const GCCAsmStmt &Asm,
                         MutableArrayRef<Value> Operands) {
  const std::string Text = Asm.getAsmString();
  const std::vector<PtxStatement> Statements = parsePtx(Text);
  const auto ReadSpecial = [&](StringRef Name) {
    return Name.starts_with("%") ? readRegister(Name) : nullptr;
  };
  PtxFrame Frame(M, Operands, Asm.getNumOutputs(), ReadSpecial);
  bool Pure = true;
  for (ArrayRef<PtxStatement> Rest = Statements; !Rest.empty();) {
    const PtxStatement &Next = Rest.consume_front();
    if (Next.Kind == PtxStatement::Instruction && Next.is("bra"))
      Rest = follow(Next, Rest, M, Frame);
    else if (Next.Kind == PtxStatement::Instruction)
      Frame.run(Next, [&] { Pure &= runInstruction(Next, Asm, Frame); });
  }
  SmallVector<Value> Inputs(Operands);
  if (!Pure)
    Inputs.push_back(Values.threadNumber());
  for (unsigned Index = 0; Index < Asm.getNumOutputs(); ++Index) {
    const QualType Type = Asm.getOutputExpr(Index)->getType();
    if (const Value Known = Frame.output(Index))
      Operands[Index] = Type->isIntegerType()
                            ? Values.convert(Known, M.Layout.intType(Type))
                            : Known;
    else
      Operands[Index] = Values.function(
          Pure && (Type->isFloatingType() || M.LibraryCall) ? origin::Computed
                                                            : origin::Opaque,
          mix(Pure ? llvm::xxh3_64bits(Text) : Values.freshTag(), Index),
          Inputs, M.Layout.range(Type));
  }
}

} // namespace warptidy
